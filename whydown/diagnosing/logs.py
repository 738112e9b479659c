"""Fetches the logs of a pod's containers, and turns them into the chunks that a collector would have sent."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from ingest import timestamps
from ingest.chunk import Chunk, Run
from ingest.collectors.stamped import Records
from ingest.files.unread import Unread
from ingest.limits import CHUNK_BYTES
from whydown.diagnosing.cluster import Cluster
from whydown.diagnosing.kinds import POD
from whydown.diagnosing.pods import Pod
from whydown.watching.api import ApiError, Object

# The kubelet starts a new file at 10 MiB, and serves only the latest.
_MOST_BYTES = 12 * 2**20
_SECONDS = 15
_LOST = b"unable to retrieve container logs for "


class Log(NamedTuple):
    pod: Pod
    container: str
    previous: bool
    text: bytes = b""
    is_whole: bool = True

    @property
    def source(self) -> str:
        return f"{self.pod.name}/{self.container}" + " (previous)" * self.previous


def fetch_logs(cluster: Cluster, pod: Pod, status: Object, tail: int | None) -> list[Log]:
    """Gives a container's previous log and its current one, as far as it has had them."""
    has_previous = "terminated" in status.get("lastState", {})
    is_waiting = "waiting" in status.get("state", {})
    lives = [True] * has_previous + [False] * (has_previous or not is_waiting)
    logs: list[Log] = []
    for previous in lives:
        log = Log(pod, status["name"], previous)
        try:
            log = _fetch(cluster, log, tail)
        except ApiError as error:
            # The kubelet's own refusal of the API server comes as a 403 too, and is not for this user to mend.
            if error.status == 403 and "pods/log" in str(error):
                cluster.note_refusal(error, "get", "pods/log", pod.namespace)
                break
            if previous or not is_waiting:
                cluster.unread[Unread(log.source, "skipped", f"its log cannot be fetched: {error}")] = None
            if not error.status or error.status >= 500:
                break
            continue
        # While a container waits to start again, the kubelet gives its last life's log as the current one too.
        if not (logs and logs[0].text == log.text):
            logs.append(log)
    return logs


def chunks_of(log: Log, now: int) -> Iterator[Chunk]:
    records, stamp = Records(), 0
    for line in log.text.decode(errors="replace").removesuffix("\n").split("\n") if log.text else ():
        head, _, text = line.partition(" ")
        try:
            stamp = timestamps.plausible(timestamps.from_datetime(datetime.fromisoformat(head)))
        except ValueError:
            text = line
        records.add(text, stamp)
    pod, number = log.pod, 1
    run = Run(namespace=pod.namespace, pod=pod.name, container=log.container, instance=f"{pod.uid}/{log.previous:d}")
    origin = replace(pod.origin, source=log.source, image=pod.image_of(log.container))
    for chunk in records.chunks(run, origin, now) if records.texts else ():
        chunk.numbers = range(number, number := number + chunk.count)
        yield chunk


def _fetch(cluster: Cluster, log: Log, tail: int | None) -> Log:
    path = f"{POD.path(log.pod.namespace)}/{log.pod.name}/log"
    query = {"container": log.container, "previous": log.previous and "true", "timestamps": "true", "tailLines": tail}
    text, size = bytearray(), 0
    with cluster.api.get(path, query, _SECONDS) as response:
        for piece in response.stream(CHUNK_BYTES):
            text += piece
            size += len(piece)
            del text[:-_MOST_BYTES]
    if text.startswith(_LOST):
        raise ApiError("the node no longer has it", 404)
    if size > len(text):
        del text[: text.find(b"\n") + 1]
    return log._replace(text=bytes(text), is_whole=size == len(text) and (not tail or text.count(b"\n") < tail))
