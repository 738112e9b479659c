"""`whydown ship`, as a person runs it."""

import gzip
import subprocess

from tests.support.sites import WHYDOWN, eventually, free_port, run_whydown
from tests.web.receiving.support import texts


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
