"""Turns what an incident keeps of its failure back into a log, so that the whole classifier can read it again."""

import io

from classifier.catalog import Catalog
from classifier.classifier import Classifier
from classifier.incidents.cases import Case
from classifier.incidents.incident import Incident, TracedException
from classifier.scan import Scan
from ingest.chunk import Origin, Run
from ingest.files.text import read_log

_ANY_TIME = 1_780_000_000_000_000
_LED_TO = "\n\nThe above exception was the direct cause of the following exception:\n\n"


def lines_of(incident: Incident) -> list[str]:
    """Gives all that it keeps, the evidence first."""
    texts = [line.text for line in incident.evidence] + [raised.text for raised in incident.exceptions]
    return list(dict.fromkeys([*texts, *incident.symptoms]))


def as_log(incident: Incident) -> str:
    raised = tracebacks_of(incident)
    logged = [as_error(text) for text in lines_of(incident) if all(text != each.text for each in raised)]
    return "\n".join([*logged, _LED_TO.join(map(as_traceback, raised))])


def tracebacks_of(incident: Incident) -> list[TracedException]:
    """Leaves out native stacks, whose frames have no place in a file."""
    return [each for each in incident.exceptions if each.frames and all(frame.file for frame in each.frames)]


def as_error(text: str) -> str:
    """Evidence has lost its level."""
    return f"ERROR {text}"


def as_traceback(exception: TracedException, most_frames: int = 48) -> str:
    frames = exception.frames[-most_frames:]
    places = [f'  File "{frame.file}", line {frame.line or 1}, in {frame.function or "?"}' for frame in frames]
    return "\n".join(["Traceback (most recent call last):", *places, exception.text])


def deepest_case(log: str, catalog: Catalog) -> Case | None:
    """The lines were one failure, though without their times and threads they may now be read as several."""
    scan = Scan(Classifier(catalog))
    for chunk in read_log(io.BytesIO(log.encode(errors="replace")), Run(), Origin("log"), _ANY_TIME):
        scan.add(chunk)
    return max(scan.cases(), key=lambda found: found.sample.depth, default=None)
