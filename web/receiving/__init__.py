"""The routes and the port that take logs in, and their way to the database."""
