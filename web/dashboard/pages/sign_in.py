"""Trades a token for a session's cookie. These are the only pages with no guard."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from store.access.tokens import SESSION_LIFE
from web.dashboard.links import local, see_other
from web.dashboard.rendering import render
from web.security.access import SESSION_COOKIE
from web.services import App

router = APIRouter()
Field = Annotated[str, Form()]


@router.get("/login")
def login_page(request: Request, app: App, next: str = "/") -> Response:
    if not app.access.required:
        return see_other(next)
    return render(request, None, "login.html", next=local(next), refused=False)


@router.post("/login")
def log_in(request: Request, app: App, token: Field = "", next: Field = "/") -> Response:
    if not (session := app.access.sign_in(token)):
        return render(request, None, "login.html", 401, next=local(next), refused=True)
    if earlier := request.cookies.get(SESSION_COOKIE):
        app.access.sign_out(earlier)
    response = see_other(next)
    response.set_cookie(
        SESSION_COOKIE,
        session,
        max_age=int(SESSION_LIFE.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=request.url.scheme == "https" or app.public_url.startswith("https:"),
    )
    return response


@router.post("/logout")
def log_out(request: Request, app: App) -> Response:
    if session := request.cookies.get(SESSION_COOKIE):
        app.access.sign_out(session)
    response = see_other("/login")
    response.delete_cookie(SESSION_COOKIE)
    return response
