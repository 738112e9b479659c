"""whydown under a path, behind nginx."""

import contextlib
import html
import re
from urllib.parse import urljoin, urlsplit

import httpx
import pytest
from fastapi.routing import iter_route_contexts
from playwright.sync_api import expect

from tests.support.nginx import nginx
from tests.support.sites import free_port, run_whydown
from tests.web.dashboard.support import missing, page, submit, words
from web.dashboard.rendering import STATIC

TOKEN = "on-call-0123456789abcdef"
PREFIX = "/ops/whydown"
LOCATIONS = {
    "stripping": "location {prefix}/ {{ proxy_pass {upstream}/; proxy_redirect off; }}",
    "keeping": "location {prefix} {{ proxy_pass {upstream}; proxy_redirect off; proxy_set_header Host $http_host; }}",
}


@pytest.fixture
def behind_nginx(serve, tmp_path):
    """Gives a function that starts both, and gives the server with its public address."""
    with contextlib.ExitStack() as stack:

        def start(location, certificate=None):
            port = free_port()
            address = f"{'https' if certificate else 'http'}://localhost:{port}{PREFIX}"
            server = serve(token=TOKEN, WHYDOWN_PUBLIC_URL=address, WHYDOWN_TOKENS=f"{TOKEN} scopes=admin")
            location = LOCATIONS[location].format(prefix=PREFIX, upstream=server.url)
            stack.enter_context(nginx(tmp_path, port, location, certificate))
            return server, address

        yield start


def crawl(http, start):
    """Follows one link for each page and last parameter, and gives every address on this host that it met."""
    waiting, named, shapes = list(start), set(start), set()
    while waiting:
        reply = http.get(address := waiting.pop())
        assert reply.status_code < 400 or reply.status_code in (401, 405), address
        is_page = "text/html" in reply.headers.get("content-type", "")
        found = re.findall(r"""\b(?:href|src|\w*action)=["']?([^"'\s>]+)""", reply.text) if is_page else []
        for link in (urljoin(address, html.unescape(each)) for each in [*found, reply.headers.get("location", "")]):
            if urlsplit(link).hostname in ("localhost", "127.0.0.1"):
                named.add(link)
                if (shape := re.sub(r"\d+|(?<=\?).*&|=.*|(?<=/causes/).*", "", link)) not in shapes:
                    shapes.add(shape)
                    waiting.append(link)
    return named


@pytest.mark.parametrize("location", LOCATIONS)
def test_no_page_or_redirect_leaves_the_prefix(behind_nginx, site, location):
    server, address = behind_nginx(location)
    origin = address.removesuffix(PREFIX)
    routes = [route for route in iter_route_contexts(site.http.app.routes) if "GET" in (route.methods or ())]
    pages = [address + route.path for route in routes if not re.match(r"/api/|/mcp|/causes/new|.*\{", route.path)]
    with httpx.Client(headers={"Accept": "text/html", "Origin": origin}, trust_env=False, timeout=60) as http:
        named = crawl(http, [address, f"{address}/logs/", *pages])
        assert f"{address}/login?next=%2Flogs" in named
        signed_in = http.post(f"{address}/login", data={"token": TOKEN, "next": "/logs"})
        assert signed_in.headers["location"] == f"{PREFIX}/logs"
        assert f"Path={PREFIX};" in signed_in.headers["set-cookie"]
        named |= crawl(http, pages)
        assert http.post(f"{address}/samples").headers["location"] == f"{PREFIX}/"
        server.settle()
        named |= crawl(http, pages)

    assert any(link.endswith("/markdown") for link in named)
    assert [link for link in named if not f"{link}/".startswith(f"{address}/")] == []
    listed = run_whydown("incidents", "show", 1, "--url", address, "--token", TOKEN)
    assert f"{address}/incidents/1" in listed.stdout, listed.stderr


@pytest.mark.parametrize(("location", "over_tls"), [("stripping", True), ("keeping", False)])
def test_a_person_signs_in_triages_searches_and_signs_out(behind_nginx, browser, certificate, location, over_tls):
    server, address = behind_nginx(location, certificate if over_tls else None)
    server.send(missing("cv2"))
    server.settle()
    with browser.new_context(ignore_https_errors=True) as context:
        tab, strays = context.new_page(), []
        tab.on("request", lambda request: request.url.startswith(address) or strays.append(request.url))
        tab.on("response", lambda reply: reply.status < 400 or strays.append(reply.url))
        tab.on("pageerror", lambda error: strays.append(str(error)))
        tab.goto(address)
        tab.get_by_label("Token").fill(TOKEN)
        tab.keyboard.press("Enter")
        expect(tab.locator(".row")).to_have_count(1)
        assert [(cookie["path"], cookie["secure"]) for cookie in context.cookies()] == [(PREFIX, over_tls)]

        server.send(missing("torch"), pod="speech-0")
        expect(tab.locator(".row")).to_have_count(2)
        tab.get_by_role("link", name="Python module 'cv2' is not installed").click()
        tab.get_by_role("button", name="Resolve", exact=True).click()
        expect(tab.locator("#head")).to_contain_text("Resolved")
        tab.get_by_role("link", name="Logs", exact=True).click()
        tab.get_by_role("searchbox").fill("torch")
        tab.keyboard.press("Enter")
        expect(tab).to_have_url(f"{address}/logs?q=torch")
        tab.get_by_role("button", name="Sign out").click()
        expect(tab).to_have_url(f"{address}/login")
        assert context.cookies() == []
    assert strays == []


def test_no_script_or_style_names_a_path_from_the_root():
    for file in [*STATIC.glob("*.js"), *STATIC.glob("*.css")]:
        assert not re.findall(r"""(?<!own\()["'`]/\w+|url\(["']?/""", file.read_text()), file.name


def test_a_link_in_a_log_stays_as_it_was_written(open_site):
    site = open_site(public_url=f"http://localhost{PREFIX}/")
    site.send('<a href="/v1/models">')
    assert '<a href="/v1/models">' in words(page(site, f"{PREFIX}/logs"))


def test_a_refused_form_leads_back_to_its_page(open_site):
    site = open_site(public_url=f"http://localhost{PREFIX}")
    site.http.headers["Referer"] = f"http://localhost{PREFIX}/logs?q=a"
    assert f'href="{PREFIX}/logs?q=a"' in submit(site, f"{PREFIX}/triage", 400, action="juggle").text


@pytest.mark.parametrize(
    ("path", "complaint"),
    [("/logs", "has a /logs of its own"), ("/api/", "has a /api of its own"), ("/a?b", "match"), ("/../a", "match")],
)
def test_a_prefix_that_cannot_work_is_refused_at_the_start(database_url, path, complaint):
    env = {"WHYDOWN_DATABASE_URL": database_url, "WHYDOWN_PUBLIC_URL": f"http://localhost{path}"}
    refused = run_whydown("serve", "--port", 0, env=env, timeout=60)
    assert refused.returncode == 2 and "WHYDOWN_PUBLIC_URL" in refused.stderr and complaint in refused.stderr
