"""Whichever shipper brings a log, cut, resent and reordered, it is stored once, masked, and read as `scan` reads it."""

import random

import pytest

from ingest.prepare import Preparer
from tests.promises.test_cutting import cut, some_log, summary
from tests.support import shippers
from tests.support.records import NOON, POD
from tests.support.shippers import Line, post
from whydown.scanning.files import scan_paths

SECRET = "Zq7xK2mP9vLw4Rt8"
SHIPPERS = [shippers.promtail, shippers.alloy, shippers.loki_client, shippers.vector, shippers.fluentd]


def some_run(rng, namespace, life):
    texts = [*some_log(rng), f"INFO connecting with password={SECRET}"]
    start, step = int(NOON + life * 10**5) * 10**9, rng.choice([1_003_000, 300_007_000])
    streams = ["stdout" if text.startswith("INFO") else "stderr" for text in texts]
    return [
        Line(start + n * step, *each, namespace, life) for n, each in enumerate(zip(texts, streams, strict=True), 1)
    ]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("shipper", SHIPPERS)
def test_a_shippers_batches_give_what_scan_gives_for_the_kubelets_files(site, signatures, tmp_path, shipper, seed):
    rng = random.Random(f"{shipper.__name__} {seed}")
    runs = [some_run(rng, *each) for each in (("production", 0), ("production", 1), ("staging", 0))]
    for run in runs:
        path = tmp_path / run[0].path.lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{line.time} {line.stream} F {line.text}\n" for line in run))
    together = sorted(line for run in runs for line in run)
    requests = [shipper(batch) for _, batch in cut(together, rng)]
    requests += rng.sample(requests, len(requests) // 3 + 1)
    for request in rng.sample(requests, len(requests)):
        assert post(site, request).is_success
        if rng.random() < 0.2:
            site.worker.step()
    for namespace in ("production", "staging"):
        scanned = scan_paths(sorted(tmp_path.rglob(f"{namespace}_*/*/*.log")), signatures, Preparer()).incidents
        assert summary(site.incidents(namespace=namespace)) == summary(scanned)
        sent = [line for line in together if line.namespace == namespace]
        stored = [(line["pod"], line["stream"], line["text"]) for line in site.lines(namespace=namespace)]
        assert stored == [(POD, line.stream, line.text.replace(SECRET, "[masked]")) for line in sent]


@pytest.mark.parametrize("shipper", [shippers.promtail, shippers.loki_client, shippers.vector])
def test_lines_of_one_microsecond_keep_their_order_and_a_repeat_is_no_resend(site, shipper):
    lines = [Line(int(NOON) * 10**9 + 1000 + n, text) for n, text in enumerate(["first", "again", "again", "last"])]
    for line in reversed(lines):
        post(site, shipper([line]))
    assert [line["text"] for line in site.lines()] == ["first", "again", "again", "last"]
