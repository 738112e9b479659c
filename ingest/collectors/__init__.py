"""A file for each wire format. Each turns a request's body into chunks."""
