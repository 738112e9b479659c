"""`whydown ship` and `whydown incidents`, as a person runs them."""

import gzip
import json
import subprocess

import pytest
from typer.testing import CliRunner

from tests.collectors.support import texts
from tests.support.records import NOON, traceback
from tests.support.sites import WHYDOWN, eventually, free_port, run_whydown
from whydown.cli import app, incidents


def test_ship_is_killed_again_and_again_and_stores_each_line_once(server, tmp_path):
    log, written = tmp_path / "ts_log.log", []
    names = ["--cluster", "kills", "--namespace", "ml", "--pod", "box-1", "--container", "ts", "--workload", "vision"]
    arguments = ["ship", "--url", server.url, "--state-dir", tmp_path / "state", *names, log]
    for _ in range(3):
        lines = [f"request {len(written) + number} {'was served ' * 30}" for number in range(3000)]
        with log.open("a") as file:
            file.writelines(f"{line}\n" for line in lines)
        written += lines
        before = server.get("status")["lines_stored"]
        with subprocess.Popen([*WHYDOWN, *arguments, "--follow"]) as shipper:
            try:
                eventually(lambda before=before: server.get("status")["lines_stored"] > before)
            finally:
                shipper.kill()
    assert run_whydown(*arguments).returncode == 0
    assert texts(server, cluster="kills", namespace="ml", pod="box-1", container="ts", workload="vision") == written


def test_ship_sends_a_pipe_as_its_lines_come_and_stops_on_a_signal(server):
    command = [*WHYDOWN, "ship", "--url", server.url, "--workload", "piped", "--follow"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as shipper:
        shipper.stdin.write(b"one\ntw")
        eventually(lambda: texts(server, workload="piped") == ["one"])
        shipper.stdin.write(b"o\n")
        eventually(lambda: texts(server, workload="piped") == ["one", "two"])
        shipper.terminate()
        assert (shipper.stdout.read(), shipper.wait()) == (b"Sent 2 new lines.\n", 0)


def test_ship_unpacks_a_pipe(server):
    command = [*WHYDOWN, "ship", "--url", server.url, "--workload", "packed"]
    subprocess.run(command, input=gzip.compress("one\r\ntwo".encode("utf-16")), check=True)
    assert texts(server, workload="packed") == ["one", "two"]


def test_ship_retries_and_says_what_it_could_not_do(tmp_path):
    (log := tmp_path / "app.log").write_text("one\n")
    away = ["--url", f"http://127.0.0.1:{free_port()}", "--retries", 2, "--state-dir", tmp_path / "state"]
    result = run_whydown("ship", *away, log, tmp_path / "typo.log")
    assert (result.returncode, result.stdout) == (2, "Sent 0 new lines.\n")
    assert (result.stderr.count("cannot be reached"), result.stderr.count("trying again")) == (3, 2)
    assert "typo.log: No such file" in result.stderr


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
