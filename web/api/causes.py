"""The catalog, drafts of new causes, and diagnosis on request."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from classifier.diagnosis import Diagnosis
from classifier.incidents.explain import general_remedy
from classifier.teaching.draft import Draft
from classifier.teaching.preview import Preview
from web import teaching
from web.diagnosis import diagnose
from web.parameters import Name
from web.receiving.bodies import read_body
from web.receiving.requests import raw_body
from web.responses import json_response
from web.security.guards import Reader, Triager
from web.services import App

router = APIRouter(prefix="/api/v1", tags=["causes"])


@dataclass
class CauseEntry:
    id: str
    summary: str
    meaning: str
    remedy: str
    docs: str | None


@dataclass
class Causes:
    causes: list[CauseEntry]


@router.get("/causes", response_model=Causes)
def list_causes(app: App, _caller: Reader) -> Response:
    """Gives the catalog."""
    entries = [
        CauseEntry(cause.id, cause.summary, cause.meaning.strip(), general_remedy(cause), cause.docs or None)
        for cause in app.classifier.catalog.causes.values()
    ]
    return json_response(Causes(entries))


@router.get("/causes/draft", response_model=Draft)
def draft_cause(app: App, caller: Reader, incident: Name, id: Name = "") -> Response:
    """Drafts a cause file from an incident. Without `id`, it makes one up."""
    return json_response(teaching.draft(app, caller.scope, incident, id))


@router.post("/causes/preview", response_model=Preview, openapi_extra=raw_body("application/yaml"))
async def preview_cause(app: App, caller: Triager, request: Request) -> Response:
    """Says which stored incidents the cause file in the body would match, and changes nothing."""
    body, encoding = await request.body(), request.headers.get("content-encoding", "")
    return json_response(await teaching.preview(app, caller.scope, body, encoding))


@router.post("/diagnose", response_model=Diagnosis, openapi_extra=raw_body("text/plain"))
async def diagnose_log(app: App, _caller: Reader, request: Request, source: Name = "") -> Response:
    """Gives what `whydown scan --json` gives for the body, and stores nothing."""
    with app.intake.budget.share() as share:
        body, encoding = await read_body(request, share), request.headers.get("content-encoding", "")
        return json_response(await diagnose(app, body, source=source, encoding=encoding))
