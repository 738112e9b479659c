"""Reads what Promtail, Alloy and others push to Loki: says whose line each entry is, and puts a run's in order."""

import re
from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter

from ingest import bounds, timestamps
from ingest.chunk import DEFAULT_CLUSTER, Chunk, Origin, Run
from ingest.cleaning import clean_name
from ingest.collectors import loki_wire
from ingest.collectors.loki_wire import Labels, Stream
from ingest.collectors.otlp import UNKNOWN_SERVICE, identify_resource
from ingest.collectors.stamped import Records
from ingest.errors import BadInput
from ingest.limits import MAX_LINES, MAX_RECORDS
from ingest.naming.rules import EXCLUDE_LABEL
from ingest.naming.workloads import NAMING_LABELS


def _as_label(name: str) -> str:
    return re.sub(r"\W", "_", name)


# Loki has no fixed names. For each OTLP attribute, these are the labels that stock configurations give it, best first.
_LABELS = {
    "k8s.cluster.name": ("cluster",),
    "k8s.namespace.name": ("namespace", "namespace_name", "kubernetes_namespace_name", "pod_namespace"),
    "k8s.pod.name": ("pod", "pod_name", "kubernetes_pod_name"),
    "k8s.pod.uid": ("pod_uid",),
    "k8s.container.name": ("container", "container_name", "kubernetes_container_name"),
    "k8s.node.name": ("node_name", "node", "kubernetes_host"),
    "container.id": ("container_id", "docker_id", "kubernetes_docker_id"),
    "container.image.name": ("image", "container_image"),
    "log.file.path": ("filename",),
    "log.iostream": ("stream", "source"),
    "service.name": ("service", "compose_service", "app", "application", "container", "container_name", "unit", "job"),
    "host.name": ("host", "hostname"),
    **{f"k8s.{kind}.name": () for kind in ("deployment", "statefulset", "daemonset", "cronjob", "job", "replicaset")},
    **{f"k8s.pod.label.{label}": (_as_label(label),) for label in (*NAMING_LABELS, EXCLUDE_LABEL)},
}
_SPELLINGS = {attribute: (attribute, _as_label(attribute), *labels) for attribute, labels in _LABELS.items()}
_NAMING = {"instance", *(label for labels in _SPELLINGS.values() for label in labels)}
# Alloy's own `instance` label, where it reads logs through the API server.
_CONTAINER = re.compile(r"(?P<namespace>[a-z0-9-]+)/(?P<pod>[a-z0-9.-]+):(?P<container>[a-z0-9-]+)")
_Line = tuple[int, str, str]


def read_push(body: bytes, *, is_json: bool, cluster: str, received: int) -> list[Chunk]:
    """With no `cluster`, each stream's labels name their own."""
    try:
        return _chunks((loki_wire.from_json if is_json else loki_wire.from_protobuf)(body), cluster, received)
    except RecursionError:
        raise BadInput("the body is nested too deeply") from None


def _chunks(streams: Iterable[Stream], cluster: str, received: int) -> list[Chunk]:
    runs: defaultdict[tuple[Run, Origin], list[_Line]] = defaultdict(list)
    unknown: dict[Run, str] = {}
    count = inner_lines = 0
    for number, (labels, entries) in enumerate(streams, 1):
        bounds.check_count(number, MAX_RECORDS, "streams")
        known: Labels | None = None
        for nanoseconds, line, metadata in entries:
            count += 1
            if not count % 64:
                bounds.check_batch(count, len(runs))
            if "\n" in line:
                inner_lines += line.count("\n")
                bounds.check_count(inner_lines, MAX_LINES, "lines")
            names = {name: value for name, value in metadata.items() if name in _NAMING} if metadata else metadata
            if names != known:
                known, (run, origin, stream) = names, _identify(labels | names, cluster)
                lines = runs[run, origin]
                if origin.workload == UNKNOWN_SERVICE:
                    unknown[run] = f"no label names a pod or a service: {', '.join(sorted(labels)) or 'it has none'}"
            lines.append((nanoseconds, line, stream))
    return [
        chunk
        for (run, origin), lines in runs.items()
        for chunk in _in_order(lines, unknown.get(run, "")).chunks(run, origin, received)
    ]


def _identify(labels: Labels, cluster: str) -> tuple[Run, Origin, str]:
    """Gives the output stream too."""
    if container := _CONTAINER.fullmatch(labels.get("instance", "")):
        labels = container.groupdict() | labels
    attributes = {
        attribute: value
        for attribute, spellings in _SPELLINGS.items()
        if (value := next(filter(None, map(labels.get, spellings)), ""))
    }
    if "k8s.pod.name" not in attributes:
        attributes["service.instance.id"] = labels.get("instance", "")
        attributes["container.name"] = attributes.get("k8s.container.name", "")
    cluster = cluster or clean_name(attributes.get("k8s.cluster.name")) or DEFAULT_CLUSTER
    return *identify_resource(attributes, cluster), attributes.get("log.iostream", "")


def _in_order(lines: list[_Line], unknown_shape: str) -> Records:
    """One run comes as several of Loki's streams: stdout and stderr, or one for each level."""
    records = Records()
    for nanoseconds, text, stream in sorted(lines, key=itemgetter(0)):
        # Nanoseconds stand in for an offset: they order the lines of one microsecond.
        records.add(text, timestamps.plausible((nanoseconds + 500) // 1000), stream, nanoseconds % 10**9)
        if unknown_shape:
            records.doubt(unknown_shape)
    return records
