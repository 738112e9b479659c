"""What the worker's own troubles, and the passing of months, must not lose."""

from datetime import UTC, datetime

from store.incidents import review
from store.retention import apply_retention
from tests.promises.paging.logs import CRASH, MISSING, READY, START, request
from tests.store.test_retention import POLICY
from tests.support.objects import pod
from tests.support.records import NOON
from whydown.service.duties import age


def retain(timeline):
    now = datetime.fromtimestamp(NOON + timeline.now, UTC)
    apply_retention(timeline.site.engine, POLICY, timeline.site.services.classifier, now)


def recover(timeline, **options):
    timeline.log(START + CRASH, **options)
    timeline.log(START + READY, life=1, **options)
    timeline.site.settle()


def statuses(timeline):
    return [each["status"] for each in timeline.site.get("incidents")["incidents"]]


def test_a_failure_to_group_is_shown_and_tried_again(timeline, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(review, "group", lambda *_: 1 / 0)
        timeline.log(START + CRASH)
        timeline.wait(2)
        assert timeline.site.incidents() == []
        (workload,) = [each for each in timeline.site.get("workloads")["workloads"] if each["workload"] == "vision"]
        assert workload["lines_set_aside"] == 7
    timeline.wait(2)
    assert timeline.state() == [(MISSING, "critical", "down", "open")]
    assert timeline.site.get("status")["lines_set_aside"] == 0
    assert timeline.messages == [("new", MISSING)]


def test_a_pod_that_has_run_for_longer_than_anything_is_kept_is_still_seen_to_die(timeline):
    timeline.log(START + READY)
    timeline.wait(95 * 24 * 60, each=lambda: timeline.log(request()), tick=10 * 86400)
    retain(timeline)
    timeline.log(request())
    timeline.log(START, life=1)
    assert timeline.state() == [("process.silent-exit", "critical", "down", "open")]


def test_an_idle_pod_that_kubernetes_still_lists_keeps_its_state(timeline):
    timeline.tell(pod(ready=True))
    timeline.log(START + READY)
    timeline.wait(95 * 24 * 60, tick=50 * 86400)
    retain(timeline)
    timeline.log(CRASH, pod="vision-6486568f56-b7k9z")
    assert timeline.state() == [(MISSING, "error", "degraded", "open")]


def test_an_incident_that_retention_deletes_is_announced_without_its_logs(timeline):
    timeline.log(START + CRASH)
    (incident,) = timeline.incidents()
    timeline.wait(92 * 24 * 60, tick=50 * 86400)
    cursor = timeline.site.get("changes")["next_cursor"]
    retain(timeline)
    page = timeline.site.get("changes", cursor=cursor)
    assert [(each["incident"]["id"], each["incident"]["status"], each["deleted"]) for each in page["changes"]] == [
        (incident["id"], "retracted", True)
    ]
    assert "cv2" not in str(page)
    assert timeline.site.get("changes", cursor=page["next_cursor"])["changes"] == []
    assert timeline.site.http.get(f"/api/v1/incidents/{incident['id']}").status_code == 404


def test_closed_episodes_lose_what_expires_and_keep_the_rest(timeline):
    for life in range(4):
        timeline.log(START + READY + request() + CRASH, life=life)
        timeline.wait(28 * 24 * 60, tick=28 * 86400)
    retain(timeline)
    assert [(each["count"], len(each["episodes"])) for each in timeline.site.incidents()] == [(3, 3)]


def test_only_a_workloads_own_overdue_lines_keep_it_from_resolving(timeline):
    recover(timeline)
    timeline.log(request(), namespace="other")
    timeline.jump(700)
    timeline.log(request(), life=1)
    age(timeline.alerting.settings, timeline.site.engine)
    assert statuses(timeline) == ["resolved"]


def test_an_incident_does_not_resolve_while_its_lines_are_overdue(timeline):
    recover(timeline)
    timeline.log(request(), life=1)
    timeline.jump(700)
    age(timeline.alerting.settings, timeline.site.engine)
    assert statuses(timeline) == ["open"]


def test_a_failure_that_was_waiting_as_it_resolved_itself_reopens_it(timeline):
    recover(timeline)
    timeline.jump(700)
    timeline.log(CRASH, life=1)
    age(timeline.alerting.settings, timeline.site.engine)
    assert statuses(timeline) == ["resolved"]
    assert timeline.state() == [(MISSING, "critical", "down", "open")]
