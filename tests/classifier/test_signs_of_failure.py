"""A failure is seen by its form, in words that no cause knows."""

import json

import pytest

from tests.classifier.support import causes, evidence, gist, prefixed, scan, traceback

BROKE = "the widget broke"
ANSWERED = 'INFO:     10.0.0.8:5000 - "POST /embed HTTP/1.1" 200 OK\n'
FAILED = 'INFO:     10.0.0.8:5000 - "POST /embed HTTP/1.1" 500 Internal Server Error\n'
BAR = "Batches:  29%|##        | 29/100 [00:14<00:09,  2.01it/s]"


@pytest.mark.parametrize(
    ("error", "information", "runtime"),
    [
        ("(pid=7) 2026-03-02 10:00:00,123     ERROR ", "(pid=7) 2026-03-02 10:00:00,123     INFO ", "ray"),
        ("[2026-03-02 10:00:00,123 E 88 88] (raylet) a.cc:84: ", "[2026-03-02 10:00:00,123 I 88 88] a.cc:84: ", "ray"),
        ("ERROR 2026-03-02 10:00:00,123 controller 55 -- ", "INFO 2026-03-02 10:00:00,123 proxy 10.0.0.4 -- ", "ray"),
        ("2026-03-02T10:00:00Z E 1 server.cc:641] ", "2026-03-02T10:00:00Z I 1 server.cc:641] ", "triton"),
        ("[03/02/2026-10:00:00] [TRT-LLM] [RANK 0] [E] ", "[03/02/2026-10:00:00] [TRT-LLM] [I] ", "tensorrt-llm"),
        ("ERROR 2026-03-02 10:00:00.123 nim_sdk.py:120] ", "INFO 2026-03-02 10:00:00.123 nim_sdk.py:120] ", "nim"),
        ("2026-03-02 10:00:00.1: E tensorflow_serving/a.cc:37] ", "I tensorflow_serving/a.cc:37] ", "tfserving"),
        ("2026-03-02T10:00:00.1Z ERROR dynamo_llm::http: ", "2026-03-02T10:00:00.1Z  INFO dynamo_llm: ", "dynamo"),
        ("2026-03-02T10:00:00.1Z ERROR text_embeddings_core::infer: ", "INFO text_embeddings_core: ", "tei"),
        ("2026-Mar-02 10:00:00.0123 5:5 ERROR  NRT:nrt_init  ", "2026-Mar-02 10:00:00.0123 5:5 INFO  NRT:a  ", None),
        ("[ERROR] GE(12,python):2026-03-02-10:00:00.1.4 ", "[INFO] GE(12,python):2026-03-02-10:00:00.1.4 ", None),
        (
            "[2026-03-02 10:00:00.004][7][serving][error][a.cpp:9] ",
            "[2026-03-02 10:00:00.004][7][a][info][a.cpp:9] ",
            None,
        ),
    ],
)
def test_a_loggers_level_and_runtime_are_read(error, information, runtime):
    (incident,) = scan(error + BROKE)
    assert incident.title.endswith(BROKE)
    assert incident.runtime == runtime
    assert scan(f"{information}failed to open the widget: bad magic") == []


@pytest.mark.parametrize(
    "line",
    [
        "[2026-03-02 10:00:00 TP0] Failed to load the widget",
        "2026/03/02 10:00:00 failed to open the widget: bad magic",
        "2026/03/02 10:00:00 routes.go:120: widget load failed: bad magic",
        "2026/03/02 10:00:00 runner.go:386: error starting the widget: bad magic",
        "Could not unload the widget, which is in use",
        "⠋   Error: the widget broke",
        "Internal: the widget broke",
        "< HTTP/1.1 502 Bad Gateway",
        "{'code': 13, 'message': 'the widget broke'}",
        'The Pod "widget-0" is invalid: spec.widgets: Required value',
        "llama_init_from_model: failed to initialize the context: no widget",
        "widget service: request 7 failed during setup",
        "open widget.db: Input/output error",
        "curl: (52) Empty reply from server",
        "< HTTP/1.1 404 Not Found",
        "Timed out waiting for the widget",
        '"an error was encountered while running the widget: no reason"',
        "[widget] chat error: WidgetError('It broke')",
        "Cannot load the widget",
        "Download failed: the widget is too large for this method. Use another instead.",
        "The widget has unexpectedly stopped, see its log",
        'b\'{"error": "the widget broke"}\'',
    ],
)
def test_a_sentence_that_reports_a_failure_needs_no_level(line):
    assert causes(line) == ["unknown"]


