"""Puts the web application together."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Collection

from fastapi import Depends, FastAPI, Request, Response
from starlette.types import ASGIApp

from web import dashboard, openapi, probes
from web.api import causes, gate, incidents, logs, purges, report, status, tokens, triage
from web.assistants import route as mcp
from web.parameters import no_unknown_parameters
from web.prefix import UnderPrefix, prefix_of
from web.problems import EXPECTED, problem_of, problem_response
from web.reads import ReadGate
from web.receiving import census, ingest, kubernetes, loki, otlp
from web.receiving import services as service_lists
from web.receiving.bodies import BodyLimits
from web.receiving.requests import count_refusal
from web.receiving.shortcut import AppWithShortcut, fluent_bit_route
from web.security.perimeter import PROBES, Perimeter
from web.services import Services

_FOR_PROGRAMS = ("/api/", "/v1/", "/loki/", "/mcp", "/metrics", "/openapi.json", *PROBES)


def create_app(services: Services, *, checks_host: bool = True, hosts: Collection[str] = ()) -> FastAPI:
    @contextlib.asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        syncing = asyncio.create_task(services.intake.keep_in_sync())
        yield
        syncing.cancel()
        await services.intake.sync()

    app = AppWithShortcut(
        title="whydown",
        summary="Folds model-server logs into a few incidents, each with its root cause and fix.",
        version=status.VERSION,
        lifespan=lifespan,
        # FastAPI's own pages would need no token, and load scripts from another host.
        openapi_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.services = services
    receiving = (ingest, otlp, loki, kubernetes, census, service_lists)
    for module in (*receiving, incidents, gate, report, triage, logs, causes, status, tokens, purges):
        app.include_router(module.router, dependencies=[Depends(no_unknown_parameters)])
    app.include_router(mcp.router)
    app.include_router(probes.router)
    app.include_router(openapi.router)
    dashboard.install(app)
    for kind in (*EXPECTED, Exception):
        app.add_exception_handler(kind, _answer_error)

    def guarded(app: ASGIApp) -> ASGIApp:
        return Perimeter(BodyLimits(app), checks_host=checks_host, hosts=hosts, public_url=services.public_url)

    app.add_middleware(ReadGate)
    app.add_middleware(guarded)
    app.add_middleware(UnderPrefix, prefix=prefix_of(services.public_url))
    app.shortcut = guarded(fluent_bit_route(_answer_error))
    openapi.complete_openapi(app)
    return app


async def _answer_error(request: Request, error: Exception) -> Response:
    problem = problem_of(error)
    await count_refusal(request, problem.status, problem.detail)
    if "text/html" in request.headers.get("accept", "") and not request.url.path.startswith(_FOR_PROGRAMS):
        return dashboard.error_page(request, problem)
    return problem_response(problem, getattr(error, "headers", None))
