"""Puts Vector's and Fluentd's records into Fluent Bit's words, so that one reader serves all three."""

import re
from typing import Any

from ingest.files.subjects import name_of_file

Record = dict[str, Any]
# What the shippers add to a line. Any other key came from the application, or from a transform, and is kept.
_VECTORS_KEYS = {"source_type", "timestamp", "file", "host", "offset", "image", "label", "container_created_at"}
_FLUENTDS_KEYS = {"docker", "tag", "@timestamp"}
_VECTORS_POD_KEYS = {
    "pod_namespace": "namespace_name",
    "pod_node_name": "host",
    "pod_uid": "pod_id",
    "pod_labels": "labels",
}
_FRACTION = re.compile(r"\.([0-9]{1,9})")


def translate(record: Record, tag: str) -> tuple[Record, Record, str]:
    """Gives the record without its shipper's own keys, what those said, and the tag."""
    match record:
        # Fluent Bit's records have a date, whatever keys Merge_Log took from the application.
        case {"source_type": str(source), "timestamp": str(time)} if "date" not in record:
            file, host = _text(record.get("file")), _text(record.get("host"))
            said = {"date": time, "offset": _nanoseconds(time), "file": f"{host}:{file}" if host else file}
            if isinstance(pod := record.get("kubernetes"), dict):
                said["kubernetes"] = _vectors_pod(pod)
            return _without(record, _VECTORS_KEYS), record | said, tag or name_of_file(file) or source
        case {"docker": {"container_id": container_id}, "kubernetes": dict(pod)}:
            said = {"kubernetes": {"docker_id": container_id, "ownerReferences": pod.get("ownerrefs")} | pod}
            return _without(record, _FLUENTDS_KEYS), record | said, tag
    return record, record, tag


def _vectors_pod(pod: Record) -> Record:
    kind, _, owner = _text(pod.get("pod_owner")).partition("/")
    return {_VECTORS_POD_KEYS.get(key, key): value for key, value in pod.items()} | {
        "docker_id": _text(pod.get("container_id")).rpartition("://")[2],
        "ownerReferences": [{"kind": kind, "name": owner}],
    }


def _nanoseconds(time: str) -> int:
    """They stand in for an offset: they order the lines of one microsecond."""
    return int(found[1].ljust(9, "0")) if (found := _FRACTION.search(time)) else 0


def _without(record: Record, keys: set[str]) -> Record:
    return {key: value for key, value in record.items() if key not in keys}


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
