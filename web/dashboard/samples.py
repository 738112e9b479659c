"""Plays the bundled sample logs as a small cluster's last few hours."""

from collections.abc import Iterator
from importlib.resources import files

import msgspec

from ingest.chunk import Chunk, Run, digest_of
from ingest.collectors.stamped import Records
from ingest.naming.workloads import pod_origin
from ingest.timestamps import MINUTE

NAMESPACE = "samples"
RUN_PREFIX = "sample-"
_FOLDER = files("corpus") / "samples"
_BETWEEN_LINES = 1000
_LONGEST_AGO = 24 * 60


class Part(msgspec.Struct, forbid_unknown_fields=True):
    """A log, the pods that write it, and when."""

    file: str
    pods: list[str]
    image: str
    minutes_ago: list[float]
    restarts: bool = False


def replay(cluster: str, now: int) -> Iterator[Chunk]:
    for part in msgspec.yaml.decode((_FOLDER / "replay.yaml").read_bytes(), type=list[Part]):
        lines = (_FOLDER / part.file).read_text("utf-8").splitlines()
        for number, pod in enumerate(part.pods):
            labels = {"pod-template-hash": pod.split("-")[-2]}
            origin = pod_origin(pod, labels, None, node=f"sample-node-{number + 1}", image=part.image)
            for turn, minutes in enumerate(part.minutes_ago):
                run = Run(cluster, NAMESPACE, pod, "server", f"{RUN_PREFIX}{turn if part.restarts else 0}")
                start, records = now - int((minutes + number / 3) * MINUTE), Records()
                for index, line in enumerate(lines):
                    records.add(line, start + index * _BETWEEN_LINES, "stderr")
                for index, chunk in enumerate(records.chunks(run, origin, now)):
                    # No collector stamp, as in an upload, or the samples would show as a collector that fell silent.
                    # Several logs may share a run, so the order is that of their times.
                    chunk.order = (0, int((_LONGEST_AGO - minutes) * MINUTE) + index)
                    # The times are left out, so that loading them again on another day is still a resend.
                    chunk.digest = digest_of(run, part.file.encode(), b"%d" % (turn * len(lines) + index))
                    yield chunk
