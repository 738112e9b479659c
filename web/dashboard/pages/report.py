"""Downtime, and how quickly it was answered and mended."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from store.reports import health, overview
from store.reports.reliability import build_report
from web.dashboard.charts import Axis, chart
from web.dashboard.links import Selection
from web.dashboard.pages.workloads import input_problems
from web.dashboard.rendering import render
from web.security.guards import Reader
from web.services import App

router = APIRouter()


@router.get("/report")
def report_page(request: Request, app: App, caller: Reader, query: Annotated[Selection, Query()]) -> Response:
    query.range = query.range or (None if query.since else "7d")
    with app.transaction() as connection:
        place = {"cluster": query.cluster, "namespace": query.namespace, "workload": query.workload}
        report = build_report(connection, caller.scope, query.start, query.until, **place)
        totals = health.totals(connection, caller.scope)
        problems = input_problems(totals, health.list_collectors(connection, caller.scope, app.silent_after))
        names = overview.known_names(connection, caller.scope)
    axis = Axis(report.steps[0].start, timedelta(seconds=report.step_seconds), len(report.steps))
    return render(
        request,
        caller,
        "report.html",
        query=query,
        report=report,
        chart=chart(axis, {"critical": [(step.start, round(step.downtime_seconds)) for step in report.steps]}),
        causes=app.classifier.catalog.causes,
        problems=problems,
        names=names,
        seconds=lambda count: timedelta(seconds=count),
    )
