"""Keeps incidents joined into outages, by the rule in `classifier/incidents/outages.py`."""
