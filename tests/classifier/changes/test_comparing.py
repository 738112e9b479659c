"""What a failing start is compared with, and what is said of the differences."""

import pytest

from classifier.changes.openings import LINES
from tests.classifier.changes.support import incidents_of, log
from tests.support.objects import ended, event, pod
from tests.support.records import traceback
from tests.support.rollouts import ONE, TWO, changes_of, crashing, serving, vllm
from whydown.watching.trimming import trim_pod

CRASH = traceback("ValueError: no good").replace("in serve", "in <module>")
OLD, NEW, DAY = f"vision-{ONE}-b2c4d", f"vision-{TWO}-j7k8l", 86_400
STOP = "INFO 03-14 12:00:00 [launcher.py:99] Shutting down FastAPI HTTP server.\n"
OOM = (137, "OOMKilled")


def in_one_file(*starts):
    return "".join(text.replace(" 12:00:", f" 12:{minute:02}:") for minute, text in enumerate(starts))


def test_a_file_with_several_starts_is_compared_with_its_last_healthy_one():
    bad = vllm("0.12.0", ready=False, max_model_len=65536) + CRASH
    (incident,) = incidents_of(in_one_file(vllm("0.10.0") + STOP, vllm() + STOP, bad, bad))
    assert changes_of(incident) == [("vLLM version", "0.11.0", "0.12.0"), ("max_model_len", None, "65536")]
    assert incident["comparison"]["healthy_start"]["began"].endswith("12:01:00Z")


def test_starts_with_no_times_are_told_apart_by_their_order():
    def start(workers):
        return f"INFO:     Started server process [1]\ntorch=={workers}\n"

    good = start("2.7.0") + "INFO:     Application startup complete.\nINFO:     Shutting down\n"
    (incident,) = incidents_of(good + (start("2.8.0") + CRASH) * 3)
    assert changes_of(incident) == [("torch version", "2.7.0", "2.8.0")]


def test_nothing_changed_is_not_nothing_to_compare_with():
    bad = vllm(ready=False) + CRASH
    assert incidents_of(in_one_file(vllm() + STOP, bad))[0]["changes"] == []
    assert incidents_of(in_one_file(bad, bad))[0]["changes"] is None
    assert incidents_of(CRASH, baseline=vllm())[0]["changes"] is None


def test_a_crash_before_any_banner_is_not_the_start_before_it():
    (incident,) = incidents_of(in_one_file(vllm("0.10.0") + STOP, vllm() + STOP + CRASH))
    assert incident["changes"] is None


def test_a_setting_that_the_error_names_comes_first():
    refusal = CRASH.replace("no good", "the --block-size is not supported")
    (incident,) = incidents_of(vllm("0.12.0", ready=False, block_size=7) + refusal, baseline=vllm())
    assert [each["what"] for each in incident["changes"]] == ["block_size", "vLLM version"]


def test_a_silent_death_shows_its_new_lines_and_the_step_that_it_never_reached():
    bad = vllm(ready=False, more="[quant.py:40] Converting 291 tensors to the new layout")
    (incident,) = incidents_of(in_one_file(vllm() + STOP, bad, bad, bad))
    assert incident["cause"]["id"] == "process.silent-exit"
    comparison = incident["comparison"]
    assert comparison["new_lines"] == ["Converting 291 tensors to the new layout"]
    assert comparison["step_not_reached"] == "sizing its cache"
    assert comparison["line_not_reached"] == "Loading weights took 2.67 seconds"


def test_new_lines_leave_out_the_failure_itself_requests_and_other_numbers():
    answered = 'INFO:     10.0.0.7:51234 - "POST /v1/chat HTTP/1.1" 200 OK\n'
    bad = vllm(more="[a.py:1] Using the legacy tokenizer").replace("2.67", "9.01") + answered + CRASH + "Goodbye all\n"
    (incident,) = incidents_of(bad, baseline=vllm())
    assert incident["comparison"]["new_lines"] == ["Using the legacy tokenizer"]
    assert incident["comparison"]["step_not_reached"] is None


def test_a_program_that_no_runtime_knows_is_healthy_by_its_pod():
    (incident,) = incidents_of(
        serving(OLD, -900),
        log("reading the index\nindex has 40 shards\nopen for business", -899, OLD),
        crashing(NEW, 0, death=OOM),
        log("reading the index\nno snapshot, so rebuilding it", 1, NEW),
    )
    assert incident["comparison"]["new_lines"] == ["no snapshot, so rebuilding it"]
    assert incident["comparison"]["line_not_reached"] == "index has 40 shards"


def test_only_the_first_lines_of_a_start_are_read():
    late = vllm(ready=False) + "still reading\n" * LINES + "torch==2.8.0\n" + CRASH
    assert incidents_of(late, baseline=vllm(more="torch==2.7.0"))[0]["changes"] == []


