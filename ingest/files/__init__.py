"""Reads logs as people save, export and paste them."""
