"""What Kubernetes says joins the logs, in whichever order they arrive."""

import json
from itertools import permutations

import pytest
import sqlalchemy as sa

from classifier.catalog import load_catalog
from classifier.classifier import Classifier
from tests.support.objects import SHM, ended, event, node, pod, tell
from tests.support.records import NOON, POD, traceback

START = "INFO:     Started server process [1]"
OLD, NEW = "vision-6486568f56", "vision-7d9c5b8f44"
PLUGIN = "nvidia-device-plugin-daemonset-x7k2p"
BACK_OFF = "Back-off restarting failed container server in pod x"
REJECTED = "Allocate failed due to no healthy devices present; cannot allocate unhealthy devices nvidia.com/gpu"


def log(text, when=0, **options):
    return lambda site, cluster: site.send(text, cluster, start=NOON + when, **options)


def say(*objects):
    return lambda site, cluster: tell(site, *objects, cluster=cluster)


def kernel(text, when=0):
    def send(site, cluster):
        batch = [{"date": NOON + when + 0.5, "MESSAGE": text}]
        options = {"params": {"cluster": cluster}, "headers": {"X-Fluent-Tag": "kernel.node-1"}}
        assert site.http.post("/api/v1/ingest/fluent-bit", json=batch, **options).is_success

    return send


def play(site, *steps, cluster="default"):
    for step in steps:
        step(site, cluster)
        site.settle()
    return site.incidents(cluster=cluster)


def in_every_order(site, *steps):
    """Gives the incidents, which must be the same in each order. Each order has a cluster of its own."""
    outcomes = [play(site, *order, cluster=f"order-{n}") for n, order in enumerate(permutations(steps))]
    fields = ("fingerprint", "workload", "title", "count", "severity", "pattern", "remedy", "rollout", "facts")
    views = [sorted(([each[name] for name in fields] for each in found), key=str) for found in outcomes]
    assert all(view == views[0] for view in views)
    return outcomes[-1]


def silent_death(site, cluster):
    log(f"{START}\nLoading weights", step=19)(site, cluster)
    log(START, 30, life=1)(site, cluster)


def pod_counts(site):
    site.settle()
    with site.engine.connect() as connection:
        return connection.execute(sa.text("SELECT sum(ready_pods), sum(unready_pods) FROM workloads")).one()


def test_a_traceback_its_exit_and_the_back_off_are_one_incident(site):
    crashed = pod(last=ended(1, 1), restarts=1, since=1)
    (incident,) = in_every_order(site, log(traceback()), say(crashed), say(event("BackOff", BACK_OFF, 12, count=4)))
    assert (incident["cause"]["id"], incident["severity"], incident["count"]) == ("deps.module-missing", "critical", 1)
    assert any("Back-off" in symptom for symptom in incident["symptoms"])


@pytest.mark.parametrize(
    ("death", "cause", "quoted"),
    [
        (ended(137, 20, "OOMKilled"), "host.out-of-memory", "above 8Gi"),
        (ended(135, 20), "host.shared-memory", "/dev/shm is 256Mi now"),
    ],
)
def test_a_silent_death_takes_its_cause_and_limit_from_the_pod(site, death, cause, quoted):
    dead = pod(container=SHM["mount"], spec=SHM["volume"], last=death, restarts=1, since=20)
    (incident,) = in_every_order(site, silent_death, say(dead), say(event("BackOff", BACK_OFF, 22)))
    assert (incident["cause"]["id"], incident["count"]) == (cause, 1)
    assert quoted in incident["remedy"]


@pytest.mark.parametrize("code", [137, 143])
def test_a_liveness_kill_is_one_incident_that_quotes_the_probe(site, code):
    probe = {"livenessProbe": {"httpGet": {"path": "/health"}, "initialDelaySeconds": 5, "periodSeconds": 5}}
    events = say(
        event("Unhealthy", "Liveness probe failed: dial tcp 10.0.0.7:8000: connect: connection refused", 15, count=3),
        event("Killing", "Container server failed liveness probe, will be restarted", 15, kind="Normal"),
    )
    killed = pod(container=probe, last=ended(code, 25), restarts=1, since=25)
    (incident,) = in_every_order(site, silent_death, say(killed), events)
    assert (incident["cause"]["id"], incident["count"]) == ("k8s.probe-failed", 1)
    assert "http-get /health delay=5s period=5s failures=3" in incident["remedy"]


@pytest.mark.parametrize("first", [silent_death, say(event("BackOff", BACK_OFF, 22))], ids=["silent exit", "back-off"])
def test_the_link_of_an_absorbed_incident_leads_to_the_one_that_absorbed_it(site, first):
    (absorbed,) = play(site, first)
    (incident,) = play(site, say(pod(last=ended(137, 20, "OOMKilled"), restarts=1, since=20)))
    assert incident["cause"]["id"] == "host.out-of-memory"
    assert site.get(f"incidents/{absorbed['id']}")["id"] == incident["id"]


