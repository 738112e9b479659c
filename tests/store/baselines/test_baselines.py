"""The server says of what changed what `scan` does, however lines arrive and however old the healthy start is."""

import random
import time
from datetime import UTC, datetime

import msgspec
import pytest
import sqlalchemy as sa

from classifier.records import Profiles
from store.baselines.tables import openings, profiles
from store.logs.partitions import ensure_partition
from tests.classifier.changes.support import incidents_of, log
from tests.promises.test_cutting import cut, deliver
from tests.store.test_retention import arrive, retain
from tests.support.objects import tell
from tests.support.paths import SAMPLES
from tests.support.records import NOON, traceback
from tests.support.rollouts import ONE, TWO, changes_of, crashing, replica_set, serving, vllm

CRASH = traceback("ValueError: no good").replace("in serve", "in <module>")
OLD, NEW = f"vision-{ONE}-b2c4d", f"vision-{TWO}-j7k8l"
TOLD = ("changes", "comparison", "rollout", "remedy")


def told(incidents):
    return {each["fingerprint"]: [each[name] for name in TOLD] for each in incidents}


@pytest.mark.parametrize("seed", range(4))
def test_cutting_and_order_do_not_matter(site, monkeypatch, seed):
    rng = random.Random(seed)
    good = (SAMPLES / "servers" / "triton_old_healthy.log").read_text()
    dying = (SAMPLES / "servers" / "triton_healthy.log").read_text().partition("I1225 05:45:39.412755")[0]
    bad = dying + "Warming up the new backend\n" + CRASH * (seed % 2)
    logs = [log(good, -rng.choice([900, 90_000]), OLD), *(log(bad, 60 * life, NEW, life=life) for life in range(3))]
    pods = [serving(OLD, -90_010, deleted=-2), crashing(NEW, -1, 121, image="vision:2"), replica_set(ONE, 1)][
        : seed * 2
    ]
    requests = [("/api/v1/ingest/fluent-bit", msgspec.json.encode(part)) for each in logs for _, part in cut(each, rng)]
    requests += [("/api/v1/ingest/kubernetes", msgspec.json.encode(each)) for each in pods]
    deliver(site, requests, rng, monkeypatch)
    scanned = incidents_of(*logs, *pods)
    assert ("Triton version", "2.42.0", "2.51.0") in changes_of(scanned[0])
    assert "Warming up the new backend" in scanned[0]["comparison"]["new_lines"]
    assert told(site.incidents()) == told(scanned)


def test_a_late_line_of_the_healthy_start_that_matters_to_nothing_else_is_taken_in(site):
    good = log(vllm(), -900, OLD)
    for batch in (good[:1], good[2:], log(vllm(ready=False, dtype="half") + CRASH, 0, NEW)):
        site.http.post("/api/v1/ingest/fluent-bit", json=batch)
    assert site.incidents()[0]["changes"] == []
    site.http.post("/api/v1/ingest/fluent-bit", json=good[1:2])
    assert changes_of(site.incidents()[0]) == [("dtype", None, "half")]


@pytest.mark.parametrize("days", [20, 200], ids=["past the logs", "past the incidents"])
def test_the_baseline_outlives_retention(site, days):
    arrive(site, vllm(), days, pod=OLD)
    arrive(site, "still here", 1, pod=OLD)
    site.settle()
    retain(site)
    assert [line["text"] for line in site.lines()] == ["still here"]
    site.send("and still", pod=OLD, start=time.time() - 60)
    site.send(vllm("0.12.0", ready=False, more="[a.py:1] Using the new loader") + CRASH, pod=NEW, start=None)
    (incident,) = site.incidents()
    assert changes_of(incident) == [("vLLM version", "0.11.0", "0.12.0")]
    assert incident["comparison"]["new_lines"] == ["Using the new loader"]

    retain(site, days_ahead=30)
    assert site.lines() == []
    ensure_partition(site.engine, datetime.now(UTC).date())
    site.send("goodbye", pod=NEW, life=1, start=None)
    assert told(site.incidents()) == told([incident])

    retain(site, days_ahead=400)
    with site.engine.connect() as connection:
        assert [connection.execute(table.select()).all() for table in (openings, profiles)] == [[], []]


def test_a_long_crash_loop_does_not_push_the_healthy_start_out_and_little_is_kept(site):
    site.send(vllm(), pod=OLD, start=NOON - 900)
    for life in range(40):
        site.send(vllm("0.12.0") + CRASH, pod=NEW, life=life, start=NOON + 1500 * life)
        if life % 4 == 3:
            site.settle()
    assert changes_of(site.incidents()[0]) == [("vLLM version", "0.11.0", "0.12.0")]
    with site.engine.connect() as connection:
        kept = msgspec.msgpack.decode(connection.scalar(sa.select(profiles.c.profiles)), type=Profiles)
        assert connection.scalar(sa.select(sa.func.count()).select_from(openings)) <= len(kept.starts) < 15


def test_a_corrected_cause_keeps_the_undo_first_and_once(site):
    tell(site, replica_set(ONE, 1), serving(OLD, -900), crashing(NEW, 0))
    (incident,) = site.incidents()
    site.patch(incident, cause="host.out-of-memory")
    (corrected,) = site.incidents()
    assert corrected["cause"]["id"] == "host.out-of-memory"
    assert corrected["remedy"].startswith("**Only the newest revision fails.**")
    assert corrected["remedy"].count("--to-revision=1") == 1
