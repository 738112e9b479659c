"""The dashboard: pages rendered on the server, with a little JavaScript on top. docs/dashboard.md describes it."""

from urllib.parse import urlsplit

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

from web.dashboard.links import link, local, own_address, own_prefix, see_other
from web.dashboard.pages import (
    causes,
    diagnose,
    incident,
    logs,
    mute_rules,
    reference,
    report,
    sample_removal,
    setup,
    sign_in,
    stream,
    triage,
    workloads,
)
from web.dashboard.rendering import STATIC, render
from web.prefix import without_prefix
from web.problems import Problem


def install(app: FastAPI) -> None:
    """Adds the pages and their static files."""
    pages = (stream, incident, triage, mute_rules, logs, workloads, report, causes, diagnose)
    for module in (*pages, setup, sample_removal, reference, sign_in):
        app.include_router(module.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))


def error_page(request: Request, problem: Problem) -> Response:
    # A form's own address is no page to come back to.
    back = own_address(request) if request.method == "GET" else _referring_page(request)
    if problem.status == 401:
        return see_other(link("/login", next=back))
    return render(
        request, None, "error.html", problem.status, problem=problem, back=back, of_form=request.method != "GET"
    )


def _referring_page(request: Request) -> str:
    try:
        page = urlsplit(request.headers.get("referer", ""))
    except ValueError:
        return "/"
    return local(page._replace(scheme="", netloc="", path=without_prefix(page.path, own_prefix(request))).geturl())
