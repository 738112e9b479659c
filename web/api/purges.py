"""The routes that remove what should not have been stored."""

from dataclasses import dataclass

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field

from store.purging import record
from store.purging.deletion import Place
from store.purging.record import Purge, PurgeOutcome
from store.purging.request import purge
from web.parameters import Name, Text
from web.responses import json_response
from web.security.guards import Admin
from web.services import App

router = APIRouter(prefix="/api/v1/purges", tags=["purges"])


class PurgeRequest(BaseModel):
    """Give `text`, or `pattern`, or the names of what to delete."""

    model_config = ConfigDict(extra="forbid")

    text: Text | None = None
    pattern: Text | None = Field(None, description="A regular expression, matched within each line.")
    cluster: Name | None = None
    namespace: Name | None = None
    workload: Name | None = None
    preview: bool = Field(True, description="Only `false` changes anything, and that cannot be undone.")


@dataclass
class Purges:
    purges: list[Purge]


@router.post("", response_model=PurgeOutcome)
def create_purge(app: App, caller: Admin, wanted: PurgeRequest) -> Response:
    """Redacts a text or a pattern everywhere, or deletes a workload, a namespace or a cluster."""
    place = Place(wanted.cluster, wanted.namespace, wanted.workload)
    return json_response(purge(app.engine, caller, wanted.text, wanted.pattern, place, preview=wanted.preview))


@router.get("", response_model=Purges)
def list_purges(app: App, caller: Admin) -> Response:
    """Says who purged when and how much, newest first, but never what a redaction removed."""
    with app.transaction() as connection:
        return json_response(Purges(record.list_purges(connection, caller.scope)))