def test_an_event_that_is_sent_again_adds_only_the_rise(site):
    sightings = [say(event("FailedMount", 'secret "hub" not found', count, count=count)) for count in (2, 5, 9)]
    assert [incident["count"] for incident in in_every_order(site, *sightings)] == [9]
    assert [incident["count"] for incident in play(site, *sightings, *sightings)] == [9]


def test_a_pods_condition_and_its_event_count_one_refusal_once(site):
    message = "0/1 nodes are available: 1 Insufficient nvidia.com/gpu."
    condition = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": message}
    pending = pod() | {"status": {"conditions": [condition | {"lastTransitionTime": "2026-03-14T12:00:00Z"}]}}
    (incident,) = in_every_order(site, say(pending), say(event("FailedScheduling", message, 900, count=4)))
    assert (incident["cause"]["id"], incident["count"]) == ("k8s.gpu-unschedulable", 4)


@pytest.mark.parametrize("code", [0, 1, 137, 143])
def test_a_rollout_or_scale_down_gives_nothing(site, code):
    new, refused = f"{NEW}-b2c4d", "Readiness probe failed: dial tcp 10.0.0.7:8000: connect: connection refused"
    before = say(pod(ready=True, since=-50), pod(new, created=0), event("Unhealthy", refused, 10, about=new, count=2))
    after = say(
        pod(new, created=0, ready=True, since=20),
        pod(deleted=21, since=52, state=ended(code, 51), phase="Failed" if code else "Succeeded"),
    )
    events = say(
        event("Killing", "Stopping container server", 21, kind="Normal"),
        event("Unhealthy", refused, 45, count=3),
    )
    assert in_every_order(site, before, after, events) == []
    assert pod_counts(site) == (6, 0)


def test_a_finished_job_gives_nothing(site):
    done = pod("export-x7k2p", since=9, state=ended(0, 9, "Completed"), phase="Succeeded")
    assert in_every_order(site, log("Exported 12 rows", pod="export-x7k2p"), say(pod("export-x7k2p")), say(done)) == []
    assert pod_counts(site) == (0, 0)


def test_a_pod_that_is_gone_or_evicted_is_not_unready_and_its_namesake_counts(site):
    tell(site, pod("llm-0"), pod("llm-1"), pod("llm-2", phase="Failed", reason="Evicted"))
    assert pod_counts(site) == (0, 2)
    tell(site, pod("llm-0", uid="second", created=5, ready=True, since=9), {"type": "DELETED", "object": pod("llm-0")})
    tell(site, pod("llm-1", deleted=3, since=50))
    assert pod_counts(site) == (1, 0)


def failing(name, when, **options):
    def send(site, cluster):
        crashed = pod(name, last=ended(1, when + 1), restarts=1, since=when + 1, **options)
        log(traceback(), when, pod=name, life=when)(site, cluster)
        tell(site, crashed, cluster=cluster)

    return send


def test_a_bad_rollout_names_the_last_good_image_and_offers_the_undo(site):
    good = say(*(pod(f"{OLD}-{name}", created=-900, ready=True, since=-800) for name in ("b2c4d", "f5g6h")))
    starting = say(pod(f"{NEW}-m8n9p", created=0, image="vision:2"))
    (incident,) = in_every_order(site, good, starting, failing(f"{NEW}-j7k8l", 10, created=0, image="vision:2"))
    rollout = incident["rollout"]
    assert [list(revision.values()) for revision in rollout["revisions"]] == [
        ["7d9c5b8f44", "vision:2", 1, 2, False],
        ["6486568f56", "vision:1", 0, 2, True],
    ]
    assert rollout["last_good_image"] == "vision:1"
    assert rollout["undo"].startswith("kubectl rollout undo -n ml deployment/vision --to-revision=")
    assert f"replicaset/{OLD} " in rollout["undo"]


def test_no_undo_is_offered_when_the_old_revision_fails_too(site):
    (incident,) = play(site, failing(POD, 0), failing(f"{NEW}-j7k8l", 10, created=5))
    assert incident["rollout"]["undo"] is None


def test_after_an_undo_the_revision_that_came_back_is_the_current_one(site):
    bad = f"{NEW}-j7k8l"
    (incident,) = play(
        site,
        say(pod(created=-900, ready=True, since=-800)),
        failing(bad, 10, created=0, image="vision:2"),
        say(pod(bad, created=0, image="vision:2", deleted=60)),
    )
    assert incident["rollout"]["undo"] is None
    assert [each["name"] for each in incident["rollout"]["revisions"] if not each["superseded"]] == ["6486568f56"]


def test_pods_of_a_superseded_revision_do_not_reopen_an_incident(site):
    replaced = say(pod(f"{NEW}-j7k8l", created=30, ready=True, since=40), pod(deleted=41))
    (incident,) = play(site, failing(POD, 0), replaced)
    site.patch(incident, status="resolved")
    for name, expected in ((POD, "resolved"), (f"{NEW}-j7k8l", "open")):
        site.send(traceback(), pod=name, life=1, start=None)
        assert [each["status"] for each in site.incidents()] == [expected]


