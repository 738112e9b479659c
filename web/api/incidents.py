"""The routes that read incidents."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import RedirectResponse

from classifier.incidents.incident import Condition, Pattern, Severity
from store.incidents import search
from store.incidents.failures import FailurePage, list_failures
from store.incidents.search import ChangePage, HistoryEntry, IncidentFilter, IncidentPage, Sort
from store.incidents.stored import Status, StoredIncident
from web.parameters import Moment, Name
from web.responses import json_response
from web.security.guards import Reader
from web.services import App

router = APIRouter(prefix="/api/v1", tags=["incidents"])
Limit = Annotated[int, Query(ge=1, le=10_000)]
_MOST_IN_A_PAGE = 1000


@dataclass
class History:
    history: list[HistoryEntry]
    merged: list[str]
    """The incidents that were merged into this one."""


async def _incident_filter(
    cluster: Name | None = None,
    namespace: Name | None = None,
    workload: Name | None = None,
    node: Name | None = None,
    model: Name | None = None,
    cause: Annotated[list[Name] | None, Query()] = None,
    status: Annotated[list[Status] | None, Query(description="Without it, all but `retracted`.")] = None,
    severity: Annotated[list[Severity] | None, Query()] = None,
    pattern: Annotated[list[Pattern] | None, Query()] = None,
    since: Annotated[Moment | None, Query(description="Last seen at or after.")] = None,
    until: Annotated[Moment | None, Query(description="First seen at or before.")] = None,
    q: Annotated[Name | None, Query(description="Words of the title, cause, names or evidence.")] = None,
    group: Name | None = None,
    condition: Annotated[list[Condition | Literal["unknown"]] | None, Query(description="`unknown` is null.")] = None,
) -> IncidentFilter:
    lists = (cause or (), status or (), severity or (), pattern or ())
    return IncidentFilter(cluster, namespace, workload, node, model, *lists, since, until, q, group, condition or ())


Wanted = Annotated[IncidentFilter, Depends(_incident_filter)]


@router.get("/incidents", response_model=IncidentPage)
def list_incidents(
    app: App,
    caller: Reader,
    wanted: Wanted,
    sort: Sort = "attention",
    collapse: Annotated[bool, Query(description="List one incident for each group.")] = False,
    limit: Limit = _MOST_IN_A_PAGE,
    cursor: Name | None = None,
) -> Response:
    """Lists incidents, at most 1,000 to a page. A filter that is given twice matches either value."""
    size = min(limit, _MOST_IN_A_PAGE)
    with app.transaction() as connection:
        page = search.list_incidents(
            connection, caller.scope, wanted, sort=sort, limit=size, cursor=cursor, collapse=collapse
        )
    return json_response(page)


@router.get("/changes", response_model=ChangePage)
def list_changes(app: App, caller: Reader, cursor: Name | None = None, limit: Limit = _MOST_IN_A_PAGE) -> Response:
    """Gives the incidents that changed since the cursor, in commit order. Poll with `next_cursor` to miss nothing."""
    with app.transaction() as connection:
        return json_response(search.changes_since(connection, caller.scope, cursor, min(limit, _MOST_IN_A_PAGE)))


@router.get("/incidents/{id}", response_model=StoredIncident, responses={307: {"description": "Absorbed or merged"}})
def get_incident(app: App, caller: Reader, id: str) -> Response:
    """Gives one incident. One that another has absorbed redirects to it."""
    with app.transaction() as connection:
        incident = search.get_incident(connection, caller.scope, id)
    return json_response(incident) if incident.id == id else RedirectResponse(f"/api/v1/incidents/{incident.id}")


@router.get("/incidents/{id}/failures", response_model=FailurePage)
def get_failures(app: App, caller: Reader, id: str, limit: Limit = 100, cursor: Name | None = None) -> Response:
    """Lists each time that it happened, newest first, for as long as its logs are kept."""
    with app.transaction() as connection:
        return json_response(
            list_failures(connection, search.get_incident(connection, caller.scope, id), limit, cursor)
        )


@router.get("/incidents/{id}/history", response_model=History)
def get_history(app: App, caller: Reader, id: str) -> Response:
    """Gives every change and note, oldest first."""
    with app.transaction() as connection:
        incident = search.get_incident(connection, caller.scope, id)
        merged = [each.id for each in search.merged_into(connection, caller.scope, incident.id)]
        return json_response(History(search.history_of(connection, incident), merged))
