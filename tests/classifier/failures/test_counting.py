"""One fix is one incident, and one attempt counts once, however the log repeats, cuts or wraps it."""

import pytest

from tests.classifier.support import prefixed, scan, traceback

NO_TIMM = "ModuleNotFoundError: No module named 'timm'"
ASGI = "ERROR:    Exception in ASGI application\n"
OUTER_FRAME = '  File "/venv/uvicorn/h11_impl.py", line 403, in run_asgi\n    await app(scope)\n'


def counts(text):
    return sorted(incident.count for incident in scan(text))


def worker(text, *, minute=0, port=9000, model="fern"):
    return prefixed(f"2026-03-14T09:{minute:02}:00,000 [INFO ] W-{port}-{model}_1.0-stdout MODEL_LOG - ", text)


def death(exception=NO_TIMM, *, lines=None, **options):
    stack = traceback(exception, at_start=True).splitlines(keepends=True)[:lines]
    return worker("Torch worker started.\nBackend worker process died.\n" + "".join(stack), **options)


def test_a_record_that_torchserve_writes_twice_counts_once():
    record = (
        "2026-03-14T09:0{}:00,000 [ERROR] nioEvents-5-2 org.pytorch.serve.wlm.WorkerThread - Unknown exception\n"
        "java.lang.IllegalStateException: no room\n\tat io.netty.Decoder.decode(Decoder.java:471)\n"
    )
    assert counts("".join(record.format(minute) * 2 for minute in range(3))) == [3]


def test_two_requests_that_fail_in_one_millisecond_count_twice():
    request = '/10.0.0.7:1 "POST /predictions/fern HTTP/1.1" 503 9\n'
    assert counts(f"2026-03-14T09:00:00,000 [INFO ] W-9000-fern_1.0 ACCESS_LOG - {request}" * 6) == [6]


def test_cut_tracebacks_count_with_the_whole_one_near_them():
    (incident,) = scan(death(lines=3) + death(lines=5, minute=1) + death(minute=12) + death(lines=2, minute=20))
    assert (incident.cause.id, incident.count, incident.pattern) == ("deps.module-missing", 4, "crash_loop")


def test_cut_tracebacks_with_no_whole_one_near_are_one_incident():
    assert counts(death(lines=3) + death(lines=5, minute=1) + death(minute=55)) == [1, 2]
    assert counts(death(lines=3) + death(lines=5, minute=1) + death(minute=2, model="moss")) == [1, 2]


def test_a_chain_that_was_cut_does_not_swallow_the_next_death():
    announced = worker("\nDuring handling of the above exception, another exception occurred:\n")
    assert counts("".join(death(minute=minute) + announced for minute in range(4))) == [4]


def test_an_exception_that_is_held_up_behind_other_workers_keeps_its_traceback():
    error = "TypeError: object of type 'int' has no len()"
    others = "".join(death(error, port=port) for port in range(9001, 9041))
    assert counts(death(error, lines=5) + others + worker(error)) == [41]


def test_a_missing_package_is_one_incident_across_models():
    (incident,) = scan(death() + death(model="moss", port=9001))
    assert (incident.count, incident.facts["models"]) == (2, ["fern", "moss"])


@pytest.mark.parametrize(
    ("template", "one", "other"),
    [
        ("NameError: name '{}' is not defined", "math", "scipy"),
        ("AttributeError: 'Pool' object has no attribute '{}'", "spare", "size"),
        ("FileNotFoundError: [Errno 2] No such file or directory: '/models/fern/{}'", "config.json", "weights.pt"),
        ("FileNotFoundError: [Errno 2] No such file or directory: '/etc/app/{}'", "rules.ini", "stop_words.csv"),
    ],
)
def test_two_names_or_files_are_two_incidents(template, one, other):
    assert counts("".join(ASGI + traceback(template.format(name)) for name in (one, other, one))) == [1, 2]


@pytest.mark.parametrize(
    ("template", "one", "other"),
    [
        ("KeyError: '{}'", "user", "item"),
        ("FileNotFoundError: [Errno 2] No such file or directory: '/tmp/models/{}/config.json'", "ab12", "cd34"),
        ("FileNotFoundError: [Errno 2] No such file or directory: '/m/model-{}.safetensors'", "00001", "00002"),
        ("FileNotFoundError: [Errno 2] No such file or directory: '/uploads/{}.jpg'", "cat", "dog"),
    ],
)
def test_what_changes_by_itself_splits_nothing(template, one, other):
    assert counts("".join(ASGI + traceback(template.format(name)) for name in (one, other))) == [2]


def test_errors_that_differ_in_a_word_all_count():
    names = [first + last for first in ("ab", "ed", "il", "os", "ur") for last in "bcdfghjk"]
    lines = [f"2026-03-14 09:00:{second:02} ERROR no profile for {name} here\n" for second, name in enumerate(names)]
    assert counts("".join(lines)) == [40]
    assert counts("".join(lines[:40:20])) == [1, 1]


