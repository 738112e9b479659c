import json

import pytest
from typer.testing import CliRunner

from tests.support.outages import come_back, crash_loop
from tests.support.records import NOON, traceback
from tests.support.sites import Server
from whydown.cli import app, incidents


@pytest.fixture(scope="module")
def server(new_database, tmp_path_factory):
    with new_database() as url:
        running = Server(tmp_path_factory.mktemp("server") / "server.log", {"WHYDOWN_DATABASE_URL": url}).start()
        yield running
        running.stop()


@pytest.fixture(scope="module")
def ask(server):
    server.send(traceback(), "shown", start=None)
    server.send(traceback("ValueError: bad \x1b]0;title\x07 [bold]input"), "shown", pod="router-0", namespace="edge")
    server.send(traceback(), "shown", pod="fixed-0", start=NOON)
    server.patch(server.incidents(workload="fixed")[0], status="resolved")
    return lambda *arguments: CliRunner().invoke(app, ["incidents", "--url", server.url, *arguments])


@pytest.mark.parametrize(
    ("flags", "workloads"),
    [
        ([], {"vision", "router"}),
        (["--status", "all"], {"vision", "router", "fixed"}),
        (["--status", "resolved"], {"fixed"}),
        (["-n", "edge"], {"router"}),
        (["--cause", "deps.module-missing"], {"vision"}),
        (["--since", "2h"], {"vision"}),
        (["--until", "2026-03-15T00:00:00Z"], {"router"}),
        (["-q", "cv2"], {"vision"}),
        (["--sort", "last_seen", "--limit", "1"], {"vision"}),
    ],
)
def test_incidents_are_filtered_across_pages(ask, flags, workloads, monkeypatch):
    monkeypatch.setattr(incidents, "_PAGE", 1)
    found = json.loads(ask("--cluster", "shown", "--json", *flags).stdout)["incidents"]
    assert sorted(each["workload"] for each in found) == sorted(workloads)


def test_an_incident_is_listed_and_shown_with_its_fix(server, ask):
    (incident,) = server.incidents(cluster="shown", workload="vision")
    table = ask("--cluster", "shown").stdout
    assert [row.split()[0] for row in table.splitlines() if "ml/vision" in row and "cv2" in row] == [incident["id"]]
    assert ("[bold]input" in table, "\x1b" in table) == (True, False)
    report = ask("show", incident["id"]).stdout
    assert all(words in report for words in ("No module named 'cv2'", "opencv-python", f"/incidents/{incident['id']}"))
    assert json.loads(ask("show", incident["id"], "--json").stdout) == incident


def test_an_address_before_show_wins_over_the_variable(server, ask, monkeypatch):
    monkeypatch.setenv("WHYDOWN_URL", "no address")
    (incident,) = server.incidents(cluster="shown", workload="vision")
    assert json.loads(ask("--json", "show", incident["id"]).stdout) == incident


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["show", "999999"], "404"), (["--severity", "dire"], "severity"), (["--since", "soonish"], "length of time")],
)
def test_a_mistake_is_named(ask, arguments, cause):
    result = ask(*arguments)
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


def test_the_list_and_an_incident_lead_with_the_condition_which_is_a_filter(server, ask):
    crash_loop(server, cluster="conditions")
    crash_loop(server, cluster="conditions", pod="mended-0")
    come_back(server, cluster="conditions", pod="mended-0")
    down, _ = server.incidents(cluster="conditions")
    _, first, second = ask("--cluster", "conditions").stdout.splitlines()
    assert first.split(maxsplit=1)[1].startswith("Down for 12 min: 1 pod failing ")
    assert second.split(maxsplit=1)[1].startswith("Recovered at ")
    _, only = ask("--cluster", "conditions", "--condition", "recovered").stdout.splitlines()
    assert "ml/mended" in only
    assert ask("show", down["id"]).stdout.splitlines()[1] == "Down for 12 min: 1 pod failing"
