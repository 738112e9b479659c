"""From a chunk's text to messages: `sift`, then `unwrap`, then `assemble`."""
