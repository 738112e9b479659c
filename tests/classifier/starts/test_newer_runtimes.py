"""The servers and formats of which there are no recordings, in lines as their source formats them."""

import json

import pytest

from tests.classifier.starts.test_runtimes import EXIT, GIN, OLLAMA, PROBE, STALLED, causes, requests_in, timeline
from tests.classifier.support import scan

REPLICA = "(ServeReplica:default:Ranker pid=412) INFO 2026-03-02 10:00:00,120 default_Ranker a1b2c3d4 "
DRIVER = "INFO 2026-03-02 10:00:00,120 serve 7 -- "
DYNAMO = "2026-03-02T10:00:00.120044Z  INFO "
TF = "2026-03-02 10:00:00.120044: I tensorflow_serving/model_servers/server.cc:77] "
FAILURE = "ValueError: no such thing"

ACCESS_LINES = {
    "ray serve": lambda path, status: f"{REPLICA}5f0e-41 -- POST {path} {status} 12.3ms",
    "llama.cpp": lambda path, status: f"srv  log_server_r: done request: POST {path} 10.0.0.4 {status}",
    "json": lambda path, status: json.dumps({"level": "info", "method": "POST", "path": path, "status": status}),
    "json, status first": lambda path, status: json.dumps(
        {"status_code": str(status), "msg": "done", "request_method": "POST", "uri": f"{path}?user=4"}
    ),
}
# A banner, and the line that says the server is ready.
LIVES = {
    "ray": (DRIVER + 'Started Serve in namespace "serve".', DRIVER + "Application 'default' is ready at http://a/."),
    "dynamo": (DYNAMO + 'dynamo_llm::http::service::service_v2: Starting HTTP(S) service protocol="HTTP"',) * 2,
    "tfserving": (
        TF + "Building single TensorFlow model file config:  model_name: iris model_base_path: /models/iris",
        TF + "Running gRPC ModelServer at 0.0.0.0:8500 ...",
    ),
    "nim": (
        "NVIDIA Inference Microservice LLM NIM Version 1.13.1",
        "INFO 2026-03-02 10:00:00.120 api_server.py:235] Available routes are:",
    ),
}


@pytest.mark.parametrize("line", ACCESS_LINES.values(), ids=ACCESS_LINES)
def test_a_5xx_is_a_failure_weighed_by_its_share(line):
    log = timeline(*[line("/rank", 200), line("/rank", 503)] * 3, line("/rank", 404), minutes=0)
    [incident] = scan(log)
    assert (incident.title, incident.count) == ("POST /rank failed with status 503", 3)
    assert requests_in(log.encode()) == {"answered": 3, "refused": 1, "failed": 3}
    assert causes(*[line("/rank", 200)] * 50, line("/rank", 500), minutes=0) == []
    assert causes(*[line("/health", 503)] * 6) == []


@pytest.mark.parametrize("runtime", LIVES)
def test_a_later_start_that_becomes_ready_is_a_recovery(runtime):
    banner, ready = LIVES[runtime]
    crash = f'Traceback (most recent call last):\n  File "/app/a.py", line 1, in <module>\n    load()\n{FAILURE}'
    [incident] = scan(timeline(banner, crash, *dict.fromkeys((banner, ready)), PROBE, PROBE, minutes=6))
    assert (incident.title, incident.runtime, incident.condition) == (FAILURE, runtime, "recovered")


def test_tf_serving_stalls_while_it_loads():
    assert causes(LIVES["tfserving"][0], TF + "Loading servable version {name: iris version: 1}", *[PROBE] * 15) == [
        STALLED
    ]


@pytest.mark.parametrize("runtime", ["ray", "nim"])
def test_a_banner_that_other_commands_print_too_promises_no_server(runtime):
    assert causes(LIVES[runtime][0], *[PROBE] * 15) == []


def test_nim_that_starts_again_with_no_word_exited_silently():
    banner, ready = LIVES["nim"]
    assert causes(banner, ready, banner, ready) == [EXIT]


def test_dynamo_counts_the_requests_that_succeeded():
    line = DYNAMO + "http-request: dynamo_llm::http::service::metrics: request completed model=a status={} elapsed_ms=9"
    assert requests_in(timeline(line.format("success"), line.format("error")).encode()) == {"answered": 1}


@pytest.mark.parametrize(
    "prefix",
    [
        "[03/02/2026-10:00:00] [TRT-LLM] [RANK 1] [E] ",
        "[03/02/2026-10:00:00] [TRT-LLM] [MPI_Rank 1] [E] ",
        "[TensorRT-LLM][ERROR] ",
        "2026-03-02T10:00:00Z E 1 model_lifecycle.cc:630] ",
        "2026-Mar-02 10:00:00.0917 13713:13713 ERROR   NRT:nrt_init      ",
        "[ERROR] RUNTIME(8953,python):2026-03-02-10:00:00.177.528 [../runtime/src/task.cc:544]8958 ",
        "[ERROR] RUNTIME(62299)",
    ],
)
def test_an_accelerators_prefix_comes_off(prefix):
    assert [each.title for each in scan(f"{prefix}the ledger is sealed\n")] == ["the ledger is sealed"]


@pytest.mark.parametrize(
    "line",
    [
        ":0:rocdevice.cpp   :2986: 2909 us: [pid:11] Callback: Queue 0x15 aborting with error : HSA_STATUS_ERROR",
        "2026-03-02 10:00:00,120 WARN exited: api (terminated by SIGKILL; not expected)",
        "2026-03-02 10:00:00,120 INFO spawnerr: can't find command 'serve'",
    ],
)
def test_a_death_under_rocm_or_supervisord_is_a_crash(line):
    assert [each.crashes for each in scan(line + "\n")] == [1]


def test_supervisords_warnings_and_stops_are_no_failure():
    lines = ("CRIT Supervisor is running as root.  Privileges were not dropped", "WARN stopped: api (exit status 143)")
    assert causes(*(f"2026-03-02 10:00:00,120 {line}" for line in lines)) == []


def test_ollamas_500_to_a_caller_that_hung_up_is_a_warning():
    hung_up = OLLAMA.format("INFO", "server", '"aborting completion request due to client closing the connection"')
    [incident] = scan(timeline(*[f"{hung_up}\n{GIN.format(500, 'POST', '/api/chat')}"] * 6))
    assert (incident.count, incident.severity) == (6, "warning")