@pytest.mark.parametrize("exception", ["ValueError: bad row", "ConnectionRefusedError: [Errno 111] Connection refused"])
@pytest.mark.parametrize("logged", ["with its traceback", "as a line"])
def test_a_handler_that_logs_and_raises_again_counts_once(exception, logged):
    own = f"ERROR:app:failed\n{traceback(exception)}" if "traceback" in logged else f"ERROR:app:{exception}\n"
    header, _, rest = traceback(exception).partition("\n")
    assert counts(f"{own}{ASGI}{header}\n{OUTER_FRAME}{rest}" * 3) == [3]


def test_llama_cpp_tries_each_load_twice_and_fails_once():
    error = "0.00.242.065 E llama_model_load: error loading model: unknown model architecture: 'nova7'\n"
    start = (
        f"0.00.017.756 I srv          main: loading model\n{error}"
        "0.00.242.582 E common_fit_params: encountered an error while trying to fit params: failed to load model\n"
        f"{error}0.00.424.011 E srv          main: exiting due to model loading error\n"
    )
    (incident,) = scan(start * 3)
    assert (incident.count, incident.crashes) == (3, 3)


def test_lines_that_powershell_wrapped_read_as_they_were_logged():
    parts = [
        "E0314 09:00:09.600000 1 model_lifecycle.cc:630] failed to load 'fern' version 1: ",
        "Internal: ModuleNotFoundError: No module ",
        "named 'timm'",
    ]
    (incident,) = scan("\n".join(parts) + "\n")
    assert (incident.cause.id, incident.model, incident.count) == ("deps.module-missing", "fern", 1)


def test_a_crash_while_unloading_after_a_failed_load_is_its_symptom():
    unloading = "I0314 09:00:01.000100 1 server.cc:302] Timeout 30: Found 1 live models\nfree(): invalid pointer\n"
    (incident,) = scan(unloading + "error: creating server: Internal - failed to load all models\n")
    assert (incident.cause.id, incident.symptoms) == ("unknown", ["free(): invalid pointer"])
    assert [each.cause.id for each in scan(unloading)] == ["process.native-crash"]


def test_frames_with_neither_header_nor_exception_are_a_failure():
    frames = "".join(traceback("").splitlines(keepends=True)[1:5])
    assert [each.title for each in scan(frames)] == ["A traceback ends before its exception, in model.py, line 40"]


def test_a_torchscript_traceback_that_was_cut_is_a_failure():
    frames = "".join(traceback("").splitlines(keepends=True)[1:5])
    assert len(scan("Traceback of TorchScript, serialized code (most recent call last):\n" + frames)) == 1


@pytest.mark.parametrize("above", ["Stack (most recent call last):", "WARNING slow call", "Thread 0x7f (active):"])
def test_a_stack_that_was_only_printed_is_none(above):
    assert scan(above + "\n" + "".join(traceback("").splitlines(keepends=True)[1:5])) == []


def test_an_error_right_after_a_bare_frame_is_not_its_code():
    (incident,) = scan('ERROR File "/app/model.py", line 40, in predict\nERROR the ledger is sealed\n')
    assert incident.title == "the ledger is sealed"


def test_the_metrics_collectors_error_does_not_explain_a_workers_death():
    collector = (
        "2026-03-14T09:00:00,000 [ERROR] Thread-1 org.pytorch.serve.metrics.MetricCollector - "
        "Traceback (most recent call last):\n"
        '  File "/venv/ts/metrics/metric_collector.py", line 27, in <module>\n    collect_all()\n'
        "ModuleNotFoundError: No module named 'nvgpu'\n"
    )
    died = (
        "2026-03-14T09:00:01,000 [INFO ] epollEventLoopGroup-5-1 org.pytorch.serve.wlm.WorkerThread - "
        "9000 Worker disconnected. WORKER_MODEL_LOADED\n"
    )
    assert {each.cause.id for each in scan(collector + died)} == {"deps.module-missing", "process.silent-exit"}


def test_a_warning_right_before_a_5xx_is_its_cause():
    failed = 'INFO:     10.0.0.8:5000 - "POST /embed HTTP/1.1" 500 Internal Server Error\n'
    (incident,) = scan(f"2026-03-14 09:00:00,000 WARNING CUDA out of memory\n{failed}")
    assert incident.cause.id == "gpu.out-of-memory"


def test_a_stop_is_asked_for_if_the_server_got_ready_after_its_last_crash():
    crash = traceback(NO_TIMM, at_start=True) + "llm-1 exited with code 1\n"
    run = ["Started server process [1]", "Application startup complete.", "Uvicorn running on http://0.0.0.0:80"]
    stop = prefixed("INFO:     ", "\n".join([*run, "Shutting down"])) + traceback("KeyError: 'a'", "close")
    severities = {each.cause.id: each.severity for each in scan(crash + stop)}
    assert severities == {"deps.module-missing": "critical", "unknown": "warning"}
