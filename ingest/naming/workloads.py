"""Names the workload that a pod belongs to, and reads the kubelet's file names."""

import re
from collections.abc import Mapping
from itertools import islice

from ingest.chunk import Basis, Origin, Run
from ingest.cleaning import clean_name
from ingest.limits import MAX_ITEMS

OVERRIDE_LABEL = "whydown.io/workload"
# Labels that name an owner further up than the pod's ownerReferences reach. The first that is set wins.
_OWNER_LABELS = (
    "serving.kserve.io/inferenceservice",
    "leaderworkerset.sigs.k8s.io/name",
    "serving.knative.dev/service",
    "ray.io/cluster",
)
_REVISION_LABELS = ("pod-template-hash", "controller-revision-hash")
NAMING_LABELS = (OVERRIDE_LABEL, *_OWNER_LABELS, *_REVISION_LABELS)

# Generated suffixes have no vowels, and no 0, 1 or 3.
_RANDOM = "[bcdfghjklmnpqrstvwxz2456789]"
_GENERATED_SUFFIX = re.compile(
    rf"(?:-(?:predictor|transformer|explainer)(?:-default)?(?:-\d{{5}}-deployment)?|-\d{{5}}-deployment)?"
    rf"(?:-{_RANDOM}{{6,10}}(?:-?{_RANDOM}{{5}})?|-\d{{8}}(?:-{_RANDOM}{{5}})?|-(?!\d{{5}}){_RANDOM}{{5}}|-\d{{1,3}})$"
)
_CONTAINER_LOG = re.compile(
    r"(?:.*/|.*?\bcontainers\.|kube\.)?(?P<pod>[a-z0-9][a-z0-9.-]*)_(?P<namespace>[a-z0-9-]+)_"
    r"(?P<container>[a-z0-9-]+)-(?P<instance>[0-9a-f]{64})(?:\.log)?$"
)
_POD_LOG = re.compile(
    r"pods[/.](?P<namespace>[a-z0-9-]+)_(?P<pod>[a-z0-9.-]+)_(?P<uid>[0-9a-f-]{32,36})[/.](?P<container>[a-z0-9-]+)"
    r"[/.](?P<restart>\d+)\.log"
)


def workload_of_name(name: str) -> str:
    """Guesses from the name of a pod, ReplicaSet or Job."""
    return _GENERATED_SUFFIX.sub("", name) or name


def pod_origin(pod: str, labels: object, owners: object, *, node: str = "", image: str = "", uid: str = "") -> Origin:
    pairs = islice(labels.items(), MAX_ITEMS) if isinstance(labels, dict) else ()
    known = {clean_name(key): clean_name(value) for key, value in pairs}
    workload, basis = _workload(pod, known, owners)
    revision = next((known[label] for label in _REVISION_LABELS if label in known), "")
    kind = _rollout_kind(known) if basis is Basis.OWNER and not any(map(known.get, _OWNER_LABELS)) else ""
    return Origin(workload, basis, "", node, image, uid, revision, kind, tuple(sorted(known.items())))


def run_of_path(path: str, cluster: str) -> Run | None:
    """Reads a path under /var/log/containers or /var/log/pods, or the tag that a collector made of one."""
    path = path[-1024:]
    if found := _CONTAINER_LOG.match(path):
        return Run(cluster, *(clean_name(found[part]) for part in ("namespace", "pod", "container", "instance")))
    if found := _POD_LOG.search(path):
        names = (clean_name(found[part]) for part in ("namespace", "pod", "container"))
        return Run(cluster, *names, instance=clean_name(f"{found['uid']}/{found['restart']}"))  # type: ignore[misc]
    return None


def _rollout_kind(labels: Mapping[str, str]) -> str:
    if "pod-template-hash" in labels:
        return "deployment"
    if "controller-revision-hash" in labels:
        return "statefulset" if "statefulset.kubernetes.io/pod-name" in labels else "daemonset"
    return ""


def _workload(pod: str, labels: Mapping[str, str], owners: object) -> tuple[str, Basis]:
    if labels.get(OVERRIDE_LABEL):
        return labels[OVERRIDE_LABEL], Basis.OVERRIDE
    for label in _OWNER_LABELS:
        if labels.get(label):
            return labels[label], Basis.OWNER
    template = labels.get("pod-template-hash")
    for owner in owners if isinstance(owners, list) else []:
        if isinstance(owner, dict) and owner.get("kind") != "Node" and (name := clean_name(owner.get("name"))):
            if owner.get("kind") == "ReplicaSet":
                return (name.removesuffix(f"-{template}") if template else workload_of_name(name)), Basis.OWNER
            return (re.sub(r"-\d{8,}$", "", name) if owner.get("kind") == "Job" else name), Basis.OWNER
    if template and f"-{template}-" in pod:
        return pod.rpartition(f"-{template}-")[0], Basis.OWNER
    return workload_of_name(pod), Basis.NAME
