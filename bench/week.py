"""Counts the messages that a simulated week sends, through the real ingest, worker and alerts on a clock that jumps."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import pytest
from fastapi.testclient import TestClient

from bench.figures import show
from bench.rig import Rig
from bench.week_story import HOUR, MINUTE, OUTAGE_LASTS, SERVICES, Outage, Step, tell_week
from classifier.catalog import load_catalog
from classifier.classifier import Classifier
from store.database import schema
from store.database.connection import create_engine
from tests.promises.paging.timeline import Timeline, install_clock
from tests.support.records import NOON
from tests.support.sites import LocalSite
from tests.whydown.alerts.support import Inbox
from web.app import create_app
from whydown.service.server import build_services
from whydown.service.worker import Worker
from whydown.settings import Settings

_SEED = 1
_FEWEST_WORKLOADS = 60
# Each step arrives with one of the next two flushes, so fallout often comes before its cause.
_FLUSH = 10
# The duties run when anything arrives, and again when the wait of an alert for it would be over.
_LOOKS_AFTER = (0, 40)
_LOOK_EVERY = 20 * MINUTE


def week(rig: Rig) -> None:
    workloads = max(_FEWEST_WORKLOADS, rig.scaled(300))
    steps, outages, troubles = tell_week(workloads, _SEED)
    classifier, inbox = Classifier(load_catalog()), Inbox()
    with rig.database() as url, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        engine = create_engine(url)
        schema.upgrade(engine)
        install_clock(engine)
        services = build_services(Settings(), engine, classifier)
        with TestClient(create_app(services), "http://localhost", client=("127.0.0.1", 50000)) as http:
            site = LocalSite(http, services, Worker(engine, classifier))
            _play(Timeline(site, inbox, rig.folder, patch), steps)
            incidents = len(site.all_of("incidents", "incidents"))
        engine.dispose()
    inbox.shutdown()
    events = Counter(alert["event"] for alert in inbox.alerts)
    pages, endings = events.pop("new", 0) + events.pop("regressed", 0), events.pop("ended", 0)
    lines = sum(len(step.lines) for step in steps)
    show(
        f"A week of {workloads} workloads: {lines:,} lines, {troubles} small troubles, {len(outages)} outages",
        f"{incidents} incidents; **{pages} pages, {endings} endings**, {events.total()} other messages",
    )
    _check(inbox.alerts, outages)


def _play(timeline: Timeline, steps: Sequence[Step]) -> None:
    http, chance = timeline.site.http, random.Random(_SEED)
    http.post("/api/v1/ingest/kubernetes/services", json=SERVICES).raise_for_status()
    arrivals: defaultdict[int, list[Step]] = defaultdict(list)
    for step in steps:
        arrivals[(math.floor(step.time / _FLUSH) + chance.choice([1, 2])) * _FLUSH].append(step)
    looks = {time + later for time in arrivals for later in _LOOKS_AFTER}
    for time in sorted({*looks, *range(0, max(looks) + HOUR, _LOOK_EVERY)}):
        timeline.jump(time - timeline.now)
        due = arrivals.get(time, [])
        for tag in sorted({step.tag for step in due if step.lines}):
            lines = [line for step in due if step.tag == tag for line in step.lines]
            http.post("/api/v1/ingest/fluent-bit", json=lines, headers={"X-Fluent-Tag": tag}).raise_for_status()
        if items := [item for step in due for item in step.objects]:
            listed = {"apiVersion": "v1", "kind": "List", "items": items}
            http.post("/api/v1/ingest/kubernetes", json=listed).raise_for_status()
        timeline.wait(0)


def _check(alerts: Sequence[dict[str, Any]], outages: Sequence[Outage]) -> None:
    """Each outage has one page, soon and with the cause to fix, and one ending, after it is over. Nothing else has."""

    def seconds(moment: str) -> float:
        return datetime.fromisoformat(moment).timestamp() - NOON

    told = [(alert["event"], alert["cause"], seconds(alert["ended_at"] or alert["started_at"])) for alert in alerts]
    faults = [f"{len(alerts)} messages for {len(outages)} outages"] if len(alerts) != 2 * len(outages) else []
    for start, cause in outages:
        own = [(event, named, time - start) for event, named, time in told if start <= time < start + 2 * HOUR]
        match own:
            case [("new" | "regressed", named, paged), ("ended", _, ended)]:
                if named == cause and paged < 2 * MINUTE and ended > OUTAGE_LASTS:
                    continue
        faults.append(f"{cause} at {start:.0f} s gave {own}")
    if faults:
        raise SystemExit("\n".join([*faults, *map(str, told)]))
