"""Removes a text, or all that a workload logged, from everything that is stored."""
