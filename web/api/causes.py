"""The catalog, and diagnosis on request."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from classifier.diagnosis import Diagnosis
from classifier.incidents.explain import general_remedy
from web.diagnosis import diagnose
from web.parameters import Name
from web.receiving.bodies import read_body
from web.receiving.requests import raw_body
from web.responses import json_response
from web.security.guards import Reader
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


@router.post("/diagnose", response_model=Diagnosis, openapi_extra=raw_body("text/plain"))
async def diagnose_log(app: App, _caller: Reader, request: Request, source: Name = "") -> Response:
    """Gives what `whydown scan --json` gives for the body, and stores nothing."""
    with app.intake.budget.share() as share:
        body, encoding = await read_body(request, share), request.headers.get("content-encoding", "")
        return json_response(await diagnose(app, body, source=source, encoding=encoding))
