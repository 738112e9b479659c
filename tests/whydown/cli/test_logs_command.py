import json
import subprocess

import pytest

from tests.support.records import NOON
from tests.support.sites import WHYDOWN, eventually
from tests.support.terminal import terminal_of
from whydown.cli import logs

LINES = [f"line {number}" for number in range(150)]


@pytest.fixture
def run(site, monkeypatch):
    monkeypatch.setattr(logs, "_PAGE", 40)
    return terminal_of(site, monkeypatch)


def test_it_gives_the_last_lines_oldest_first_and_says_that_there_are_more(site, run):
    site.send(LINES, step=1)
    result = run("logs")
    assert result.stdout.splitlines()[0] == "2026-03-14T12:00:50Z ml/vision-6486568f56-xrcg2/server line 50"
    assert (len(result.stdout.splitlines()), "--tail" in result.stderr) == (100, True)
    for flags, expected in (
        (["--tail", 3], LINES[-3:]),
        (["--tail", -1], LINES),
        (["--since", "2026-03-14T12:00:10Z"], LINES[10:]),
        (["-q", "LINE 14", "--until", "2026-03-14T12:02:21Z"], ["line 14", "line 140", "line 141"]),
    ):
        assert run("logs", "--bare", *flags).stdout.splitlines() == expected
    assert "no line matches" in run("logs", "-n", "elsewhere").stderr


def test_a_line_cannot_act_on_the_terminal_and_json_keeps_it_whole(site, run):
    text = "\x1b[31mred\x1b[0m \x1b]0;title\x07 \x9b2J"
    site.send(text)
    assert run("logs", "--bare").stdout == "red \ufffd]0;title\ufffd \ufffd2J\n"
    as_json = run("logs", "--json").stdout
    assert as_json.isascii() and json.loads(as_json)["text"] == text


def test_following_prints_late_lines_and_outlasts_a_restart(serve, tmp_path):
    server, output = serve(), tmp_path / "output"
    server.send(["one", "two"])
    with output.open("w") as file:
        command = [*WHYDOWN, "logs", "-f", "--bare", "--tail", "1", "--workload", "vision", "--url", server.url]
        follower = subprocess.Popen(command, stdout=file, stderr=subprocess.PIPE, text=True)
    try:
        eventually(lambda: output.read_text() == "two\n")
        server.send("someone else's", pod="speech-0")
        server.send("late", start=NOON - 3600)
        eventually(lambda: output.read_text() == "two\nlate\n")
        server.stop()
        server.start().send("again", start=NOON + 1)
        eventually(lambda: output.read_text() == "two\nlate\nagain\n")
    finally:
        follower.terminate()
        complaints = follower.communicate(timeout=60)[1]
    assert "trying again" in complaints and "Traceback" not in complaints
