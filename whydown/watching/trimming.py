"""Lists the fields that may leave the cluster. A field that is not named here is never sent."""

from typing import Any

from ingest.collectors.kubernetes import GPU_RESOURCE, NUMBER_ANNOTATIONS
from ingest.container_specs import MASKED_ARGUMENTS, SHM_PATH
from ingest.masking.masker import Masker
from whydown.watching.api import Object
from whydown.watching.arguments import masked_arguments

_WHOLE = True
_PRESENCE: Object = {}
_PROBE = {
    "httpGet": {"path": lambda path: path.partition("?")[0], "port": _WHOLE},
    **{kind: {"port": _WHOLE} for kind in ("tcpSocket", "grpc")},
    "exec": _PRESENCE,
    **dict.fromkeys(("initialDelaySeconds", "periodSeconds", "timeoutSeconds", "failureThreshold"), _WHOLE),
}
_CONTAINER = {
    "name": _WHOLE,
    "image": _WHOLE,
    "resources": {"limits": _WHOLE, "requests": _WHOLE},
    **dict.fromkeys(("startupProbe", "livenessProbe", "readinessProbe"), _PROBE),
    "env": {"name": _WHOLE},
    "volumeMounts": {"name": _WHOLE, "mountPath": _WHOLE},
}
_STATE = {
    "waiting": {"reason": _WHOLE, "message": _WHOLE},
    "terminated": dict.fromkeys(("reason", "message", "exitCode", "startedAt", "finishedAt", "containerID"), _WHOLE),
}
_CONTAINER_STATUS = {"name": _WHOLE, "imageID": _WHOLE, "restartCount": _WHOLE, "state": _STATE, "lastState": _STATE}
_IDENTITY = dict.fromkeys(("name", "namespace", "uid", "creationTimestamp"), _WHOLE)
_METADATA = {
    **_IDENTITY,
    **dict.fromkeys(("labels", "deletionTimestamp", "deletionGracePeriodSeconds"), _WHOLE),
    "ownerReferences": {"kind": _WHOLE, "name": _WHOLE},
}
_POD = {
    "metadata": _METADATA,
    "spec": {
        "nodeName": _WHOLE,
        "containers": _CONTAINER,
        "initContainers": _CONTAINER,
        "volumes": {"name": _WHOLE, "emptyDir": {"sizeLimit": _WHOLE}},
    },
    "status": {
        **dict.fromkeys(("phase", "reason", "message"), _WHOLE),
        "conditions": dict.fromkeys(("type", "status", "reason", "message", "lastTransitionTime"), _WHOLE),
        "containerStatuses": _CONTAINER_STATUS,
        "initContainerStatuses": _CONTAINER_STATUS,
    },
}
_REVISION = {"metadata": _METADATA | {"annotations": dict.fromkeys(NUMBER_ANNOTATIONS, _WHOLE)}, "revision": _WHOLE}
_NODE = {"metadata": _IDENTITY, "status": dict.fromkeys(("capacity", "allocatable"), {GPU_RESOURCE: _WHOLE})}  # noqa: RUF024
_EVENT = {
    "metadata": _IDENTITY,
    "involvedObject": dict.fromkeys(("kind", "name", "namespace", "uid", "fieldPath"), _WHOLE),
    "source": {"host": _WHOLE},
    **dict.fromkeys(("type", "reason", "message", "count", "series", "lastTimestamp", "eventTime"), _WHOLE),
}


def trim_pod(pod: Object, arguments: Masker | None = None) -> Object:
    """With a masker for them, the containers' arguments are sent too."""
    trimmed = {"kind": "Pod", **_pick(pod, _POD)}
    spec = trimmed.setdefault("spec", {})
    shm_volumes = set()
    for container in (*spec.get("containers", ()), *spec.get("initContainers", ())):
        mounts = [mount for mount in container.get("volumeMounts", ()) if mount["mountPath"].rstrip("/") == SHM_PATH]
        container["volumeMounts"] = mounts
        shm_volumes |= {mount["name"] for mount in mounts}
    spec["volumes"] = [volume for volume in spec.get("volumes", ()) if volume["name"] in shm_volumes]
    if arguments:
        for kind in ("containers", "initContainers"):
            for container, whole in zip(spec.get(kind, ()), pod["spec"].get(kind) or (), strict=True):
                container[MASKED_ARGUMENTS] = masked_arguments(whole, arguments)
    return trimmed


def trim_revision(kind: str, revision: Object) -> Object:
    return {"kind": kind, **_pick(revision, _REVISION)}


def trim_node(node: Object) -> Object:
    return {"kind": "Node", **_pick(node, _NODE)}


def trim_event(event: Object) -> Object:
    return {"kind": "Event", **_pick(event, _EVENT)}


def _pick(value: Any, shape: Any) -> Any:
    if shape is _WHOLE:
        return value
    if callable(shape):
        return shape(value)
    if isinstance(value, list):
        return [_pick(item, shape) for item in value]
    return {name: _pick(value[name], part) for name, part in shape.items() if value.get(name) is not None}
