"""A page means that someone is needed."""

import pytest

from tests.promises.paging.logs import LOADED, PREDICTED, READY, START, TORCHSERVE, VLLM, VLLM_READY, request, shard
from tests.support.objects import ended, event, pod
from tests.support.records import POD, traceback

PROBE = "k8s.probe-failed"
NO_ROOM = "0/3 nodes are available: 3 Insufficient nvidia.com/gpu."
ASGI = "ERROR:    Exception in ASGI application\n"
ENGINE_DEAD = traceback("vllm.v1.engine.exceptions.EngineDeadError: EngineCore encountered an issue.")
COLLECTOR = (
    "2026-03-14T12:00:00,000 [ERROR] Thread-1 org.pytorch.serve.metrics.MetricCollector - "
    "Traceback (most recent call last):\n"
    '  File "/opt/env/lib/python3.11/site-packages/ts/metrics/metric_collector.py", line 27, in <module>\n'
    "    import nvgpu\n"
    "ModuleNotFoundError: No module named 'nvgpu'\n"
)


def keep_failing(timeline, minutes, probe, *, also=lambda: None):
    def minute():
        also()
        timeline.tell(event("Unhealthy", f"{probe} probe failed: timed out", timeline.now, count=int(timeline.now)))

    timeline.wait(minutes, each=minute)


def test_one_readiness_timeout_is_a_warning(timeline):
    timeline.tell(pod(ready=True, since=-30), event("Unhealthy", "Readiness probe failed: timed out", 0))
    timeline.wait(30, tick=300)
    assert [severity for _, severity, _, _ in timeline.state()] == ["warning"]
    assert timeline.messages == []


def test_a_pod_that_stays_unready_pages_when_its_grace_has_run_out(timeline):
    timeline.tell(pod(ready=True, since=-30), pod(since=0), event("Unhealthy", "Readiness probe failed: timed out", 0))
    timeline.wait(1)
    assert timeline.state() == [(PROBE, "warning", None, "open")]
    timeline.wait(3)
    assert timeline.state() == [(PROBE, "critical", "down", "open")]
    timeline.tell(pod(ready=True, since=int(timeline.now)))
    timeline.wait(11)
    assert timeline.messages == [("new", PROBE), ("ended", PROBE)]


def test_startup_probes_during_a_load_that_is_getting_on_page_nobody(timeline):
    timeline.tell(pod(created=0))
    timeline.log(VLLM)
    shards = iter(range(1, 31))
    keep_failing(timeline, 20, "Startup", also=lambda: timeline.log(shard(next(shards))))
    assert timeline.state() == [(PROBE, "warning", None, "open")]
    timeline.log(VLLM_READY)
    timeline.tell(pod(created=0, ready=True, since=int(timeline.now) + 1))
    timeline.wait(1)
    assert (timeline.incidents(), timeline.messages) == ([], [])


def test_startup_probes_of_a_server_that_says_nothing_page_in_the_end(timeline):
    timeline.tell(pod(created=0))
    keep_failing(timeline, 9, "Startup")
    assert timeline.messages == []
    keep_failing(timeline, 4, "Startup")
    assert timeline.messages == [("new", PROBE)]


@pytest.mark.parametrize(("node_is_coming", "minutes", "pages"), [(True, 2, 0), (True, 12, 1), (False, 2, 1)])
def test_a_wait_for_a_node_that_is_on_its_way_has_its_grace(timeline, node_is_coming, minutes, pages):
    timeline.tell(event("FailedScheduling", NO_ROOM, 0))
    if node_is_coming:
        timeline.tell(event("TriggeredScaleUp", "pod triggered scale-up: [{gpu 0->1 (max: 4)}]", 0, kind="Normal"))
    timeline.wait(minutes)
    assert [severity for _, severity, _, _ in timeline.state()] == ["critical" if pages else "warning"]
    timeline.tell(event("Scheduled", f"Successfully assigned ml/{POD} to node-1", timeline.now, kind="Normal"))
    timeline.wait(1)
    assert [event for event, _ in timeline.messages] == ["new", "ended"] * pages


