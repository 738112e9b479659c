"""The list of incidents."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

import sqlalchemy as sa
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import PlainTextResponse

from classifier.incidents.incident import SEVERITIES, Condition, Pattern, Severity
from store.access.scope import Scope
from store.incidents import search
from store.incidents.changes import NEEDS_ATTENTION
from store.incidents.search import IncidentFilter, Sort
from store.incidents.stored import StoredIncident
from store.reports import health, overview
from store.reports.overview import GroupTotals
from web.dashboard.charts import HALF_HOUR, Axis, Chart, chart, points_of
from web.dashboard.links import Selection
from web.dashboard.pages.setup import setup_page
from web.dashboard.pages.workloads import input_problems
from web.dashboard.rendering import render
from web.parameters import Name
from web.security.guards import Reader
from web.services import App, Services

router = APIRouter()
View = Literal["active", "open", "acknowledged", "muted", "resolved", "all"]
_VIEWS: dict[str, tuple[str, ...]] = {
    "active": NEEDS_ATTENTION,
    **{status: (status,) for status in ("open", "acknowledged", "muted", "resolved")},
    "all": ("open", "acknowledged", "muted", "resolved"),
}
_PAGE_SIZE = 50
_DAY = timedelta(days=1)
_SHORTEST_CHART = timedelta(hours=6)


class StreamQuery(Selection):
    status: View = "active"
    severity: Severity | Literal["all"] | None = None
    condition: Condition | Literal["unknown"] | None = None
    pattern: Pattern | None = None
    cause: Name | None = None
    model: Name | None = None
    node: Name | None = None
    group: Name | None = None
    sort: Sort = "attention"

    def wanted(self) -> IncidentFilter:
        severities = {None: ("critical", "error"), "all": ()}.get(self.severity, (str(self.severity),))
        return IncidentFilter(
            **self.model_dump(include={"cluster", "namespace", "workload", "node", "model", "until", "q", "group"}),
            cause=[self.cause] if self.cause else (),
            pattern=[self.pattern] if self.pattern else (),
            conditions=[self.condition] if self.condition else (),
            status=_VIEWS[self.status],
            severity=severities,
            since=self.start,
        )


@dataclass
class Row:
    incident: StoredIncident
    group: GroupTotals | None
    """Set if the row stands for several members of a group."""
    sparkline: Chart
    worst: StoredIncident
    """The member whose condition it shows."""
    alike: int
    """How many of the group's workloads are in that condition."""
    lead: StoredIncident | None
    """That of its outage, if the row shows another member."""


@router.get("/")
def incidents_page(request: Request, app: App, caller: Reader, query: Annotated[StreamQuery, Query()]) -> Response:
    scope = caller.scope
    with app.transaction() as connection:
        version = overview.version(connection, scope)
        totals = health.totals(connection, scope)
        problems = input_problems(totals, health.list_collectors(connection, scope, app.silent_after))
        if not totals.lines_stored and not totals.incidents:
            return setup_page(request, caller, version=version, problems=problems)
        listing = _listing(connection, app, scope, query)
    return render(
        request,
        caller,
        "stream.html",
        query=query,
        version=version,
        totals=totals,
        incident_count=sum(totals.incidents.get(status, 0) for status in _VIEWS["all"]),
        problems=problems,
        cause_problems=app.cause_problems,
        **listing,
    )


@router.get("/live")
def live_version(app: App, caller: Reader) -> Response:
    """An open page asks for this, and fetches itself again only when it has changed."""
    with app.transaction() as connection:
        return PlainTextResponse(overview.version(connection, caller.scope))


def _listing(connection: sa.Connection, app: Services, scope: Scope, query: StreamQuery) -> dict[str, Any]:
    wanted, collapse = query.wanted(), not query.group
    page = search.list_incidents(
        connection, scope, wanted, sort=query.sort, limit=_PAGE_SIZE, cursor=query.cursor, collapse=collapse
    )
    counts = overview.count_rows(connection, scope, wanted, _VIEWS)
    axis = _axis(query, counts.latest)
    activity = overview.activity_by_severity(connection, scope, wanted, axis.half_hours)
    names = overview.known_names(connection, scope)
    return {
        "rows": _rows(connection, scope, wanted, page.incidents, axis),
        "next_cursor": page.next_cursor,
        "counts": counts,
        "chart": chart(axis, {severity: points_of(activity.get(severity, {})) for severity in SEVERITIES}),
        "failures": overview.count_failures(connection, scope),
        "names": names | {"cause": ["unknown", *sorted(app.classifier.catalog.causes)]},
    }


def _axis(query: StreamQuery, latest: datetime | None) -> Axis:
    """With no time asked for, it shows the last day, or else the last day on which something failed."""
    end = query.until or datetime.now(UTC)
    if query.start:
        return Axis.covering(min(query.start, end - _SHORTEST_CHART), end)
    if latest and latest < end - _DAY:
        end = latest
    return Axis.covering(end - _DAY + HALF_HOUR, end)


def _rows(
    connection: sa.Connection, scope: Scope, wanted: IncidentFilter, incidents: list[StoredIncident], axis: Axis
) -> list[Row]:
    groups = {each.group for each in incidents if each.group and not wanted.group}
    totals = {
        key: each for key, each in overview.group_totals(connection, scope, wanted, groups).items() if each.ids[1:]
    }
    activity = overview.activity_by_group(connection, scope, wanted, totals, axis.half_hours)
    worst = overview.worst_members(connection, scope, wanted, totals)
    leads = search.leads_of(connection, scope, incidents)
    rows = []
    for incident in incidents:
        group = totals.get(incident.group or "")
        own = [(each.start, each.count) for each in incident.activity]
        points = points_of(activity.get(incident.group or "", {})) if group else own
        sparkline = chart(axis, {incident.severity: points})
        lead = leads.get(incident.caused_by or "")
        rows.append(Row(incident, group, sparkline, *worst.get(incident.group or "", (incident, 1)), lead))
    return rows
