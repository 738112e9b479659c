"""Lists the errors that a server can raise or log, from its source, and reports which of them whydown names."""
