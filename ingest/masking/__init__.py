"""Takes secrets and prompts out of lines."""
