"""Drafts a cause from an incident, and previews what a cause would match."""
