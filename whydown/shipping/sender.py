"""Sends parts of logs to the text route."""

import threading
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ingest.limits import MAX_NAME_CHARS
from ingest.naming.workloads import run_of_path
from whydown.client import Client
from whydown.shipping.ledger import Part

_ROUTE = "/api/v1/ingest/text"


@dataclass
class Sender:
    client: Client
    names: dict[str, str | None]
    """The cluster, namespace, pod, container and workload that the user gave."""
    attempts: int | None
    stop: threading.Event = field(default_factory=threading.Event)
    lines: Counter[str] = field(default_factory=Counter)
    """What the server's receipts add up to."""

    def send(self, part: Part) -> None:
        """Returns once the part is stored. Raises ServerError."""
        self.lines.update(self.client.deliver(_ROUTE, part.text, self._parameters(part), self.stop, self.attempts))

    def send_once(self, part: Part) -> None:
        """Raises ServerError."""
        self.client.post(_ROUTE, part.text, self._parameters(part))

    def _parameters(self, part: Part) -> dict[str, object]:
        parameters: dict[str, object] = {"run": part.run, "offset": part.offset}
        if run := run_of_path(part.source, ""):
            parameters |= {"namespace": run.namespace, "pod": run.pod, "container": run.container}
        parameters |= {key: name for key, name in self.names.items() if name}
        parameters["source"] = (
            part.source if len(part.source) <= MAX_NAME_CHARS else Path(part.source).name[:MAX_NAME_CHARS]
        )
        return parameters
