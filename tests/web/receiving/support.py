"""The captures of what Fluent Bit sends, and the lines that went into them."""

import json
from datetime import datetime
from typing import NamedTuple

from tests.support.paths import SAMPLES

CAPTURES = SAMPLES / "fluent-bit"


class Source(NamedTuple):
    file: str
    namespace: str
    workload: str
    pod: str
    error: str | None

    @property
    def path(self):
        (path,) = CAPTURES.glob(f"input/*/var/log/containers/{self.file}*")
        return path


SOURCES = {
    "api": Source("api-", "shop", "api", "api-7d9f8b6c5d-x2k4q", "KeyError: 'sku-404'"),
    "web": Source("web-", "shop", "web", "web-5c6d7f8b9-m7n8p", "KeyError: 'sku-404'"),
    "trainer-run0": Source(
        "trainer-0_ml_trainer-58", "ml", "trainer", "trainer-0", "ZeroDivisionError: division by zero"
    ),
    "trainer-run1": Source("trainer-0_ml_trainer-1f", "ml", "trainer", "trainer-0", None),
}


def logged(source):
    """Reads a runtime's file apart from whydown. Gives each line's time, stream and text."""
    lines, pieces = [], {}
    for raw in source.path.read_bytes().split(b"\n")[:-1]:
        if raw.startswith(b"{"):
            record = json.loads(raw)
            time, stream, text = record["time"], record["stream"], record["log"]
            text, is_whole = text.removesuffix("\n"), text.endswith("\n")
        else:
            time, stream, flag, text = raw.decode(errors="replace").split(" ", 3)
            is_whole = flag == "F"
        time, start = pieces.pop(stream, (time, ""))
        if is_whole:
            lines.append((datetime.fromisoformat(time), stream, (start + text).replace("\0", "\ufffd")))
        else:
            pieces[stream] = time, start + text
    return lines


def replay(site, name, path="/api/v1/ingest/fluent-bit"):
    lines = (CAPTURES / f"{name}.headers").read_text().splitlines()[1:]
    headers = dict(line.split(": ", 1) for line in lines if line and not line.startswith("Host"))
    return site.http.post(path, content=(CAPTURES / f"{name}.bin").read_bytes(), headers=headers)


def texts(site, **filters):
    return [line["text"] for line in site.lines(**filters)]


def assert_has_the_incident(site, source, **filters):
    incidents = site.incidents(**filters)
    assert [(each["workload"], each["count"]) for each in incidents] == [(source.workload, 1)] * bool(source.error)
    for incident in incidents:
        assert source.error in [line["text"] for line in incident["evidence"]]
