"""MCP: what an assistant may ask. Only `tools.py` needs the extra `mcp`."""

NEEDS_THE_EXTRA = "MCP needs whydown's extra of that name: pip install 'whydown[mcp]'"
