"""Wrappers that take more than a prefix pattern to undo. Prefixes are data, in `corpus/runtimes/`."""
