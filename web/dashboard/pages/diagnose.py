"""Diagnoses a log that was pasted or dropped."""

from collections.abc import AsyncGenerator

from fastapi import APIRouter, Request, Response
from python_multipart.exceptions import FormParserError
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from ingest.errors import BadInput
from ingest.limits import MAX_BODY_BYTES
from web.dashboard.markup import as_markdown
from web.dashboard.rendering import render
from web.diagnosis import diagnose
from web.receiving.bodies import read_body
from web.security.guards import Reader
from web.services import App

router = APIRouter()
_MOST_SHOWN = 25


class _InMemory(MultiPartParser):
    """The page promises to store nothing, and Starlette would put a large file on disk."""

    spool_max_size = MAX_BODY_BYTES


@router.get("/diagnose")
def diagnose_page(request: Request, caller: Reader) -> Response:
    return render(request, caller, "diagnose.html", diagnosis=None, error=None)


@router.post("/diagnose")
async def diagnose_form(request: Request, app: App, caller: Reader) -> Response:
    try:
        with app.intake.budget.share() as share:
            log, source = await _log_of(request, await read_body(request, share))
            diagnosis = await diagnose(app, log, source=source)
    except BadInput as error:
        return render(request, caller, "diagnose.html", 400, diagnosis=None, error=str(error))
    shown = [(incident, as_markdown(incident)) for incident in diagnosis.incidents[:_MOST_SHOWN]]
    causes = app.classifier.catalog.causes
    return render(request, caller, "diagnose.html", diagnosis=diagnosis, shown=shown, causes=causes, error=None)


async def _log_of(request: Request, body: bytes) -> tuple[bytes, str]:
    """Gives the file and its name, or else the pasted text."""

    async def parts() -> AsyncGenerator[bytes, None]:
        yield body

    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        raise BadInput("this page takes a form; send a plain log to /api/v1/diagnose")
    try:
        form = await _InMemory(
            request.headers, parts(), max_files=1, max_fields=1, max_part_size=MAX_BODY_BYTES
        ).parse()
    except (MultiPartException, FormParserError) as error:
        raise BadInput(f"the form cannot be read: {error}") from None
    try:
        file, text = form.get("file"), form.get("log")
        if isinstance(file, UploadFile) and file.size:
            return await file.read(), file.filename or ""
        if isinstance(text, str) and text.strip():
            return text.encode(errors="replace"), ""
    finally:
        await form.close()
    raise BadInput("the log is empty; paste one, or choose a file")
