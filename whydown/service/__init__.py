"""The server and worker processes, and their loops."""
