import json
from itertools import chain

import pytest

from tests.classifier.support import causes, prefixed, scan, traceback

OUT_OF_MEMORY = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"
HARMLESS = [
    "ERROR: ld.so: object 'libjemalloc.so' from LD_PRELOAD cannot be preloaded (cannot open shared object): ignored.",
    "2026-03-02 09:00:00.1: E tensorflow/cuda_driver.cc:271] failed call to cuInit: UNKNOWN ERROR (303)",
    "E0302 09:00:00.000001 1 reflector.go:1] watch ended with: too old resource version: 10 (20)",
    'E0302 09:00:00.000001 1 sync.go:1] "a": the object has been modified; please apply your changes to the latest',
    'Warning  FailedMount  3s  kubelet  MountVolume.SetUp failed for volume "a" : failed to sync secret cache: timeout',
    "I0302 09:00:00.000001 1 server.cc:1] Timeout 30: Found 1 live models and 0 in-flight non-inference requests",
    "[TensorRT-LLM][WARNING] Cannot find parameter with name: max_beam_width",
    "WARNING 03-02 09:00:00 cuda.py:1] CUDA out of memory while profiling, using a smaller batch",
    "/venv/lib/ops.py:9: UserWarning: Could not load the extension.\n"
    "libfast.so: cannot open shared object file: No such file or directory\n  warnings.warn(message)",
    '{"level": "info", "msg": "done", "error": null}',
]


@pytest.mark.parametrize("text", HARMLESS)
def test_an_alarming_line_that_the_server_survives_gives_nothing(text):
    assert causes(text) == []


def test_a_failure_after_a_python_warning_is_not_taken_for_part_of_it():
    assert causes("/venv/lib/ops.py:9: UserWarning: slow path\nSegmentation fault") == ["process.native-crash"]


def test_interleaved_ranks_are_untangled():
    ranks = [
        prefixed("[rank0]: ", traceback("KeyError: 'a'", "first")).splitlines(),
        prefixed("[rank1]: ", traceback(OUT_OF_MEMORY, "second")).splitlines(),
    ]
    incident = scan("\n".join(chain(*zip(*ranks, strict=True))))[0]
    assert incident.cause.id == "gpu.out-of-memory"
    assert [frame.function for frame in incident.exceptions[0].frames] == ["handle", "second"]


def test_a_wrapping_error_is_a_symptom_of_the_cause_above_it():
    (incident,) = scan(
        prefixed("(EngineCore_DP0 pid=71) ", traceback(OUT_OF_MEMORY))
        + traceback("RuntimeError: Engine core initialization failed. See root cause above.", at_start=True)
    )
    assert (incident.cause.id, incident.severity, incident.count) == ("gpu.out-of-memory", "critical", 1)
    assert "Engine core initialization failed" in incident.symptoms[0]


def test_one_bug_with_varying_ids_is_one_incident_with_an_exact_count():
    text = "".join(f"2026-03-02 09:00:{n:02} ERROR job {n * 7919} lost its lease 0x{n:04x}\n" for n in range(40))
    assert [each.count for each in scan(text)] == [40]


def test_a_burst_of_5xx_is_a_failure_but_a_stray_one_is_not():
    line = 'INFO:     10.0.0.8:5000 - "POST /embed HTTP/1.1" 500 Internal Server Error\n'
    assert causes(line.replace("500 Internal Server Error", "200 OK") * 20 + line) == []
    assert [each.count for each in scan(line * 12)] == [12]


def test_a_line_with_no_level_is_an_error_when_it_is_worded_as_one():
    assert causes("2026/03/02 09:00:00 Could not join: rpc error: code = Internal desc = no quorum") == ["unknown"]


def test_an_exception_that_a_supervisor_passes_on_as_information_is_a_failure():
    assert causes(f"2026-03-02 09:00:00 INFO {OUT_OF_MEMORY}") == ["gpu.out-of-memory"]


def test_a_message_that_was_escaped_several_times_is_read():
    text = traceback("ModuleNotFoundError: No module named 'cv2'")
    for _ in range(3):
        text = json.dumps({"log": text})
    assert scan(text)[0].facts["module"] == "cv2"


def test_logfmt_is_read():
    assert causes('time=2026-03-02T09:00:00Z level=error msg="save" err="no space left on device"') == [
        "host.disk-full"
    ]


def test_a_table_cell_that_wraps_in_the_middle_of_a_word_is_read():
    (incident,) = scan("""
        | Model  | Version | Status                                                |
        | ranker | 1       | UNAVAILABLE: Internal: ModuleNotFoundError: No modul |
        |        |         | e named 'faiss'                                      |
    """)
    assert (incident.model, incident.facts["module"]) == ("ranker", "faiss")


def test_an_events_own_count_is_the_count():
    text = "  Warning  FailedScheduling  1m (x93 over 24m)  scheduler  0/3 nodes are available: 3 Insufficient cpu."
    assert [(each.cause.id, each.count) for each in scan(text)] == [("k8s.unschedulable", 93)]


