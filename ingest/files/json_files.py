"""Tells what a file of JSON holds, an export's rows or Kubernetes objects, and reads either."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from typing import Any, Literal

import msgspec

from ingest.chunk import Chunk, Origin, Run
from ingest.cleaning import clean_lines, clean_name, count_lines, encode
from ingest.collectors import kubernetes
from ingest.files.exports import Row, is_message_field
from ingest.files.json_stream import Item, JsonStream
from ingest.objects import objects_at, value_at

Form = Literal["rows", "objects"]
_START = rb"(?:\s++|```\w*+|//.*+)*+"
# Lists of plain values are left out if they come one to a line, as each is then a log's record.
_LIST = re.compile(_START + rb'\[(?:\s*+(?:\[\s*+)?\{\s*+"|\s*+\]\s*+\Z|[ \r]*+\n\s*+"|"[^\n]*+\s*+\Z)')
_OBJECT = re.compile(_START + rb'\{(?P<indented>[ \r]*+\n)?\s*+"(?P<first_name>[^"\n]*+)"')
_CONDITION_FIELDS = ("type", "status", "reason", "message")
_NAMES_OF_EXPORTS = (b"events", b"entries", b"results", b"hits")


def form_of(reads: Iterator[bytes]) -> tuple[Form | None, Iterator[bytes]]:
    """Judges by the first item, and gives the reads back from their start. A log of a record a line has no form."""
    seen = [next(reads, b"")]

    def noted() -> Iterator[bytes]:
        yield seen[0]
        for data in reads:
            seen.append(data)
            yield data

    form: Form | None = "rows" if _LIST.match(seen[0]) else None
    if (opening := _OBJECT.match(seen[0])) or form:
        stream = JsonStream(noted())
        first = next(stream.items(), None)
        if first and kubernetes.is_object(_with_kind(first)):
            form = "objects"
        elif opening and _starts_an_export(opening, first, damaged=bool(stream.damage)):
            form = "rows"
    return form, chain((seen.pop(0) for _ in range(len(seen))), reads)


def read_rows(items: Iterable[Item]) -> Iterator[Row]:
    return map(Row, count(1), (fields for item in items for fields in _rows_in(item.value)))


def read_objects(items: Iterable[Item], cluster: str, source: str, received: int) -> Iterator[Chunk]:
    for value in map(_with_kind, items):
        if isinstance(value, dict):
            yield from chunks_of_object(value, cluster, source, received)


def chunks_of_object(value: dict[str, Any], cluster: str, source: str, received: int) -> Iterator[Chunk]:
    for chunk in chain(kubernetes.statements_of(value, cluster, received), _conditions(value, cluster, received)):
        chunk.origin = msgspec.structs.replace(chunk.origin, source=source)
        yield chunk


def _conditions(value: dict[str, Any], cluster: str, received: int) -> Iterator[Chunk]:
    """Gives a workload's conditions as the indented JSON that the classifier reads. Pods and nodes have statements."""
    conditions = objects_at(value, "status", "conditions")
    if value.get("kind") == "Deployment":  # Its other conditions only sum up its pods.
        conditions = [each for each in conditions if each.get("type") == "ReplicaFailure"]
    if conditions and value.get("kind") not in ("Pod", "Node", "ReplicaSet"):
        namespace, name = (clean_name(value_at(value, "metadata", key)) for key in ("namespace", "name"))
        known = [{key: str(each[key]) for key in _CONDITION_FIELDS if key in each} for each in conditions]
        text = clean_lines(encode(json.dumps(known, indent=2, ensure_ascii=False) + "\n"))
        run = Run(cluster, namespace, instance=f"conditions of {clean_name(value.get('kind'))} {name}")
        yield Chunk(run, Origin(name or "unnamed"), text, count_lines(text), (0, 0), received)


def _starts_an_export(opening: re.Match[bytes], first: Item | None, *, damaged: bool) -> bool:
    if not first:  # An export that found nothing
        return not damaged or opening["first_name"] in _NAMES_OF_EXPORTS
    has_message = any(is_message_field(name) for fields in _rows_in(first.value) for name in fields)
    if first.envelope is None:  # Records as `jq` prints them
        return has_message and bool(opening["indented"])
    return (has_message and isinstance(first.value, dict | list)) or opening["first_name"] in _NAMES_OF_EXPORTS


def _with_kind(item: Item) -> Any:
    """The API server gives the kind once, for the whole list, and a tool that sorts keys puts it after the list."""
    if item.envelope is None or not isinstance(item.value, dict) or "metadata" not in item.value:
        return item.value
    spec = item.value.get("spec")
    kind = item.envelope.get("kind") or ("Pod" if isinstance(spec, dict) and "containers" in spec else "")
    return {"apiVersion": "v1", "kind": str(kind).removesuffix("List"), **item.value} if kind else item.value


def _rows_in(value: object) -> Iterator[Mapping[str, object]]:
    match value:
        case {"stream": dict(), "values": list(pairs)}:  # Loki
            yield from ({"time": pair[0], "line": pair[1]} for pair in pairs if isinstance(pair, list) and pair[1:])
        case {"_source": dict(fields)} | {"attributes": {"message": _} as fields}:  # Elasticsearch, Datadog
            yield fields
        case dict():
            yield value
        case [{"field": _}, *_]:  # CloudWatch Logs Insights
            yield {str(cell.get("field")): cell.get("value") for cell in value if isinstance(cell, dict)}
        case _:
            yield {"message": value}
