"""One outage pages once, its end is announced, and a relapse pages again."""

from datetime import timedelta

import pytest

from tests.promises.paging.logs import (
    CRASH,
    LOADED,
    MISSING,
    PREDICTED,
    READY,
    START,
    TORCHSERVE,
    request,
    torchserve,
)
from tests.support.objects import at, ended, pod
from tests.support.records import traceback

OLD, NEW = "vision-6486568f56", "vision-7d9c5b8f44"
FORBIDDEN = "requests.exceptions.HTTPError: 403 Client Error: Forbidden for url: https://features.example.com/v1"


def crash_loop(timeline, first_life=0, times=3, **options):
    for life in range(first_life, first_life + times):
        timeline.log(START + CRASH, life=life, **options)
        timeline.wait(10 / 60)
    timeline.wait(1)


def name(revision, number):
    return f"{revision}-x{'bcdfghjk'[number // 8]}{'bcdfghjk'[number % 8]}zq"


def test_a_bad_rollout_that_is_undone_recovers_resolves_itself_and_ends_its_alert(timeline):
    timeline.tell(*(pod(name(OLD, number), ready=True, since=-30) for number in range(40)))
    bad = [name(NEW, number) for number in range(4)]
    for each in bad:
        timeline.tell(pod(each, created=0))
        crash_loop(timeline, pod=each)
    assert timeline.state() == [(MISSING, "critical", "degraded", "open")]
    assert timeline.incidents()[0]["impact"].items() >= {"pods_failing": 4, "pods_total": 44, "pods_ready": 40}.items()
    undone = int(timeline.now)
    timeline.tell(*(pod(each, created=0, deleted=undone) for each in bad))
    timeline.wait(9)
    assert timeline.state() == [(MISSING, "critical", "recovered", "open")]
    assert timeline.incidents()[0]["recovered_at"] == at(undone)
    timeline.wait(2)
    assert timeline.state() == [(MISSING, "critical", "recovered", "resolved")]
    assert timeline.messages == [("new", MISSING), ("ended", MISSING)]


@pytest.mark.parametrize("recovered_after", [timedelta(minutes=10), None])
def test_the_same_crash_loop_after_fifty_healthy_minutes_pages_again(timeline, recovered_after):
    timeline.alerting.settings.recovered_after = recovered_after
    crash_loop(timeline)
    assert timeline.state() == [(MISSING, "critical", "down", "open")]
    timeline.log(START + READY, life=3)
    timeline.wait(50, each=lambda: timeline.log(request(), life=3), tick=300)
    assert timeline.state() == [(MISSING, "critical", "recovered", "resolved" if recovered_after else "open")]
    timeline.log(CRASH, life=3)
    crash_loop(timeline, 4)
    (incident,) = timeline.incidents()
    assert (incident["condition"], incident["regressed"], len(incident["episodes"])) == ("down", True, 2)
    assert [event for event, _ in timeline.messages] == ["new", "ended", "regressed"]


def test_a_crash_loop_that_is_briefly_ready_between_back_offs_pages_once(timeline):
    for life in range(8):
        timeline.log(START + READY + request(), life=life)
        timeline.tell(pod(ready=True, since=int(timeline.now) + 1, restarts=life))
        timeline.wait(1)
        timeline.log(CRASH, life=life)
        timeline.tell(pod(since=int(timeline.now) + 1, last=ended(1, int(timeline.now) + 1), restarts=life))
        timeline.wait(5, tick=100)
    (incident,) = timeline.incidents()
    assert (incident["pattern"], incident["count"], len(incident["episodes"])) == ("crash_loop", 8, 1)
    assert timeline.messages == [("new", MISSING)]


