"""A pod's YAML says what `kubectl describe` does."""

import pytest

from tests.classifier.support import evidence, prefixed, scan, traceback


def status(state, holder="lastState"):
    named = "    name: llm\n    ready: false\n    restartCount: 4\n"
    block = f"    {holder}:\n" + prefixed("      ", state)
    return "status:\n  containerStatuses:\n  - image: acme/llm:1\n" + (
        block + named if holder == "lastState" else named + block
    )


@pytest.mark.parametrize("holder", ["lastState", "state"])
@pytest.mark.parametrize(
    ("code", "reason", "cause"), [(137, "OOMKilled", "host.out-of-memory"), (1, "Error", "k8s.crash-loop")]
)
def test_a_container_that_died_is_one_critical_failure(holder, code, reason, cause):
    (incident,) = scan(status(f"terminated:\n  exitCode: {code}\n  reason: {reason}", holder))
    assert (incident.cause.id, incident.count, incident.severity) == (cause, 1, "critical")
    assert evidence(incident) == f"Container llm terminated: reason={reason} exit_code={code} restarts=4"


def test_a_container_that_waits_for_its_image_is_named():
    (incident,) = scan(status("waiting:\n  message: Back-off pulling image\n  reason: ImagePullBackOff", "state"))
    assert (incident.cause.id, incident.count) == ("k8s.image-pull", 1)


def test_the_log_in_a_termination_message_names_the_cause():
    log = prefixed("    ", traceback("ModuleNotFoundError: No module named 'timm'", at_start=True))
    incidents = scan(status(f"terminated:\n  exitCode: 1\n  message: |\n{log}  reason: Error"))
    assert [each.cause.id for each in incidents] == ["deps.module-missing"]


@pytest.mark.parametrize(
    "state", ["terminated:\n  exitCode: 0\n  reason: Completed", "waiting:\n  reason: PodInitializing"]
)
def test_a_container_that_is_done_or_starting_is_nothing(state):
    assert scan(status(state, "state")) == []
