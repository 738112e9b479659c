"""TorchServe reports a worker dead whether it crashed, was told to stop, or lost its traceback."""

import pytest

from tests.classifier.support import prefixed, scan, traceback

WORKER = "W-9000-fern_1.0"


def logged(time, thread, text, level="INFO "):
    return f"2026-03-14T09:{time} [{level}] {thread} org.pytorch.serve.wlm.WorkerThread - {text}\n"


def disconnected(time, state):
    return logged(time, "epollEventLoopGroup-5-1", f"9000 Worker disconnected. WORKER_{state}")


def load_failed(time):
    return logged(time, WORKER, "Load model failed: fern, error: Worker died.", "WARN ")


STARTED = logged("00:00,000", "main", "") + "Torchserve version: 0.12.0\n"
READY = STARTED + logged("00:05,000", WORKER, f"{WORKER} State change WORKER_STARTED -> WORKER_MODEL_LOADED", "DEBUG")


@pytest.mark.parametrize(("stopped_at", "severity"), [("10:02,000", "warning"), ("11:00,000", "critical")])
def test_workers_that_end_a_moment_before_their_server_got_the_same_signal(stopped_at, severity):
    log = READY + disconnected("10:00,000", "MODEL_LOADED") + logged(stopped_at, "main", "Torchserve stopped.")
    assert [each.severity for each in scan(log)] == [severity]


def test_a_worker_that_is_scaled_down_while_it_loads_did_not_crash():
    told = logged("00:09,000", WORKER, "Shutting down the thread .. Scaling down.", "DEBUG")
    assert [each.severity for each in scan(told + load_failed("00:09,001"))] == ["warning"]
    assert [each.severity for each in scan(load_failed("00:09,001"))] == ["critical"]


def test_a_try_whose_traceback_was_lost_is_part_of_the_crash_loop():
    stack = "Backend worker process died.\n" + traceback("ModuleNotFoundError: No module named 'timm'", at_start=True)
    output = f"2026-03-14T09:00:01,000 [INFO ] {WORKER}-stdout MODEL_LOG - "
    again = logged("05:00,000", f"{WORKER}-stdout", "Torch worker started.")
    log = prefixed(output, stack) + again + disconnected("05:01,000", "STARTED") + load_failed("05:01,001")
    assert [each.cause.id for each in scan(log)] == ["deps.module-missing"]


def test_a_symptom_belongs_to_the_death_in_its_own_second_not_to_a_nearer_line():
    first = disconnected("00:01,000", "STARTED") + "\n" * 10 + load_failed("00:01,001")
    second = disconnected("00:03,000", "STARTED") + load_failed("00:03,001")
    assert [(each.model, each.count) for each in scan(first + second)] == [("fern", 2)]
