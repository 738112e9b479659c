"""`whydown diagnose`: reads a live cluster once, and scans what it read."""
