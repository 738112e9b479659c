"""One incident."""

from typing import Annotated

import sqlalchemy as sa
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse

from classifier.incidents import wording
from store.access.scope import Scope
from store.incidents import search
from store.incidents.failures import latest_times, list_failures
from store.incidents.search import IncidentFilter
from store.incidents.stored import StoredIncident
from store.logs.context import Context, context_of
from store.reports import overview
from web.dashboard.links import Fields, public_address
from web.dashboard.markup import as_markdown
from web.dashboard.rendering import render
from web.dashboard.timeline import timeline_of
from web.parameters import Name
from web.security.guards import Reader
from web.services import App

router = APIRouter()
_CHARTED_FAILURES = 2000
_LISTED_FAILURES = 20
_LINES_AROUND = 60
_MOST_RELATED = 12


class IncidentQuery(Fields):
    around: Name | None = None
    """The failure whose log is shown."""
    cursor: Name | None = None


@router.get("/incidents/{id}")
def incident_page(
    request: Request, app: App, caller: Reader, id: str, query: Annotated[IncidentQuery, Query()]
) -> Response:
    scope = caller.scope
    with app.transaction() as connection:
        version = overview.version(connection, scope)
        incident = search.get_incident(connection, scope, id)
        if incident.id != id:
            return RedirectResponse(f"/incidents/{incident.id}")
        charted = latest_times(connection, incident, _CHARTED_FAILURES)
        listed = list_failures(connection, incident, _LISTED_FAILURES, query.cursor)
        position = query.around or next((failure.position for failure in listed.failures), None)
        context = context_of(connection, scope, position, _LINES_AROUND) if position else Context()
        in_workload = IncidentFilter(incident.cluster, incident.namespace or "", incident.workload)
        in_group = IncidentFilter(group=incident.group) if incident.group_size > 1 else None
        related = {
            "timeline": timeline_of(incident, charted, overview.restarts(connection, incident)),
            "history": search.history_of(connection, incident),
            "merged": search.merged_into(connection, scope, incident.id),
            "precedents": overview.precedents(connection, scope, incident),
            "node_incidents": search.load_incidents(connection, scope, list(map(int, incident.node_incidents))),
            "siblings": _others(connection, scope, incident, in_workload),
            "lead": search.leads_of(connection, scope, [incident]).get(incident.caused_by or ""),
            "members": _others(connection, scope, incident, in_group) if in_group else [],
        }
    period = wording.period(incident)
    return render(
        request,
        caller,
        "incident.html",
        status=200,
        version=version,
        incident=incident,
        failures=listed,
        paged=query.cursor,
        position=position,
        context=context,
        period=period,
        rate=period and wording.rate(period),
        causes=app.classifier.catalog.causes,
        report=_report(request, incident),
        **related,
    )


@router.get("/incidents/{id}/markdown")
def incident_markdown(request: Request, app: App, caller: Reader, id: str) -> Response:
    with app.transaction() as connection:
        return PlainTextResponse(_report(request, search.get_incident(connection, caller.scope, id)))


def _report(request: Request, incident: StoredIncident) -> str:
    return as_markdown(incident, f"{public_address(request)}/incidents/{incident.id}")


def _others(
    connection: sa.Connection, scope: Scope, incident: StoredIncident, wanted: IncidentFilter
) -> list[StoredIncident]:
    found = search.list_incidents(connection, scope, wanted, limit=_MOST_RELATED + 1).incidents
    return [each for each in found if each.id != incident.id][:_MOST_RELATED]
