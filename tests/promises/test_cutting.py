"""However lines are batched, resent or reordered, the incidents end up as `scan` gives them."""

import random

import msgspec
import pytest

from classifier.scan import Scan
from ingest.collectors.fluent_bit import read_batch
from ingest.prepare import Preparer
from tests.support.objects import ended, event, node, pod
from tests.support.paths import SAMPLES
from tests.support.records import NOON, records, traceback
from tests.support.sites import run_whydown
from whydown.scanning.files import scan_paths
from whydown.service.worker import Worker

RECORDINGS = sorted(SAMPLES.glob("servers/*.log"))
HEALTHY = 'INFO:     10.0.0.7:51234 - "POST /v1/predict HTTP/1.1" 200 OK'
COMPARED = ("workload", "fingerprint", "cause", "count", "first_seen", "last_seen", "pattern", "severity", "episodes")
COMPARED += ("condition", "recovered_at")


def summary(incidents, names=COMPARED):
    plain = msgspec.json.decode(msgspec.json.encode(incidents))
    return sorted(([incident[name] for name in names] for incident in plain), key=lambda values: values[:2])


def some_log(rng):
    """Recordings and repeats, with healthy stretches both shorter and longer than the worker's margin."""
    lines = []
    for _ in range(rng.randint(1, 4)):
        lines += (
            rng.choice(RECORDINGS).read_text().splitlines() if rng.random() < 0.8 else traceback().splitlines() * 30
        )
        lines += [HEALTHY] * rng.choice([0, 0, 30, 70, 240, 300, 340, 1300])
    return lines


def cut(items, rng):
    start, largest = 0, rng.choice([40, 200, 1500])
    while start < len(items):
        end = start + rng.randint(1, rng.choice([3, largest, largest]))
        yield start, items[start:end]
        start = end


