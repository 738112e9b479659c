"""`whydown incidents --fail-on`"""

import json
import time
from types import SimpleNamespace

import pytest

from tests.support import objects
from tests.support.outages import come_back, crash_loop
from tests.support.records import NOON, traceback
from tests.support.terminal import terminal_of
from whydown import gate as gate_module

OLD, NEW = "6486568f56", "7d9f8b6c5d"


def pod(revision, image, name=None):
    labels = {"controller-revision-hash" if name else "pod-template-hash": revision}
    return {"pod": name or f"vision-{revision}-xrcg2", "labels": labels, "container_image": f"registry.test/ml/{image}"}


@pytest.fixture
def clock(monkeypatch):
    """Time passes only when the gate sleeps. Each sleep runs the next of `steps`."""
    fake = SimpleNamespace(now=0.0, steps=[], monotonic=lambda: fake.now)

    def sleep(seconds):
        fake.now += seconds * 10
        if fake.steps:
            fake.steps.pop(0)()

    fake.sleep = sleep
    monkeypatch.setattr(gate_module, "time", fake)
    return fake


@pytest.fixture
def gate(site, clock, monkeypatch):
    run = terminal_of(site, monkeypatch)

    def ask(*flags, read=True, fail_on="critical"):
        if read:
            site.settle()
        return run("incidents", "--fail-on", fail_on, *flags)

    return ask


@pytest.mark.parametrize(
    "flags",
    [
        ["--workload", "vision"],
        ["-n", "ml"],
        ["--image", "vision:2"],
        ["--image", "registry.test/ml/vision:2"],
        ["--revision", NEW],
        ["--revision", f"vision-{NEW}"],
    ],
)
def test_a_release_fails_on_its_own_incident_and_not_on_the_old_revisions(site, gate, flags):
    crash_loop(site, **pod(OLD, "vision:1"))
    site.send("loading", start=time.time() - 100, **pod(NEW, "vision:2"))
    crash_loop(site, seconds_ago=[30], **pod(OLD, "vision:1"))
    assert [each["condition"] for each in site.incidents(severity="critical")] == ["down"]
    passed = gate(*flags)
    assert (passed.exit_code, f"ml/vision at revision {NEW}" in passed.stdout) == (0, True), passed.output
    assert gate("--image", "vision:1").exit_code == gate("--revision", OLD).exit_code == 1

    crash_loop(site, seconds_ago=[22, 21, 20], **pod(NEW, "vision:2"))
    failed = gate(*flags)
    assert (failed.exit_code, "opencv-python" in failed.stdout) == (1, True), failed.output


def test_a_new_revision_of_the_same_image_is_not_failed_by_the_old_one(site, gate):
    crash_loop(site, **pod(OLD, "vision:1"))
    site.send("loading", start=None, **pod(NEW, "vision:1"))
    assert gate("--image", "vision:1").exit_code == 0


def test_pods_with_no_labels_are_told_apart_by_their_names(site, gate):
    crash_loop(site, pod=f"vision-{OLD}-xrcg2")
    site.send("loading", start=None, pod=f"vision-{NEW}-xrcg2")
    assert (gate("--workload", "vision").exit_code, gate("--revision", OLD).exit_code) == (0, 1)


def test_a_stateful_sets_pod_does_not_inherit_the_failures_of_its_name(site, gate):
    for name in ("vision-0", "vision-1"):
        crash_loop(site, **pod(f"vision-{OLD}", "vision:1", name))
    site.send("loading", start=time.time() - 100, life=1, **pod(f"vision-{NEW}", "vision:2", "vision-1"))
    crash_loop(site, seconds_ago=[30], **pod(f"vision-{OLD}", "vision:1", "vision-0"))
    assert (gate("--workload", "vision").exit_code, gate("--revision", OLD).exit_code) == (0, 1)


def test_after_an_undo_the_workload_passes_and_the_bad_image_still_fails(site, gate):
    now, good, bad = time.time() - NOON, f"vision-{OLD}-xrcg2", f"vision-{NEW}-xrcg2"
    objects.tell(site, objects.pod(good, created=now - 900, ready=True, since=now - 890))
    objects.tell(site, objects.pod(bad, created=now - 800, since=now - 800, image="vision:2"))
    crash_loop(site, **pod(NEW, "vision:2"))
    assert gate("--workload", "vision").exit_code == 1
    objects.tell(site, objects.pod(bad, created=now - 800, since=now - 800, deleted=now - 50, image="vision:2"))
    assert (gate("--workload", "vision").exit_code, gate("--image", "vision:2").exit_code) == (0, 1)