@pytest.mark.parametrize(
    "line",
    [
        "Failed to load the fast widget, falling back to the slow one",
        "2026/03/02 10:00:00 unable to read widget.toml: using the defaults",
        "Could not find the widget's class. Loading one by its name.",
        "< HTTP/1.1 200 OK",
        '{"id": 7, "error": null}',
        '{"id": 7, "error": "none"}',
        '{"code": 200, "message": "the widget is well"}',
        "ERROR 03-02 10:00:00 [core.py:708]     ^^^^^^^^^^",
        "ERROR 03-02 10:00:00 [cor",
        "Requests failed: 0",
        "/src/a.py:52:0: note: Pipeline failed while executing the widget",
        "llm-1 exited with code 0",
        "Mar 02 10:00:00 node-1 systemd[1]: llm.service: Main process exited, code=exited, status=143/n/a",
    ],
)
def test_a_sentence_that_only_resembles_one_is_nothing(line):
    assert causes(line) == []


@pytest.mark.parametrize(
    "line",
    [
        "/src/ggml.c:1234: GGML_ASSERT(a->ne[2] == b->ne[0]) failed",
        "python: /src/a.cpp:12: void f(): Assertion `x > 0' failed.",
        "fatal error: concurrent map writes",
        "F0302 10:00:00.000001    12 a.cc:12] Check failed: widget != nullptr",
        "[node-1:811] *** Process received signal ***",
        "Mar 02 10:00:00 node-1 systemd[1]: llm.service: Main process exited, code=exited, status=1/FAILURE",
        "2026-03-02 10:00:00,000 INFO exited: llm (exit status 1; not expected)",
        "llm-1 exited with code 1",
        "The widget process 12 has died",
        "WARN the widget server <a> exited with status code -1",
        '4338104167f3   acme/llm:1   "serve"   4 minutes ago   Exited (1) 3 minutes ago   llm',
    ],
)
def test_a_crash_banner_is_critical_alone_and_fallout_after_an_exception(line):
    assert [each.severity for each in scan(line)] == ["critical"]
    assert [each.title for each in scan(traceback("KeyError: 'a'", at_start=True) + line)] == ["KeyError: 'a'"]


@pytest.mark.parametrize("bars", [BAR, f"{BAR}\r{BAR}", "12it [00:14,  1.20s/it]"])
@pytest.mark.parametrize("error", [f"2026-03-02 10:00:00,000 ERROR {BROKE}", "Failed to load the widget"])
def test_an_error_glued_to_a_progress_bar_is_the_same_error(bars, error):
    assert [each.fingerprint for each in scan(bars + error)] == [scan(error)[0].fingerprint]


def test_a_notebooks_traceback_has_its_place():
    (incident,) = scan("""
        KeyError                                  Traceback (most recent call last)
        File /app/model.py:40, in Model.predict(self, batch)
        ---> 40 return batch["a"]
        KeyError: 'a'
    """)
    assert [(frame.file, frame.line) for frame in incident.exceptions[-1].frames] == [("/app/model.py", 40)]


def test_an_older_notebooks_cut_traceback_is_a_failure():
    log = "WidgetError     Traceback (most recent call last)\n~/widgets/call.py in predict(self, data)\n---> 86 go()\n"
    assert [each.exceptions[-1].frames[-1].function for each in scan(log)] == ["predict"]


def test_a_traceback_cut_after_its_raise_is_named_by_that():
    cut = 'Traceback (most recent call last):\n  File "/app/a.py", line 4, in load\n    raise ValueError("{}")\n'
    assert causes(cut.format("No CUDA GPUs are available")) == ["gpu.not-visible"]
    assert causes(cut.format(BROKE)) == ["unknown"]


@pytest.mark.parametrize(
    ("failed", "answered", "severities"),
    [(1, 0, ["warning"]), (1, 50, []), (3, 3, ["error"]), (6, 100, ["error"]), (6, 1000, ["warning"])],
)
def test_5xx_are_weighed_by_their_share_of_requests(failed, answered, severities):
    assert [each.severity for each in scan(FAILED * failed + ANSWERED * answered)] == severities


