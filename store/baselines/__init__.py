"""What a failing start is compared with. It is kept apart from the logs, and outlives them."""
