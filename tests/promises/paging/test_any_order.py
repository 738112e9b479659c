"""Conditions and stalls end up as `scan` gives them, however late and in whatever order their lines arrive."""

import random

import pytest
import sqlalchemy as sa

from store.database.tables import episodes
from tests.promises.paging.logs import CRASH, VLLM, VLLM_READY, request, shard, statistics
from tests.support.objects import ended, pod
from tests.support.records import NOON, records, traceback

PODS = ("vision-6486568f56-xrcg2", "vision-6486568f56-b7k9z")
FAILED = request(500) + "ERROR:    Exception in ASGI application\n" + traceback("KeyError: 'user'")


def pods_story(rng, name, watched):
    """Gives each thing to send with its time: a few lives of one container, minutes or hours apart."""
    story, time = [], 0

    def log(text, pause):
        nonlocal time
        time += pause
        story.append((time, "log", records(text, start=NOON + time + rng.random() / 2, pod=name, life=life)))

    def tell(**state):
        if watched:
            story.append((time, "tell", pod(name, since=time + 1, restarts=life, **state)))

    for life in range(rng.randint(3, 7)):  # noqa: B007 (`log` and `tell` read it)
        log(VLLM + shard(3), rng.choice([10, 200, 900, 9000]))
        fate = rng.choice(["crashes at once", "stalls", "crashes", "hangs", "is killed", "goes on"])
        if fate not in ("crashes at once", "stalls"):
            log(VLLM_READY, 40)
            tell(ready=True)
            for _ in range(rng.randint(1, 8)):
                log(
                    rng.choice([request() * 3, request(), FAILED + request()]) + statistics(9, 0),
                    rng.choice([20, 400, 1300, 8000]),
                )
        if fate.startswith("crashes"):
            log(CRASH, 20)
            tell(last=ended(1, time + 1))
        elif fate == "hangs":
            for _ in range(4):
                log(statistics(0, 24), 50)
    return story, time


@pytest.mark.parametrize("seed", range(12))
def test_a_workloads_days_in_any_order(timeline, seed):
    rng = random.Random(seed)
    watched = rng.random() < 0.5
    stories = [pods_story(rng, name, watched) for name in PODS[: rng.randint(1, 2)]]
    story = sorted((step for steps, _ in stories for step in steps), key=lambda step: step[0])
    lateness = rng.choice([0, 3000, 30_000, 10**6])
    arrivals = [(time + 2 + lateness * rng.random() * (rng.random() < 0.3), kind, body) for time, kind, body in story]
    for time, kind, body in sorted(arrivals + rng.sample(arrivals, 3), key=lambda arrival: arrival[0]):
        timeline.jump(max(0, time - timeline.now))
        (timeline.post if kind == "log" else timeline.tell)(body)
        if rng.random() < 0.7:
            timeline.site.settle()
    timeline.wait(25, tick=700)
    assert timeline.incidents()


def test_a_late_line_opens_only_its_own_period(timeline):
    for _ in range(12):
        timeline.log(FAILED + request())
        timeline.wait(240, tick=240 * 60)

    def versions():
        with timeline.site.engine.connect() as connection:
            return dict(connection.execute(sa.select(episodes.c.first, sa.literal_column("xmin::text"))).all())

    before = versions()
    timeline.log(FAILED, behind=timeline.now - 8 * 3600 - 600)
    (incident,) = timeline.incidents()
    assert (incident["count"], len(incident["episodes"])) == (13, 12)
    assert len(before) >= 10
    assert len(versions().items() - before.items()) == 1
    assert len(timeline.site.all_of(f"incidents/{incident['id']}/failures", "failures", limit=5)) == 13