def test_a_wait_for_a_node_that_ended_is_over_and_hides_nothing():
    events = """
        Warning  FailedScheduling  9m  default-scheduler  pod has unbound immediate PersistentVolumeClaims
        Warning  FailedScheduling  9m  default-scheduler  0/1 nodes are available: 1 Insufficient nvidia.com/gpu.
        Normal   Scheduled         8m  default-scheduler  Successfully assigned ml/llm-0 to node-1
    """.rstrip(" ")
    assert causes(events) == []
    mount = (
        "        Warning  FailedMount  1m  kubelet  Unable to attach or mount volumes: unmounted volumes=[weights]\n"
    )
    assert causes(events + mount) == ["k8s.volume-mount"]


def test_a_liveness_kill_explains_exit_code_137_and_the_back_off():
    assert causes("""
        Containers:
          server:
            Last State:     Terminated
              Reason:       Error
              Exit Code:    137
        Events:
          Warning  Unhealthy  2m  kubelet  Liveness probe failed: dial tcp 10.0.0.7:80: connect: connection refused
          Normal   Killing    2m  kubelet  Container server failed liveness probe, will be restarted
          Warning  BackOff    1m  kubelet  Back-off restarting failed container
    """) == ["k8s.probe-failed"]


@pytest.mark.parametrize(
    ("reason", "cause"),
    [
        ('User "system:serviceaccount:a:b" cannot create resource "pods" in API group "" in the namespace "a"', "rbac"),
        ("exceeded quota: team, requested: cpu=2, used: cpu=7, limited: cpu=8", "quota-exceeded"),
        ('violates PodSecurity "restricted:latest": privileged', "admission-denied"),
    ],
)
def test_is_forbidden_may_be_rbac_a_quota_or_admission(reason, cause):
    assert causes(f'Error from server (Forbidden): pods "llm-0" is forbidden: {reason}')[0].endswith(cause)


@pytest.mark.parametrize(
    ("code", "cause"), [(132, "host.cpu-unsupported"), (135, "host.shared-memory"), (139, "process.native-crash")]
)
def test_a_cause_may_hide_in_an_exit_code(code, cause):
    assert causes(f"server exited with code {code}") == [cause]


def test_gunicorns_guess_about_memory_after_a_timeout_is_boilerplate():
    assert causes("""
        [2026-03-02 09:00:00 +0000] [1] [CRITICAL] WORKER TIMEOUT (pid:8)
        [2026-03-02 09:00:01 +0000] [1] [ERROR] Worker (pid:8) was sent SIGKILL! Perhaps out of memory?
    """) == ["server.worker-timeout"]


@pytest.mark.parametrize("prefix", ["ERRO[0012] ", "9:00AM ERR ", "[error    ] ", "2026-03-02T09:00:00Z   error   "])
def test_a_console_loggers_own_name_for_the_error_level_is_known(prefix):
    assert [each.title for each in scan(f"{prefix}lease lost")] == ["lease lost"]


@pytest.mark.parametrize("line_end", [" ", "\\n"], ids=["flattened", "escaped"])
def test_a_whole_log_on_one_line_keeps_each_of_its_lines_levels(line_end):
    lines = [f"2026-03-02 09:00:0{n} INFO loading shard {n} of the model from the cache" for n in range(4)]
    assert causes(line_end.join([*lines, "2026-03-02 09:00:05 ERROR no space left on device"])) == ["host.disk-full"]


def test_a_loggers_prefix_is_found_behind_one_that_is_not_known():
    worker = "app[web.1]: 2026-03-02T09:00:01,000 [WARN ] W-9000-ocr_1.0-stderr MODEL_LOG - "
    (incident,) = scan(f"{worker}ModuleNotFoundError: No module named 'cv2'")
    assert (incident.cause.id, incident.model) == ("deps.module-missing", "ocr")


def test_the_kubelets_refusal_of_a_pod_is_shown_even_when_its_reason_is_not_known():
    assert causes("Pod was rejected: Allocate failed due to a plugin that went away") == ["unknown"]


@pytest.mark.parametrize(
    ("message", "fact", "value"),
    [
        ("Container server failed liveness probe, will be restarted", "probe", "http-get /up delay=0s"),
        ("Memory cgroup out of memory: Killed process 71 (python)", "memory_limit", "8Gi"),
    ],
)
def test_a_pods_spec_completes_the_facts_of_its_events(message, fact, value):
    name = {"name": "llm-0", "namespace": "ml", "uid": "u1"}
    server = {
        "name": "server",
        "resources": {"limits": {"memory": "8Gi"}},
        "livenessProbe": {"httpGet": {"path": "/up"}},
    }
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": name, "spec": {"containers": [server]}}
    event = {"apiVersion": "v1", "kind": "Event", "metadata": {**name, "uid": "u2"}, "type": "Warning"}
    event |= {"involvedObject": {"kind": "Pod", **name}, "reason": "Killing", "message": message}
    (incident,) = scan(f"{json.dumps(pod)}\n{json.dumps(event)}")
    assert incident.facts[fact].startswith(value)
