"""The harness in brief. Between them, the topologies meet every kind of fault."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.promises.faults import audit
from tests.promises.faults.logs import write_logs
from tests.promises.faults.rig import TOPOLOGIES
from tests.promises.faults.trial import run_trial

FAULTS = {
    "single": ["kill_server", "kill_postgres", "fill_disk", "cut_request", "cut_after_ingest_commit"],
    "replicas": ["kill_worker", "stop_postgres_fast", "cut_reply", "cut_after_worker_commit"],
    "pgbouncer": ["kill_pgbouncer", "stop_postgres_immediately", "cut_before_commit", "cut_all_connections"],
    "failover": ["fail_over_after_cancelled_commits", "fail_over_after_cut_commits"],
}


@pytest.fixture(scope="module")
def trials(request, postgres_binaries):
    """Runs the selected ones two at a time, as each spends much of its time waiting."""
    selected = [item.callspec.params["name"] for item in request.session.items if "trials" in item.fixturenames]

    def run(name):
        only = FAULTS[name]
        return run_trial(TOPOLOGIES[name], postgres_binaries, lines=12_000, faults=len(only), seed=1, only=only)

    with ThreadPoolExecutor(2) as pool:
        yield {name: pool.submit(run, name) for name in selected if not TOPOLOGIES[name].lacking}


@pytest.mark.parametrize("name", TOPOLOGIES)
def test_every_acknowledged_line_is_stored_once_and_every_count_is_exact(trials, name):
    if TOPOLOGIES[name].lacking:
        pytest.skip(TOPOLOGIES[name].lacking)
    report = trials[name].result()
    assert report.problems == []
    assert (report.lines_acknowledged, report.faults.total()) == (12_000, len(FAULTS[name]))
    assert report.failures_counted == report.failures_sent > 0


def test_the_audit_notices_a_count_that_is_off_by_one():
    (pod,) = pods = write_logs(50_000, random.Random(1))[:1]
    incidents = [{"workload": pod.workload, "cause": {"id": cause}, "count": n} for cause, n in pod.failures.items()]
    assert audit.check_counts(incidents, pods) == []
    incidents[0]["count"] += 1
    assert len(audit.check_counts(incidents, pods)) == 2
