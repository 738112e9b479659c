"""The procedures in docs/reliability.md."""

import shutil
import subprocess

import pytest

from tests.support.records import traceback
from tests.support.sites import Server


def fill(server):
    """Leaves a triaged incident, a token, and lines that no worker has read."""
    server.send(traceback() * 2)
    server.settle()
    server.patch(server.incidents()[0], status="acknowledged")
    reply = server.http.post("/api/v1/tokens", json={"name": "grafana", "scopes": ["read"]})
    assert reply.is_success, reply.text
    before = server.incidents()[0]
    server.send(traceback("ValueError: not yet read", "late"), pod="late-0")
    return before


def check_restored(server, before):
    assert {each["workload"]: each for each in server.incidents()}["vision"] == before
    assert [token["name"] for token in server.get("tokens")["tokens"]] == ["grafana"]
    assert server.send(traceback() * 2)["duplicates"] == 12
    assert server.send(traceback(), start=None)["stored"] == 6
    server.send(traceback(), pod="new-0")
    assert {each["workload"]: each["count"] for each in server.incidents()} == {"vision": 3, "late": 1, "new": 1}
    assert len(server.lines()) == server.get("status")["lines_stored"] == 30


def test_a_dump_restores_lines_incidents_triage_tokens_and_the_queue(
    site, database_url, new_database, postgres_binaries, tmp_path
):
    if not (postgres_binaries / "pg_dump").exists():
        pytest.skip("pg_dump is not installed")
    before, dump = fill(site), tmp_path / "whydown.dump"
    subprocess.run([postgres_binaries / "pg_dump", "-Fc", "-f", dump, "-d", database_url], check=True)
    with new_database(empty=True) as url:
        restore = [postgres_binaries / "pg_restore", "--no-owner", "--no-acl", "--single-transaction", "-d", url, dump]
        subprocess.run(restore, check=True)
        server = Server(tmp_path / "server.log", {"WHYDOWN_DATABASE_URL": url}).start()
        try:
            check_restored(server, before)
        finally:
            server.stop()


@pytest.mark.usefixtures("postgres_binaries")
def test_a_cold_copy_of_the_data_folder_opens_elsewhere(tmp_path):
    server = Server(tmp_path / "old.log", {}, ["--data-dir", tmp_path / "old"]).start()
    try:
        before = fill(server)
    finally:
        server.stop()
    shutil.copytree(tmp_path / "old", tmp_path / "new")
    # The original runs again, and the copy must not take its Postgres for its own.
    server.start()
    copy = Server(tmp_path / "new.log", {}, ["--data-dir", tmp_path / "new"])
    try:
        check_restored(copy.start(), before)
        assert server.get("status")["lines_stored"] == 18
    finally:
        copy.stop()
        server.stop()
