"""Who is calling, and what any request may do."""
