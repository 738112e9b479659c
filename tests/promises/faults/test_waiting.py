"""One slow or silent party must not hold up the others."""

import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
import sqlalchemy as sa

from ingest.collectors.fluent_bit import read_batch
from store.database.connection import OUTAGES, create_engine
from store.logs import chunks, partitions
from store.worker import queue
from tests.promises.faults.postgres import Postgres, url_of
from tests.support.records import records, traceback
from tests.support.sites import eventually
from whydown.service.worker import Worker


def batch(days_ago=0):
    then = time.time() - days_ago * 86400
    body = msgspec.json.encode(records(traceback(), start=then, pod="earlier-0"))
    return read_batch(body, tag="", cluster="default", received=int(then * 1e6))


def ask(engine, query):
    with engine.connect() as connection:
        return connection.scalar(sa.text(query))


@pytest.mark.parametrize("interrupted", [False, True])
def test_dropping_a_day_that_is_being_read_stops_neither_ingest_nor_the_worker(serve, engine, signatures, interrupted):
    chunks.ChunkWriter(engine).write(batch(days_ago=20))
    Worker(engine, signatures).drain()
    detaching = (
        "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
        " AND query LIKE '%ALTER TABLE chunks DETACH %{}'"
    )
    with engine.connect() as reader:
        assert reader.scalar(sa.text("SELECT count(*) FROM log_lines")) == 6
        server = serve()
        pid = eventually(lambda: ask(engine, detaching.format("CONCURRENTLY")))
        if interrupted:
            ask(engine, f"SELECT pg_terminate_backend({pid})")
            eventually(lambda: ask(engine, detaching.format("FINALIZE")))
        server.send(traceback(), start=None)  # The day's first, so it needs a new partition too.
        assert (len(server.incidents()), len(server.lines(workload="vision"))) == (2, 6)
        assert len(partitions.table_days(reader)) == 2
    eventually(lambda: ask(engine, "SELECT count(*) = 1 FROM pg_tables WHERE tablename ~ '^chunks_[0-9]'"))
    assert server.get("status")["lines_pending"] == 0


def test_a_resend_outlasts_a_replica_that_froze_before_its_commit(engine, monkeypatch):
    same, insert, resends = batch(), chunks._insert, []

    def insert_and_freeze(connection, new):
        monkeypatch.undo()
        insert(connection, new)
        resends.append(pool.submit(chunks.ChunkWriter(engine).write, same))
        resends[0].result(60)

    monkeypatch.setattr(chunks, "_SILENCE_SECONDS", 0.5)
    monkeypatch.setattr(chunks, "_insert", insert_and_freeze)
    with ThreadPoolExecutor(1) as pool, pytest.raises(OUTAGES):
        chunks.ChunkWriter(engine).write(same)
    assert (resends[0].result(), ask(engine, "SELECT count(*) FROM log_lines")) == ([True], 6)


def test_a_frozen_worker_loses_its_pods_to_another(engine, signatures, monkeypatch):
    chunks.ChunkWriter(engine).write(batch())
    with engine.connect() as frozen:
        with monkeypatch.context() as patch:
            patch.setattr(queue, "_SILENCE_SECONDS", 0.5)
            assert queue.take_batch(frozen)
        eventually(Worker(engine, signatures).step)
        frozen.invalidate()
    assert ask(engine, "SELECT sum(count) FROM incident_summary") == 1


def test_postgres_is_asked_to_look_out_for_a_vanished_client(postgres_binaries, open_folder):
    with contextlib.ExitStack() as stack:
        postgres = Postgres(postgres_binaries, open_folder / "postgres")
        stack.callback(postgres.remove)
        engine = create_engine(url_of(postgres.initialise().port))
        stack.callback(engine.dispose)
        assert [ask(engine, "SHOW tcp_keepalives_idle") for _ in range(2)] == ["10", "10"]