def test_gins_5xx_are_one_incident_however_they_are_padded():
    line = '[GIN] 2026/03/02 - 10:00:00 | 500 | {:>13} |       10.0.0.4 | POST     "/api/chat"\n'
    (incident,) = scan("".join(map(line.format, ("1m2s", "47.905534692s", "495.6ms"))))
    assert (incident.title, incident.count) == ("POST /api/chat failed with status 500", 3)


def warnings(text, pause=5, between=""):
    return "".join(f"2026-03-02 10:00:{pause * n:02},000 WARNING {text}\n{between}" for n in range(8))


@pytest.mark.parametrize(
    ("text", "cause"), [("Could not find the widget, retrying", "unknown"), ("CUDA out of memory", "gpu.out-of-memory")]
)
def test_a_warning_that_repeats_counts_only_while_nothing_gets_on(text, cause):
    assert [(each.cause.id, each.count, each.severity) for each in scan(warnings(text))] == [(cause, 8, "warning")]
    assert scan(warnings(text, between=ANSWERED)) == []
    assert scan(warnings(text, pause=0)) == []


def test_so_does_a_retry_that_is_logged_as_information():
    retries = warnings("The widget is not up yet. Retrying").replace("WARNING", "INFO")
    assert [(each.count, each.severity) for each in scan(retries)] == [(8, "warning")]
    assert scan(warnings("Still waiting for the widget").replace("WARNING", "INFO")) == []


def test_rows_of_cloudwatchs_csv_need_no_header():
    lines = traceback("KeyError: 'a'").splitlines()
    rows = [f'1772445600000,"{line.replace(chr(34), chr(34) * 2)}#015"' for line in lines[:-1]]
    assert gist(scan("\n".join([*rows, f"1772445600000,{lines[-1]}#015"]))) == gist(scan("\n".join(lines)))


def test_a_runner_that_ollama_gave_up_on_did_not_run_out_of_memory():
    assert causes("""
        2026/03/02 10:00:00 llama.go:438: error starting llama runner: timed out waiting for llama runner to start
        2026/03/02 10:00:01 llama.go:430: signal: killed
    """) == ["server.worker-timeout"]


def described(conditions):
    rows = (f"    {key.title() + ':':10}{value}\n" for each in conditions for key, value in sorted(each.items()))
    return "Status:\n  Conditions:\n" + "".join(rows)


def as_yaml(conditions):
    items = ("\n    ".join(f"{key}: {json.dumps(value)}" for key, value in each.items()) for each in conditions)
    return "status:\n  conditions:\n" + "".join(f"  - {item}\n" for item in items)


def as_json(conditions):
    return json.dumps({"status": {"conditions": conditions}}, indent=4)


IN_ORDER = [
    {"type": "Active", "status": "False", "reason": "NoTraffic", "message": "The target is not receiving traffic."},
    {"type": "DiskPressure", "status": "False", "reason": "KubeletHasNoDiskPressure"},
    {"type": "ContainersReady", "status": "False", "reason": "PodCompleted"},
    {"type": "RoutesReady", "status": "True"},
]


@pytest.mark.parametrize("form", [described, as_yaml, as_json])
@pytest.mark.parametrize(("kind", "status"), [("PredictorReady", "False"), ("ReplicaFailure", "True")])
def test_a_resources_failing_condition_is_a_failure(form, kind, status):
    failing = {"type": kind, "status": status, "reason": "Broken", "message": BROKE}
    assert scan(form(IN_ORDER)) == []
    (incident,) = scan(form([*IN_ORDER[:2], failing, *IN_ORDER[2:]]))
    assert evidence(incident) == f"Condition {kind} is {status}: Broken: {BROKE}"


def test_a_cause_in_a_conditions_wrapped_message_is_named_once():
    (incident,) = scan("""
        status:
          conditions:
          - message: 'Revision "ocr-1" failed with message: RuntimeError: CUDA out
              of memory.'
            reason: RevisionFailed
            status: "False"
            type: Ready
    """)
    assert (incident.cause.id, incident.count) == ("gpu.out-of-memory", 1)


def test_a_deployments_table_of_conditions_is_read():
    table = "Conditions:\n  Type           Status  Reason\n  Progressing    {}   {}\n"
    assert causes(table.format("True", "NewReplicaSetAvailable")) == []
    assert len(scan(table.format("False", "ProgressDeadlineExceeded"))) == 1


