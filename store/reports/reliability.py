"""Sums a stretch of time up from the view `incident_episodes`, so that the report and SQL agree."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median
from typing import Any, TypeVar

import sqlalchemy as sa

from ingest.errors import BadInput
from ingest.timestamps import from_datetime, to_datetime
from store.access.scope import Scope
from store.database.connection import now_of
from store.database.tables import workloads

_PLACE = ("cluster", "namespace", "workload")
_TIMES = ("started_at", "last_failure_at", "recovered_at", "acknowledged_at", "down_until")
_VIEW = sa.table(
    "incident_episodes",
    *(sa.column(name, sa.Text) for name in ("incident", "cause", "model", "severity", *_PLACE)),
    *(sa.column(name, sa.DateTime(timezone=True)) for name in _TIMES),
)
_STEPS = (timedelta(hours=1), timedelta(hours=6), timedelta(days=1), timedelta(days=7))
_MOST_STEPS = 60
_USUAL_SPAN = timedelta(days=7)
Episodes = Sequence[sa.Row[Any]]
Key = TypeVar("Key", bound=Hashable)


@dataclass
class Figures:
    incidents: int
    episodes: int
    downtime_seconds: float
    """Time in which a workload, or a model of it, served nothing. That of several workloads is added up."""
    acknowledged: int
    median_seconds_to_acknowledge: float | None
    recovered: int
    median_seconds_to_recover: float | None


@dataclass
class WorkloadFigures(Figures):
    cluster: str
    namespace: str | None
    workload: str


@dataclass
class ModelFigures(Figures):
    model: str


@dataclass
class CauseFigures(Figures):
    cause: str


@dataclass
class Step:
    start: datetime
    episodes: int
    """Those that began in it."""
    downtime_seconds: float


@dataclass
class Report:
    since: datetime
    until: datetime
    total: Figures
    workloads: list[WorkloadFigures]
    """Like `models` and `causes`, by downtime and then by episodes."""
    models: list[ModelFigures]
    causes: list[CauseFigures]
    step_seconds: int
    steps: list[Step]


def build_report(
    connection: sa.Connection, scope: Scope, since: datetime | None, until: datetime | None, **names: str | None
) -> Report:
    """Covers the critical and error episodes that touch the stretch. `names` are a cluster, namespace and workload."""
    now = to_datetime(now_of(connection))
    until = min(until or now, now)
    since = since or until - _USUAL_SPAN
    if since >= until:
        raise BadInput("since must be before until, and before now")
    column = _VIEW.c
    query = _VIEW.select().where(
        scope.of(_VIEW),
        *(column[name] == value for name, value in names.items() if value),
        column.severity != "warning",
        column.started_at < until,
        sa.func.greatest(column.last_failure_at, column.down_until) >= since,
    )
    episodes = connection.execute(query).all()
    served = _models_served(connection, scope)

    def ranked(keys_of: Callable[[sa.Row[Any]], Iterable[Key]]) -> list[tuple[Key, dict[str, Any]]]:
        found = [(key, _figures(own, since, until)) for key, own in _grouped(episodes, keys_of).items()]
        found.sort(key=lambda each: (-each[1].downtime_seconds, -each[1].episodes, str(each[0])))
        return [(key, vars(figures)) for key, figures in found]

    def models_of(episode: sa.Row[Any]) -> list[str]:
        """A server that is down as a whole takes all its models with it."""
        return [episode.model] if episode.model else served.get(_place(episode), []) if episode.down_until else []

    step = next((each for each in _STEPS if until - since <= each * _MOST_STEPS), (until - since) / _MOST_STEPS)
    return Report(
        since=since,
        until=until,
        total=_figures(episodes, since, until),
        workloads=[
            WorkloadFigures(**figures, **dict(zip(_PLACE, place, strict=True)))
            for place, figures in ranked(lambda episode: [_place(episode)])
        ],
        models=[ModelFigures(**figures, model=model) for model, figures in ranked(models_of)],
        causes=[CauseFigures(**figures, cause=cause) for cause, figures in ranked(lambda episode: [episode.cause])],
        step_seconds=int(step.total_seconds()),
        steps=_steps(episodes, since, until, timedelta(seconds=int(step.total_seconds()))),
    )


def _models_served(connection: sa.Connection, scope: Scope) -> dict[tuple[Any, ...], list[str]]:
    query = sa.select(*(workloads.c[name] for name in _PLACE), workloads.c.models).where(scope.of(workloads))
    return {_place(row): row.models for row in connection.execute(query)}


def _place(row: sa.Row[*tuple[Any, ...]]) -> tuple[Any, ...]:
    return row.cluster, row.namespace or None, row.workload


def _grouped(episodes: Episodes, keys_of: Callable[[sa.Row[Any]], Iterable[Key]]) -> dict[Key, list[sa.Row[Any]]]:
    groups = defaultdict(list)
    for episode in episodes:
        for key in keys_of(episode):
            groups[key].append(episode)
    return groups


def _figures(episodes: Episodes, since: datetime, until: datetime) -> Figures:
    def seconds_to(name: str) -> list[float]:
        return [(time - each.started_at).total_seconds() for each in episodes if (time := getattr(each, name))]

    to_acknowledge, to_recover = seconds_to("acknowledged_at"), seconds_to("recovered_at")
    return Figures(
        incidents=len({each.incident for each in episodes}),
        episodes=len(episodes),
        downtime_seconds=_seconds_within(_times_down(episodes), since, until),
        acknowledged=len(to_acknowledge),
        median_seconds_to_acknowledge=median(to_acknowledge) if to_acknowledge else None,
        recovered=len(to_recover),
        median_seconds_to_recover=median(to_recover) if to_recover else None,
    )


def _times_down(episodes: Episodes) -> list[tuple[datetime, datetime]]:
    """A workload that is down for two reasons at once is down once."""
    spans = []
    for own in _grouped(episodes, lambda each: [_place(each)] if each.down_until else []).values():
        reached = None
        for start, end in sorted((each.started_at, each.down_until) for each in own):
            spans.append((max(start, reached or start), reached := max(end, reached or end)))
    return spans


def _seconds_within(spans: list[tuple[datetime, datetime]], since: datetime, until: datetime) -> float:
    return sum(max(0.0, (min(end, until) - max(start, since)).total_seconds()) for start, end in spans)


def _steps(episodes: Episodes, since: datetime, until: datetime, step: timedelta) -> list[Step]:
    """They begin on the hour, or at midnight, so the first and the last may be covered in part."""
    spans, steps = _times_down(episodes), []
    start = since - timedelta(microseconds=from_datetime(since)) % min(step, timedelta(days=1))
    while start < until:
        first, last = max(start, since), min(start + step, until)
        began = sum(first <= each.started_at < last for each in episodes)
        steps.append(Step(start, began, _seconds_within(spans, first, last)))
        start += step
    return steps
