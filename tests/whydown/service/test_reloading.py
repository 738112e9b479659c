"""A change to the own causes reaches a running server and its workers, and the stored incidents follow."""

import pytest

from classifier.catalog import load_catalog
from classifier.catalog.loading import own_digest_of
from classifier.classifier import Classifier
from store.teaching import outdated
from tests.support.records import NOON, traceback
from tests.support.sites import eventually
from whydown.service.reloading import Follower, Reloader

LEDGER = traceback("RuntimeError: the ledger is sealed", "post")
CAUSE = """\
id: acme.ledger-sealed
summary: The ledger is sealed
depth: 80
meaning: It takes no more entries.
signatures: [{match: ledger is sealed}]
remedy: Open the next one.
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "causes").mkdir()
    return tmp_path / "causes"


def started(folder):
    return Reloader(folder, Classifier(load_catalog(folder)))


def settle(reloader):
    reloader.look()
    reloader.look()


def follow(follower):
    follower.worker()
    while not follower.reclassify_one():
        pass


def causes_at(site):
    return [(each["id"], each["cause"]["id"], each["status"]) for each in site.incidents()]


def test_a_running_server_and_its_worker_take_a_new_cause_and_outlive_a_broken_one(serve, folder):
    server = serve("--causes", folder)
    server.send(LEDGER)
    before = server.patch(server.incidents()[0], status="acknowledged")
    (folder / "ledger.yaml").write_text(CAUSE)
    eventually(lambda: causes_at(server) == [(before["id"], "acme.ledger-sealed", "acknowledged")])
    eventually(lambda: "acme.ledger-sealed" in [each["id"] for each in server.get("causes")["causes"]])

    (folder / "ledger.yaml").write_text(CAUSE.replace("depth: 80", "depth: deep"))
    (problem,) = eventually(lambda: server.get("status")["cause_problems"])
    assert "ledger.yaml:3: Expected `int`" in problem
    assert "ledger.yaml:3" in server.http.get("/causes").text
    assert "whydown_cause_problems 1" in server.http.get("/metrics").text
    eventually(lambda: server.log.read_text().count("the last good ones stay") == 2)
    server.send(LEDGER, start=NOON + 60, pod="other-0")
    assert [each["cause"]["id"] for each in server.incidents()] == ["acme.ledger-sealed"] * 2


def test_a_file_that_is_still_being_written_is_not_loaded(folder):
    reloader = started(folder)
    for length in (20, 60, len(CAUSE)):
        (folder / "ledger.yaml").write_text(CAUSE[:length])
        reloader.look()
        assert (reloader.problems, own_digest_of(reloader.classifier.catalog)) == ([], "")
    reloader.look()
    assert "acme.ledger-sealed" in reloader.classifier.catalog.causes


def test_a_folder_that_vanishes_keeps_its_causes_until_it_is_back(folder):
    (folder / "ledger.yaml").write_text(CAUSE)
    reloader = started(folder)
    moved = folder.rename(folder.with_name("away"))
    settle(reloader)
    assert reloader.problems == [f"{folder}: no such folder"]
    assert "acme.ledger-sealed" in reloader.classifier.catalog.causes
    moved.rename(folder)
    settle(reloader)
    assert reloader.problems == []


def test_incidents_follow_a_change_made_while_no_worker_ran_and_a_deleted_file(site, folder):
    site.send(LEDGER)
    ((number, _, _),) = causes_at(site)
    (folder / "ledger.yaml").write_text(CAUSE)
    reloader = started(folder)
    follower = Follower(site.engine, reloader)
    follow(follower)
    assert causes_at(site) == [(number, "acme.ledger-sealed", "open")]

    Follower(site.engine, started(folder)).worker()
    assert site.get("status")["workloads_outdated"] == 0

    (folder / "ledger.yaml").unlink()
    settle(reloader)
    follow(follower)
    assert causes_at(site) == [(number, "unknown", "open")]


def test_a_worker_that_gets_the_change_late_undoes_nothing_and_then_mends_what_it_read(site, folder):
    early, late = started(folder), started(folder)
    first, second = Follower(site.engine, early), Follower(site.engine, late)
    site.send(LEDGER)
    second.worker().drain()
    (folder / "ledger.yaml").write_text(CAUSE)
    settle(early)
    first.worker()
    follow(second)
    assert site.get("status")["workloads_outdated"] == 1
    follow(first)
    site.send(LEDGER, pod="other-0")
    second.worker().drain()
    assert sorted(cause for _, cause, _ in causes_at(site)) == ["acme.ledger-sealed", "unknown"]
    settle(late)
    follow(second)
    assert [cause for _, cause, _ in causes_at(site)] == ["acme.ledger-sealed"] * 2


def test_a_workload_that_is_listed_again_while_it_is_read_stays_listed(site):
    site.send(LEDGER)
    site.settle()
    with site.engine.begin() as connection:
        outdated.mark_outdated(connection, "a")
        taken = outdated.take_outdated(connection, "a")
        assert outdated.take_outdated(connection, "a") is None
        outdated.mark_outdated(connection, "a")
        outdated.finish_outdated(connection, taken)
        assert outdated.take_outdated(connection, "a").workload == taken.workload
