"""The probes, and the metrics."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from store.access.scope import EVERYTHING, Scope
from store.database.connection import OUTAGES
from store.reports import health
from web.security.guards import Reader
from web.services import App, Services

router = APIRouter(tags=["probes"], default_response_class=PlainTextResponse)


@router.get("/healthz")
async def is_alive() -> str:
    """Answers while the process runs, whatever the database does."""
    return "ok\n"


@router.get("/readyz")
async def is_ready(app: App) -> str:
    """Answers 503 while the database cannot be reached."""

    def ask() -> None:
        with app.intake.engine.connect() as connection:
            connection.exec_driver_sql("SELECT FROM queue LIMIT 0")

    # Not in the threads that the pages use.
    await asyncio.to_thread(ask)
    return "ok\n"


@router.get("/metrics")
def get_metrics(app: App, caller: Reader) -> Response:
    """Gives Prometheus metrics. Counters are this process's; gauges are the database's, and so every replica's."""
    registry = CollectorRegistry()
    registry.register(_Metrics(app, caller.scope))
    ProcessCollector(registry=registry)
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)


class _Metrics:
    def __init__(self, services: Services, scope: Scope) -> None:
        self._services = services
        self._scope = scope

    def collect(self) -> Iterator[Metric]:
        intake = self._services.intake
        if self._scope == EVERYTHING:
            lines = CounterMetricFamily("whydown_lines", "Lines sent to this process.", labels=["outcome"])
            yield _filled(lines, ({"stored": 0} | dict(intake.lines)).items())
            refusals = CounterMetricFamily("whydown_refusals", "Ingest requests that it refused.", labels=["reason"])
            yield _filled(refusals, dict(intake.refusals).items())
            flaws = CounterMetricFamily("whydown_flawed_lines", "Lines stored with a flaw.", labels=["reason"])
            yield _filled(flaws, dict(intake.flaws).items())
        problems = len(self._services.cause_problems)
        yield GaugeMetricFamily("whydown_cause_problems", "Problems that keep changed causes from loading.", problems)
        try:
            stored = list(self._from_database())
        except OUTAGES:
            stored = []
        yield GaugeMetricFamily("whydown_database_up", "Whether the database answers.", bool(stored))
        yield from stored

    def _from_database(self) -> Iterator[Metric]:
        with self._services.transaction() as connection:
            totals = health.totals(connection, self._scope)
            by_cause = health.open_by_cause(connection, self._scope)
            collectors = health.list_collectors(connection, self._scope, self._services.silent_after)
        yield GaugeMetricFamily("whydown_lines_stored", "Lines in the database.", totals.lines_stored)
        yield GaugeMetricFamily("whydown_lines_pending", "Lines that wait for the worker.", totals.lines_pending)
        yield GaugeMetricFamily(
            "whydown_lines_set_aside", "Lines that the classifier failed on.", totals.lines_set_aside
        )
        yield GaugeMetricFamily("whydown_lag_seconds", "How long the oldest line has waited.", totals.lag_seconds)
        yield GaugeMetricFamily("whydown_silent_collectors", "Nodes gone quiet.", sum(c.silent for c in collectors))
        labels = ["cause", "severity"]
        yield _filled(GaugeMetricFamily("whydown_open_incidents", "Open or acknowledged.", labels=labels), by_cause)


def _filled(family: CounterMetricFamily | GaugeMetricFamily, rows: Iterable[Sequence[str | int]]) -> Metric:
    for *labels, value in rows:
        family.add_metric(list(map(str, labels)), float(value))
    return family
