"""Ships known logs to whydown while breaking things, then checks what it stored. See docs/reliability.md."""
