"""Says whose line a Fluent record is, and what its text and time are."""

import json
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Any

from ingest import bounds, timestamps
from ingest.chunk import NODE_PREFIX, Chunk, Origin, Run
from ingest.cleaning import clean_name
from ingest.collectors import kubernetes
from ingest.collectors.dialects import translate
from ingest.collectors.pieces import is_piece, join_cri_pieces, read_piece
from ingest.collectors.stamped import Records
from ingest.naming.workloads import pod_origin, run_of_path, workload_of_name

_KERNEL_TAG = "kernel."
_LINE_KEYS = ("log", "message", "msg")
_KEYS_SHOWN = 12


def read_records(entries: Iterable[tuple[int, Any]], *, tag: str, cluster: str, received: int) -> list[Chunk]:
    """Reads records of any shape, each with the time of its entry or 0."""
    chunks: list[Chunk] = []
    runs: defaultdict[tuple[Run, Origin], Records] = defaultdict(Records)
    identity: tuple[Any, tuple[Run, Origin]] | None = None
    for count, (stamp, record) in enumerate(join_cri_pieces(entries), 1):
        if not count % 64:
            bounds.check_batch(count, len(runs) + len(chunks))
        if not isinstance(record, dict):
            record = {"log": as_text(record)}
        if kubernetes.is_event(record):
            chunks += kubernetes.read_object(record, cluster, received)
            continue
        record, said, own_tag = translate(record, tag)
        names = [own_tag, *map(said.get, ("kubernetes", "file", "container_id", "container_name"))]
        if identity is None or identity[0] != names:
            identity = names, identify(said, own_tag, cluster)
        (run, origin), found = identity[1], runs[identity[1]]
        stream, offset = said.get("stream") or said.get("source"), said.get("offset")
        stream, stamp = stream if isinstance(stream, str) else "", _stamp(said, stamp, received)
        if "partial_id" in record and is_piece(record):
            # The whole line will be a chunk of its own, between those of the lines before and after it.
            chunks += [*found.chunks(run, origin, received), read_piece(record, run, origin, stamp, stream, received)]
            continue
        found.add(record_text(record), stamp, stream, offset if isinstance(offset, int) else 0)
        if not run.namespace and (why := _not_understood(record, run)):
            found.doubt(why)
    return chunks + [chunk for (run, origin), found in runs.items() for chunk in found.chunks(run, origin, received)]


def _not_understood(record: dict[str, Any], run: Run) -> str:
    """Takes a record for which no namespace was found."""
    if isinstance(pod := record.get("kubernetes"), dict) and pod:
        return f"no namespace and pod found among the keys of kubernetes: {', '.join(islice(pod, _KEYS_SHOWN))}"
    if run.container or any(key.lower() in _LINE_KEYS for key in record):
        return ""
    return f"no log or message among the keys: {', '.join(islice(record, _KEYS_SHOWN))}"


def identify(record: dict[str, Any], tag: str, cluster: str) -> tuple[Run, Origin]:
    file = record.get("file") if isinstance(record.get("file"), str) else ""
    from_path = run_of_path(tag, cluster) or run_of_path(str(file), cluster)
    metadata = record.get("kubernetes")
    if isinstance(metadata, dict) and metadata.get("pod_name"):
        keys = ("namespace_name", "pod_name", "container_name", "docker_id", "host", "container_image", "pod_id")
        namespace, pod, container, container_id, node, image, uid = (clean_name(metadata.get(key)) for key in keys)
        # The filter's cache may name an earlier container; the file's name is always right.
        instance = from_path.instance if from_path and from_path.pod == pod else container_id
        origin = pod_origin(
            pod, metadata.get("labels"), metadata.get("ownerReferences"), node=node, image=image, uid=uid
        )
        return Run(cluster, namespace, pod, container, instance), origin
    if from_path:
        return from_path, Origin(workload_of_name(from_path.pod))
    if container_id := clean_name(record.get("container_id")):
        container = clean_name(record.get("container_name")).lstrip("/")
        return Run(cluster, container=container, instance=container_id), Origin(container or container_id[:12])
    name = clean_name(tag) or "untagged"
    if name.startswith(_KERNEL_TAG) and (node := name.removeprefix(_KERNEL_TAG)):
        return Run(cluster, instance=name), Origin(NODE_PREFIX + node, node=node)
    return Run(cluster, instance=clean_name(f"{name} {file}".strip())), Origin(name)


def record_text(record: dict[str, Any]) -> str:
    """Gives the line. Where Merge_Log has taken it apart, that is the application's keys as JSON."""
    if isinstance(log := record.get("log"), str | bytes):
        return as_text(log)
    own = {key: value for key, value in record.items() if not _is_collectors(key, value, record)}
    if len(own) == 1:
        ((key, value),) = own.items()
        if isinstance(value, dict) or key.lower() == "message":
            return as_text(value)
    return as_text(own or record)


def _is_collectors(key: str, value: object, record: dict[str, Any]) -> bool:
    """Says whether the collector added this key. An application may log a key of the same name."""
    match key:
        case "stream" | "source":
            return value in ("stdout", "stderr")
        case "date" | "time":
            return bool(timestamps.from_value(value, 0))
        case "file" | "offset":
            return isinstance(path := record.get("file"), str) and path.endswith(".log")
        case "container_id" | "container_name":
            return "container_id" in record
    return key in ("_p", "logtag", "kubernetes")


def as_text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, default=lambda odd: as_text(odd if type(odd) is bytes else repr(odd)))


def _stamp(record: dict[str, Any], entry_stamp: int, received: int) -> int:
    stamp = entry_stamp or timestamps.from_value(record.get("date"), received)
    if stamp % 1000:
        return stamp
    runtime_stamp = timestamps.from_value(record.get("time") or record.get("@timestamp"), received)
    # A whole-second stamp is refined by the runtime's, unless Merge_Log put some other time there.
    return runtime_stamp if not stamp or 0 <= runtime_stamp - stamp < timestamps.SECOND else stamp
