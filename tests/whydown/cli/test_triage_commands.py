import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.records import traceback
from tests.support.terminal import terminal_of


@pytest.fixture
def ids(site):
    for name in ("vision-0", "speech-0"):
        site.send(traceback(), pod=name, start=None)
    return [each["id"] for each in site.incidents()]


def test_each_command_sets_its_status_and_keeps_the_note(site, ids, monkeypatch):
    run = terminal_of(site, monkeypatch)
    steps = {"ack": "acknowledged", "reopen": "open", "acknowledge": "acknowledged", "resolve": "resolved"}
    for command, status in steps.items():
        result = run("incidents", command, *ids, "--note", f"did {command}")
        assert f"Incident {ids[1]} is {status}: Python module" in result.stdout, result.output
        assert {each["status"] for each in site.incidents()} == {status}
        assert site.get(f"incidents/{ids[0]}/history")["history"][-1]["detail"] == f"did {command}"


def test_a_mute_has_its_terms(site, ids, monkeypatch):
    run = terminal_of(site, monkeypatch)
    (muted,) = json.loads(run("incidents", "--json", "mute", ids[0], "--for", "2h").stdout)["incidents"]
    left = datetime.fromisoformat(muted["muted_until"]) - datetime.now(UTC)
    assert muted["status"] == "muted" and timedelta(minutes=115) < left <= timedelta(hours=2)
    assert "is muted until it gets worse" in run("incidents", "mute", ids[1], "--until-worse").stdout


def test_one_wrong_id_or_a_readers_token_changes_nothing(site, open_site, ids, monkeypatch):
    reader, triager = "reader-0123456789abcdef", "triager-0123456789abcdef"
    run = terminal_of(open_site(tokens=f"{reader} scopes=read; {triager} scopes=triage"), monkeypatch)
    for token, more, complaint in ((triager, ["999"], "no incident with this id"), (reader, [], "scope triage")):
        result = run("incidents", "--token", token, "resolve", *ids, *more)
        assert (result.exit_code, complaint in result.stderr) == (2, True), result.output
    assert {each["status"] for each in site.incidents()} == {"open"}