def test_a_403_every_five_minutes_pages_once_and_ends_after_three_of_its_gaps(timeline):
    timeline.log(START + READY)
    for _ in range(8):
        timeline.log(traceback(FORBIDDEN))
        timeline.wait(5, each=lambda: timeline.log(request()), tick=100)
    assert timeline.state() == [("access.http-denied", "error", "degraded", "open")]
    timeline.serve(8, request())
    assert timeline.incidents()[0]["condition"] == "degraded"
    timeline.serve(14, request())
    assert timeline.state() == [("access.http-denied", "error", "recovered", "resolved")]
    assert [event for event, _ in timeline.messages] == ["new", "ended"]


def test_silence_is_no_recovery(timeline):
    crash_loop(timeline)
    timeline.wait(300, tick=3600)
    assert timeline.state() == [(MISSING, "critical", "down", "open")]


def test_a_crash_that_is_over_before_anyone_is_told_pages_nobody(timeline):
    timeline.log(START + READY + request() + CRASH)
    timeline.log(START + READY + request(), life=1)
    timeline.serve(12, request(), life=1)
    assert timeline.state() == [(MISSING, "critical", "recovered", "resolved")]
    assert timeline.messages == []


def test_a_workload_that_is_deleted_is_gone_and_its_alert_ends(timeline):
    timeline.tell(pod())
    crash_loop(timeline)
    timeline.tell(pod(deleted=int(timeline.now)))
    timeline.wait(11)
    assert timeline.state() == [(MISSING, "critical", "gone", "resolved")]
    timeline.tell(pod(name(OLD, 1), created=int(timeline.now), since=int(timeline.now)))
    timeline.wait(1)
    assert timeline.state() == [(MISSING, "critical", "gone", "resolved")]
    assert [event for event, _ in timeline.messages] == ["new", "ended"]


def test_one_dead_pod_of_two_is_an_error_from_logs_alone(timeline):
    other = name(OLD, 0)
    timeline.log(START + READY + request(), pod=other)
    timeline.log(START + READY + request() + CRASH)
    timeline.serve(2, request(), pod=other)
    assert timeline.state() == [(MISSING, "error", "degraded", "open")]
    assert timeline.incidents()[0]["impact"].items() >= {"pods_failing": 1, "pods_total": 2}.items()


def test_failed_requests_are_counted_among_all_but_not_probes(timeline):
    timeline.log(START + READY)
    failure = "ERROR:    Exception in ASGI application\n" + traceback("KeyError: 'user'")
    for _ in range(6):
        timeline.log((request(500) + failure + request() * 3 + request(200, "GET /health")) * 8 + request() * 3)
        timeline.wait(0.5)
    timeline.log(request(500) + failure)
    (incident,) = timeline.incidents()
    assert incident["impact"].items() >= {"requests_failed": 49, "requests_total": 211}.items()
    assert (incident["severity"], incident["condition"]) == ("error", "degraded")


def test_a_server_that_fails_every_request_is_down(timeline):
    timeline.log(START + READY)
    timeline.log((request(500) + "ERROR:    Exception in ASGI application\n" + traceback("KeyError: 'user'")) * 6)
    assert timeline.state() == [("unknown", "critical", "down", "open")]


def test_a_model_is_not_mended_by_another_ones_being_ready(timeline):
    timeline.log(TORCHSERVE + torchserve("Backend worker process died.\n" + CRASH).replace("9000-fern", "9001-moss"))
    timeline.log(LOADED)
    timeline.serve(15, PREDICTED)
    (incident,) = timeline.incidents()
    assert (incident["model"], incident["condition"], incident["status"]) == ("moss", "down", "open")


def test_three_crashes_a_month_apart_are_no_crash_loop(timeline):
    for life in range(3):
        timeline.log(START + READY + request() + CRASH, life=2 * life)
        timeline.wait(1)
        timeline.log(START + READY + request() + "INFO:     Shutting down", life=2 * life + 1)
        timeline.wait(30 * 24 * 60, tick=15 * 86400)
    (incident,) = timeline.incidents()
    assert (incident["pattern"], incident["count"], len(incident["episodes"])) == ("single", 3, 3)


