"""Sums and look-ups for the status routes and the dashboard."""
