"""Reads OTLP logs: says whose line each record is, and writes it as a logger would have."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from ingest import bounds, timestamps
from ingest.chunk import DEFAULT_CLUSTER, Chunk, Origin, Run
from ingest.cleaning import clean_name
from ingest.collectors import kubernetes, otlp_wire
from ingest.collectors.fluent_records import as_text, identify, record_text
from ingest.collectors.otlp_wire import Attributes, LogRecord, ResourceLogs
from ingest.collectors.stamped import Records
from ingest.errors import BadInput
from ingest.limits import MAX_ITEMS, MAX_LINES, MAX_RECORDS
from ingest.naming.workloads import pod_origin, run_of_path

UNKNOWN_SERVICE = "unknown_service"
# The top owner comes first.
_OWNER_KINDS = ("Deployment", "StatefulSet", "DaemonSet", "CronJob", "Job", "ReplicaSet")
_LABEL_PREFIXES = ("k8s.pod.label.", "k8s.pod.labels.")
_NAMING_KEYS = ("k8s.", "container.", "service.", "log.file.", "kubernetes")
_LEVELS = ("TRACE", "DEBUG", "INFO", "WARNING", "ERROR", "FATAL")
_LEVEL_WORD = re.compile(r"TRACE|DEBUG|INFO|WARN|ERROR|FATAL|CRITICAL")
_OWN_LEVEL = re.compile(rf"\b(?:{_LEVEL_WORD.pattern})(?:ING)?\b|^[IWEF]\d{{4}} |\blevel\"?[=:]")


def read_logs(body: bytes, *, is_json: bool, cluster: str, received: int) -> list[Chunk]:
    """With no `cluster`, each resource names its own."""
    try:
        return _chunks((otlp_wire.from_json if is_json else otlp_wire.from_protobuf)(body), cluster, received)
    except RecursionError:
        raise BadInput("the body is nested too deeply") from None


def _chunks(resources: Iterable[ResourceLogs], given_cluster: str, received: int) -> list[Chunk]:
    chunks: list[Chunk] = []
    runs: defaultdict[tuple[Run, Origin], Records] = defaultdict(Records)
    count = lines = 0
    for number, (attributes, records) in enumerate(resources, 1):
        bounds.check_count(number, MAX_RECORDS, "resources")
        naming = (pair for pair in attributes.items() if pair[0].startswith((*_NAMING_KEYS, "host.", "process.")))
        resource = dict(islice(naming, MAX_ITEMS))
        cluster = given_cluster or clean_name(resource.get("k8s.cluster.name")) or DEFAULT_CLUSTER
        known: tuple[Attributes, Records] | None = None
        for record in records:
            count += 1
            if chunks or not count % 64:
                bounds.check_batch(count, len(runs) + len(chunks))
            fields = record.attributes
            if isinstance(record.body, dict):
                # An Event, or a pod from the collector's k8sobjects receiver.
                if kubernetes.is_object(record.body) and (
                    said := kubernetes.read_object(record.body, cluster, received)
                ):
                    chunks += said
                    continue
                fields = record.body | fields
            names = {key: value for key, value in fields.items() if key.startswith(_NAMING_KEYS)}
            if known is None or known[0] != names:
                known = names, runs[identify_resource(resource | names, cluster)]
            stamp = timestamps.plausible((record.nanoseconds + 500) // 1000)
            stream, offset = fields.get("log.iostream") or fields.get("stream"), fields.get("offset")
            text = _text(record)
            if "\n" in text:
                lines += text.count("\n")
                bounds.check_count(lines, MAX_LINES, "lines")
            known[1].add(text, stamp, str(stream or ""), offset if isinstance(offset, int) else 0)
    return chunks + [chunk for (run, origin), found in runs.items() for chunk in found.chunks(run, origin, received)]


def identify_resource(attributes: Attributes, cluster: str) -> tuple[Run, Origin]:
    def name(*keys: str) -> str:
        return next((clean_name(as_text(attributes[key])) for key in keys if attributes.get(key) not in (None, "")), "")

    path = as_text(attributes.get("log.file.path") or attributes.get("log.file.name") or "")
    if isinstance(metadata := attributes.get("kubernetes"), dict) and metadata.get("pod_name"):
        return identify({"kubernetes": metadata, "file": path}, "", cluster)
    from_path = run_of_path(path, cluster) or Run(cluster)
    process = name("container.id", "service.instance.id") or f"{name('host.name')} {name('process.pid')}".strip()
    if not (pod := name("k8s.pod.name") or from_path.pod):
        service = name("service.name", "container.name") or UNKNOWN_SERVICE
        instance = " ".join(filter(None, (service, process, clean_name(path))))
        return Run(
            cluster, name("k8s.namespace.name", "service.namespace"), "", name("container.name"), instance
        ), Origin(service)
    uid, restarts = name("k8s.pod.uid"), name("k8s.container.restart_count")
    instance = from_path.instance or (f"{uid}/{restarts}" if restarts else process or uid)
    namespace, container = name("k8s.namespace.name"), name("k8s.container.name")
    labels = {
        key.removeprefix(prefix): value
        for key, value in attributes.items()
        for prefix in _LABEL_PREFIXES
        if key.startswith(prefix)
    }
    owners = [{"kind": kind, "name": name(f"k8s.{kind.lower()}.name")} for kind in _OWNER_KINDS]
    image = ":".join(filter(None, (name("container.image.name"), name("container.image.tag"))))
    return (
        Run(cluster, namespace or from_path.namespace, pod, container or from_path.container, instance),
        pod_origin(pod, labels, owners, node=name("k8s.node.name"), image=image, uid=uid),
    )


def _text(record: LogRecord) -> str:
    level, body = _level(record), record.body
    if isinstance(body, dict):
        text = record_text({"level": level} | body if level else body)
    else:
        text = "" if body is None else as_text(body)
    if level and not _OWN_LEVEL.search(text[:160].partition("\n")[0]):
        text = f"{level} {text}"
    if exception := _exception(record.attributes):
        return text if exception in text else f"{text.rstrip()}\n{exception}".lstrip("\n")
    return text


def _level(record: LogRecord) -> str:
    if 1 <= record.severity_number <= 4 * len(_LEVELS):
        return _LEVELS[(record.severity_number - 1) // 4]
    return found[0] if (found := _LEVEL_WORD.match(record.severity_text.upper())) else ""


def _exception(attributes: Attributes) -> str:
    if not attributes:
        return ""
    kind, message, stack = (
        as_text(attributes.get(f"exception.{key}") or "") for key in ("type", "message", "stacktrace")
    )
    summary, stack = ": ".join(filter(None, (kind, message))), stack.rstrip()
    # Most languages' stack traces already hold the exception's type and message.
    return stack if stack and (kind.rpartition(".")[2] or message) in stack else f"{summary}\n{stack}".strip("\n")
