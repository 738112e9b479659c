"""The routes that say how whydown and its input are doing."""

from dataclasses import dataclass
from importlib.metadata import version

from fastapi import APIRouter, Depends, Response

from store.reports import health
from store.reports.health import Collector, Totals, WorkloadHealth
from store.teaching.outdated import count_outdated
from web.responses import json_response
from web.security.guards import Reader
from web.services import App

router = APIRouter(prefix="/api/v1", tags=["status"])
VERSION = version("whydown")


@dataclass
class ServerStatus(Totals):
    version: str
    catalog: str
    """Changes when a cause does."""
    slow_patterns: list[str]
    """The patterns that timed out in this process, and are switched off."""
    cause_problems: list[str]
    """Why this process cannot load the changed causes. It goes on with the last good ones."""
    workloads_outdated: int
    """How many are still to be read again after a change to the causes."""


@dataclass
class Workloads:
    workloads: list[WorkloadHealth]
    collectors: list[Collector]


async def save_refusals(app: App, _caller: Reader) -> None:
    await app.intake.sync()


@router.get("/status", response_model=ServerStatus, dependencies=[Depends(save_refusals)])
def get_status(app: App, caller: Reader) -> Response:
    """Counts what is stored, what waits for the worker, and what was turned away in the last day."""
    with app.transaction() as connection:
        totals = health.totals(connection, caller.scope)
        outdated = count_outdated(connection, caller.scope)
    catalog = app.classifier.catalog
    status = ServerStatus(
        **vars(totals),
        version=VERSION,
        catalog=catalog.version,
        slow_patterns=sorted(catalog.slow_patterns),
        cause_problems=list(app.cause_problems),
        workloads_outdated=outdated,
    )
    return json_response(status)


@router.get("/workloads", response_model=Workloads)
def list_workloads(app: App, caller: Reader) -> Response:
    """Gives each workload's health, worst first, and when each node's collector was last heard."""
    with app.transaction() as connection:
        workloads = health.list_workloads(connection, caller.scope, app.silent_after)
        return json_response(Workloads(workloads, health.list_collectors(connection, caller.scope, app.silent_after)))