def deliver(site, requests, rng, monkeypatch):
    # Small batches leave stored chunks in the queue while their neighbours are read.
    monkeypatch.setattr("store.worker.queue.BATCH_CHUNKS", rng.choice([2, 5000]))
    eagerness = rng.choice([0.2, 1])
    requests = requests + rng.sample(requests, len(requests) // 4)
    disorder = rng.choice([0, 5, len(requests)])
    for _, request in sorted((at + rng.uniform(0, disorder), request) for at, request in enumerate(requests)):
        assert site.http.post(request[0], content=request[1]).status_code == 200
        if rng.random() < eagerness:
            site.worker.step()
        if rng.random() < 0.02:
            site.worker = Worker(site.engine, site.services.classifier)


@pytest.mark.parametrize("seed", range(10))
def test_collector_batches(site, signatures, seed, monkeypatch):
    rng = random.Random(seed)
    scan, requests = Scan(signatures, Preparer()), []
    for life in range(rng.randint(1, 3)):
        pod, step = rng.choice(["api-0", "api-1"]), rng.choice([0.001, 0.3, 7])
        run = records(some_log(rng), pod=pod, life=life, start=NOON + life * 10**5 + 0.5, step=step)
        for chunk in read_batch(msgspec.json.encode(run), tag="", cluster="default", received=2 * 10**15):
            scan.add(chunk)
        requests += [("/api/v1/ingest/fluent-bit", msgspec.json.encode(batch)) for _, batch in cut(run, rng)]
    deliver(site, requests, rng, monkeypatch)
    assert summary(site.incidents()) == summary([found.incident for found in scan.cases()])
    assert site.get("status")["lines_stored"] == scan.lines


@pytest.mark.parametrize("seed", range(100, 106))
def test_parts_of_a_text(site, signatures, seed, tmp_path, monkeypatch):
    rng = random.Random(seed)
    lines = [f"{line}\n".encode() for line in some_log(rng)]
    (tmp_path / "api.log").write_bytes(b"".join(lines))
    route = "/api/v1/ingest/text?container=api&run=one&offset="
    deliver(
        site,
        [(route + str(sum(map(len, lines[:at]))), b"".join(part)) for at, part in cut(lines, rng)],
        rng,
        monkeypatch,
    )
    assert summary(site.incidents()) == summary(scan_paths([tmp_path / "api.log"], signatures, Preparer()).incidents)
    assert [line["text"] for line in site.lines()] == Preparer().masker.mask(b"".join(lines)).decode().split("\n")[:-1]


def some_objects(rng):
    """What a watch sees of a crash loop, a pod that waits, a pod that its node rejects, and a node that lost a GPU."""
    rejection = "Allocate failed due to no healthy devices present; cannot allocate unhealthy devices nvidia.com/gpu"
    objects = [pod(ready=True), node(7, name="node-2"), event("UnexpectedAdmissionError", rejection, 50, about="asr-0")]
    for restarts in range(1, rng.randint(2, 7)):
        when = restarts * rng.choice([100, 101])
        objects += [
            pod(last=ended(137, when, "OOMKilled"), since=when, restarts=restarts),
            event("BackOff", "Back-off restarting failed container server", when + 5, count=restarts),
        ]
    for shard in range(rng.randint(1, 3)):
        message = "0/3 nodes are available: 3 Insufficient nvidia.com/gpu."
        objects.append(event("FailedScheduling", message, 20 + shard, about=f"shard{shard}-0", count=rng.randint(1, 9)))
    return objects


def listed(objects):
    return msgspec.json.encode({"apiVersion": "v1", "kind": "List", "items": objects})


@pytest.mark.parametrize("seed", range(200, 204))
def test_kubernetes_objects(open_site, seed, tmp_path, monkeypatch):
    rng, rules = random.Random(seed), "namespace=ml,pod=shard* => llm"
    site, objects = open_site(workloads=rules), some_objects(rng)
    requests = [("/api/v1/ingest/kubernetes", listed(objects[at : at + 2])) for at in range(0, len(objects), 2)]
    requests += [("/api/v1/ingest/kubernetes", listed([each])) for each in rng.sample(objects, 3)]
    deliver(site, requests, rng, monkeypatch)
    (tmp_path / "objects.json").write_bytes(listed(objects))
    scanned = run_whydown("scan", "--json", tmp_path / "objects.json", env={"WHYDOWN_WORKLOADS": rules})
    diagnosed = site.http.post("/api/v1/diagnose", content=listed(objects))

    stored = site.incidents()
    assert {each["workload"]: each["cause"]["id"] for each in stored} == {
        "vision": "host.out-of-memory",
        "llm": "k8s.gpu-unschedulable",
        "node/node-1": "gpu.node-unhealthy",
        "node/node-2": "gpu.node-unhealthy",
    }
    for incidents in (msgspec.json.decode(scanned.stdout)["incidents"], diagnosed.json()["incidents"]):
        assert summary(without_arrival_times(incidents)) == summary(without_arrival_times(stored))


def without_arrival_times(incidents):
    """A Node does not say when it lost a GPU, so that incident is dated by when the object was read."""
    undated = dict.fromkeys(("first_seen", "last_seen", "episodes"))
    return [each | undated if each["workload"] == "node/node-2" else each for each in incidents]


@pytest.mark.parametrize(
    "name", ["uvicorn_chained_exceptions", "triton_two_models_failing", "torchserve_worker_sigkill"]
)
def test_a_line_at_a_time_gives_the_same_evidence_too(site, signatures, name):
    path = RECORDINGS[0].with_stem(name)
    offset = 0
    for line in path.read_bytes().splitlines(keepends=True)[:260]:
        site.http.post(f"/api/v1/ingest/text?container=api&run=one&offset={offset}", content=line)
        site.settle()
        offset += len(line)
    whole = site.http.post("/api/v1/diagnose", content=path.read_bytes()[:offset]).json()["incidents"]
    names = ("fingerprint", "count", "title", "facts", "symptoms", "exceptions", "first_seen")
    assert summary(site.incidents(), names) == summary(whole, names) != []
