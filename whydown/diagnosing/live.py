"""Diagnoses a pod, a workload, a namespace or a whole cluster, as it is now."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from classifier.classifier import Classifier
from classifier.diagnosis import Diagnosis, diagnosis_of
from classifier.incidents.wording import plural
from classifier.scan import Scan
from classifier.starts.account import PendingPod
from ingest.chunk import DEFAULT_CLUSTER
from ingest.files.json_files import chunks_of_object
from ingest.files.unread import Unread
from ingest.prepare import Preparer
from whydown.diagnosing import scope as scopes
from whydown.diagnosing.cluster import THREADS, Cluster
from whydown.diagnosing.logs import Log, chunks_of, fetch_logs
from whydown.diagnosing.pods import Pod
from whydown.watching.api import ApiError

TAIL = 5000
MOST_PODS = 200


@dataclass(frozen=True)
class Question:
    target: str = ""
    """`POD` or `KIND/NAME`. With none, the whole namespace."""
    namespace: str = ""
    """By default the context's."""
    all_namespaces: bool = False
    kubeconfig: Path | None = None
    context: str | None = None
    tail: int | None = TAIL
    """How many of each log's last lines are read."""


@dataclass
class LiveDiagnosis(Diagnosis):
    context: str | None
    namespace: str | None
    pods: int
    """How many were looked at."""
    unhealthy_pods: int


def diagnose_cluster(question: Question, classifier: Classifier, preparer: Preparer) -> LiveDiagnosis:
    """Only reads. Raises ApiError if the cluster cannot be asked or has no such target; a refusal is `unread`."""
    if question.all_namespaces and (question.target or question.namespace):
        raise ApiError("all namespaces cannot be asked for together with a namespace, a pod or a workload")
    cluster, now = Cluster(question.kubeconfig, question.context), time.time_ns() // 1000
    namespace = "" if question.all_namespaces else question.namespace or cluster.namespace
    if question.all_namespaces:
        scope = scopes.whatever_is_unhealthy(cluster, now)
    elif question.target:
        scope = scopes.one_target(cluster, scopes.check_name(namespace, "a namespace"), question.target, now)
    else:
        scope = scopes.whole_namespace(cluster, scopes.check_name(namespace, "a namespace"))

    scan = Scan(classifier, preparer, live_at=now)
    for found in (*(pod.state for pod in scope.pods), *scope.others):
        for chunk in chunks_of_object(found, DEFAULT_CLUSTER, "", now):
            scan.add(chunk)
    _scan_logs(scan, cluster, sorted(scope.with_logs, key=lambda pod: not pod.is_unhealthy(now)), question.tail, now)
    diagnosis = diagnosis_of(scan, classifier.catalog)
    diagnosis.unread = [*cluster.unread, *(each for each in diagnosis.unread if each.kind != "empty")]
    if not scope.listed and not diagnosis.incidents and not diagnosis.unread:
        diagnosis.unread = [Unread(question.target or namespace, "empty", "it has no pods, so nothing was checked")]
    explained = {(incident.namespace, incident.workload) for incident in diagnosis.incidents}
    waiting = (pod for pod in scope.pods if pod.phase == "Pending")
    diagnosis.pending_pods += [
        _pending(pod) for pod in waiting if (pod.namespace, pod.origin.workload) not in explained
    ]
    return LiveDiagnosis(
        **vars(diagnosis),
        context=cluster.context or None,
        namespace=namespace or None,
        pods=scope.listed,
        unhealthy_pods=sum(pod.is_unhealthy(now) for pod in scope.pods),
    )


def _scan_logs(scan: Scan, cluster: Cluster, pods: list[Pod], tail: int | None, now: int) -> None:
    shortened = 0
    for log in _fetched(cluster, pods[:MOST_PODS], tail):
        shortened += not log.is_whole
        for chunk in chunks_of(log, now):
            scan.add(chunk)
        scan.end_of_file()
    if shortened:
        scan.leave_unread(Unread("", "older", f"only the end of {plural(shortened, 'log')} was read; see --tail"))
    if more := pods[MOST_PODS:]:
        reason = f"the logs of {plural(len(more), 'pod')} past the first {MOST_PODS} were not read; name a workload"
        scan.leave_unread(Unread("", "skipped", reason))


def _fetched(cluster: Cluster, pods: list[Pod], tail: int | None) -> Iterator[Log]:
    """Gives the logs in order, and fetches only a few ahead, which bounds the memory."""
    ahead: deque[Future[list[Log]]] = deque()
    with ThreadPoolExecutor(THREADS) as threads:
        for pod in pods:
            for status in pod.statuses:
                ahead.append(threads.submit(fetch_logs, cluster, pod, status, tail))
                if len(ahead) >= THREADS:
                    yield from ahead.popleft().result()
        while ahead:
            yield from ahead.popleft().result()


def _pending(pod: Pod) -> PendingPod:
    reasons = (
        status["state"]["waiting"].get("reason") for status in pod.statuses if "waiting" in status.get("state", {})
    )
    status = next(filter(None, reasons), "Pending")
    command = f"kubectl describe pod -n {pod.namespace} {pod.name}"
    return PendingPod(pod.namespace, pod.name, status, "nothing reports a failure yet", command)
