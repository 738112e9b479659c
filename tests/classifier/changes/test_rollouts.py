"""Which revision is the last good one, and what undo each kind of owner gets."""

import pytest

from tests.classifier.changes.support import incidents_of, log
from tests.support.objects import at
from tests.support.records import traceback
from tests.support.rollouts import ONE, THREE, TWO, crashing, owned, replica_set, serving

OLD, NEW, NEWEST = (f"vision-{revision}-b2c4d" for revision in (ONE, TWO, THREE))
NUMBERED = [replica_set(ONE, 4), replica_set(TWO, 5, 0)]
UNDO = "kubectl rollout undo -n ml deployment/vision --to-revision=4"
LWS = "leaderworkerset.sigs.k8s.io"


def test_the_undo_leads_the_fix():
    (incident,) = incidents_of(*NUMBERED, serving(OLD, -900), crashing(NEW, 0, image="vision:2"))
    assert incident["rollout"]["undo"] == UNDO
    assert incident["remedy"].split("```")[1] == f"sh\n{UNDO}\n"


@pytest.mark.parametrize("second_death", [(1, "Error"), (137, "OOMKilled")], ids=["the same way", "another way"])
def test_after_two_bad_revisions_it_goes_to_the_last_good_one_though_the_first_was_briefly_ready(second_death):
    incidents = incidents_of(
        *NUMBERED,
        replica_set(THREE, 6, 300),
        serving(OLD, -900, deleted=-1),
        serving(NEW, 0, image="vision:2"),
        crashing(NEW, 0, 20, image="vision:2"),
        crashing(NEW, 0, 20, image="vision:2", deleted=299),
        crashing(NEWEST, 300, death=second_death, image="vision:3"),
    )
    rollout = next(each["rollout"] for each in incidents if NEWEST in each["pods"])
    assert (rollout["undo"], rollout["last_good_image"]) == (UNDO, "vision:1")
    assert [each["name"] for each in rollout["revisions"]] == [THREE, TWO, ONE]


def test_the_last_good_image_is_the_failing_containers_own():
    def with_proxy(found):
        found["spec"]["containers"].insert(0, {"name": "proxy", "image": "envoy:1"})
        return found

    (incident,) = incidents_of(with_proxy(serving(OLD, -900)), with_proxy(crashing(NEW, 0, image="vision:2")))
    assert incident["rollout"]["last_good_image"] == "vision:1"
    assert [each["image"] for each in incident["rollout"]["revisions"]] == ["vision:2", "vision:1"]
    assert incident["images"] == ["vision:2"]


def test_an_old_pod_that_is_replaced_in_a_stuck_rollout_does_not_make_its_revision_the_current_one():
    replaced = serving(OLD, -900, deleted=50), serving(f"{OLD}x", 51)
    (incident,) = incidents_of(*NUMBERED, *replaced, crashing(NEW, 0))
    assert incident["rollout"]["undo"] == UNDO


def test_an_undo_renumbers_the_revision_and_ends_the_offer():
    (incident,) = incidents_of(*NUMBERED, replica_set(ONE, 6), serving(OLD, -900), crashing(NEW, 0))
    assert incident["rollout"]["undo"] is None


def test_a_revision_that_has_left_the_history_cannot_be_undone_to():
    pruned = replica_set(ONE, 4, deletionTimestamp=at(2))
    (incident,) = incidents_of(*NUMBERED, pruned, serving(OLD, -900, deleted=-1), crashing(NEW, 0))
    assert incident["rollout"]["undo"] is None
    assert f"deploy the spec of `{ONE}` (`vision:1`)" in incident["remedy"]


def test_a_fault_of_one_node_is_not_blamed_on_the_rollout():
    fault = traceback("RuntimeError: CUDA error: uncorrectable ECC error encountered")
    elsewhere = serving(f"{NEW}x", 0, spec={"nodeName": "node-2"})
    (incident,) = incidents_of(serving(OLD, -900, deleted=20), elsewhere, serving(NEW, 0), log(fault, 300, NEW))
    assert not incident["rollout"]["blamed"]
    assert incident["changes"][0]["what"] == "node"


