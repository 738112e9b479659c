import time
from datetime import UTC, datetime, timedelta

import msgspec
import pytest
import sqlalchemy as sa

from ingest.chunk import Workload
from ingest.collectors.fluent_bit import read_batch
from store.database import tables
from store.logs import partitions
from store.logs.chunks import ChunkWriter
from store.retention import Policy, apply_retention
from tests.support.records import records, traceback

POLICY = Policy(timedelta(days=14), timedelta(days=90))


def arrive(site, text, days_ago, **options):
    then = time.time() - days_ago * 86400
    body = msgspec.json.encode(records(text, start=then, **options))
    chunks = read_batch(body, tag="", cluster="default", received=int(then * 1e6))
    ChunkWriter(site.engine).write(chunks)
    return body


def retain(site, policy=POLICY, days_ahead=0):
    apply_retention(site.engine, policy, site.services.classifier, datetime.now(UTC) + timedelta(days=days_ahead))


def test_an_incident_outlives_its_logs_with_its_count_and_evidence(site):
    old = arrive(site, traceback() * 3, 20)
    arrive(site, traceback(), 1)
    (before,) = site.incidents()
    retain(site)
    assert len(site.lines()) == site.get("status")["lines_stored"] == 6
    assert site.incidents() == [before]
    assert site.http.post("/api/v1/ingest/fluent-bit", content=old).json()["duplicates"] == 18
    site.send(traceback(), start=None)
    site.settle()
    site.worker.reclassify(Workload("default", "ml", "vision"))
    (after,) = site.incidents()
    assert (after["id"], after["count"], after["first_seen"]) == (before["id"], 5, before["first_seen"])
    assert after["evidence"][0]["text"] == before["evidence"][0]["text"]
    assert len(site.get(f"incidents/{after['id']}/failures")["failures"]) == 2


def test_old_incidents_go_and_do_not_come_back(site):
    arrive(site, traceback("ValueError: long ago"), 100)
    arrive(site, traceback(function="other"), 30)
    assert len(site.incidents()) == 2
    retain(site)
    site.send(traceback(function="other"), start=None)
    assert [(each["cause"]["id"], each["count"]) for each in site.incidents()] == [("deps.module-missing", 2)]
    assert site.incidents(status="retracted") == []


def test_in_the_end_nothing_is_left(site):
    arrive(site, "== Triton Inference Server ==\n" + traceback(), 1)
    site.http.post("/api/v1/ingest/fluent-bit", content=b"{")
    site.get("status")
    site.patch(site.incidents()[0], note="seen")
    retain(site, days_ahead=92)
    with site.engine.connect() as connection:
        left = [
            table.name
            for table in tables.metadata.sorted_tables
            if connection.scalar(sa.exists(table.select()).select())
        ]
    assert left == []


def test_lines_that_the_worker_has_not_read_are_kept(site):
    arrive(site, traceback(), 20)
    retain(site)
    assert len(site.incidents()) == 1


@pytest.mark.parametrize(("most_bytes", "left"), [(10**12, ["3", "2", "0"]), (1, ["0"])])
def test_a_size_limit_drops_the_oldest_days_but_never_today(site, most_bytes, left):
    for days_ago in (3, 2, 0):
        arrive(site, str(days_ago), days_ago)
    site.settle()
    retain(site, Policy(POLICY.logs, POLICY.incidents, most_bytes))
    assert [line["text"] for line in site.lines()] == left


def test_a_drop_that_a_crash_cut_short_is_finished(site):
    arrive(site, "old", 20)
    site.settle()
    with site.engine.begin() as connection:
        (day,) = partitions.table_days(connection)
        connection.execute(sa.text(f"ALTER TABLE chunks DETACH PARTITION {partitions.name_of(day)}"))
    retain(site)
    with site.engine.connect() as connection:
        assert partitions.table_days(connection) == []


def test_a_workload_is_forgotten_though_its_namesake_in_another_namespace_lives(site):
    arrive(site, traceback(), 1, namespace="prod")
    arrive(site, "a healthy line", 20, namespace="staging")
    site.settle()
    retain(site)
    with site.engine.connect() as connection:
        assert connection.scalars(sa.select(tables.workloads.c.namespace)).all() == ["prod"]
