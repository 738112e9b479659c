import msgspec

from classifier.incidents import settle
from classifier.scan import Scan
from ingest.collectors.fluent_bit import read_batch
from tests.support.records import NOON, records


def test_a_long_crash_loop_compares_each_death_only_with_its_neighbours(signatures, monkeypatch):
    comparisons, explains = [], settle._explains
    monkeypatch.setattr(settle, "_explains", lambda *pair: comparisons.append(1) or explains(*pair))
    scan = Scan(signatures)
    for life in range(601):
        batch = records("== Triton Inference Server ==\nloading", start=NOON + 300 * life + 0.5, life=life)
        for chunk in read_batch(msgspec.json.encode(batch), tag="", cluster="default", received=2 * 10**15):
            scan.add(chunk)
    assert [(found.incident.pattern, found.incident.count) for found in scan.cases()] == [("crash_loop", 600)]
    assert len(comparisons) < 600 * 20
