"""One run of the harness, on one topology."""

import contextlib
import random
import shutil
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from tests.promises.faults import audit
from tests.promises.faults.faults import faults_for
from tests.promises.faults.logs import cut_into_batches, write_logs
from tests.promises.faults.rig import Rig
from tests.promises.faults.shipper import Shipper

_MOST_MISSES = 10


@dataclass
class Report:
    faults: Counter[str] = field(default_factory=Counter)
    left_out: list[str] = field(default_factory=list)
    lines_acknowledged: int = 0
    lines_lost: int = 0
    lines_extra: int = 0
    failures_sent: int = 0
    failures_counted: int = 0
    replies: dict[str, int] = field(default_factory=dict)
    batches_resent_and_recognised: int = 0
    seconds: int = 0
    problems: list[str] = field(default_factory=list)


def run_trial(topology, binaries, *, lines, faults, seed, only=(), tell=lambda _: None):
    """The seed fixes the logs, the batches and the order of the faults. The logs of a trial that fails are kept."""
    started, rng, report = time.monotonic(), random.Random(seed), Report()
    pods = write_logs(lines, rng)
    folder = Path(tempfile.mkdtemp(prefix="whydown-faults-"))
    folder.chmod(0o755)
    tell(f"logs are in {folder}")
    with contextlib.ExitStack() as stack:
        rig = Rig(stack, topology, binaries, folder)
        shipper = Shipper([replica.proxy.port for replica in rig.replicas], seed)
        stack.callback(shipper.stop)
        possible = faults_for(rig)
        report.left_out = [name for name in only or ["fill_disk"] if name not in possible]
        chosen = [possible[name] for name in only if name in possible] if only else list(possible.values())
        batches = cut_into_batches(pods, rng)
        report.faults = _ship_through_faults(rig, shipper, batches, _shuffled_rounds(chosen, rng), faults, seed, tell)
        _audit(rig, shipper, pods, report)
    if report.problems:
        report.problems.append(f"the logs are in {folder}")
    else:
        shutil.rmtree(folder)
    report.seconds = round(time.monotonic() - started)
    return report


def _shuffled_rounds(faults, rng):
    while faults:
        yield from rng.sample(faults, len(faults))


def _ship_through_faults(rig, shipper, batches, faults, wanted, seed, tell):
    done, misses, rng = Counter(), 0, random.Random(seed)

    def load():
        # One share more than there are faults, in case the last one misses.
        share = len(batches) // (wanted - done.total() + 1)
        shipper.add(batches[:share])
        del batches[:share]
        time.sleep(rng.uniform(0.02, 0.15))

    while done.total() < wanted and (fault := next(faults, None)):
        if fault(rig, rng, load) is False:
            misses += 1
            assert misses <= _MOST_MISSES + wanted // 4, f"too many faults found nothing to hit, last {fault.__name__}"
            tell(f"{fault.__name__} found nothing to hit")
        else:
            done[fault.__name__] += 1
            tell(f"{done.total()}/{wanted} {fault.__name__}")
        rig.wait_for(lambda: shipper.backlog <= 10)
    shipper.add(batches)
    rig.wait_for(lambda: not shipper.backlog)
    return done


def _audit(rig, shipper, pods, report):
    replica = rig.replicas[0]
    rig.wait_for(lambda: replica.is_ready() and replica.http.get("/api/v1/status").json().get("lines_pending") == 0)
    incidents = replica.http.get("/api/v1/incidents", params={"limit": 100}).json()["incidents"]
    incidents = [incident for incident in incidents if incident["status"] != "retracted"]
    report.lines_acknowledged = sum(batch.stop - batch.start for batch in shipper.acknowledged)
    report.lines_lost, report.lines_extra = audit.count_lost_and_extra(rig.database.primary, pods)
    report.failures_sent = sum(pod.failures.total() for pod in pods)
    report.failures_counted = sum(incident["count"] for incident in incidents)
    report.replies = {str(status): count for status, count in shipper.replies.items()}
    report.batches_resent_and_recognised = shipper.duplicates
    if report.lines_lost or report.lines_extra:
        report.problems.append(f"{report.lines_lost} lines are lost, and {report.lines_extra} are extra")
    report.problems += shipper.problems
    report.problems += audit.check_status(replica.http.get("/api/v1/status").json(), pods)
    report.problems += audit.check_counts(incidents, pods) + audit.check_against_scan(incidents, pods)
    report.problems += [problem for each in rig.replicas for problem in audit.check_own_log(each)]