def test_an_image_that_cannot_be_pulled_fails_with_no_log_at_all(site, gate):
    now, name = time.time() - NOON, f"vision-{NEW}-xrcg2"
    waiting = {"waiting": {"reason": "ErrImagePull", "message": 'failed to pull image "vision:2": not found'}}
    objects.tell(site, objects.pod(name, created=now - 9, since=now - 9, image="vision:2", state=waiting))
    assert gate("--image", "vision:2").exit_code == 1


def test_with_no_revisions_an_incident_counts_until_it_has_recovered(site, gate):
    crash_loop(site, pod="vision-0")
    assert gate("--workload", "vision").exit_code == 1
    come_back(site, pod="vision-0")
    assert gate("--workload", "vision").exit_code == 0


def test_it_fails_on_that_severity_and_worse(site, gate):
    site.send(traceback("KeyError: 'boxes'"), start=None)
    assert [gate(fail_on=each).exit_code for each in ("critical", "error", "warning")] == [0, 1, 1]


def test_it_watches_for_the_whole_wait_and_stops_at_a_failure(site, gate, clock):
    come_back(site, seconds_ago=800, **pod(NEW, "vision:2"))
    assert (gate("--wait", "1m").exit_code, clock.now >= 60) == (0, True)
    clock.now, clock.steps = 0, [lambda: crash_loop(site, **pod(NEW, "vision:2")), site.settle]
    result = gate("--wait", "5m", "--json")
    assert (result.exit_code, clock.now) == (1, 40)
    assert [each["cause"]["id"] for each in json.loads(result.stdout)["incidents"]] == ["deps.module-missing"]


def test_a_gate_that_starts_before_the_fix_has_logged_waits_for_it(site, gate, clock):
    crash_loop(site, **pod(OLD, "vision:1"))
    clock.steps = [lambda: site.send("loading", start=None, **pod(NEW, "vision:2")), site.settle]
    assert gate("--workload", "vision", "--wait", "2m").exit_code == 0


def test_it_does_not_pass_while_lines_are_unread(site, gate, clock):
    come_back(site, seconds_ago=800, **pod(NEW, "vision:2"))
    site.settle()
    crash_loop(site, **pod(NEW, "vision:2"))
    stuck = gate("--workload", "vision", read=False)
    assert (stuck.exit_code, "still unread" in stuck.stderr) == (2, True)
    clock.steps = [site.settle]
    assert gate("--workload", "vision", read=False).exit_code == 1


def test_a_workload_that_never_stops_logging_can_pass(site, gate, clock):
    site.send("busy", start=None)
    clock.steps = [lambda: (site.settle(), site.send("busy", start=None))] * 100
    assert gate("--workload", "vision", read=False).exit_code == 0
    assert site.get("status")["lines_pending"]


@pytest.mark.parametrize("flags", [["--workload", "visoin"], ["--image", "ion:2"], ["--revision", "7"]])
def test_a_release_that_has_sent_nothing_does_not_pass(site, gate, flags):
    come_back(site, **pod(NEW, "vision:2"))
    result = gate(*flags)
    assert (result.exit_code, "no line of that release" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("settings", "reason"), [({"daily_quota": 10}, "daily quota"), ({"silent_after": "0s"}, "is silent")]
)
def test_lines_that_never_arrived_leave_it_undecided(open_site, monkeypatch, settings, reason):
    site = open_site(**settings)
    come_back(site, seconds_ago=800)
    site.send("one more line", start=None)
    site.settle()
    result = terminal_of(site, monkeypatch)("incidents", "--fail-on", "critical")
    assert (result.exit_code, reason in result.stderr) == (2, True), result.output


def test_lines_that_could_not_be_classified_leave_it_undecided(site, gate, monkeypatch):
    monkeypatch.setattr("store.worker.windows.read", lambda *_: 1 / 0)
    crash_loop(site)
    result = gate("--workload", "vision")
    assert (result.exit_code, "could not be classified" in result.stderr) == (2, True), result.output


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [(["--wait", "soon"], "length of time"), (["--severity", "error"], "not both"), (["--image", ""], "is empty")],
)
def test_a_mistake_is_named(gate, flags, complaint):
    result = gate(*flags)
    assert (result.exit_code, complaint in result.stderr) == (2, True)
