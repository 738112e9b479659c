"""The catalog, and the page that drafts a new cause."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.concurrency import run_in_threadpool

from classifier.incidents.explain import general_remedy
from classifier.lookup import find_causes
from ingest.errors import BadInput
from store.access.tokens import Caller
from store.incidents.search import NotFound
from store.reports import overview
from store.teaching.outdated import count_outdated
from web import teaching
from web.dashboard.links import Fields
from web.dashboard.rendering import render
from web.parameters import Name
from web.security.guards import Reader, Triager
from web.services import App, Services

router = APIRouter()
_MOST_SHOWN = 25


class DraftForm(Fields):
    incident: Name
    text: str
    download: bool = False


@router.get("/causes")
def causes_page(request: Request, app: App, caller: Reader, q: Name = "") -> Response:
    with app.transaction() as connection:
        counts = overview.counts_by_cause(connection, caller.scope)
        outdated = count_outdated(connection, caller.scope)
    catalog = app.classifier.catalog
    busiest = sorted(catalog.causes, key=lambda id: (-counts[id].open, -counts[id].failures, id))
    causes = find_causes(q, catalog) if q else [catalog.causes[id] for id in busiest]
    reloading = {"problems": app.cause_problems, "outdated": outdated}
    return render(request, caller, "causes.html", status=200, q=q, causes=causes, counts=counts, **reloading)


@router.get("/causes/new")
async def new_cause_page(request: Request, app: App, caller: Triager, incident: Name) -> Response:
    draft = await run_in_threadpool(teaching.draft, app, caller.scope, incident)
    return await _draft_page(request, app, caller, incident, draft.text)


@router.post("/causes/new")
async def new_cause_form(request: Request, app: App, caller: Triager, form: Annotated[DraftForm, Form()]) -> Response:
    return await _draft_page(
        request, app, caller, form.incident, form.text.replace("\r\n", "\n"), download=form.download
    )


async def _draft_page(
    request: Request, app: Services, caller: Caller, incident: str, text: str, *, download: bool = False
) -> Response:
    """A file that would not load is shown again with its error, and never downloaded."""
    values = {"incident": incident, "text": text, "most_shown": _MOST_SHOWN}
    try:
        preview = await teaching.preview(app, caller.scope, text.encode(errors="replace"))
    except BadInput as error:
        return render(request, caller, "new_cause.html", 400, preview=None, error=str(error), **values)
    if download:
        name = {"Content-Disposition": f'attachment; filename="{preview.id.strip()}.yaml"'}
        return Response(text, headers=name, media_type="application/yaml")
    return render(request, caller, "new_cause.html", 200, preview=preview, error=None, **values)


@router.get("/causes/{id}")
def cause_page(request: Request, app: App, caller: Reader, id: str) -> Response:
    if not (cause := app.classifier.catalog.causes.get(id)):
        raise NotFound("the catalog has no cause with this id")
    with app.transaction() as connection:
        counts = overview.counts_by_cause(connection, caller.scope)[id]
    examples = [example if isinstance(example, str) else example.log for example in cause.examples[:3]]
    remedy = general_remedy(cause)
    return render(request, caller, "cause.html", cause=cause, counts=counts, remedy=remedy, examples=examples)
