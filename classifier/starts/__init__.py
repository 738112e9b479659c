"""Follows the life of a workload's servers and pods."""
