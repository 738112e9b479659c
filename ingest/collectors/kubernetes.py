"""Turns Kubernetes objects into log lines, called statements, so that they go through the same pipeline as logs.

Each Event, and each statement about a pod or node, is a run of its own, named so that a resend adds nothing.
"""

import json
import re
import zlib
from array import array
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import islice
from typing import Annotated, Any

import msgspec

from ingest import bounds, timestamps
from ingest.chunk import NODE_PREFIX, Chunk, Origin, Run, digest_of
from ingest.cleaning import clean_lines, clean_name, encode
from ingest.container_specs import settings_of, setup_of
from ingest.errors import BadInput, TooLarge
from ingest.limits import MAX_LINE_BYTES, MAX_RUNS
from ingest.naming.owners import NUMBERED_KINDS, REVISION_HASH
from ingest.naming.workloads import pod_origin, workload_of_name
from ingest.objects import Object, objects_at, value_at

KUBERNETES_PREFIX = "kubernetes:"
"""Starts the `instance` of every run made here."""
EVENT_PREFIX = f"{KUBERNETES_PREFIX}event "
GPU_RESOURCE = "nvidia.com/gpu"
NUMBER_ANNOTATIONS = ("deployment.kubernetes.io/revision", "rollout.argoproj.io/revision")
DELETED = "deleted"
"""The topic of the statement that a pod is going, or gone."""
_DELETED_TEXT = "Pod is being deleted"
_ROUTINE_WAITS = {"ContainerCreating", "PodInitializing", ""}

_Name = Annotated[str, msgspec.Meta(pattern=r"^[\w.-]{0,253}$")]


class Census(msgspec.Struct, kw_only=True):
    """All the pods that a namespace, or with none the cluster, had at one time."""

    namespace: _Name = ""
    time: Annotated[datetime, msgspec.Meta(tz=True)]
    uids: list[_Name]


def is_event(value: Object) -> bool:
    return "reason" in value and isinstance(value.get("involvedObject") or value.get("regarding"), dict)


def is_object(value: object) -> bool:
    """Tells a Pod, Node, Event, list or watch notification from any other JSON."""
    if not isinstance(value, dict):
        return False
    return is_event(value) or ("apiVersion" in value and "kind" in value) or is_object(value.get("object"))


def read_objects(body: bytes, cluster: str, received: int) -> list[Chunk]:
    bounds.check_json(body)
    try:
        value = json.loads(body)
        if not is_object(value):
            raise BadInput("it has no apiVersion and kind")
        return read_object(value, cluster, received)
    except TooLarge:
        raise
    except (ValueError, RecursionError) as error:
        raise BadInput(f"the body is not a Kubernetes object in JSON: {error}") from None


def read_object(value: Object, cluster: str, received: int) -> list[Chunk]:
    """Like `statements_of`, for a request: raises TooLarge if there are too many statements."""
    chunks = list(islice(statements_of(value, cluster, received), MAX_RUNS + 1))
    bounds.check_batch(0, len(chunks))
    return chunks


def statements_of(value: Object, cluster: str, received: int) -> Iterator[Chunk]:
    """Reads a Pod, Node, Event or revision, a list of them, or a watch notification. Other kinds say nothing."""
    if isinstance(inner := value.get("object"), dict):
        # A pod that is removed at once may never have been marked for deletion.
        if value.get("type") == "DELETED" and isinstance(inner.get("metadata"), dict):
            deleted = value_at(inner, "metadata", "deletionTimestamp") or timestamps.to_datetime(received).isoformat()
            inner = inner | {"metadata": inner["metadata"] | {"deletionTimestamp": deleted}}
        yield from statements_of(inner, cluster, received)
    elif isinstance(value.get("items"), list):
        kind = str(value.get("kind", "")).removesuffix("List")
        for item in value["items"]:
            if item and isinstance(item, dict):
                yield from statements_of({"kind": kind, **item}, cluster, received)
    elif is_event(value):
        yield _event(value, cluster, received)
    elif value.get("kind") == "Pod":
        yield from _pod(value, cluster, received)
    elif value.get("kind") == "Node":
        yield from _node(value, cluster, received)
    elif value.get("kind") in ("ReplicaSet", "ControllerRevision"):
        yield from _revision(value["kind"], value, cluster, received)


