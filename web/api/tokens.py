"""The routes that manage tokens."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel, ConfigDict, Field

from store.access import tokens
from store.access.scope import EVERYTHING, Scope
from store.access.tokens import Caller, Permission, Token
from store.incidents.search import NotFound
from web.parameters import Name
from web.responses import json_response
from web.security.guards import Admin
from web.services import App


async def _unlimited(caller: Admin) -> None:
    if caller.scope != EVERYTHING:
        raise PermissionError("a token that is limited to a cluster or namespaces cannot manage tokens")


router = APIRouter(prefix="/api/v1/tokens", tags=["tokens"], dependencies=[Depends(_unlimited)])


class TokenRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    name: Annotated[Name, Field(min_length=1)]
    scopes: list[Permission] = Field(min_length=1)
    cluster: Annotated[Name, Field(min_length=1)] | None = None
    namespaces: list[Name] = Field([], max_length=1000)
    days: int | None = Field(None, ge=1, le=36_500, description="How long it lasts. Without it, until it is revoked.")


@dataclass
class NewToken(Token):
    token: str
    """Shown only this once."""


@dataclass
class Tokens:
    tokens: list[Token]


@router.get("", response_model=Tokens)
def list_tokens(app: App) -> Response:
    """Lists the stored tokens, without their secrets."""
    with app.transaction() as connection:
        return json_response(Tokens(tokens.list_tokens(connection)))


@router.post("", response_model=NewToken, status_code=201)
def create_token(app: App, wanted: TokenRequest) -> Response:
    """Creates a token."""
    holder = Caller(wanted.name, frozenset(wanted.scopes), Scope(wanted.cluster, tuple(wanted.namespaces)))
    with app.transaction() as connection:
        token, secret = tokens.create_token(connection, holder, timedelta(days=wanted.days) if wanted.days else None)
    return json_response(NewToken(**vars(token), token=secret), 201)


@router.delete("/{id}", status_code=204)
def revoke_token(app: App, id: str) -> None:
    """Revokes a token, and with it the sessions that it opened."""
    with app.transaction() as connection:
        if not tokens.revoke_token(connection, id):
            raise NotFound("there is no token with this id")
