"""The route that a deploy gate polls."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from store.gate.reading import GateReading, read_gate
from store.gate.releases import Release
from web.api.incidents import Wanted
from web.api.status import save_refusals
from web.parameters import Name
from web.responses import json_response
from web.security.guards import Reader
from web.services import App

router = APIRouter(prefix="/api/v1", tags=["incidents"])


@router.get("/gate", response_model=GateReading, dependencies=[Depends(save_refusals)])
def get_gate(
    app: App,
    caller: Reader,
    wanted: Wanted,
    image: Annotated[Name | None, Query(description="Its registry and its digest may be left out.")] = None,
    revision: Annotated[Name | None, Query(description="A pod template's hash, or its ReplicaSet's name.")] = None,
) -> Response:
    """Lists the incidents of each workload's newest revision that fits, and says whether all its lines were read."""
    with app.transaction() as connection:
        return json_response(read_gate(connection, caller.scope, wanted, Release(image, revision), app.silent_after))