def read_census(body: bytes) -> Census:
    bounds.check_json(body)
    try:
        return msgspec.json.decode(body, type=Census)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"the body is not a census of pods: {error}") from None


def pod_gone(pod: Run, origin: Origin, received: int) -> Chunk:
    run = msgspec.structs.replace(pod, instance=clean_name(f"{KUBERNETES_PREFIX}{origin.pod_uid} {DELETED}"))
    return _line(run, origin, _DELETED_TEXT, received, received)


def gpus_of(node: Object) -> tuple[int, int]:
    """Gives how many are allocatable, and how many there are."""
    counts = [str(value_at(node, "status", key, GPU_RESOURCE) or 0) for key in ("allocatable", "capacity")]
    is_plain = all(count.isdecimal() and len(count) < 9 for count in counts)
    return (int(counts[0]), int(counts[1])) if is_plain else (0, 0)


def statement(subject: str, **fields: object) -> str:
    """Formats a status as a line. Objects and `kubectl describe` share it, so that one signature matches both."""
    return f"{subject}: " + " ".join(f"{key}={value}" for key, value in fields.items() if value not in (None, ""))


def _is_of_job(pod: Mapping[str, Any]) -> bool:
    """A server's pod also ends as Succeeded, when it is deleted and stops in order."""
    return any(value_at(owner, "kind") == "Job" for owner in objects_at(pod, "metadata", "ownerReferences"))


def _line(run: Run, origin: Origin, text: str, time: int, received: int, serial: int = 0) -> Chunk:
    line = clean_lines(encode(" ".join(text[: MAX_LINE_BYTES + 1].split()) + "\n"))
    digest = digest_of(run, b"%d" % serial)
    return Chunk(run, origin, line, 1, (0, serial), received, array("q", [time]), digest=digest)


def _event(event: Object, cluster: str, received: int) -> Chunk:
    subject = event.get("involvedObject") or event["regarding"]
    kind, name = clean_name(subject.get("kind")), clean_name(subject.get("name"))
    counts = (value_at(event, "series", "count"), event.get("count"), event.get("deprecatedCount"))
    count = next((value for value in counts if isinstance(value, int) and 0 < value < 2**31), 1)
    times = (
        value_at(event, "series", "lastObservedTime"),
        *(event.get(key) for key in ("lastTimestamp", "deprecatedLastTimestamp", "eventTime")),
        value_at(event, "metadata", "creationTimestamp"),
    )
    time = next(filter(None, (timestamps.from_value(value, received) for value in times)), 0)
    message = event.get("message") or event.get("note") or ""
    uid = clean_name(
        value_at(event, "metadata", "uid") or value_at(event, "metadata", "name") or f"{event['reason']} {time}"
    )
    container = clean_name(subject.get("fieldPath")).partition("{")[2].rstrip("}")
    node = clean_name(value_at(event, "source", "host") or value_at(event, "deprecatedSource", "host"))
    if kind == "Node":
        run, origin = Run(cluster, instance=f"{EVENT_PREFIX}{uid}"), Origin(NODE_PREFIX + name, node=name)
    else:
        pod = name if kind == "Pod" else ""
        run = Run(cluster, clean_name(subject.get("namespace")), pod, container, f"{EVENT_PREFIX}{uid}")
        workload = workload_of_name(name) if kind in ("Pod", "ReplicaSet", "Job") else name
        origin = Origin(workload or "unnamed", node=node, pod_uid=clean_name(subject.get("uid")) if pod else "")
    level = "Warning" if event.get("type") == "Warning" else "Normal"
    return _line(run, origin, f"{level} {event['reason']} (total {count}) {message}", time, received, count)


