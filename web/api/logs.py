"""The route that reads stored lines."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from store.logs.context import lines_around
from store.logs.following import LogPage, list_lines
from store.logs.lines import LogFilter
from store.logs.searching import phrase
from web.parameters import Moment, Name
from web.responses import json_response
from web.security.guards import Reader
from web.services import App

router = APIRouter(prefix="/api/v1", tags=["logs"])


@router.get("/logs", response_model=LogPage)
def list_logs(
    app: App,
    caller: Reader,
    cluster: Name | None = None,
    namespace: Name | None = None,
    workload: Name | None = None,
    pod: Name | None = None,
    container: Name | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
    q: Annotated[
        Name | None, Query(description="Text that the line holds, in either case, colour codes aside.")
    ] = None,
    around: Annotated[Name | None, Query(description="A `position`. Other filters are then not used.")] = None,
    order: Literal["oldest", "newest"] = "oldest",
    limit: Annotated[int, Query(ge=1, le=10_000)] = 1000,
    cursor: Name | None = None,
) -> Response:
    """Lists lines. Each container's come in their order; containers take turns a batch at a time.

    Lines that are stored after the first page follow in the order of arrival. Poll with `end_cursor` to miss none.
    """
    wanted = LogFilter(cluster, namespace, workload, pod, container, since, until, phrase(q))
    with app.transaction() as connection:
        if around:
            return json_response(LogPage(lines_around(connection, caller.scope, around, limit), None))
        backwards = order == "newest"
        page = list_lines(connection, caller.scope, wanted, limit=limit, cursor=cursor, newest_first=backwards)
    return json_response(page)
