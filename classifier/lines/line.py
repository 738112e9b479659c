"""A line with its wrappers off."""

from msgspec import Struct

NO_LEVEL, DEBUG, INFO, WARNING, ERROR = range(5)
_LEVELS_BY_INITIAL = {"t": DEBUG, "d": DEBUG, "v": DEBUG, "i": INFO, "n": INFO, "w": WARNING} | dict.fromkeys(
    "efcspa", ERROR
)


def level_named(name: str) -> int:
    return _LEVELS_BY_INITIAL.get(name[:1].lower(), NO_LEVEL)


class Line(Struct, gc=False):
    """One line of a message. A line of the log may hold several, escaped or flattened."""

    index: int
    text: str
    label: str = ""
    """The part of its prefix that evidence shows."""
    level: int = NO_LEVEL
    begins: bool = False
    """A logger began a message here."""
    apart: bool = False
    """It shares a line of the log with other messages."""
    header: str = ""
    """Its prefix, if the logger repeats that on every line of a message."""
    scope: str = ""
    """The pod or worker that wrote it. Failures in different scopes are never one."""
    thread: str = ""
    voice: str = ""
    """Who printed it, and in which format. One error in two voices is an echo."""
    model: str = ""
    runtime: str = ""
    weight: int = 1
    """How many times it happened, if the line says so."""
    lends: bool = False
    routine: bool = False
    from_kubernetes: bool = False
    lasted: int = 0
    """For how many seconds it has been happening, if the line says so."""
    complete: bool = False
    """It restates the lines around it, so none of them continues it."""
    doubles: bool = False
    """Its logger may write a record twice."""
    record: str = ""
    """If so, the first line of its record, as it was logged."""

    def around(self, inner: "Line") -> "Line":
        """Gives the line whose outer wrapper said this, and whose other wrappers said `inner`."""
        return Line(
            self.index,
            inner.text,
            inner.label or self.label,
            inner.level if inner.begins else self.level,
            inner.begins or self.begins,
            self.apart,
            inner.header or self.header,
            self.scope + inner.scope,
            self.thread + inner.thread,
            self.voice + inner.voice,
            inner.model or self.model,
            inner.runtime or self.runtime,
            self.weight,
            inner.lends or self.lends,
            inner.routine or self.routine,
            inner.from_kubernetes or self.from_kubernetes,
        )
