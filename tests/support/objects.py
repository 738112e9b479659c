"""Builds Pods, Nodes and Events as a kubelet and the controllers write them. Times are seconds after `records.NOON`."""

from datetime import UTC, datetime

from tests.support.records import NOON, POD

SHM = {
    "mount": {"volumeMounts": [{"name": "shm", "mountPath": "/dev/shm"}]},
    "volume": {"volumes": [{"name": "shm", "emptyDir": {"medium": "Memory", "sizeLimit": "256Mi"}}]},
}


def at(seconds):
    return datetime.fromtimestamp(NOON + seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def ended(code, when, reason="Error"):
    fields = {"exitCode": code, "reason": reason, "finishedAt": at(when), "containerID": f"containerd://{when}"}
    return {"terminated": fields}


def status(*, ready=False, since=0, last=None, state=None, restarts=0, phase="Running", **more):
    waiting = {"waiting": {"reason": "CrashLoopBackOff", "message": "back-off 10s restarting failed container=server"}}
    container = {
        "name": "server",
        "image": "vision:1",
        "imageID": "",
        "ready": ready,
        "restartCount": restarts,
        "state": state or (waiting if last and not ready else {"running": {"startedAt": at(since)}}),
        "lastState": last or {},
    }
    conditions = [{"type": "Ready", "status": str(ready), "lastTransitionTime": at(since)}]
    return {"phase": phase, "conditions": conditions, "containerStatuses": [container], **more}


def pod(name=POD, *, uid=None, created=-60, deleted=None, image="vision:1", container=None, spec=None, **state):
    """Its name is a Deployment's pod's, unless it has fewer than two dashes. `state` is for `status`."""
    metadata = {"name": name, "namespace": "ml", "uid": uid or f"uid-{name}", "creationTimestamp": at(created)}
    if name.count("-") > 1:
        replica_set = name.rpartition("-")[0]
        metadata["labels"] = {"pod-template-hash": replica_set.rpartition("-")[2]}
        metadata["ownerReferences"] = [{"kind": "ReplicaSet", "name": replica_set}]
    if deleted is not None:
        metadata |= {"deletionTimestamp": at(deleted + 30), "deletionGracePeriodSeconds": 30}
    server = {"name": "server", "image": image, "resources": {"limits": {"memory": "8Gi"}}, **(container or {})}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": metadata,
        "spec": {"nodeName": "node-1", "containers": [server], **(spec or {})},
        "status": status(**state),
    }


def event(reason, message, when, *, about=POD, count=1, kind="Warning", namespace="ml", uid=None):
    name = f"{about}.{reason.lower()}"
    subject = {"kind": "Pod", "name": about, "namespace": namespace, "uid": uid or f"uid-{about}"}
    return {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"name": name, "namespace": namespace, "uid": f"uid-{name}"},
        "involvedObject": subject | {"fieldPath": "spec.containers{server}"},
        "source": {"component": "kubelet", "host": "node-1"},
        "type": kind,
        "reason": reason,
        "message": message,
        "count": count,
        "lastTimestamp": at(when),
    }


def node(allocatable, capacity=8, name="node-1"):
    counts = {"capacity": {"nvidia.com/gpu": str(capacity)}, "allocatable": {"nvidia.com/gpu": str(allocatable)}}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "uid": f"uid-{name}"}, "status": counts}


def tell(site, *objects, cluster="default"):
    body = {"apiVersion": "v1", "kind": "List", "items": objects}
    reply = site.http.post("/api/v1/ingest/kubernetes", params={"cluster": cluster}, json=body)
    assert reply.status_code == 200, reply.text
    return reply.json()
