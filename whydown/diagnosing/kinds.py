"""Finds the kind that a word such as `deploy` or `isvc` stands for."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from whydown.diagnosing.cluster import THREADS, Cluster, Kind
from whydown.watching.api import ApiError

POD, EVENT, NODE = Kind("Pod", "pods"), Kind("Event", "events"), Kind("Node", "nodes")
SERVICE = Kind("Service", "services")
REPLICA_SET = Kind("ReplicaSet", "replicasets", "apps/v1")
CONTROLLER_REVISION = Kind("ControllerRevision", "controllerrevisions", "apps/v1")
CONTROLLERS = {
    Kind("Deployment", "deployments", "apps/v1"): "deploy",
    Kind("StatefulSet", "statefulsets", "apps/v1"): "sts",
    Kind("DaemonSet", "daemonsets", "apps/v1"): "ds",
    REPLICA_SET: "rs",
    Kind("Job", "jobs", "batch/v1"): "job",
    Kind("CronJob", "cronjobs", "batch/v1"): "cj",
}
"""Kubernetes's own kinds of workload, each with its short name."""
BUILT_IN = {POD: "po", SERVICE: "svc", **CONTROLLERS}


def kind_named(word: str, cluster: Cluster) -> Kind:
    """Takes a name, a plural or a short name, with or without `.GROUP`. Raises ApiError if the cluster has none."""
    name, _, group = word.lower().partition(".")
    for kinds in (((kind, [short]) for kind, short in BUILT_IN.items()), _discovered(cluster)):
        for kind, short_names in kinds:
            if name in (kind.name.lower(), kind.resource, *short_names) and group in ("", kind.group):
                return kind
    raise ApiError(f"the cluster has no kind of workload called {word!r}", 404)


def _discovered(cluster: Cluster) -> Iterator[tuple[Kind, list[str]]]:
    def kinds_in(version: str) -> list[tuple[Kind, list[str]]]:
        try:
            resources = cluster.document(f"/apis/{version}")["resources"]
        except ApiError:
            return []  # An extension's server may be down, as the metrics server often is.
        return [
            (Kind(each["kind"], each["name"], version), each.get("shortNames", []))
            for each in resources
            if each["namespaced"] and "/" not in each["name"]
        ]

    versions = [group["preferredVersion"]["groupVersion"] for group in cluster.document("/apis")["groups"]]
    with ThreadPoolExecutor(THREADS) as threads:
        found = list(threads.map(kinds_in, versions))
    yield from (each for kinds in found for each in kinds)
