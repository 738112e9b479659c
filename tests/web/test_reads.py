"""Readers neither starve ingest nor run on once nobody waits for them."""

import contextlib
import socket
from concurrent.futures import ThreadPoolExecutor

import sqlalchemy as sa

from tests.support.sites import eventually
from web import reads

SEARCH = b"GET /api/v1/logs?q=absent HTTP/1.1\r\nHost: localhost\r\n\r\n"
LIST = b"GET /api/v1/incidents HTTP/1.1\r\nHost: localhost\r\n\r\n"


@contextlib.contextmanager
def stuck(engine, table):
    """Makes every query of a table wait."""
    with engine.begin() as connection:
        connection.execute(sa.text(f"LOCK TABLE {table}"))
        yield


def waiting_queries(engine):
    query = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
    with engine.connect() as connection:
        return connection.scalar(sa.text(query))


def ask(server, request):
    client = socket.create_connection(("127.0.0.1", server.port))
    client.sendall(request)
    return client


def test_ingest_and_the_probe_answer_while_readers_are_stuck_and_those_who_left_are_cancelled(serve, engine):
    server = serve("--no-worker")
    with stuck(engine, "incidents"):
        clients = [ask(server, LIST) for _ in range(60)]
        eventually(lambda: waiting_queries(engine))
        assert server.send("a line")["stored"] == 1
        assert server.http.get("/readyz").status_code == 200
        for client in clients:
            client.close()
        eventually(lambda: not waiting_queries(engine), seconds=20)
    assert server.get("incidents")["incidents"] == []


def test_a_page_opens_while_searches_wait(serve, engine):
    server = serve("--no-worker")
    with stuck(engine, "chunks"), contextlib.ExitStack() as clients:
        for _ in range(20):
            clients.enter_context(ask(server, SEARCH))
        eventually(lambda: waiting_queries(engine))
        assert server.get("incidents")["incidents"] == []


def test_a_read_is_bounded_and_so_is_the_wait_for_a_turn(site, engine, monkeypatch):
    monkeypatch.setattr(reads, "READ_SECONDS", 2)
    monkeypatch.setattr(reads, "WAIT_SECONDS", 0.1)
    with stuck(engine, "chunks"), ThreadPoolExecutor(1) as pool:
        first = pool.submit(site.http.get, "/api/v1/logs?q=absent")
        eventually(lambda: waiting_queries(engine))
        second = site.http.get("/api/v1/logs?q=absent")
        assert second.status_code == 503 and "too many readers" in second.text
        assert first.result().status_code == 503 and "took too long" in first.result().text
    assert site.lines() == []
