"""The dependencies by which a route says who may call it. Every route but the probes and the sign-in page has one."""

from typing import Annotated

from fastapi import Depends, Request

from store.access.tokens import Caller, Permission
from web.services import services_of


class Needs:
    def __init__(self, permission: Permission) -> None:
        self._permission = permission

    async def __call__(self, request: Request) -> Caller:
        return await (await services_of(request)).access.authorise(request, self._permission)


Shipper = Annotated[Caller, Depends(Needs("ingest"))]
Reader = Annotated[Caller, Depends(Needs("read"))]
Triager = Annotated[Caller, Depends(Needs("triage"))]
Admin = Annotated[Caller, Depends(Needs("admin"))]