XID = kernel("NVRM: Xid (PCI:0000:3b:00): 79, pid=5120, name=python3, GPU has fallen off the bus.")
LOST = say(node(7))
REJECTION = say(
    event("UnexpectedAdmissionError", REJECTED, 40),
    pod(phase="Failed", since=40, reason="UnexpectedAdmissionError", message=f"Pod was rejected: {REJECTED}"),
)
UNHEALTHY = log("I0314 12:00:01.000000 1 server.go:281] 'nvidia.com/gpu' device marked unhealthy: GPU-0a1b", pod=PLUGIN)
MISMATCH = log(
    "E0314 12:00:01.000000 1 main.go:149] Failed to initialize NVML: Driver/library version mismatch", pod=PLUGIN
)
PLUGIN_CRASH = say(pod(PLUGIN, last=ended(1, 2), restarts=1, since=2), event("BackOff", BACK_OFF, 9, about=PLUGIN))


@pytest.mark.parametrize(
    ("sign", "quoted"),
    [
        (XID, "0000:3b:00"),
        (LOST, "7 of its 8"),
        (REJECTION, "rejects"),
        (UNHEALTHY, "GPU-0a1b"),
        (MISMATCH, "driver"),
        (PLUGIN_CRASH, f"kubectl logs -n ml {PLUGIN}"),
    ],
    ids=["xid", "lost", "rejection", "unhealthy", "plugin error", "plugin crash"],
)
def test_each_sign_of_a_bad_node_is_the_nodes_incident(site, sign, quoted):
    (incident,) = play(site, sign)
    assert (incident["workload"], incident["namespace"], incident["count"]) == ("node/node-1", None, 1)
    assert "kubectl cordon node-1" in incident["remedy"]
    assert quoted in incident["title"] + incident["remedy"]
    assert pod_counts(site)[1] == (sign is PLUGIN_CRASH)


def test_all_the_signs_of_a_bad_node_are_one_incident_that_keeps_its_id(site):
    (incident,) = in_every_order(site, XID, LOST, REJECTION)
    assert (incident["cause"]["id"], incident["severity"]) == ("gpu.hardware-fault", "critical")
    assert "0000:3b:00" in incident["remedy"]
    assert len({play(site, sign)[0]["id"] for sign in (LOST, PLUGIN_CRASH, REJECTION, UNHEALTHY, XID)}) == 1


def test_a_healthy_node_and_an_applications_xid_blame_no_node(site):
    fault = kernel("NVRM: Xid (PCI:0000:3b:00): 31, pid=5120, name=python3, Ch 00000008, intr 00000000. MMU Fault")
    started = log("I0314 12:00:01.000000 1 server.go:125] Registered device plugin for 'nvidia.com/gpu'", pod=PLUGIN)
    assert play(site, say(node(8)), fault, started) == []


def test_the_cuda_and_nccl_incidents_of_a_bad_nodes_pods_link_to_it(site):
    cuda = traceback("RuntimeError: CUDA error: unspecified launch failure")
    nccl = traceback(
        "torch.distributed.DistBackendError: NCCL error in: ProcessGroupNCCL.cpp:1970, unhandled system error"
    )
    steps = [log(cuda, pod="cuda-0"), log(nccl, pod="nccl-0"), log(cuda, pod="far-0", host="node-2"), log(traceback())]
    found = {each["workload"]: each for each in play(site, *steps, XID)}
    blamed = [found.pop("node/node-1")["id"]]
    links = {name: each["node_incidents"] for name, each in found.items()}
    assert links == {"cuda": blamed, "nccl": blamed, "far": [], "vision": []}


@pytest.mark.parametrize("shared", ["node", ""])
def test_a_cause_file_says_whether_the_node_may_be_to_blame(open_site, tmp_path, shared):
    cause = {"id": "fabric.link-down", "summary": "A link is down", "depth": 80, "meaning": "-", "remedy": "-"}
    cause |= {"signatures": [{"match": "fabric link is down"}], "shared": shared}
    (tmp_path / "fabric.link-down.yaml").write_text(json.dumps(cause))
    site = open_site(Classifier(load_catalog(tmp_path)))
    for name, host in (("a-0", "node-1"), ("b-0", "node-1"), ("wide-0", "node-1"), ("wide-1", "node-2")):
        site.send("ERROR fabric link is down", pod=name, host=host)
    tell(site, node(7))
    found = {each["workload"]: each for each in site.incidents()}
    blamed = [found["node/node-1"]["id"]] if shared else []
    assert [found[name]["node_incidents"] for name in ("a", "b", "wide")] == [blamed] * 3
    assert [found[name]["group_size"] for name in ("a", "b", "wide")] == ([2, 2, 1] if shared else [1, 1, 1])
