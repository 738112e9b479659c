"""How far one line can affect another. These bounds are why cutting a log does not change its incidents."""

REACH = 250
"""The most lines between two messages that are joined, and from a stack's first frame to its exception."""

QUIET = 60
"""The most lines after a sifted one that are read. Adding unsifted lines beyond that changes nothing."""

MARGIN = 4 * REACH
"""A failure depends on no line that is further than this from it."""

GAP = REACH + QUIET + 10
"""Nothing reaches across this many lines of which none was sifted out."""
