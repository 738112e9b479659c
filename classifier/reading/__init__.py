"""Takes any stretch of a run through `lines` and `failures`, so that a log can be read in pieces."""
