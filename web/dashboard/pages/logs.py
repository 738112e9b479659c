"""Stored lines."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from store.logs.following import list_lines
from store.logs.lines import LogFilter, lines_around
from store.reports import overview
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
    order: Literal["newest", "oldest"] = "newest"
    """Which end to start at. A page always reads downwards, as tracebacks do."""

    def wanted(self) -> LogFilter:
        names = self.cluster, self.namespace, self.workload, self.pod, self.container
        return LogFilter(*names, self.start, self.until, self.q)


@router.get("/logs")
def logs_page(request: Request, app: App, caller: Reader, query: Annotated[LogQuery, Query()]) -> Response:
    focus = cursor = None
    with app.transaction() as connection:
        if query.around:
            lines, focus = lines_around(connection, caller.scope, query.around, _PAGE_SIZE)
        else:
            backwards = query.order == "newest"
            page = list_lines(
                connection, caller.scope, query.wanted(), limit=_PAGE_SIZE, cursor=query.cursor, newest_first=backwards
            )
            lines, cursor = page.lines[::-1] if backwards else page.lines, page.next_cursor
        names = overview.known_names(connection, caller.scope)
    names["pod"] = sorted({line.pod for line in lines if line.pod})
    return render(request, caller, "logs.html", query=query, lines=lines, focus=focus, next_cursor=cursor, names=names)
