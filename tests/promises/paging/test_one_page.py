"""What one incident's receiver is told: one page, however the failure goes on."""

from tests.promises.paging.logs import CRASH, READY, START, request
from tests.support.records import traceback

FAILED = request(500) + "ERROR:    Exception in ASGI application\n" + traceback("KeyError: 'user'")


def events(timeline):
    return [event for event, _ in timeline.messages]


def test_a_steady_failure_is_not_an_escalating_one(timeline):
    timeline.log(FAILED + request())
    timeline.wait(10, tick=20, each=lambda: timeline.log((FAILED + request()) * 2))
    assert timeline.incidents()[0]["count"] > 50
    assert events(timeline) == ["new"]
    timeline.wait(2, tick=20, each=lambda: timeline.log((FAILED + request()) * 200))
    assert events(timeline) == ["new", "escalating"]


def test_a_mute_until_worse_that_is_set_early_outlasts_a_steady_failure(timeline):
    timeline.log(FAILED)
    timeline.site.patch(timeline.incidents()[0], status="muted", muted_until_worse=True)
    for _ in range(30):
        timeline.log(FAILED + request())
        timeline.site.settle()
    assert timeline.incidents()[0]["status"] == "muted"
    timeline.log(FAILED * 400)
    assert timeline.incidents()[0]["status"] == "open"


def test_a_lone_failure_does_not_set_the_pace_for_long(timeline):
    timeline.log(FAILED)
    timeline.site.patch(timeline.incidents()[0], status="muted", muted_until_worse=True)
    timeline.jump(900)
    for times in (1, 30):
        timeline.log(FAILED * times)
        timeline.site.settle()
    assert timeline.incidents()[0]["status"] == "open"


def test_what_nobody_was_told_of_comes_back_as_new(timeline):
    timeline.log(START + CRASH)
    timeline.log(START + READY, life=1)
    timeline.wait(40, tick=800)
    assert (timeline.incidents()[0]["status"], events(timeline)) == ("resolved", [])
    timeline.log(START + CRASH, life=2)
    timeline.wait(1, tick=30)
    assert (timeline.incidents()[0]["regressed"], events(timeline)) == (True, ["new"])


def test_a_burst_that_is_over_within_the_wait_sends_nothing(timeline):
    timeline.log(FAILED * 8)
    timeline.wait(12, tick=10, each=lambda: timeline.now < 30 and timeline.log(request()))
    assert [(each["severity"], each["status"]) for each in timeline.incidents()] == [("error", "resolved")]
    assert events(timeline) == []
