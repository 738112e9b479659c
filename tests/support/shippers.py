"""Builds what Promtail, Alloy, Vector, Fluentd and Docker send, each as its source writes it."""

import gzip
import hashlib
import json
import zlib
from datetime import UTC, datetime
from typing import NamedTuple

import cramjam
import msgpack

from tests.support.records import POD

LOKI = "/loki/api/v1/push"
RECORDS = "/api/v1/ingest/fluent-bit"
UID = "0b0f5b3e-6d0c-4a51-9d0e-2f6a1c7e8b90"


class Line(NamedTuple):
    nanoseconds: int
    text: str
    stream: str = "stderr"
    namespace: str = "ml"
    life: int = 0

    @property
    def path(self):
        return f"/var/log/pods/{self.namespace}_{POD}_{UID}/server/{self.life}.log"

    @property
    def container_id(self):
        return hashlib.sha256(self.path.encode()).hexdigest()

    @property
    def time(self):
        seconds, fraction = divmod(self.nanoseconds, 10**9)
        return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%S}.{fraction:09}Z"

    @property
    def event_time(self):
        return msgpack.ExtType(0, b"".join(part.to_bytes(4) for part in divmod(self.nanoseconds, 10**9)))


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _field(number, value):
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    value = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(value)) + value


def loki_protobuf(streams):
    """Takes `(labels, [(nanoseconds, line, metadata)])` for each stream. Encodes it apart from whydown's own schema."""

    def entry(nanoseconds, line, metadata):
        time = b"".join(_field(number, part) for number, part in enumerate(divmod(nanoseconds, 10**9), 1))
        pairs = b"".join(_field(3, _field(1, name) + _field(2, value)) for name, value in metadata.items())
        return _field(2, _field(1, time) + _field(2, line) + pairs)

    def stream(labels, entries):
        selector = ", ".join(f"{name}={json.dumps(value)}" for name, value in sorted(labels.items()))
        return _field(1, _field(1, f"{{{selector}}}") + b"".join(entry(*each) for each in entries))

    return b"".join(stream(*each) for each in streams)


def loki_json(streams):
    def values(entries):
        return [[str(time), line, *filter(None, [metadata])] for time, line, metadata in entries]

    return json.dumps({"streams": [{"stream": labels, "values": values(each)} for labels, each in streams]}).encode()


def _streams(lines, as_metadata=()):
    streams = {}
    for line in lines:
        labels = {"namespace": line.namespace, "pod": POD, "container": "server", "node_name": "node-1"}
        labels |= {"app": "other", "job": f"{line.namespace}/other", "filename": line.path, "stream": line.stream}
        metadata = {name: labels.pop(name) for name in as_metadata}
        streams.setdefault(tuple(labels.items()), []).append((line.nanoseconds, line.text, metadata))
    return [(dict(labels), entries) for labels, entries in sorted(streams.items())]


def promtail(lines):
    body = bytes(cramjam.snappy.compress_raw(loki_protobuf(_streams(lines))))
    return LOKI, body, {"Content-Type": "application/x-protobuf"}


def alloy(lines):
    body = bytes(cramjam.snappy.compress_raw(loki_protobuf(_streams(lines, as_metadata=("pod", "filename")))))
    return LOKI, body, {"Content-Type": "application/x-protobuf", "Content-Encoding": "snappy"}


def loki_client(lines):
    body = gzip.compress(loki_json(_streams(lines, as_metadata=("pod",))))
    return LOKI, body, {"Content-Type": "application/json; charset=utf-8", "Content-Encoding": "gzip"}


def vector_record(line):
    pod = {
        # Vector takes this from the pod's status, so it is that of the latest run.
        "container_id": f"containerd://{'a' * 64}",
        "container_image": "registry.example.com/vision:7",
        "container_name": "server",
        "pod_labels": {"pod-template-hash": "6486568f56"},
        "pod_name": POD,
        "pod_namespace": line.namespace,
        "pod_node_name": "node-1",
        "pod_owner": "ReplicaSet/vision-6486568f56",
        "pod_uid": UID,
    }
    said = {"source_type": "kubernetes_logs", "stream": line.stream, "timestamp": line.time}
    return {"file": line.path, "kubernetes": pod, "message": line.text, **said}


def vector(lines):
    return RECORDS, zlib.compress(json.dumps(list(map(vector_record, lines))).encode()), {"Content-Encoding": "deflate"}


def fluentd_record(line):
    pod = {"container_name": "server", "namespace_name": line.namespace, "pod_name": POD, "pod_id": UID}
    metadata = {"docker": {"container_id": line.container_id}, "kubernetes": pod | {"host": "node-1"}}
    return {"stream": line.stream, "logtag": "F", "message": line.text, **metadata}


def fluentd(lines):
    return RECORDS, b"".join(msgpack.packb([line.event_time, fluentd_record(line)]) for line in lines), {}


def docker_records(line, *, ends=True):
    """Gives the records of Docker's fluentd driver for one line, with their time. `ends` says if it has a newline."""
    record = {"container_id": line.container_id, "container_name": "/vision", "source": line.stream}
    if len(line.text) < 2**14 and ends:
        return [[line.event_time, record | {"log": line.text}]]
    texts = [line.text[at : at + 2**14] for at in range(0, len(line.text) + 1, 2**14)]
    record |= {"partial_message": "true", "partial_id": hashlib.sha256(repr(line).encode()).hexdigest()}
    return [
        [line.event_time, record | {"log": text, "partial_ordinal": str(n), "partial_last": str(last).lower()}]
        for n, text in enumerate(texts, 1)
        for last in [ends and n == len(texts)]
    ]


def post(site, request, **parameters):
    path, body, headers = request
    return site.http.post(path, content=body, headers=headers, params=parameters)
