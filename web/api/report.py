"""The route that sums a stretch of time up."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from store.reports.reliability import Report, build_report
from web.parameters import Moment, Name
from web.responses import json_response
from web.security.guards import Reader
from web.services import App

router = APIRouter(prefix="/api/v1", tags=["incidents"])


@router.get("/report", response_model=Report)
def get_report(
    app: App,
    caller: Reader,
    since: Annotated[Moment | None, Query(description="Without it, seven days before `until`.")] = None,
    until: Annotated[Moment | None, Query(description="Without it, now.")] = None,
    cluster: Name | None = None,
    namespace: Name | None = None,
    workload: Name | None = None,
) -> Response:
    """Gives downtime and the times to acknowledge and to recover: in all, and by workload, model and cause."""
    with app.transaction() as connection:
        names = {"cluster": cluster, "namespace": namespace, "workload": workload}
        return json_response(build_report(connection, caller.scope, since, until, **names))
