"""A script that goes on from `end_cursor` gets every line once."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from store.cursors import decode_cursor, encode_cursor
from store.logs import arrivals, chunks
from tests.support.records import NOON


def texts(page):
    return [line["text"] for line in page["lines"]]


def drain(site, cursor, **filters):
    found = []
    while True:
        page = site.get("logs", cursor=cursor, **filters)
        found += texts(page)
        if not (cursor := page["next_cursor"]):
            return found, page["end_cursor"]


def test_an_empty_store_gives_a_cursor_to_go_on_from(site):
    _, cursor = drain(site, "")
    site.send("first")
    found, cursor = drain(site, cursor)
    assert (found, drain(site, cursor)[0]) == (["first"], [])


@pytest.mark.parametrize("seed", range(3))
def test_every_line_comes_once_however_late_it_arrives_and_whenever_pages_are_read(site, seed):
    chance, sent, found, cursor = random.Random(seed), [], [], ""
    for batch in range(25):
        lines = [f"{chance.choice(['kept', 'other'])} {batch}.{number}" for number in range(chance.randint(1, 6))]
        site.send(lines, start=NOON + chance.randrange(1000), pod=f"pod-{batch % 3}")
        sent += lines
        if batch > 5 and chance.random() < 0.7:
            page = site.get("logs", cursor=cursor, limit=chance.randint(1, 5), q="kept")
            found += texts(page)
            cursor = page["next_cursor"] or page["end_cursor"]
    found += drain(site, cursor, q="kept")[0]
    assert sorted(found) == sorted(line for line in sent if "kept" in line)


def test_the_newest_page_gives_the_cursor_at_once(site):
    site.send(["one", "two", "three"])
    page = site.get("logs", order="newest", limit=1)
    site.send("late", start=NOON - 60)
    assert drain(site, page["next_cursor"], order="newest")[0] == ["two", "one"]
    assert drain(site, page["end_cursor"])[0] == ["late"]


@pytest.fixture
def slow_commit(site, monkeypatch):
    """The line "slow" gets its number, and is committed when the event is set. The line "quick" overtakes it."""
    site.send("first")
    _, cursor = drain(site, "")
    numbered, release, insert = threading.Event(), threading.Event(), chunks._insert

    def hold(connection, batch):
        result = insert(connection, batch)
        if batch[0].text == b"slow\n":
            numbered.set()
            release.wait(60)
        return result

    monkeypatch.setattr(chunks, "_insert", hold)
    with ThreadPoolExecutor() as pool:
        sending = pool.submit(site.send, "slow", pod="slow-0")
        assert numbered.wait(60)
        site.send("quick", pod="quick-0")
        yield cursor, lambda: (release.set(), sending.result())
        release.set()


def test_a_commit_that_was_overtaken_is_waited_for(site, slow_commit, monkeypatch):
    cursor, commit = slow_commit
    monkeypatch.setattr(arrivals, "_PATIENCE_SECONDS", 60)
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(drain, site, cursor)
        time.sleep(0.5)
        commit()
        assert reading.result()[0] == ["slow", "quick"]


def test_a_stuck_commit_holds_the_cursor_back_but_not_a_listing(site, slow_commit, monkeypatch):
    cursor, commit = slow_commit
    monkeypatch.setattr(arrivals, "_PATIENCE_SECONDS", 0)
    assert drain(site, cursor) == ([], cursor)
    listed, end = drain(site, "")
    assert (sorted(listed), end) == (["first", "quick"], None)
    commit()
    assert drain(site, cursor)[0] == ["slow", "quick"]


def test_a_cursor_of_the_last_release_still_pages(site):
    site.send(["one", "two"])
    place = decode_cursor("logs", site.get("logs", limit=1)["next_cursor"], 6)
    assert drain(site, encode_cursor("logs", place[:5]))[0] == ["two"]


def test_a_cursor_from_before_a_restore_is_refused(site):
    site.send("one")
    _, cursor = drain(site, "")
    with site.engine.begin() as connection:
        connection.execute(sa.text("ALTER SEQUENCE chunk_ids RESTART"))
    reply = site.http.get("/api/v1/logs", params={"cursor": cursor})
    assert (reply.status_code, "restored" in reply.text) == (400, True)
