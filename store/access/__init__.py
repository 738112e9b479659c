"""Tokens, and the part of the data that each may see."""
