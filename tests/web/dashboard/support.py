"""Reads pages without a browser."""

import html
import re

from tests.support.records import traceback

BROWSER = {"Accept": "text/html", "Origin": "http://localhost"}
PHONE = {"width": 375, "height": 740}


def page(site, path, status=200):
    reply = site.http.get(path, headers=BROWSER)
    assert reply.status_code == status, reply.text
    return reply.text


def words(markup):
    """Gives a page's text, with single spaces."""
    flowing = re.sub(r"</?(?:a|strong|time|code)\b[^>]*>", "", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", flowing)).split())


def titles(markup):
    return [words(title) for title in re.findall(r'<a class="title"[^>]*>(.*?)</a>', markup)]


def next_page(markup):
    found = re.search(r'rel="next" href="([^"]*)"', markup)
    return html.unescape(found[1]) if found else None


def submit(site, path, status=303, **fields):
    reply = site.http.post(path, data=fields, headers=BROWSER, follow_redirects=False)
    assert reply.status_code == status, reply.text
    return reply


def missing(module):
    return traceback(f"ModuleNotFoundError: No module named '{module}'")