def test_a_pod_is_compared_by_image_limits_probes_node_and_the_names_of_variables():
    before = {"env": [{"name": "HF_HOME", "value": "ZQX"}, {"name": "KEPT", "value": "ZQX1"}]}
    after = {
        "env": [{"name": "HF_TOKEN", "value": "ZQX"}, {"name": "KEPT", "value": "ZQX2"}],
        "resources": {"limits": {"memory": "2Gi", "nvidia.com/gpu": "1"}},
        "readinessProbe": {"httpGet": {"path": "/up?key=ZQX", "port": 80}},
        "args": ["ZQX"],
    }
    bad = crashing(NEW, 0, death=OOM, image="vision:2", container=after, spec={"nodeName": "node-2"})
    for trim in (trim_pod, dict):
        (incident,) = incidents_of(trim(serving(OLD, -900, container=before)), trim(bad))
        assert changes_of(incident) == [
            ("memory limit", "8Gi", "2Gi"),
            ("image", "vision:1", "vision:2"),
            ("variable HF_HOME", "set", None),
            ("variable HF_TOKEN", None, "set"),
            ("nvidia.com/gpu limit", None, "1"),
            ("readiness probe", None, "http-get /up delay=0s period=10s failures=3 timeout=1s port=80"),
            ("node", "node-1", "node-2"),
        ]


def pulled(found, digest):
    found["status"]["containerStatuses"][0]["imageID"] = f"registry.example.com/vision@sha256:{digest}"
    return found


def test_a_tag_that_was_pushed_again_shows_in_the_digest():
    (incident,) = incidents_of(pulled(serving(OLD, -900, deleted=-5), "aa"), pulled(crashing(f"{OLD}x", 0), "bb"))
    assert changes_of(incident) == [("image digest", "sha256:aa", "sha256:bb")]


def test_a_failing_pod_is_compared_with_its_healthy_siblings():
    def on(node, name, driver, ready=True):
        text = f"Driver Version: {driver}\n" + vllm(ready=ready) + ("" if ready else CRASH)
        return log(text, 0, f"vision-{ONE}-{name}", host=node)

    healthy = on("node-1", "b2c4d", "535.2.1"), on("node-2", "f5g6h", "550.1.4")
    (incident,) = incidents_of(*healthy, on("node-3", "j7k8l", "570.8.6", ready=False))
    assert changes_of(incident) == [
        ("driver version", "535.2.1, 550.1.4", "570.8.6"),
        ("node", "node-1, node-2", "node-3"),
    ]
    assert {each["against"] for each in incident["changes"]} == {"siblings"}
    assert incidents_of(*healthy, on("node-2", "j7k8l", "535.2.1", ready=False))[0]["changes"] == []


def test_a_sibling_that_has_not_failed_yet_does_not_hide_the_rollout():
    luckier = serving(f"vision-{TWO}-m8n9p", -60, image="vision:2")
    (incident,) = incidents_of(serving(OLD, -900, deleted=-40), luckier, crashing(NEW, 0, image="vision:2"))
    assert changes_of(incident) == [("image", "vision:1", "vision:2")]


@pytest.mark.parametrize("restarted", [False, True])
def test_a_rollout_of_weeks_ago_is_not_what_changed(restarted):
    old = serving(OLD, -40 * DAY, deleted=-20 * DAY)
    failing = f"{NEW}x" if restarted else NEW
    (incident,) = incidents_of(
        old,
        serving(NEW, -20 * DAY, image="vision:2", deleted=-10 if restarted else None),
        crashing(failing, -5 if restarted else -20 * DAY, 0, image="vision:2"),
    )
    assert incident["changes"] == []
    assert (incident["rollout"]["last_good_image"], incident["rollout"]["undo"]) == ("vision:1", None)
    assert "undo -n" not in incident["remedy"]


def test_a_pod_that_never_started_is_compared_too():
    huge = {"resources": {"limits": {"memory": "8Gi"}, "requests": {"cpu": "900"}}}
    waiting = pod(NEW, created=0, image="vision:2", container=huge, spec={"nodeName": ""}) | {"status": {}}
    refusal = event("FailedScheduling", "0/3 nodes are available: 3 Insufficient cpu.", 1, about=NEW)
    del refusal["involvedObject"]["fieldPath"]
    (incident,) = incidents_of(serving(OLD, -900), waiting, refusal)
    assert changes_of(incident) == [("cpu request", None, "900"), ("image", "vision:1", "vision:2")]
    assert incident["rollout"]["last_good_image"] == "vision:1"


def test_a_cron_jobs_run_is_compared_with_the_last_that_succeeded():
    def run(number, code, **options):
        found = pod(f"export-2900000{number}-x7k2p", created=number * 600, since=number * 600 + 9, **options)
        found["status"] |= {"phase": "Failed" if code else "Succeeded"}
        found["status"]["containerStatuses"][0]["state"] = ended(code, number * 600 + 9)
        found["metadata"] |= {"labels": {}, "ownerReferences": [{"kind": "Job", "name": f"export-2900000{number}"}]}
        return found

    (incident,) = incidents_of(run(0, 0), run(1, 1, image="vision:2"))
    assert changes_of(incident) == [("image", "vision:1", "vision:2")]