def _pod(pod: Object, cluster: str, received: int) -> Iterator[Chunk]:
    name, namespace, uid = (clean_name(value_at(pod, "metadata", key)) for key in ("name", "namespace", "uid"))
    containers = objects_at(pod, "spec", "containers") + objects_at(pod, "spec", "initContainers")
    origin = pod_origin(
        name or "unnamed",
        value_at(pod, "metadata", "labels"),
        value_at(pod, "metadata", "ownerReferences"),
        node=clean_name(value_at(pod, "spec", "nodeName")),
        image=clean_name(containers[0].get("image")) if containers else "",
        uid=uid,
    )
    origins = {
        clean_name(spec.get("name")): msgspec.structs.replace(origin, image=clean_name(spec.get("image")))
        for spec in containers
    }
    for container, topic, text, when in _pod_statements(pod, containers):
        run = Run(cluster, namespace, name, container, clean_name(f"{KUBERNETES_PREFIX}{uid} {topic}"))
        time = timestamps.from_value(when, received)
        grace = value_at(pod, "metadata", "deletionGracePeriodSeconds")
        if topic == DELETED and isinstance(grace, int) and 0 < grace * timestamps.SECOND < time:
            time -= grace * timestamps.SECOND  # The timestamp is the deadline, and not when it was asked to go.
        yield _line(run, origins.get(container, origin), text, time, received)


def _pod_statements(pod: Object, containers: list[Object]) -> Iterator[tuple[str, str, str, object]]:
    """Gives each statement's container, a topic that is the same when it is said again, its text and its time."""
    created = value_at(pod, "metadata", "creationTimestamp")
    yield "", "created", "Pod created", created
    deleted = value_at(pod, "metadata", "deletionTimestamp")
    if deleted:
        yield "", DELETED, _DELETED_TEXT, deleted
    changed = created
    for condition in objects_at(pod, "status", "conditions"):
        kind, holds, when = (
            condition.get("type"),
            condition.get("status") == "True",
            condition.get("lastTransitionTime"),
        )
        if kind == "PodScheduled" and holds:
            yield "", "scheduled", "Pod is scheduled", when
        elif kind == "PodScheduled" and condition.get("reason") == "Unschedulable":
            yield (
                "",
                "unschedulable",
                statement("Pod status", reason="Unschedulable", message=condition.get("message")),
                when,
            )
        elif kind == "Ready":
            changed = when or created
            yield "", f"ready {holds} {when}", "Pod is ready" if holds else "Pod is not ready", when
    # An evicted or failed pod stays listed, but nothing waits for it to be ready.
    if value_at(pod, "status", "phase") in ("Succeeded", "Failed"):
        yield "", "finished", "Pod has finished", changed
    if value_at(pod, "status", "phase") == "Succeeded" and _is_of_job(pod):
        yield "", "succeeded", "Pod has succeeded", changed
    for status in objects_at(pod, "status", "containerStatuses"):
        if value_at(status, "state", "terminated", "exitCode") == 0 and len(containers) > 1:
            when = value_at(status, "state", "terminated", "finishedAt")
            yield "", f"completed {when}", "Pod has done its work", when
    if reason := value_at(pod, "status", "reason"):
        yield "", "status", statement("Pod status", reason=reason, message=value_at(pod, "status", "message")), changed
    specs = {clean_name(spec.get("name")): spec for spec in containers}
    statuses = objects_at(pod, "status", "containerStatuses") + objects_at(pod, "status", "initContainerStatuses")
    by_name = {clean_name(status.get("name")): status for status in statuses}
    for name, spec in specs.items():
        yield name, "spec", statement(f"Container {name} spec", **settings_of(pod, spec)), created
        for setup in setup_of(pod, spec, by_name.get(name, {})):
            yield name, f"setup_{_hash(setup)}", f"Container {name} is set up with: {setup}", created
    for name, status in by_name.items():
        for state in ("lastState", "state"):
            ended = value_at(status, state, "terminated")
            if isinstance(ended, dict) and not (deleted and _ended_by_deletion(state, ended)):
                topic = f"ended {ended.get('containerID') or ended.get('startedAt')}"
                yield name, topic, _termination(pod, specs.get(name, {}), name, ended), ended.get("finishedAt")
        waiting = value_at(status, "state", "waiting")
        if isinstance(waiting, dict) and str(waiting.get("reason", "")) not in _ROUTINE_WAITS:
            text = statement(f"Container {name} waiting", reason=waiting["reason"], message=waiting.get("message"))
            when = value_at(status, "lastState", "terminated", "finishedAt") or changed
            yield name, f"waiting {waiting['reason']} {status.get('restartCount')}", text, when


