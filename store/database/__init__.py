"""The connection, the tables, the locks and the schema's upgrades."""