@pytest.mark.parametrize(
    "lines",
    [
        (ASGI + traceback("starlette.requests.ClientDisconnect")) * 6,
        (
            "ERROR:auth:bad token\n"
            + traceback("jwt.exceptions.ExpiredSignatureError: Signature has expired")
            + request(401)
        )
        * 6,
        traceback("KeyboardInterrupt").replace("in serve", "in <module>"),
        "INFO:     Shutting down\n" + ENGINE_DEAD,
    ],
    ids=["a client hangs up", "a caller's expired token", "Ctrl-C", "an error while it stops"],
)
def test_what_a_caller_or_an_operator_did_is_a_warning(timeline, lines):
    timeline.log(START + READY + request())
    timeline.log(lines)
    timeline.wait(3)
    assert [severity for _, severity, _, _ in timeline.state()] == ["warning"]
    assert timeline.messages == []


@pytest.mark.parametrize(
    "lines",
    [
        (
            "ERROR:auth:bad token\n"
            + traceback("jwt.exceptions.ExpiredSignatureError: Signature has expired")
            + request(500)
        )
        * 6,
        ENGINE_DEAD + "INFO:     Shutting down\n" + ENGINE_DEAD,
    ],
    ids=["its own expired token", "a stop that follows a crash"],
)
def test_the_same_errors_page_when_the_server_is_at_fault(timeline, lines):
    timeline.log(START + READY + request())
    timeline.log(lines)
    timeline.wait(3)
    assert [event for event, _ in timeline.messages] == ["new"]


def test_a_metrics_collector_that_fails_while_predictions_are_answered_is_a_warning(timeline):
    timeline.log(TORCHSERVE + LOADED)
    timeline.serve(6, COLLECTOR + PREDICTED)
    assert [(each["severity"], each["pattern"], each["crashes"]) for each in timeline.incidents()] == [
        ("warning", "repeated", 0)
    ]
    assert timeline.messages == []


def test_healthy_runs_that_are_appended_to_one_file_page_nobody(timeline):
    for _ in range(4):
        timeline.log(TORCHSERVE + LOADED + PREDICTED)
        timeline.wait(2)
    assert {severity for _, severity, _, _ in timeline.state()} <= {"warning"}
    assert timeline.messages == []


def test_one_unexplained_restart_of_an_idle_server_is_a_warning_and_a_second_is_not(timeline):
    for life, severity in enumerate([None, "warning", "critical"]):
        timeline.log(START, life=life)
        timeline.wait(1)
        assert [each["severity"] for each in timeline.incidents()] == [severity] * bool(severity)
        timeline.log(READY, life=life)
        timeline.wait(2)


@pytest.mark.parametrize(("reason", "severity"), [("Error", "warning"), ("OOMKilled", "critical")])
def test_a_finished_jobs_sidecar_may_be_killed(timeline, reason, severity):
    job = pod(
        "export-x7k2p", state=ended(0, 0, "Completed"), phase="Succeeded", spec={"initContainers": [{"name": "proxy"}]}
    )
    job["status"]["initContainerStatuses"] = [{"name": "proxy", "state": ended(137, 30, reason)}]
    timeline.jump(30)
    timeline.tell(job)
    assert [each["severity"] for each in timeline.incidents()] == [severity]


@pytest.mark.parametrize("lines_between", [0, 600])
@pytest.mark.parametrize(
    "noise",
    [
        "WARNING: Retrying after connection broken by '[Errno -3] Temporary failure in name resolution'\n" * 5 + START,
        START + "ERROR:hub:" + "requests.exceptions.HTTPError: 404 Client Error: Repository Not Found "
        "for url: https://huggingface.co/api/models/fern\n",
    ],
    ids=["pip's retries", "a look-up"],
)
def test_what_a_start_survived_explains_nothing_after_it(timeline, noise, lines_between):
    timeline.log(noise + "working\n" * lines_between + READY)
    timeline.log(traceback("AttributeError: 'Pool' object has no attribute 'spare'").replace("in serve", "in <module>"))
    timeline.wait(2)
    first, *others = timeline.state()
    assert first == ("unknown", "critical", "down", "open")
    assert {severity for _, severity, _, _ in others} <= {"warning"}
    assert timeline.messages == [("new", "unknown")]