def _ended_by_deletion(state: str, ended: Object) -> bool:
    """A pod that is being deleted kills its containers, whatever exit code that gives, and may lose track of them."""
    return ended.get("reason") == "ContainerStatusUnknown" or (state == "state" and ended.get("reason") != "OOMKilled")


def _termination(pod: Object, spec: Object, name: str, ended: Object) -> str:
    settings = settings_of(pod, spec)
    return statement(
        f"Container {name} terminated",
        reason=ended.get("reason"),
        exit_code=ended.get("exitCode"),
        **{key: settings[key] for key in ("memory_limit", "shm", "image")},
        message=ended.get("message"),
    )


def _revision(kind: str, found: Object, cluster: str, received: int) -> Iterator[Chunk]:
    """A ReplicaSet or a ControllerRevision has the number that an undo goes to. Its pods do not."""
    name, namespace, uid = (clean_name(value_at(found, "metadata", key)) for key in ("name", "namespace", "uid"))
    labels, owners = value_at(found, "metadata", "labels"), value_at(found, "metadata", "ownerReferences")
    if kind == "ReplicaSet":
        numbers = (value_at(found, "metadata", "annotations", key) for key in NUMBER_ANNOTATIONS)
        number, owners = next(filter(None, numbers), None), [{"kind": kind, "name": name}]
    else:
        # A StatefulSet's pods are labelled with their revision's whole name, and a DaemonSet's with its own label.
        number, labels = found.get("revision"), {REVISION_HASH: name} | (labels if isinstance(labels, dict) else {})
    origin = pod_origin(name, labels, owners)
    if origin.kind not in NUMBERED_KINDS or not re.fullmatch(r"[1-9][0-9]{0,17}", str(number)):
        return
    # An undo gives a revision a new number. Each is a topic of its own, as nothing says when it was given.
    topic, text = f"number{number}", f"Revision is numbered {number}"
    when = value_at(found, "metadata", "creationTimestamp")
    if deleted := value_at(found, "metadata", "deletionTimestamp"):
        topic, text, when = f"pruned{number}", "Revision left the history", deleted
    run = Run(cluster, namespace, instance=clean_name(f"{KUBERNETES_PREFIX}{uid} {topic}_{_hash(name)}"))
    yield _line(run, origin, text, timestamps.from_value(when, received), received)


def _hash(text: str) -> str:
    return f"{zlib.crc32(encode(text)):08x}"


def _node(node: Object, cluster: str, received: int) -> Iterator[Chunk]:
    name = clean_name(value_at(node, "metadata", "name"))
    allocatable, capacity = gpus_of(node)
    if allocatable < capacity:
        run = Run(cluster, instance=clean_name(f"{KUBERNETES_PREFIX}gpus {allocatable}/{capacity} {name}"))
        text = statement("Node lost GPUs", node=name, allocatable=allocatable, capacity=capacity)
        # A Node does not say since when, so this counts once a day for as long as it holds.
        yield _line(run, Origin(NODE_PREFIX + name, node=name), text, received, received, received // timestamps.DAY)