def knative(revision, service="vision"):
    name = f"{service}-0000{revision}"
    labels = {"serving.knative.dev/service": service, "serving.knative.dev/revision": name, "pod-template-hash": ONE}
    return labels, ("ReplicaSet", f"{name}-deployment-{ONE}")


def kserve_on_knative(revision):
    labels, owner = knative(revision, "vision-predictor")
    return labels | {"serving.kserve.io/inferenceservice": "vision", "component": "predictor"}, owner


def kserve(revision):
    labels = {"serving.kserve.io/inferenceservice": "vision", "pod-template-hash": f"b{revision}"}
    return labels, ("ReplicaSet", f"vision-predictor-b{revision}")


def argo(revision):
    return {"rollouts-pod-template-hash": f"b{revision}"}, ("ReplicaSet", f"vision-b{revision}")


def leader_worker_set(revision):
    labels = {f"{LWS}/name": "vision", f"{LWS}/worker-index": "1", f"{LWS}/template-revision-hash": f"b{revision}"}
    return labels | {"controller-revision-hash": "vision-0-x"}, ("StatefulSet", f"vision-{revision}")


def ray_service(revision):
    cluster = f"vision-xk{revision + 3}zt"
    return {"ray.io/cluster": cluster, "ray.io/serve": "true", "ray.io/group": "gpu"}, ("RayCluster", cluster)


def renamed(revision):
    return {"whydown.io/workload": "vision", "pod-template-hash": f"b{revision}"}, ("ReplicaSet", f"eyes-b{revision}")


@pytest.mark.parametrize(
    ("owner", "undo"),
    [
        (argo, 'kubectl argo rollouts undo -n ml vision --to-revision="$(kubectl get -n ml replicaset/vision-b1 '),
        (knative, "kubectl patch -n ml services.serving.knative.dev/vision --type=merge -p "),
        (renamed, "kubectl rollout undo -n ml deployment/eyes --to-revision="),
        *((owner, None) for owner in (kserve, kserve_on_knative, leader_worker_set, ray_service)),
    ],
)
def test_an_owner_is_offered_only_an_undo_that_it_honours(owner, undo):
    good, bad = owned(serving("a", -900), *owner(1)), owned(crashing("b", 0, image="vision:2"), *owner(2))
    (incident,) = incidents_of(good, bad)
    rollout = incident["rollout"]
    assert (incident["workload"], rollout["last_good_image"], rollout["blamed"]) == ("vision", "vision:1", True)
    assert rollout["undo"].startswith(undo) if undo else rollout["undo"] is None
    assert incident["remedy"].startswith("**Only the newest revision fails.**")


def test_a_transformer_is_no_revision_of_its_predictor():
    def component(found, name, revision):
        labels = {"serving.kserve.io/inferenceservice": "vision", "component": name, "pod-template-hash": revision}
        return owned(found, labels, ("ReplicaSet", f"vision-{name}-{revision}"))

    predictor = component(serving("a", -900, image="model:1"), "predictor", ONE)
    (incident,) = incidents_of(predictor, component(crashing("b", 0), "transformer", TWO))
    assert [each["name"] for each in incident["rollout"]["revisions"]] == [TWO]
    assert (incident["rollout"]["last_good_image"], incident["changes"]) == (None, None)


def test_a_hostile_label_does_not_get_into_the_command():
    def hostile(found, revision):
        return owned(found, {"pod-template-hash": revision}, ("ReplicaSet", f"a; rm `x` $(y)'-{revision}"))

    (incident,) = incidents_of(replica_set(ONE, 1), hostile(serving("a", -900), ONE), hostile(crashing("b", 0), TWO))
    assert incident["rollout"]["undo"].startswith("kubectl rollout undo -n ml deployment/armxy --to-revision=")
