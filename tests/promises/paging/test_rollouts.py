"""Bad rollouts as the pager hears of them, in any order of arrival."""

import random

import pytest

from tests.promises.paging.logs import CRASH, MISSING, READY, START, request
from tests.support.objects import at, ended, pod
from tests.support.records import NOON, records, traceback
from tests.support.rollouts import ONE, THREE, TWO, changes_of, crashing, owned, replica_set, serving, vllm

OLD, NEW, NEWEST = (f"vision-{revision}-b2c4d" for revision in (ONE, TWO, THREE))
UNDO = "kubectl rollout undo -n ml deployment/vision --to-revision=1"
FAILED = request(500) + "ERROR:    Exception in ASGI application\n" + traceback("KeyError: 'user'")
LWS = "leaderworkerset.sigs.k8s.io"


def log(text, when, name, **options):
    return records(text, start=NOON + when + 0.25, pod=name, **options)


def deliver(timeline, seed, *said):
    """Sends each batch in two parts, and everything in an order of its own, before an alert is due."""
    rng = random.Random(seed)
    parts = [part for each in said for part in ([each[:1], each[1:]] if isinstance(each, list) else [each]) if part]
    for part in rng.sample(parts, len(parts)) if seed else parts:
        (timeline.post if isinstance(part, list) else timeline.tell)(part)
        timeline.site.settle()


@pytest.mark.parametrize("seed", range(3))
def test_two_bad_revisions_page_once_with_what_changed_and_the_way_back_to_the_good_one(timeline, seed):
    def bad(name, version, when, **options):
        crashed = crashing(name, when, image=f"vision:{version}", **options)
        return crashed, log(vllm(f"0.1{version}.0", ready=False) + CRASH, when + 4, name)

    timeline.jump(200)
    deliver(
        timeline,
        seed,
        *(replica_set(revision, number) for number, revision in enumerate((ONE, TWO, THREE), 1)),
        serving(OLD, -9 * 3600, deleted=-1),
        log(vllm(), 1 - 9 * 3600, OLD),
        *bad(NEW, 2, 0, deleted=99),
        *bad(NEWEST, 3, 100),
    )
    timeline.wait(2)
    assert timeline.messages == [("new", MISSING)]
    (alert,), (incident,) = timeline.inbox.alerts, timeline.incidents()
    assert alert["remedy"].split("```")[1] == f"sh\n{UNDO}\n"
    assert incident["rollout"]["last_good_image"] == "vision:1"
    assert changes_of(incident) == [("image", "vision:1", "vision:3"), ("vLLM version", "0.11.0", "0.13.0")]
    assert changes_of(alert) == changes_of(incident)

    back = serving(f"{OLD}x", timeline.now - 10)
    deliver(timeline, seed, replica_set(ONE, 4), back, crashing(NEWEST, 100, image="vision:3", deleted=timeline.now))
    timeline.wait(12, tick=240)
    assert timeline.messages == [("new", MISSING), ("ended", MISSING)]
    (after,) = timeline.incidents()
    assert (UNDO in after["remedy"], after["changes"]) == (False, incident["changes"])


def kserve(component, revision):
    labels = {"serving.kserve.io/inferenceservice": "vision", "component": component, "pod-template-hash": revision}
    return labels, ("ReplicaSet", f"vision-{component}-{revision}")


def member(index, owner):
    labels = {f"{LWS}/name": "vision", f"{LWS}/worker-index": index, f"{LWS}/template-revision-hash": ONE}
    return labels | {"controller-revision-hash": f"{owner}-{ONE}"}, ("StatefulSet", owner)


def deployment(revision):
    return {"pod-template-hash": revision}, ("ReplicaSet", f"vision-{revision}")


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    ("older", "younger"),
    [
        (kserve("predictor", ONE), kserve("transformer", TWO)),
        (member("0", "vision"), member("1", "vision-0")),
        (deployment(ONE), deployment(TWO)),
    ],
    ids=["a predictor older than its transformer", "a leader", "an old pod beside a canary"],
)
def test_a_pod_that_is_older_but_stays_pages_again_when_it_relapses(timeline, older, younger, seed):
    pods = owned(serving("older", -900), *older), owned(serving("younger", -300), *younger)
    deliver(timeline, seed, *pods, log(FAILED, -1, "older"))
    timeline.wait(1)
    timeline.site.patch(*timeline.incidents(), status="resolved")
    timeline.wait(1)
    timeline.log(FAILED, pod="older")
    timeline.wait(1)
    assert [event for event, _ in timeline.messages] == ["new", "ended", "regressed"]


def test_a_pod_that_is_being_replaced_does_not_page_again(timeline):
    deliver(timeline, 0, serving(OLD, -900), log(FAILED, -1, OLD))
    timeline.wait(1)
    timeline.site.patch(*timeline.incidents(), status="resolved")
    timeline.tell(serving(NEW, timeline.now - 20), serving(OLD, -900, deleted=timeline.now))
    timeline.log(FAILED, pod=OLD)
    timeline.wait(2)
    assert [event for event, _ in timeline.messages] == ["new", "ended"]


def test_a_ray_service_that_is_upgraded_twice_is_one_workload_with_one_page(timeline):
    for number, cluster in enumerate(("vision-x7k2p", "vision-b9c4d")):
        labels = {"ray.io/cluster": cluster, "ray.io/serve": "false", "ray.io/group": "headgroup"}
        timeline.log(CRASH, pod=f"{cluster}-head-{number}", labels=labels)
        timeline.wait(1)
    assert timeline.messages == [("new", MISSING)]
    assert [each["workload"] for each in timeline.incidents()] == ["vision"]


def test_a_pod_that_was_deleted_before_the_watcher_began_does_not_stay_failing(timeline):
    timeline.log(START + CRASH, pod=NEW)
    timeline.wait(1)
    timeline.tell(serving(OLD, -900))
    timeline.wait(1)
    assert timeline.state() == [(MISSING, "error", "degraded", "open")]
    census = {"namespace": "ml", "time": at(timeline.now), "uids": [f"uid-{OLD}"]}
    stored = [timeline.site.http.post("/api/v1/ingest/kubernetes/census", json=census).json()["stored"] for _ in "12"]
    assert stored == [1, 0]
    timeline.wait(12, tick=240)
    assert timeline.messages == [("new", MISSING), ("ended", MISSING)]
    assert [each["condition"] for each in timeline.site.incidents()] == ["recovered"]


@pytest.mark.parametrize(("crashes", "condition"), [("exporter", "degraded"), ("server", "down")])
def test_a_sidecars_crash_loop_is_not_down_while_the_server_answers(timeline, crashes, condition):
    timeline.log(START + READY, pod=OLD)
    for life in range(1, 4):
        timeline.log(CRASH, pod=OLD, container=crashes, life=life)
        found = pod(OLD, last=ended(1, timeline.now), restarts=life, since=1)
        found["status"]["containerStatuses"][0]["name"] = crashes
        timeline.tell(found)
        timeline.log(request(), pod=OLD, container="exporter" if crashes == "server" else "server")
        timeline.wait(1)
    assert [each["condition"] for each in timeline.site.incidents(severity=["critical", "error"])] == [condition]
    assert timeline.inbox.alerts[0]["headline"].lower().startswith(condition)
