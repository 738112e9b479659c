"""Chooses the pods and Events that bear on what was asked about."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ingest.naming.workloads import workload_of_name
from whydown.diagnosing import kinds
from whydown.diagnosing.cluster import Cluster, Kind
from whydown.diagnosing.pods import Pod, Reference, owners_of, pod_of
from whydown.watching.api import ApiError, Object
from whydown.watching.selection import Selection

_NAME = re.compile(r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")


@dataclass
class Scope:
    pods: list[Pod] = field(default_factory=list)
    with_logs: list[Pod] = field(default_factory=list)
    others: list[Object] = field(default_factory=list)
    """Events, nodes, revisions, and workloads whose conditions may say why they have no pods."""
    listed: int = 0
    """How many pods were looked at."""


def check_name(name: str, what: str) -> str:
    if not _NAME.fullmatch(name):
        raise ApiError(f"{name!r} is not the name of {what}")
    return name


def whole_namespace(cluster: Cluster, namespace: str) -> Scope:
    pods = list(map(pod_of, cluster.each(kinds.POD, namespace)))
    return Scope(
        pods, pods, [*_events(cluster, namespace, pods, pods), *_revisions(cluster, namespace, pods)], len(pods)
    )


def whatever_is_unhealthy(cluster: Cluster, now: int) -> Scope:
    """The healthy pods of a failing workload count too, as they tell `down` from `degraded`."""
    every = list(map(pod_of, cluster.each(kinds.POD, "")))
    unhealthy = [pod for pod in every if pod.is_unhealthy(now)]
    failing = {(pod.namespace, pod.origin.workload) for pod in unhealthy}
    pods = [pod for pod in every if (pod.namespace, pod.origin.workload) in failing]
    others = [*_events(cluster, "", pods, every), *cluster.each(kinds.NODE, "")]
    return Scope(pods, unhealthy, others, len(every))


def one_target(cluster: Cluster, namespace: str, target: str, now: int) -> Scope:
    """Takes `POD` or `KIND/NAME`. A name that is no pod's may be a workload's."""
    word, _, name = target.rpartition("/")
    check_name(name, "a pod or a workload")
    kind = kinds.kind_named(word, cluster) if word else kinds.POD
    try:
        found = cluster.one(kind, namespace, name)
    except ApiError as error:
        if word or error.status != 404:
            raise
        every = list(map(pod_of, cluster.each(kinds.POD, namespace)))
        if not (pods := [pod for pod in every if pod.origin.workload == name]):
            raise
        return _scope_of(cluster, namespace, name, pods, every)
    if kind == kinds.POD:
        pods = [pod_of(found)] if found else []
        events = _events(cluster, namespace, pods, pods)
        related = {("Pod", name), *_claims(pods)}
        return Scope(pods, pods, [event for event in events if _subject(event) in related], len(pods))
    every = list(map(pod_of, cluster.each(kinds.POD, namespace)))
    scope = _scope_of(cluster, namespace, name, _pods_of(kind, name, found, every, cluster, namespace), every)
    # While a pod is in trouble, an operator's conditions only say so again.
    if found and (kind in kinds.BUILT_IN or not any(pod.is_unhealthy(now) for pod in scope.pods)):
        scope.others.append(found)
    return scope


def _scope_of(cluster: Cluster, namespace: str, name: str, pods: list[Pod], every: list[Pod]) -> Scope:
    related = {*_claims(pods), *(each for pod in pods for each in (("Pod", pod.name), *pod.owners))}

    def is_related(kind: str, subject: str) -> bool:
        """A ReplicaSet that can make no pod is known only by its name."""
        is_named_after = kind in ("Pod", "ReplicaSet", "Job") and workload_of_name(subject) == name
        return (kind, subject) in related or subject == name or is_named_after

    events = [event for event in _events(cluster, namespace, pods, every) if is_related(*_subject(event))]
    return Scope(pods, pods, [*events, *_revisions(cluster, namespace, pods)], len(pods))


def _pods_of(
    kind: Kind, name: str, found: Object | None, every: list[Pod], cluster: Cluster, namespace: str
) -> list[Pod]:
    if kind == kinds.SERVICE:
        selector = (found or {}).get("spec", {}).get("selector") or {}
        return [pod for pod in every if selector and selector.items() <= dict(pod.origin.labels).items()]
    owners = {(kind.name, name)}
    if kind in kinds.CONTROLLERS:
        return [pod for pod in every if pod.owners & owners]
    # An operator's kind owns its pods through Kubernetes's own kinds, or through more of its own, which labels show.
    for controller in kinds.CONTROLLERS:
        listed = cluster.each(controller, namespace, needed=False)
        owners |= {(controller.name, each["metadata"]["name"]) for each in listed if owners_of(each) & owners}
    return [pod for pod in every if pod.owners & owners or pod.origin.workload == name]


def _events(cluster: Cluster, namespace: str, pods: Sequence[Pod], every: Sequence[Pod]) -> Iterator[Object]:
    """Events outlive their pods, and one that is gone is no longer in trouble. With no pods to go by, all count."""
    uids, selection = {pod.uid for pod in pods}, Selection()
    names = {(pod.namespace, pod.name) for pod in pods}
    are_pods_known = bool(every) or not any(each.source == str(kinds.POD) for each in cluster.unread)
    for event in cluster.each(kinds.EVENT, namespace):
        subject = event.get("involvedObject", {})
        is_chosen = (
            subject["uid"] in uids if subject.get("uid") else (subject.get("namespace"), subject.get("name")) in names
        )
        if (subject.get("kind") != "Pod" or is_chosen or not are_pods_known) and (
            kept := selection.choose("events", event)
        ):
            yield kept


def _revisions(cluster: Cluster, namespace: str, pods: Sequence[Pod]) -> Iterator[Object]:
    """They only give the number that an undo goes to."""
    owners = {owner for pod in pods for owner in pod.owners}
    for kind in (kinds.REPLICA_SET, kinds.CONTROLLER_REVISION):
        listed = cluster.each(kind, namespace, needed=False)
        yield from (each for each in listed if owners_of(each) & owners)


def _subject(event: Object) -> Reference:
    return event["involvedObject"].get("kind", ""), event["involvedObject"].get("name", "")


def _claims(pods: Iterable[Pod]) -> set[Reference]:
    return {("PersistentVolumeClaim", claim) for pod in pods for claim in pod.claims}
