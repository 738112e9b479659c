"""Decodes an OTLP logs request, in protobuf or JSON, into plain values."""

import base64
import contextlib
import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.message import DecodeError
from opentelemetry.proto.common.v1 import common_pb2
from opentelemetry.proto.logs.v1 import logs_pb2
from opentelemetry.proto.resource.v1 import resource_pb2

from ingest import bounds
from ingest.errors import BadInput

Attributes = dict[str, Any]


class LogRecord(NamedTuple):
    nanoseconds: int
    severity_number: int
    severity_text: str
    body: Any
    attributes: Attributes


ResourceLogs = tuple[Attributes, Iterator[LogRecord]]


def from_protobuf(body: bytes) -> Iterator[ResourceLogs]:
    bounds.check_protobuf(body, logs_pb2.LogsData.DESCRIPTOR)
    try:
        request = _lenient_request().FromString(body)
    except DecodeError as error:
        raise BadInput(f"the body is not OTLP protobuf (JSON needs Content-Type: application/json): {error}") from None
    for logs in request.resource_logs:
        records = (_record(record) for scope in logs.scope_logs for record in scope.log_records)
        yield _attributes(logs.resource.attributes), records


def from_json(body: bytes) -> Iterator[ResourceLogs]:
    bounds.check_json(body)
    try:
        request = json.loads(body.decode("utf-8-sig", errors="replace"), strict=False)
    except ValueError as error:
        raise BadInput(f"the body is not valid JSON: {error}") from None
    if request != {} and not isinstance(_field(request, "resourceLogs"), list):
        raise BadInput("the body is not an OTLP logs request: it has no list named resourceLogs")
    for logs in _items(request, "resourceLogs"):
        records = (record for scope in _items(logs, "scopeLogs") for record in _items(scope, "logRecords"))
        yield _json_attributes(_field(logs, "resource"), "attributes"), map(_json_record, records)


@cache
def _lenient_request() -> Any:
    """Gives the request's type with bytes in place of strings, as one byte that is not UTF-8 would fail a batch."""
    pool = descriptor_pool.DescriptorPool()
    for module in (common_pb2, resource_pb2, logs_pb2):
        file = FileDescriptorProto.FromString(module.DESCRIPTOR.serialized_pb)
        for field in (field for message in file.message_type for field in message.field):
            if field.type == FieldDescriptorProto.TYPE_STRING:
                field.type = FieldDescriptorProto.TYPE_BYTES
        pool.Add(file)
    # LogsData has the same wire format as the export request.
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(logs_pb2.LogsData.DESCRIPTOR.full_name))


def _record(record: Any) -> LogRecord:
    time, severity = record.time_unix_nano or record.observed_time_unix_nano, record.severity_text
    body, attributes = _value(record.body), _attributes(record.attributes)
    return LogRecord(time, record.severity_number, severity.decode(errors="replace"), body, attributes)


def _attributes(pairs: Any) -> Attributes:
    return {pair.key.decode(errors="replace"): _value(pair.value) for pair in pairs}


def _value(value: Any) -> Any:
    match kind := value.WhichOneof("value"):
        case "string_value" | "bytes_value":
            return getattr(value, kind).decode(errors="replace")
        case "kvlist_value":
            return _attributes(value.kvlist_value.values)
        case "array_value":
            return [_value(item) for item in value.array_value.values]
    return getattr(value, kind) if kind else None


def _json_record(record: object) -> LogRecord:
    if not isinstance(record, dict):
        return LogRecord(0, 0, "", record, {})
    time = _number(record.get("timeUnixNano")) or _number(record.get("observedTimeUnixNano"))
    # Some senders spell the severity's number out.
    number = record.get("severityNumber")
    severity = str(record.get("severityText") or (number.rpartition("_")[2] if isinstance(number, str) else ""))
    body, attributes = _json_value(record.get("body")), _json_attributes(record, "attributes")
    return LogRecord(time, _number(number), severity, body, attributes)


def _json_attributes(holder: object, key: str) -> Attributes:
    return {str(_field(pair, "key")): _json_value(_field(pair, "value")) for pair in _items(holder, key)}


def _json_value(value: object) -> Any:
    """Unwraps an OTLP AnyValue. A value of any other shape is returned unchanged."""
    match value:
        case {"stringValue": plain} | {"boolValue": plain} | {"doubleValue": plain}:
            return plain
        case {"intValue": number}:
            return int(number) if isinstance(number, str) and re.fullmatch(r"-?[0-9]{1,20}", number) else number
        case {"bytesValue": str(encoded)}:
            with contextlib.suppress(ValueError):
                return base64.b64decode(encoded, validate=True).decode(errors="replace")
        case {"kvlistValue": pairs}:
            return _json_attributes(pairs, "values")
        case {"arrayValue": array}:
            return [_json_value(item) for item in _items(array, "values")]
    return None if value == {} else value


def _number(value: object) -> int:
    """JSON carries a 64-bit number as a string."""
    if isinstance(value, str):
        return int(value) if value.isdecimal() and len(value) <= 20 else 0
    return int(value) if isinstance(value, int | float) and 0 <= value < 2**64 else 0


def _field(holder: object, key: str) -> object:
    return holder.get(key) if isinstance(holder, dict) else None


def _items(holder: object, key: str) -> list[object]:
    items = _field(holder, key)
    return items if isinstance(items, list) else []
