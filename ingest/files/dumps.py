"""Splits what `kubectl cluster-info dump` writes into its lists of objects and its containers' logs."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from ingest.files.subjects import Subject
from ingest.naming.workloads import workload_of_name

_START = b"==== START logs for container "
_FIRST_LIST = re.compile(rb'\{\s*\n\s*"kind": "NodeList"')
# A log's last line may have no end, so a marker need not start a line.
_MARKER = re.compile(
    rb"==== (START|END) logs for container ([a-z0-9-]{1,63}) of pod ([a-z0-9-]{1,63})/([a-z0-9.-]{1,253}) ====\n"
)
NO_LOG = b"Request log error: "
"""kubectl writes this in place of a log that it could not fetch."""
NEVER_STARTED = NO_LOG + b"the server rejected our request"


def is_dump(start: bytes) -> bool:
    return start.startswith(_START) or bool(_FIRST_LIST.match(start))


def sections(texts: Iterable[bytes]) -> Iterator[tuple[Subject, Iterator[bytes]]]:
    """Takes blocks of whole lines. A section's subject has no pod if it is not a log."""
    for subject, pieces in groupby(_pieces(texts), itemgetter(0)):
        yield subject, map(itemgetter(1), pieces)


def _pieces(texts: Iterable[bytes]) -> Iterator[tuple[Subject, bytes]]:
    subject, number = Subject(), 1
    for text in texts:
        start = 0
        for marker in _MARKER.finditer(text):
            if before := text[start : marker.start()]:
                yield subject, before.removesuffix(b"\n") + b"\n"
            number += before.count(b"\n")
            edge, container, namespace, pod = (part.decode() for part in marker.groups())
            named = Subject(workload_of_name(pod), namespace, pod, container) if edge == "START" else Subject()
            subject, start, number = named._replace(section=number), marker.end(), number + 1
        if rest := text[start:]:
            yield subject, rest
        number += rest.count(b"\n")