@pytest.mark.parametrize("minutes_between", [3, 600])
def test_facts_and_fix_are_those_of_the_latest_limit(timeline, minutes_between):
    for number, limit in enumerate(("4Gi", "16Gi")):
        now, limits = int(timeline.now), {"resources": {"limits": {"memory": limit}}}
        killed = ended(137, now, "OOMKilled")
        timeline.tell(pod("vision-0", uid=f"uid-{number}", created=now - 60, container=limits, last=killed, since=now))
        timeline.wait(minutes_between, tick=3 * 3600)
    (incident,) = timeline.incidents()
    assert incident["title"].endswith("at its limit of 16Gi")
    assert "4Gi" not in incident["remedy"] + incident["evidence"][0]["text"]


def test_a_node_whose_clock_is_an_hour_behind_reopens_a_resolved_incident_and_pages(timeline):
    crash_loop(timeline, behind=3500)
    timeline.site.patch(timeline.incidents()[0], status="resolved")
    timeline.wait(5)
    crash_loop(timeline, 3, behind=3500)
    assert [event for event, _ in timeline.messages] == ["new", "ended", "regressed"]


def test_a_backlog_does_not_reopen_what_was_resolved_after_it_was_logged(timeline):
    crash_loop(timeline)
    timeline.wait(10)
    timeline.site.patch(timeline.incidents()[0], status="resolved")
    timeline.log(START + CRASH, life=3, behind=300)
    assert [(each["count"], each["status"]) for each in timeline.incidents()] == [(4, "resolved")]


def test_a_pod_that_starts_again_does_not_mend_its_dead_sibling(timeline):
    for number in (0, 1):
        timeline.log(START + READY + request() + CRASH, pod=name(OLD, number))
    timeline.wait(2)
    assert timeline.state() == [(MISSING, "critical", "down", "open")]
    timeline.log(START + READY, pod=name(OLD, 1), life=1)
    timeline.serve(3, request(), pod=name(OLD, 1), life=1)
    assert timeline.state() == [(MISSING, "critical", "degraded", "open")]


def test_an_init_container_has_recovered_once_the_server_starts(timeline):
    for life in range(3):
        timeline.log(CRASH, container="fetch", life=life)
        timeline.wait(0.5)
    timeline.log("downloaded", container="fetch", life=3)
    timeline.wait(1)
    assert timeline.state() == [(MISSING, "critical", "down", "open")]
    timeline.log(START + READY)
    timeline.wait(12, tick=120)
    assert timeline.messages == [("new", MISSING), ("ended", MISSING)]


def job(name, **options):
    found = pod(name, **options)
    found["metadata"] |= {"labels": {}, "ownerReferences": [{"kind": "Job", "name": name.rpartition("-")[0]}]}
    return found


def test_a_cron_job_has_recovered_once_a_later_run_succeeds(timeline):
    timeline.log(CRASH, pod="report-29012345-x7k2p")
    timeline.tell(job("report-29012345-x7k2p", phase="Failed", state=ended(1, int(timeline.now))))
    timeline.wait(5)
    now = int(timeline.now)
    done = ended(0, now, "Completed")
    timeline.tell(job("report-29012350-x7k2q", created=now - 5, since=now, phase="Succeeded", state=done))
    timeline.wait(12, tick=120)
    assert timeline.messages == [("new", MISSING), ("ended", MISSING)]


def test_a_server_that_answered_at_first_and_now_fails_every_request_is_down(timeline):
    failure = request(500) + "ERROR:    Exception in ASGI application\n" + traceback("KeyError: 'user'")
    timeline.log(START + READY + failure + request())
    timeline.serve(2, failure * 10)
    assert timeline.state() == [("unknown", "error", "degraded", "open")]
    timeline.serve(4, failure * 10)
    assert timeline.state() == [("unknown", "critical", "down", "open")]
