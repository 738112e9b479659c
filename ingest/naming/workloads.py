"""Names the workload that a pod belongs to, and reads the kubelet's file names."""

import re
from itertools import islice

from ingest.chunk import Basis, Origin, Run
from ingest.cleaning import clean_name
from ingest.limits import MAX_ITEMS
from ingest.naming.owners import OWNER_LABELS, RANDOM, REVISION_HASH, TEMPLATE_HASH, Owner, owner_of

OVERRIDE_LABEL = "whydown.io/workload"
NAMING_LABELS = (OVERRIDE_LABEL, *OWNER_LABELS)

_GENERATED_SUFFIX = re.compile(
    rf"(?:-(?:predictor|transformer|explainer)(?:-default)?(?:-\d{{5}}-deployment)?|-\d{{5}}-deployment)?"
    rf"(?:-{RANDOM}{{6,10}}(?:-?{RANDOM}{{5}})?|-\d{{8}}(?:-{RANDOM}{{5}})?|-(?!\d{{5}}){RANDOM}{{5}}|-\d{{1,3}})$"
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
    owner = owner_of(pod, known, owners)
    basis = Basis.OVERRIDE if known.get(OVERRIDE_LABEL) else Basis.OWNER if owner else Basis.NAME
    owner = owner or Owner(workload_of_name(pod), revision=known.get(TEMPLATE_HASH) or known.get(REVISION_HASH, ""))
    workload, kept = known.get(OVERRIDE_LABEL) or owner.workload, tuple(sorted(known.items()))
    return Origin(workload, basis, "", node, image, uid, owner.revision, owner.kind, kept, owner.controller)


def run_of_path(path: str, cluster: str) -> Run | None:
    """Reads a path under /var/log/containers or /var/log/pods, or the tag that a collector made of one."""
    path = path[-1024:]
    if found := _CONTAINER_LOG.match(path):
        return Run(cluster, *(clean_name(found[part]) for part in ("namespace", "pod", "container", "instance")))
    if found := _POD_LOG.search(path):
        names = (clean_name(found[part]) for part in ("namespace", "pod", "container"))
        return Run(cluster, *names, instance=clean_name(f"{found['uid']}/{found['restart']}"))  # type: ignore[misc]
    return None
