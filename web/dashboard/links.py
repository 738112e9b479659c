"""Addresses within the dashboard, and the filters that travel in them."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any, Literal
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, model_validator

from ingest.chunk import NODE_PREFIX
from web.parameters import Moment, Name
from web.prefix import prefix_of

Span = Literal["1h", "6h", "24h", "7d", "30d"]
SPANS: dict[Span, tuple[str, timedelta]] = {
    "1h": ("hour", timedelta(hours=1)),
    "6h": ("6 hours", timedelta(hours=6)),
    "24h": ("24 hours", timedelta(days=1)),
    "7d": ("7 days", timedelta(days=7)),
    "30d": ("30 days", timedelta(days=30)),
}
# A browser reads `//host`, `/\host` and either with a tab in it as another site.
_LOCAL_PATH = re.compile(r"/(?!/)[!-\[\]-~]*")


class Fields(BaseModel):
    """What a form sends. A field that was left blank was not given."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in values.items() if value != ""}


class Selection(Fields):
    """The filters that incidents and logs share."""

    q: Name | None = None
    cluster: Name | None = None
    namespace: Name | None = None
    workload: Name | None = None
    range: Span | None = None
    since: Moment | None = None
    until: Moment | None = None
    cursor: Name | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_place_split(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Takes a workload as the pages print it, with its namespace."""
        namespace, slash, name = (workload := str(values.get("workload", "")).strip()).partition("/")
        is_place = slash and not workload.startswith(NODE_PREFIX)
        return values | {"namespace": namespace, "workload": name} if is_place else values

    @property
    def start(self) -> datetime | None:
        return self.since or ((self.until or datetime.now(UTC)) - SPANS[self.range][1] if self.range else None)


def end_of(span: str | None) -> datetime | None:
    return next((datetime.now(UTC) + length for name, (_, length) in SPANS.items() if name == span), None)


def link(path: str, /, **parameters: Any) -> str:
    given = {
        name: f"{value:%Y-%m-%dT%H:%M:%SZ}" if isinstance(value, datetime) else value
        for name, value in parameters.items()
        if value
    }
    return f"{path}?{urlencode(given, safe=':')}" if given else path


def changed(request: Request, /, **changes: Any) -> str:
    """Gives this page with some parameters changed, from its start unless a cursor is one of them."""
    return link(request.url.path, **{**request.query_params, "cursor": None, **changes})


def own_address(request: Request) -> str:
    return changed(request, cursor=request.query_params.get("cursor"))


def local(path: str) -> str:
    return path if _LOCAL_PATH.fullmatch(path) else "/"


def see_other(path: str) -> RedirectResponse:
    return RedirectResponse(local(path), 303)


def public_address(request: Request) -> str:
    return str(request.app.state.services.public_url or request.base_url).rstrip("/")


def own_prefix(request: Request) -> str:
    return prefix_of(request.app.state.services.public_url)
