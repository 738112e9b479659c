"""Says what changed: compares a failing start with healthy ones, and finds the revision to go back to."""
