"""Diagnoses a log that was pasted or dropped."""

from collections.abc import AsyncGenerator

from fastapi import APIRouter, HTTPException, Request, Response
from python_multipart.exceptions import FormParserError
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from ingest.errors import BadInput
from ingest.limits import MAX_BODY_BYTES
from store.access.tokens import Caller
from web.dashboard.markup import as_markdown
from web.dashboard.rendering import render
from web.diagnosis import diagnose_files
from web.receiving.bodies import read_body
from web.security.guards import Reader
from web.services import App

router = APIRouter()
_MOST_SHOWN = 25
_MOST_FILES = 200


class _InMemory(MultiPartParser):
    """The page promises to store nothing, and Starlette would put a large file on disk."""

    spool_max_size = MAX_BODY_BYTES


@router.get("/diagnose")
def diagnose_page(request: Request, caller: Reader) -> Response:
    return _page(request, caller)


@router.post("/diagnose")
async def diagnose_form(request: Request, app: App, caller: Reader) -> Response:
    try:
        with app.intake.budget.share() as share:
            logs = await _logs_of(request, await read_body(request, share))
            diagnosis = await diagnose_files(app, logs)
    except BadInput as error:
        return _page(request, caller, 400, error=str(error))
    except HTTPException as error:
        return _page(request, caller, error.status_code, error=error.detail)
    return _page(
        request,
        caller,
        diagnosis=diagnosis,
        shown=[(incident, as_markdown(incident)) for incident in diagnosis.incidents[:_MOST_SHOWN]],
        sources=[name or "the pasted text" for name, _ in logs],
        causes=app.classifier.catalog.causes,
    )


def _page(request: Request, caller: Caller, status: int = 200, **values: object) -> Response:
    values = {"diagnosis": None, "error": None, "most_bytes": MAX_BODY_BYTES} | values
    response = render(request, caller, "diagnose.html", status, **values)
    # A browser shows its own error page on going back to a form's result that it was not allowed to keep.
    response.headers["Cache-Control"] = "private, no-cache"
    return response


async def _logs_of(request: Request, body: bytes) -> list[tuple[str, bytes]]:
    """Gives each file with its name, and the pasted text with none."""

    async def parts() -> AsyncGenerator[bytes, None]:
        yield body

    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        raise BadInput("this page takes a form; send a plain log to /api/v1/diagnose")
    try:
        form = await _InMemory(
            request.headers, parts(), max_files=_MOST_FILES, max_fields=1, max_part_size=MAX_BODY_BYTES
        ).parse()
    except (MultiPartException, FormParserError) as error:
        raise BadInput(f"the form cannot be read: {error}") from None
    try:
        files = [each for each in form.getlist("file") if isinstance(each, UploadFile) and (each.filename or each.size)]
        logs = [(file.filename or "", await file.read()) for file in files]
        if isinstance(text := form.get("log"), str) and text.strip():
            logs.append(("", text.encode(errors="replace")))
    finally:
        await form.close()
    if not any(log.strip() for _, log in logs):
        raise BadInput(f"the log{f' {logs[0][0]}' if logs else ''} is empty; paste one, or choose a file")
    return logs
