"""What the classifier's tests share."""

import io
from functools import cache
from textwrap import dedent

from classifier.catalog import Catalog, load_catalog
from classifier.classifier import Classifier
from classifier.incidents.incident import Incident
from classifier.scan import Scan
from ingest.chunk import Origin, Run
from ingest.files.text import read_log

NOW = 1_798_200_000_000_000


@cache
def catalog() -> Catalog:
    return load_catalog()


def scan_bytes(data: bytes, workload: str = "app") -> list[Incident]:
    scan = Scan(Classifier(catalog()))
    for chunk in read_log(io.BytesIO(data), Run(), Origin(workload), NOW):
        scan.add(chunk)
    return [found.incident for found in scan.cases()]


def scan(text: str, workload: str = "app") -> list[Incident]:
    return scan_bytes(dedent(text).lstrip("\n").encode(), workload)


def causes(text: str) -> list[str]:
    return [incident.cause.id for incident in scan(text)]


def gist(incidents: list[Incident]) -> list[tuple[object, ...]]:
    """What must not depend on how a log was wrapped or saved."""
    return sorted((each.fingerprint, each.cause.id, each.count, each.model or "", each.title) for each in incidents)


def evidence(incident: Incident) -> str:
    return "\n".join(line.text for line in incident.evidence)


def traceback(exception: str, function: str = "predict", *, at_start: bool = False) -> str:
    return (
        "Traceback (most recent call last):\n"
        f'  File "/app/main.py", line 12, in {"<module>" if at_start else "handle"}\n'
        "    result = run(batch)\n"
        f'  File "/app/model.py", line 40, in {function}\n'
        "    return self.net(batch)\n"
        f"{exception}\n"
    )


def prefixed(prefix: str, text: str) -> str:
    return "".join(f"{prefix}{line}\n" for line in text.splitlines())
