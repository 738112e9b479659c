"""Words what changed for a terminal."""

from collections.abc import Iterator

from rich.text import Text

from classifier.changes import wording
from classifier.incidents.incident import Incident
from whydown.terminal.text import printable

_MOST_CHANGES = 10


def what_changed(incident: Incident) -> Iterator[tuple[Text, int]]:
    """Gives each line with its indent."""
    changes, comparison = incident.changes or [], incident.comparison
    yield Text(printable(wording.verdict(incident)), "" if comparison else "dim"), 2
    for change in changes[:_MOST_CHANGES]:
        yield Text(printable(wording.as_line(change)), "yellow"), 4
    if rest := changes[_MOST_CHANGES:]:
        yield Text(f"And {len(rest):,} more. --json gives them all.", "dim"), 4
    for sentence, lines in wording.of_its_log(comparison):
        yield Text(sentence), 2
        yield from ((Text(printable(line), "yellow"), 4) for line in lines)
