"""However lines are batched, resent or reordered, the incidents end up as `scan` gives them."""

import random

import msgspec
import pytest

from classifier.scan import Scan
from ingest.collectors.fluent_bit import read_batch
from tests.support.paths import SAMPLES
from tests.support.records import NOON, records, traceback
from whydown.scanning.files import scan_paths
from whydown.service.worker import Worker

RECORDINGS = sorted(SAMPLES.glob("servers/*.log"))
HEALTHY = 'INFO:     10.0.0.7:51234 - "POST /v1/predict HTTP/1.1" 200 OK'
COMPARED = ("workload", "fingerprint", "cause", "count", "first_seen", "last_seen", "pattern", "severity", "episodes")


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
    scan, requests = Scan(signatures), []
    for life in range(rng.randint(1, 3)):
        pod, step = rng.choice(["api-0", "api-1"]), rng.choice([0.001, 0.3, 7])
        run = records(some_log(rng), pod=pod, life=life, start=NOON + life * 10**5 + 0.5, step=step)
        for chunk in read_batch(msgspec.json.encode(run), tag="", cluster="default", received=2 * 10**15):
            chunk.text = site.services.masker.mask(chunk.text)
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
    assert summary(site.incidents()) == summary(
        scan_paths([tmp_path / "api.log"], signatures, site.services.masker).incidents
    )
    assert [line["text"] for line in site.lines()] == site.services.masker.mask(b"".join(lines)).decode().split("\n")[
        :-1
    ]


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
