"""Limits on input, set above what Fluent Bit really sends."""

MAX_BODY_BYTES = 64 * 2**20
MAX_LINE_BYTES = 4 * 2**20
MAX_NAME_CHARS = 253
# Limits for one body. Fluent Bit sends about 2 MB of msgpack at once: at most 100,000 records, or 2,000 Events.
MAX_RECORDS = 250_000
MAX_LINES = 2_000_000
MAX_RUNS = 20_000
MAX_VALUES = 4_000_000
# How many of a pod's labels, containers or volumes, or a resource's attributes, are read. Each is searched often.
MAX_ITEMS = 256
# A newest-first log is held until its end is reached. This is its size when compressed, about a tenth of the file's.
MAX_HELD_BYTES = 128 * 2**20
# Long inputs are cut into chunks of about this size, so that reading one line back stays cheap.
CHUNK_BYTES = 2**19