@pytest.mark.parametrize("indent", [None, 2, "\t"])
@pytest.mark.parametrize("before", ["", "Calling the widget\n"])
@pytest.mark.parametrize(
    "record",
    [
        {"error": BROKE},
        {"code": 500, "message": BROKE},
        {"code": 13, "message": BROKE},
        {"level": "error", "ts": 1772445600, "msg": "Reconciling", "error": BROKE},
    ],
)
def test_an_error_in_json_is_one_failure_however_it_is_printed(record, before, indent):
    (incident,) = scan(before + json.dumps(record, indent=indent))
    assert (incident.title.endswith(BROKE), incident.count) == (True, 1)


@pytest.mark.parametrize("before", ["", "Calling the widget\n"])
def test_an_indented_record_that_was_cut_keeps_its_cause(before):
    refusal = 'admission webhook "widgets.example" denied the request'
    records = [{"level": "info", "msg": "Reconciling"}, {"level": "error", "error": refusal, "stack": "x" * 99}]
    text = "\n".join(json.dumps(record, indent=4) for record in records)
    assert causes(before + text[:-50]) == ["k8s.admission-denied"]


@pytest.mark.parametrize("rest", ["  Fil", '  File "/app/wid', '  File "/app/widget.py", li'])
def test_a_log_that_ends_inside_a_frame_is_the_same_cut_traceback(rest):
    cut = traceback("").rstrip()
    whole_lines, torn = (
        scan(prefixed("ERROR 03-02 10:00:00 [core.py:712] ", text)) for text in (cut, f"{cut}\n{rest}")
    )
    assert gist(torn) == gist(whole_lines) != []


def test_a_command_that_ends_in_a_space_does_not_swallow_its_output():
    command = "root@704ff21e6d24:/app/backend# curl --silent --show-error widgets.example.com:11434 "
    assert causes(f"{command}\ncurl: (7) Failed to connect to widgets.example.com\n") == ["network.connection-failed"]


def test_rusts_last_error_is_a_crash():
    (incident,) = scan(f"Error: Could not start\n\nCaused by:\n    {BROKE}\n")
    assert incident.severity == "critical" and BROKE in evidence(incident)


def test_composes_word_of_an_exit_belongs_to_the_service_that_failed():
    (incident,) = scan(f"llm-1  | Error: {BROKE}\nllm-1 exited with code 1 (restarting)\n")
    assert (incident.workload, incident.severity, incident.title) == ("llm", "critical", f"Error: {BROKE}")


def test_evidence_passes_over_bare_fields_for_the_line_that_says_why():
    (incident,) = scan(traceback(f"WidgetError: It is gone.\n    name: a\n    pid: 7\n    ip: 10.0.0.1\n{BROKE}"))
    assert BROKE in evidence(incident)


def test_a_cut_traceback_shows_what_announced_it_and_its_last_code():
    lines = traceback("ValueError: odd").splitlines()[:-1]
    (incident,) = scan("\n".join(["ERROR:    Exception in ASGI application", *lines]))
    assert "Exception in ASGI application" in evidence(incident)
    assert lines[-1].strip() in evidence(incident)


@pytest.mark.parametrize(
    ("announcement", "cause"),
    [
        ("[2026-03-02 10:00:01] Received sigquit from a child process. It usually means the child failed.", "unknown"),
        ("CRITICAL 03-02 10:00:01 [core_client.py:269] Got fatal signal from worker processes, stopping.", "unknown"),
        ("Tidying up", "host.out-of-memory"),
    ],
)
def test_a_server_that_kills_itself_after_a_failure_did_not_run_out_of_memory(announcement, cause):
    assert causes(f"{traceback('ValueError: odd', at_start=True)}{announcement}\nKilled\n") == [cause]


def test_a_pasted_table_of_crashing_pods_comes_after_a_warning_that_may_say_why():
    table = "NAME  READY  STATUS  RESTARTS  AGE\nllm-0   0/1   CrashLoopBackOff   7 (40s ago)   16m\n"
    assert causes(f"{table}Error: missing argument --widgets\n") == ["server.bad-arguments", "k8s.crash-loop"]
    assert causes(f"{table}Error: {BROKE}\n") == ["k8s.crash-loop", "unknown"]
