"""Fills the templates in."""

import hashlib
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
from fastapi import Request, Response
from fastapi.responses import HTMLResponse

from classifier.changes import wording as changes
from classifier.incidents import wording
from classifier.incidents.incident import OVER
from store.access.tokens import Caller
from web.dashboard import formats, links, markup, notices
from web.prefix import with_prefixed_links
from web.security.access import SESSION_COOKIE

HERE = Path(__file__).parent
STATIC = HERE / "static"
_STAMP = hashlib.sha256(b"".join(file.read_bytes() for file in sorted(STATIC.iterdir()))).hexdigest()[:8]

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE / "templates"),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(
    when=formats.when,
    headline=formats.headline,
    tone=formats.tone,
    compact=formats.compact,
    log_text=formats.log_text,
    limits=formats.limits,
    within=formats.within,
    sentence=formats.sentence,
    first_sentence=formats.first_sentence,
    frame_runs=formats.frame_runs,
    markdown=markup.to_html,
    snippet=markup.snippet,
    inline_snippet=markup.inline_snippet,
    plural=wording.plural,
    duration=wording.duration,
    frequency=wording.frequency,
    place=wording.place,
    number="{:,}".format,
    percent="{:.0%}".format,
)
_templates.tests.update(new=formats.is_new, given=lambda name, query: bool(getattr(query, name)))
_templates.globals.update(
    link=links.link,
    # The stamp makes a browser fetch the files again after an upgrade.
    static=lambda name: f"/static/{name}?v={_STAMP}",
    PATTERNS=wording.PATTERN_NAMES,
    CHANGES=changes,
    OVER=OVER,
    SPANS=links.SPANS,
)


def render(request: Request, caller: Caller | None, template: str, status: int = 200, **values: Any) -> Response:
    html = _templates.get_template(template).render(
        path=request.url.path,
        here=links.own_address(request),
        changed=partial(links.changed, request),
        caller=caller,
        may_triage=bool(caller and caller.may("triage")),
        signed_in=SESSION_COOKIE in request.cookies,
        notice=notices.notice_of(request),
        **values,
    )
    response = HTMLResponse(with_prefixed_links(html, links.own_prefix(request)), status)
    if notices.COOKIE in request.cookies:
        response.delete_cookie(notices.COOKIE)
    return response
