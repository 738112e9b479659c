"""Finds the few lines that may match any of many patterns. Masking and the classifier both use it."""
