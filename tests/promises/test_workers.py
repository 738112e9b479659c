"""Workers share a backlog, and the result is what one would have given."""

from concurrent.futures import ThreadPoolExecutor

import sqlalchemy as sa

from store.database import locks
from store.worker import queue
from tests.support.records import NOON, traceback
from whydown.service.worker import Worker


def store_backlog(site, pods, chunks):
    for number in range(chunks):
        for pod in range(pods):
            name = f"{'vision' if pod % 2 else 'speech'}-{pod}"
            site.send(traceback() * 3, pod=name, start=NOON + number)


def counts(site):
    return {each["workload"]: each["count"] for each in site.get("incidents")["incidents"]}


def test_a_second_worker_gets_other_pods_of_the_same_workload(site, engine, monkeypatch):
    monkeypatch.setattr(queue, "BATCH_CHUNKS", 8)
    for number in range(5):
        for pod in range(6):
            site.send("a line", pod=f"vision-{pod}", start=NOON + number)
    with engine.begin() as first, engine.begin() as second:
        one, other = ({task.run_id for task in queue.take_batch(each)} for each in (first, second))
    assert len(one) == len(other) == 2 and not one & other


def test_a_pod_behind_another_pods_long_backlog_is_found(site, engine):
    for number in range(80):
        site.send("a line", pod="vision-0", start=NOON + number)
    with engine.begin() as first, engine.begin() as second:
        assert len(queue.take_batch(first)) == 80
        site.send("a line", pod="vision-1")
        site.send("its next life", pod="vision-0", life=1)
        assert [task.lines for task in queue.take_batch(second)] == [1]


def test_workers_keep_out_of_a_lane_that_triage_holds(site, engine):
    site.send("a line")
    with engine.begin() as triage, engine.begin() as worker:
        locks.take(triage, locks.lane_of("default", "ml"))
        assert not queue.take_batch(worker)


def test_workers_side_by_side_count_exactly_and_all_take_part(site, engine, signatures, monkeypatch):
    monkeypatch.setattr(queue, "BATCH_CHUNKS", 4)
    store_backlog(site, pods=16, chunks=10)

    def work(_):
        worker, done = Worker(engine, signatures), 0
        while site.get("status")["lines_pending"]:
            done += len(worker.step())
        return done

    with ThreadPoolExecutor(4) as pool:
        shares = list(pool.map(work, range(4)))
    assert counts(site) == {"vision": 240, "speech": 240}
    assert sum(shares) == 160 and min(shares) > 0
    with engine.connect() as connection:
        assert not connection.scalar(
            sa.text("SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()")
        )
