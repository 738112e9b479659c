"""From messages to counted failures: `diagnose`, then `join`, then `tally`."""
