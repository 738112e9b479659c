"""The catalog."""

from fastapi import APIRouter, Request, Response

from classifier.incidents.explain import general_remedy
from store.incidents.search import NotFound
from store.reports import overview
from store.teaching.outdated import count_outdated
from web.dashboard.rendering import render
from web.parameters import Name
from web.security.guards import Reader
from web.services import App

router = APIRouter()


@router.get("/causes")
def causes_page(request: Request, app: App, caller: Reader, q: Name = "") -> Response:
    with app.transaction() as connection:
        counts = overview.counts_by_cause(connection, caller.scope)
        outdated = count_outdated(connection, caller.scope)
    causes = [
        cause
        for cause in app.classifier.catalog.causes.values()
        if all(word in f"{cause.id} {cause.summary} {cause.meaning}".lower() for word in q.lower().split())
    ]
    causes.sort(key=lambda cause: (-counts[cause.id].open, -counts[cause.id].failures, cause.id))
    reloading = {"problems": app.cause_problems, "outdated": outdated}
    return render(request, caller, "causes.html", status=200, q=q, causes=causes, counts=counts, **reloading)


@router.get("/causes/{id}")
def cause_page(request: Request, app: App, caller: Reader, id: str) -> Response:
    if not (cause := app.classifier.catalog.causes.get(id)):
        raise NotFound("the catalog has no cause with this id")
    with app.transaction() as connection:
        counts = overview.counts_by_cause(connection, caller.scope)[id]
    examples = [example if isinstance(example, str) else example.log for example in cause.examples[:3]]
    remedy = general_remedy(cause)
    return render(request, caller, "cause.html", cause=cause, counts=counts, remedy=remedy, examples=examples)
