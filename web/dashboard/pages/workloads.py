"""Each workload's health, and that of the input."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field

from classifier.incidents import wording
from ingest.flaws import MASKED_WHOLE, UNKNOWN_SHAPE
from store.incidents.search import load_incidents
from store.logs.turned_away import MISSING_PIECES
from store.reports import health, overview
from store.reports.health import Collector, Totals
from web.api.status import save_refusals
from web.dashboard.links import Fields
from web.dashboard.rendering import render
from web.parameters import Name
from web.security.guards import Reader
from web.services import App

router = APIRouter()
_PAGE_SIZE = 100
_LAGGING = timedelta(minutes=1)
_LATELY = timedelta(hours=1)
_FATES = {UNKNOWN_SHAPE: "of an unknown shape", MASKED_WHOLE: "masked whole", MISSING_PIECES: "with missing pieces"}


class WorkloadQuery(Fields):
    q: Name = ""
    page: int = Field(1, ge=1)


def input_problems(totals: Totals, collectors: list[Collector]) -> list[str]:
    """Says why an absence of incidents may mean nothing."""
    recent = [each for each in totals.turned_away if each.last_at > datetime.now(UTC) - _LATELY]
    refused = sum(each.count for each in recent if each.unit == "requests")
    lines: Counter[str] = Counter()
    for each in recent:
        if each.unit == "lines" and each.reason != "excluded":
            lines[_FATES.get(each.reason, "dropped")] += each.count
    silent = sum(collector.silent for collector in collectors)
    lag = timedelta(seconds=totals.lag_seconds)
    problems = (
        (silent, f"{wording.plural(silent, 'collector')} fell silent"),
        (refused, f"{wording.plural(refused, 'request')} refused"),
        *((count, f"{wording.plural(count, 'line')} {fate}") for fate, count in lines.items()),
        (lag > _LAGGING, f"classifying is {wording.duration(lag)} behind"),
        (totals.lines_set_aside, f"{wording.plural(totals.lines_set_aside, 'line')} could not be classified"),
    )
    return [text for holds, text in problems if holds]


@router.get("/workloads", dependencies=[Depends(save_refusals)])
def workloads_page(request: Request, app: App, caller: Reader, query: Annotated[WorkloadQuery, Query()]) -> Response:
    with app.transaction() as connection:
        version = overview.version(connection, caller.scope)
        totals = health.totals(connection, caller.scope)
        collectors = health.list_collectors(connection, caller.scope, app.silent_after)
        workloads = health.list_workloads(connection, caller.scope, app.silent_after)
    matching = [
        each
        for each in workloads
        if query.q.lower() in f"{each.cluster} {each.namespace or ''}/{each.workload} {' '.join(each.models)}".lower()
    ]
    end = query.page * _PAGE_SIZE
    shown = matching[end - _PAGE_SIZE : end]
    with app.transaction() as connection:
        ids = [int(each.worst_incident) for each in shown if each.worst_incident]
        worst = {each.id: each for each in load_incidents(connection, caller.scope, ids)}
    return render(
        request,
        caller,
        "workloads.html",
        query=query,
        version=version,
        workloads=shown,
        worst=worst,
        more=len(matching) > end,
        totals=totals,
        lag=timedelta(seconds=totals.lag_seconds),
        collectors=sorted(collectors, key=lambda collector: not collector.silent),
        problems=input_problems(totals, collectors),
        quiet_before=datetime.now(UTC) - app.silent_after,
    )
