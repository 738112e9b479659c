"""Failures that are told in a warning, by a supervisor, or through another program's prefix."""

import pytest

from tests.classifier.support import scan

SOCKET_ERRORS = ("Connection reset by peer", "An existing connection was forcibly closed by the remote host")


@pytest.mark.parametrize("text", ["server crash 3 - exit code 2 - respawning", "model worker 2 crashed, restarting it"])
def test_a_crash_that_is_only_warned_of_is_a_failure(text):
    (incident,) = scan(f"2026-03-14 12:00:00 WARNING {text}\n")
    assert incident.severity == "critical" and text in incident.evidence[0].text


def test_a_line_that_only_speaks_of_crashes_is_none():
    assert not scan("2026-03-14 12:00:00 INFO server crash reports are sent to /var/crash\n")


def test_a_record_behind_greps_file_name_is_read():
    (incident,) = scan('logs/head/worker.log:{"level": "error", "message": "the index is locked"}\n')
    assert incident.evidence[0].text == "the index is locked"


@pytest.mark.parametrize("error", SOCKET_ERRORS)
def test_torchserves_lost_socket_to_a_dead_worker_is_fallout(error):
    worker = "2026-03-14T12:00:00,100 [INFO ] W-9000-a_1.0-stdout MODEL_LOG - "
    log = (
        f"{worker}Backend worker process died.\n{worker}ModuleNotFoundError: No module named 'cv2'\n"
        "2026-03-14T12:00:00,200 [ERROR] nioEventLoopGroup-5-2 org.pytorch.serve.wlm.WorkerThread - Unknown exception\n"
        f"java.io.IOException: {error}\n\tat sun.nio.ch.IOUtil.read(IOUtil.java:233) ~[?:?]\n"
    )
    assert [each.cause.id for each in scan(log)] == ["deps.module-missing"]


@pytest.mark.parametrize("line", ["HTTP 502 from the ranker: bad gateway", "servable a: load failure: no graph in it"])
def test_a_line_with_no_level_that_reports_a_failure_is_one(line):
    assert len(scan(f"{line}\n")) == 1


def test_healthy_runs_of_llama_cpp_in_one_file_page_nobody():
    run = "main: loading model\nmain: model loaded\nmain: server is listening on http://127.0.0.1:8080\n"
    served = "srv  log_server_r: request: POST /completion 127.0.0.1 200\nslot release: id 0\n"
    assert {each.severity for each in scan((run + served) * 2)} <= {"warning"}
