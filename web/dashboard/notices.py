"""Tells the page after a form what the form did, through a cookie that is read once."""

from dataclasses import dataclass
from urllib.parse import parse_qs, urlencode

from fastapi import Request, Response

from web.dashboard.links import see_other

COOKIE = "whydown_notice"


@dataclass
class Notice:
    text: str
    step: str
    """What the notice's button undoes, as a shortcut key is easily pressed by mistake."""


def go_back(path: str, text: str, step: str = "") -> Response:
    response = see_other(path)
    value = urlencode({"text": text, "step": step})
    response.set_cookie(COOKIE, value, max_age=30, httponly=True, samesite="strict")
    return response


def notice_of(request: Request) -> Notice | None:
    fields = parse_qs(request.cookies.get(COOKIE, ""))
    return Notice(fields["text"][0], fields.get("step", [""])[0]) if "text" in fields else None
