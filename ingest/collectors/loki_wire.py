"""Decodes a request to Loki's push API, in JSON or protobuf, into plain values."""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.message import DecodeError

from ingest import bounds
from ingest.collectors.fluent_records import as_text
from ingest.errors import BadInput
from ingest.limits import MAX_ITEMS

Labels = dict[str, str]


class Entry(NamedTuple):
    nanoseconds: int
    line: str
    metadata: Labels


Stream = tuple[Labels, Iterator[Entry]]

# Each message's fields in the order of their numbers. Text is read as bytes, or one byte that is not UTF-8 would fail
# a batch.
_MESSAGES = {
    "Time": {"seconds": "int64", "nanos": "int32"},
    "Pair": {"name": "bytes", "value": "bytes"},
    "Entry": {"time": "Time", "line": "bytes", "metadata": "repeated Pair"},
    "Stream": {"labels": "bytes", "entries": "repeated Entry"},
    "Push": {"streams": "repeated Stream"},
}
_LABEL = re.compile(r'[{,]\s*+"?([\w./-]++)"?\s*+=\s*+"((?:[^"\\]|\\.)*+)"')
_ESCAPED = re.compile(r'\\(["\\])')
_MOST_LABEL_BYTES = 2**16


def from_protobuf(body: bytes) -> Iterator[Stream]:
    bounds.check_protobuf(body, _push().DESCRIPTOR)
    try:
        push = _push().FromString(body)
    except DecodeError as error:
        raise BadInput(f"the body is not Loki's protobuf: {error}") from None
    for stream in push.streams:
        pairs = _LABEL.findall(as_text(stream.labels[:_MOST_LABEL_BYTES]))[:MAX_ITEMS]
        yield {name: _ESCAPED.sub(r"\1", value) for name, value in pairs}, map(_entry, stream.entries)


def from_json(body: bytes) -> Iterator[Stream]:
    bounds.check_json(body)
    try:
        push = json.loads(body.decode("utf-8-sig", errors="replace"), strict=False)
    except ValueError as error:
        raise BadInput(f"the body is not valid JSON: {error}") from None
    if not isinstance(push, dict) or not isinstance(push.get("streams"), list):
        raise BadInput("the body is not a Loki push request: it has no list named streams")
    for stream in push["streams"]:
        if not isinstance(stream, dict) or not isinstance(stream.get("values"), list):
            raise BadInput('a stream is not of the form {"stream": {LABELS}, "values": [[NANOSECONDS, LINE]]}')
        yield _json_labels(stream.get("stream")), map(_json_entry, stream["values"])


@cache
def _push() -> Any:
    file = FileDescriptorProto(name="loki.proto", syntax="proto3")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for number, (field_name, declared) in enumerate(fields.items(), 1):
            repeated, _, kind = declared.rpartition(" ")
            field = message.field.add(name=field_name, number=number)
            field.label = FieldDescriptorProto.LABEL_REPEATED if repeated else FieldDescriptorProto.LABEL_OPTIONAL
            if kind in _MESSAGES:
                field.type, field.type_name = FieldDescriptorProto.TYPE_MESSAGE, kind
            else:
                field.type = FieldDescriptorProto.Type.Value(f"TYPE_{kind.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Push"))


def _entry(entry: Any) -> Entry:
    time = entry.time
    metadata = {as_text(pair.name): as_text(pair.value) for pair in entry.metadata[:MAX_ITEMS]}
    return Entry(time.seconds * 10**9 + time.nanos, as_text(entry.line), metadata)


def _json_entry(value: object) -> Entry:
    match value:
        case [str() | int() as time, line, *more] if (digits := str(time)).isdecimal() and len(digits) <= 20:
            return Entry(int(digits), as_text(line), _json_labels(more[0]) if more else {})
    return Entry(0, as_text(value), {})


def _json_labels(labels: object) -> Labels:
    pairs = islice(labels.items(), MAX_ITEMS) if isinstance(labels, dict) else ()
    return {name: as_text(value) for name, value in pairs}
