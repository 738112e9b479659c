"""Tells what a scan saw besides failures, so that "no incidents" says more than that nothing matched."""

from dataclasses import dataclass
from datetime import timedelta

from classifier.catalog import Catalog
from classifier.catalog.templates import inert
from classifier.incidents.explain import as_title
from classifier.incidents.incident import Incident
from classifier.incidents.wording import duration, plural
from classifier.lines.unwrap import strip_wrappers
from classifier.scan import Scan
from classifier.starts.life import Life
from classifier.starts.stalls import last_progress
from classifier.starts.start import Start, runtime_of
from classifier.starts.traffic import count_requests
from ingest.chunk import workload_of
from ingest.timestamps import SECOND

_PENDING_MEANS = {
    "Pending": "it has no node yet, or its node has not taken it up",
    "ContainerCreating": "it waits for its image, a volume or its network",
    "PodInitializing": "its init containers are done, and its own have not started",
}


@dataclass
class Account:
    """What the logs of a workload with no incident show. Fields may be added, but never removed or changed."""

    cluster: str
    namespace: str | None
    workload: str
    runtime: str | None
    starts: int
    never_ready: int
    """How many of the starts were not seen to become ready."""
    ready_after_seconds: float | None
    """Of the last start whose lines say."""
    requests_answered: int
    requests_refused: int
    requests_failed: int
    stopped: bool
    """The last start was stopped in order."""
    last_step: str | None
    """The last line that showed progress, of the last start that never became ready."""
    summary: str = ""


@dataclass
class PendingPod:
    """A row of `kubectl get pods`, which never says why."""

    namespace: str | None
    pod: str
    status: str
    meaning: str
    command: str
    """Fetches what does say why."""


@dataclass
class Findings:
    """What `scan --json` and the API give."""

    incidents: list[Incident]
    lines: int
    seen: list[Account]
    pending_pods: list[PendingPod]


def findings_of(scan: Scan, catalog: Catalog) -> Findings:
    lives = scan.lives()
    cases = scan.cases(lives)
    failing = {workload_of(found.lead.run, found.lead.origin) for found in cases}
    quiet = (life for life in lives if workload_of(life.summaries[0].run, life.summaries[0].origin) not in failing)
    accounts = [account for life in quiet if (account := _account_of(life, catalog))]
    accounts.sort(key=lambda account: not account.never_ready)
    pending = [pod for life in lives for pod in _pending_pods(life)]
    return Findings([found.incident for found in cases], scan.lines, accounts, pending)


def _account_of(life: Life, catalog: Catalog) -> Account | None:
    """Gives None if no line is known for a start, a request or a stop."""
    in_order = sorted(life.starts, key=lambda start: start.began.time or start.summary.latest * (not start.restart))
    starts = [start for start in in_order if start.banner or start.first("ready") or _is_unready(start)]
    unready = [start for start in starts if _is_unready(start)]
    took = next((start.took for start in reversed(starts) if start.took), 0)
    requests = count_requests(beat for start in life.starts for beat in start.beats)
    workload = workload_of(life.summaries[0].run, life.summaries[0].origin)
    account = Account(
        cluster=workload.cluster,
        namespace=workload.namespace or None,
        workload=life.summaries[0].origin.workload,
        runtime=runtime_of(mark for start in in_order for mark in start.summary.marks) or None,
        starts=len(starts),
        never_ready=len(unready),
        ready_after_seconds=took / SECOND if took else None,
        requests_answered=requests.answered,
        requests_refused=requests.refused,
        requests_failed=requests.failed,
        stopped=bool(in_order and in_order[-1].first("stops")),
        last_step=_last_step(unready[-1], catalog) if unready else None,
    )
    account.summary = _summary(account)
    return account if account.summary else None


def _is_unready(start: Start) -> bool:
    """Any answer shows that it came up, even an error."""
    return bool(start.banner or start.first("steps")) and not (start.was_ready or start.beats)


def _last_step(start: Start, catalog: Catalog) -> str | None:
    if not (line := last_progress(start)):
        return None
    # A progress bar draws all its states on one line.
    return as_title(strip_wrappers(0, line.text, catalog).text.rstrip().rpartition("\r")[2]) or None


def _summary(account: Account) -> str:
    took = account.ready_after_seconds
    after = f" after {duration(timedelta(seconds=took))}" if took else ""
    parts = []
    if account.starts:
        parts.append("started" if account.starts == 1 else f"started {account.starts:,} times")
        if account.never_ready == account.starts:
            parts.append("never became ready")
        elif account.never_ready:
            parts.append(f"{account.never_ready:,} of which never became ready")
        else:
            parts.append(f"ready{after}" if account.starts == 1 else "ready each time" + (after and f" (last{after})"))
    requests = {
        "answered": account.requests_answered,
        "refused": account.requests_refused,
        "failed": account.requests_failed,
    }
    parts += [f"{plural(count, 'request')} {outcome}" for outcome, count in requests.items() if count]
    if account.stopped:
        parts.append("stopped in order")
    text = ", ".join(parts)
    return text[:1].upper() + text[1:]


def _pending_pods(life: Life) -> list[PendingPod]:
    found = {}
    for summary in life.summaries:
        namespace, pod = summary.run.namespace, summary.run.pod
        statuses = [mark.facts["pending"] for mark in summary.marks if "pending" in mark.facts]
        if pod and statuses and life.pods.readiness(pod) not in ("ready", "going"):
            command = f"kubectl describe pod {f'-n {inert(namespace)} ' if namespace else ''}{inert(pod)}"
            meaning = _PENDING_MEANS.get(statuses[-1], "it has not started")
            found[pod] = PendingPod(namespace or None, pod, statuses[-1], meaning, command)
    return list(found.values())
