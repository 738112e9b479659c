"""Stored lines."""

from typing import Annotated, Literal

import sqlalchemy as sa
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from store.access.scope import Scope
from store.logs.context import Context, Side, context_of
from store.logs.following import list_lines
from store.logs.lines import LogFilter
from store.logs.searching import search_box
from store.reports import overview
from store.terms import terms_of
from web.dashboard.links import Selection
from web.dashboard.rendering import render
from web.parameters import Name
from web.security.guards import Reader
from web.services import App

router = APIRouter()
_PAGE_SIZE = 300


class LogQuery(Selection):
    pod: Name | None = None
    container: Name | None = None
    around: Name | None = None
    side: Side = "around"
    """Which of the lines at `around` to show."""
    incident: Annotated[int, Field(gt=0)] | None = None
    """The incident that the reader came from."""
    order: Literal["newest", "oldest"] = "newest"
    """Which end to start at. A page always reads downwards, as tracebacks do."""


@router.get("/logs")
def logs_page(request: Request, app: App, caller: Reader, query: Annotated[LogQuery, Query()]) -> Response:
    cursor = None
    with app.transaction() as connection:
        if query.around:
            context = context_of(connection, caller.scope, query.around, _PAGE_SIZE, query.side)
            query = _narrowed_to(context, query)
        else:
            context, cursor = _listed(connection, caller.scope, query)
        names = overview.known_names(connection, caller.scope)
    names["pod"] = sorted({line.pod for line in context.lines if line.pod})
    terms = terms_of(query.q)
    return render(
        request, caller, "logs.html", query=query, context=context, terms=terms, next_cursor=cursor, names=names
    )


def _listed(connection: sa.Connection, scope: Scope, query: LogQuery) -> tuple[Context, str | None]:
    names = query.cluster, query.namespace, query.workload, query.pod, query.container
    wanted = LogFilter(*names, query.start, query.until, search_box(connection, scope, query.q))
    backwards = query.order == "newest"
    page = list_lines(connection, scope, wanted, limit=_PAGE_SIZE, cursor=query.cursor, newest_first=backwards)
    return Context(page.lines[::-1] if backwards else page.lines), page.next_cursor


def _narrowed_to(context: Context, query: LogQuery) -> LogQuery:
    """Fills the filters in, so that a search from here stays with the pod that is being read."""
    if not context.lines:
        return query
    line = context.lines[context.focus or 0]
    place = {"pod": line.pod} if line.pod else {"workload": line.workload}
    return query.model_copy(update={"cluster": line.cluster, "namespace": line.namespace, **place})
