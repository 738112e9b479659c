"""Docker's log drivers cut a line at every 16 KiB."""

import itertools
import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import msgpack
import pytest
import sqlalchemy as sa

from ingest.limits import MAX_LINE_BYTES
from store.logs.held_pieces import held_pieces
from tests.support.records import NOON
from tests.support.shippers import RECORDS, Line, docker_records
from tests.web.dashboard.support import page, words
from tests.web.receiving.support import texts

START = int(NOON) * 10**9 + 500_000_000
LONG = f"INFO Received request: prompt: '{'my diagnosis is private ' * 1500}', n=1"
MASKED = "INFO Received request: prompt: '[masked]', n=1"


def send(site, entries):
    reply = site.http.post(RECORDS, content=b"".join(map(msgpack.packb, entries)))
    assert reply.status_code == 200, reply.text


def log_of(*lines, start=START):
    return [entry for n, text in enumerate(lines) for entry in docker_records(Line(start + n * 10**6, text))]


def held(site):
    with site.engine.connect() as connection:
        return connection.execute(held_pieces.select()).all()


def test_pieces_in_one_batch_are_joined_before_masking_and_a_resend_adds_nothing(site):
    for _ in range(2):
        send(site, log_of("before", LONG, "after"))
    assert texts(site) == ["before", MASKED, "after"]


def test_pieces_may_come_in_any_order_to_any_replica_and_none_is_ever_readable(open_site):
    replicas = [open_site(), open_site()]
    orders = list(itertools.permutations(range(3)))
    for number, order in enumerate(orders):
        before, first, second, third, after = log_of("before", LONG, "after", start=START + number * 10**9)
        requests = [[before, first], [second], [third, after]]
        for turn, which in enumerate((order[0], *order, order[1])):
            send(replicas[turn % 2], requests[which])
            stored = repr(held(replicas[0])) + repr(texts(replicas[0]))
            assert "private" not in stored and first[1]["partial_id"] not in stored
    assert texts(replicas[0]) == ["before", MASKED, "after"] * len(orders)
    assert held(replicas[0]) == []


def test_pieces_that_come_at_once_make_one_line(open_site):
    replicas = [open_site(), open_site(), open_site()]
    with ThreadPoolExecutor(3) as threads:
        for number in range(10):
            list(threads.map(send, replicas, ([piece] for piece in log_of(LONG, start=START + number * 10**9))))
    assert texts(replicas[0]) == [MASKED] * 10


def test_a_token_that_is_cut_in_two_is_masked(site):
    padding = "x " * (2**13 - 5)
    for piece in log_of(f"{padding}hf_{'Zq7xK2mP9vLw4Rt8Y' * 2} rejected"):
        send(site, [piece])
    assert texts(site) == [f"{padding}[masked] rejected"]


@pytest.mark.parametrize("text", ["fatal: no model", "x " * 10_000 + "fatal: no model"], ids=["short", "long"])
def test_last_words_with_no_newline_are_not_waited_for(site, text):
    for piece in docker_records(Line(START, text), ends=False):
        send(site, [piece])
    assert texts(site) == [text]


def test_a_line_past_the_limit_is_cut(site):
    pieces = log_of("x " * MAX_LINE_BYTES)
    send(site, pieces[:300])
    send(site, pieces[300:])
    assert texts(site) == ["x " * (MAX_LINE_BYTES // 2) + " [cut by whydown]"]


def test_a_line_that_lacks_a_piece_is_shown_until_the_piece_comes(site):
    first, *rest = log_of(LONG)
    send(site, rest)
    assert site.get("status")["turned_away"] == []
    with site.engine.begin() as connection:
        connection.execute(held_pieces.update().values(at=sa.func.now() - timedelta(minutes=2)))
    assert "1 line with missing pieces" in words(page(site, "/workloads"))
    send(site, [first])
    assert (texts(site), site.get("status")["turned_away"]) == ([MASKED], [])


def test_the_drivers_own_messages_with_whole_seconds_and_acks_are_joined(site, open_forward):
    with socket.create_connection(("127.0.0.1", open_forward().port)) as connection:
        for number, (_, record) in enumerate(log_of("ok", LONG, "ok")):
            connection.sendall(msgpack.packb(["vision", int(NOON), record, {"chunk": str(number)}]))
            assert msgpack.unpackb(connection.recv(100)) == {"ack": str(number)}
    assert texts(site) == ["ok", MASKED, "ok"]
