"""Stores lines as they arrive, and reads them back."""
