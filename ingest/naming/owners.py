"""Reads from a pod's labels and owner references what controls it, and which revision it is of.

The labels are those that each project's controller puts on its pods.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ingest.cleaning import clean_name

Labels = Mapping[str, str]

TEMPLATE_HASH = "pod-template-hash"
ARGO_HASH = "rollouts-pod-template-hash"
REVISION_HASH = "controller-revision-hash"
STATEFUL_POD = "statefulset.kubernetes.io/pod-name"
_KSERVE, _KSERVE_COMPONENT = "serving.kserve.io/inferenceservice", "component"
_APP_NAME, _APP_PART_OF, _APP_COMPONENT = (f"app.kubernetes.io/{key}" for key in ("name", "part-of", "component"))
_KNATIVE_SERVICE, _KNATIVE_REVISION = "serving.knative.dev/service", "serving.knative.dev/revision"
_LWS_NAME, _LWS_WORKER, _LWS_REVISION = (
    f"leaderworkerset.sigs.k8s.io/{key}" for key in ("name", "worker-index", "template-revision-hash")
)
_RAY_CLUSTER, _RAY_GROUP, _RAY_SERVE = "ray.io/cluster", "ray.io/group", "ray.io/serve"
OWNER_LABELS = (
    *(TEMPLATE_HASH, ARGO_HASH, REVISION_HASH, STATEFUL_POD, _KSERVE, _KSERVE_COMPONENT),
    *(_APP_NAME, _APP_PART_OF, _APP_COMPONENT, _KNATIVE_SERVICE, _KNATIVE_REVISION),
    *(_LWS_NAME, _LWS_WORKER, _LWS_REVISION, _RAY_CLUSTER, _RAY_GROUP, _RAY_SERVE),
)
NUMBERED_KINDS = ("deployment", "statefulset", "daemonset", "rollout")
"""Those that keep a numbered history of their revisions."""

# Generated suffixes have no vowels, and no 0, 1 or 3.
RANDOM = "[bcdfghjklmnpqrstvwxz2456789]"
# Until 2025, KubeRay put "raycluster" in the names that it made.
_RAY_SUFFIX = re.compile(rf"(?:-raycluster)?-{RANDOM}{{5}}$")


class Owner(NamedTuple):
    workload: str
    kind: str = ""
    controller: str = ""
    revision: str = ""
    """See `Origin` for all four."""


def owner_of(pod: str, labels: Labels, references: object) -> Owner | None:
    """Gives the top owner. KServe may build on Knative or a LeaderWorkerSet, and those on Kubernetes's own kinds."""
    inner = _knative(labels) or _leader_worker_set(labels) or _ray(labels) or _direct(pod, labels, references)
    return _kserve(labels, inner) or inner


def _kserve(labels: Labels, inner: Owner | None) -> Owner | None:
    if name := labels.get(_KSERVE):
        kind, component = "inferenceservice", labels.get(_KSERVE_COMPONENT, "")
    elif labels.get(_APP_PART_OF) == "llminferenceservice" and (name := labels.get(_APP_NAME)):
        kind, component = "llminferenceservice", labels.get(_APP_COMPONENT, "")
    else:
        return None
    controller = (inner and inner.controller) or f"{name}/{component}"
    return Owner(name, kind, controller, inner.revision if inner else labels.get(TEMPLATE_HASH, ""))


def _knative(labels: Labels) -> Owner | None:
    """Each of its revisions has a Deployment of its own."""
    name = labels.get(_KNATIVE_SERVICE)
    return Owner(name, "ksvc", name, labels.get(_KNATIVE_REVISION, "")) if name else None


def _leader_worker_set(labels: Labels) -> Owner | None:
    """The leaders, and each group's workers, are StatefulSets whose own revisions have nothing in common."""
    if not (name := labels.get(_LWS_NAME)):
        return None
    role = "leader" if labels.get(_LWS_WORKER, "0") == "0" else "worker"
    return Owner(name, "leaderworkerset", f"{name}/{role}", labels.get(_LWS_REVISION, ""))


def _ray(labels: Labels) -> Owner | None:
    """A RayService makes a new cluster for each change. No label of its pods names it, but only they have `serve`."""
    if not (cluster := labels.get(_RAY_CLUSTER)):
        return None
    group = labels.get(_RAY_GROUP, "")
    if _RAY_SERVE in labels and (name := _RAY_SUFFIX.sub("", cluster)) not in (cluster, ""):
        return Owner(name, "rayservice", f"{name}/{group}", cluster)
    return Owner(cluster, controller=f"{cluster}/{group}")


def _direct(pod: str, labels: Labels, references: object) -> Owner | None:
    kind, name = _reference(references)
    for label, top_kind in ((ARGO_HASH, "rollout"), (TEMPLATE_HASH, "deployment")):
        if (revision := labels.get(label)) and kind in ("ReplicaSet", ""):
            top = name.removesuffix(f"-{revision}") if name else pod.rpartition(f"-{revision}-")[0]
            return Owner(top, top_kind, top, revision) if top else None
    if (revision := labels.get(REVISION_HASH, "")) and STATEFUL_POD in labels and not name:
        kind, name = "StatefulSet", pod.rpartition("-")[0]
    if not name:
        return None
    if kind == "ReplicaSet":
        return Owner(re.sub(rf"-{RANDOM}{{6,10}}$", "", name))
    if kind == "Job":
        return Owner(re.sub(r"-\d{8,}$", "", name))
    return Owner(name, kind.lower() if kind in ("StatefulSet", "DaemonSet") else "", name, revision)


def _reference(references: object) -> tuple[str, str]:
    """Gives the kind and name of a pod's owner. A static pod's node is none."""
    for each in references if isinstance(references, list) else []:
        if isinstance(each, dict) and each.get("kind") != "Node" and (name := clean_name(each.get("name"))):
            return clean_name(each.get("kind")), name
    return "", ""
