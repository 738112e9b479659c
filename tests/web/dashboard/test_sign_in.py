"""Who sees what, and who may do what."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.nginx import nginx
from tests.support.sites import free_port
from tests.web.dashboard.support import BROWSER, missing, page, submit, titles, words
from web.security.access import SESSION_COOKIE

READER, TRIAGER, SHIPPER, TEAM = (f"{name}-0123456789abcdef" for name in ("reader", "triager", "shipper", "team"))
TOKENS = f"{READER} scopes=read; {TRIAGER} scopes=triage; {SHIPPER} scopes=ingest; {TEAM} scopes=admin namespaces=ml"
PAGES = ("/", "/incidents/1", "/logs", "/workloads", "/causes", "/diagnose", "/docs", "/setup", "/mute-rules")


@pytest.fixture
def locked(open_site):
    return open_site(tokens=TOKENS)


def test_every_page_sends_a_stranger_to_sign_in(locked):
    for path in (*PAGES, "/live", "/incidents/1/markdown", "/causes/network.dns"):
        reply = locked.http.get(path, headers=BROWSER, follow_redirects=False)
        assert reply.status_code == 303 and reply.headers["location"].startswith("/login?next=%2F"), path
    for path in ("/triage", "/samples", "/diagnose", "/mute-rules", "/mute-rules/1/delete"):
        assert submit(locked, path).headers["location"] == "/login?next=%2F"
    assert locked.http.get("/static/base.css").status_code == 200


def test_signing_in_gives_a_guarded_cookie_that_signing_out_ends(locked):
    reply = submit(locked, "/login", token=f" {READER}\n", next="/logs?q=a")
    cookie = reply.headers["set-cookie"]
    assert reply.headers["location"] == "/logs?q=a"
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and "Secure" not in cookie and READER not in cookie
    assert "Sign out" in page(locked, "/")
    session = locked.http.cookies[SESSION_COOKIE]
    submit(locked, "/logout")
    assert locked.http.get("/", headers={"Cookie": f"{SESSION_COOKIE}={session}"}).status_code == 401


def test_the_cookie_is_secure_on_https(open_site, locked):
    behind_tls = open_site(tokens=TOKENS, public_url="https://whydown.example.com")
    assert "Secure" in submit(behind_tls, "/login", token=READER).headers["set-cookie"]
    direct = locked.http.post("https://localhost/login", data={"token": READER}, follow_redirects=False)
    assert "Secure" in direct.headers["set-cookie"]


def test_a_token_that_is_unknown_or_may_not_read_is_refused(locked):
    for token in ("", "wrong", SHIPPER):
        reply = submit(locked, "/login", 401, token=token)
        assert "unknown, expired or revoked" in reply.text and "set-cookie" not in reply.headers


def test_next_never_leaves_the_site(locked):
    for address in ("https://example.com", "//example.com", "/\\example.com", "/\t/example.com", "example.com", "/\n"):
        assert submit(locked, "/login", token=READER, next=address).headers["location"] == "/"


def test_a_reader_is_offered_no_action_and_may_take_none(site, locked):
    submit(locked, "/login", token=READER)
    assert "Load sample logs" not in page(locked, "/")
    site.send(missing("cv2"))
    (incident,) = site.incidents()
    for path in ("/", f"/incidents/{incident['id']}", "/mute-rules"):
        markup = page(locked, path)
        assert 'name="action"' not in markup and 'name="ids"' not in markup and "Add a rule" not in markup
    assert "needs the scope triage" in submit(locked, "/triage", 403, ids=incident["id"], action="resolve").text
    submit(locked, "/samples", 403)
    submit(locked, "/login", token=TRIAGER)
    submit(locked, "/triage", ids=incident["id"], action="resolve")


def test_a_limited_token_sees_nothing_of_another_namespace(site, locked):
    expired = "HTTPError: 401 Client Error: token has expired for url: https://features.example.com/v1/get\n" * 5
    site.send(expired, namespace="ml", pod="ours-0", start=None)
    site.send(missing("cv2"), namespace="ml", pod="ours-1", start=None)
    for number, text in enumerate((expired, missing("cv2"))):
        site.send(text, namespace="hidden-space", pod=f"hidden-work-{number}", host="hidden-node", start=None)
    ours, theirs = site.incidents(namespace="ml"), site.incidents(namespace="hidden-space")
    (group,) = {each["group"] for each in ours} - {None}
    submit(locked, "/login", token=TEAM)

    for path in ("/", "/logs", "/workloads", "/causes", "/mute-rules", *(f"/incidents/{each['id']}" for each in ours)):
        assert "hidden-" not in page(locked, path), path
    listed = page(locked, "/")
    assert len(titles(listed)) == 2 and "11 lines → 6 failures → 2 incidents 6 failures in" in words(listed)
    assert "access.token-expired 1 1 5" in words(page(locked, "/causes"))
    assert "Load sample logs" not in page(locked, "/setup")
    page(locked, f"/incidents/{theirs[0]['id']}", 404)
    submit(locked, "/triage", ids=f"group-{group}", action="resolve")
    assert {each["status"] for each in site.incidents(namespace="hidden-space")} == {"open"}


def test_signing_in_again_ends_the_earlier_session(locked):
    submit(locked, "/login", token=READER)
    earlier = locked.http.cookies[SESSION_COOKIE]
    submit(locked, "/login", token=TRIAGER)
    submit(locked, "/logout")
    assert locked.http.get("/", headers={"Cookie": f"{SESSION_COOKIE}={earlier}"}).status_code == 401


def test_a_limited_token_is_told_its_limits_and_given_a_command_that_it_may_run(site, locked):
    site.send(missing("cv2"), namespace="other")
    submit(locked, "/login", token=TEAM)
    shown = words(page(locked, "/"))
    assert "Only ml" in shown and "No logs in ml yet" in shown and "The server may hold other logs" in shown
    assert "No logs in ml yet" in words(page(locked, "/logs"))
    address = re.search(r"'(http\S*/ingest/text\S*)'", shown)[1]
    assert locked.http.post(address, content="hello", headers={"Authorization": f"Bearer {TEAM}"}).status_code == 200


def test_a_browser_signs_in_and_out_over_tls(serve, browser, certificate):
    server = serve("--tls-cert", certificate[0], "--tls-key", certificate[1], WHYDOWN_TOKENS=TOKENS)
    with browser.new_context(base_url=f"https://localhost:{server.port}", ignore_https_errors=True) as context:
        tab = context.new_page()
        tab.goto("/logs")
        tab.get_by_label("Access token").fill(READER)
        tab.get_by_role("button", name="Sign in").click()
        expect(tab.locator("h1")).to_have_text("Logs")
        assert [(cookie["secure"], cookie["httpOnly"]) for cookie in context.cookies()] == [(True, True)]
        tab.get_by_role("button", name="Sign out").click()
        expect(tab.locator("h1")).to_have_text("Sign in")
        assert not context.cookies()


def test_a_user_whom_nginx_signed_in_triages_under_their_own_name(serve, browser, certificate, tmp_path):
    port = free_port()
    address = f"https://localhost:{port}"
    trust = {"WHYDOWN_PROXY_HEADER": "X-User", "WHYDOWN_PROXY_ADDRESSES": "127.0.0.1", "WHYDOWN_PUBLIC_URL": address}
    server = serve(token=TEAM, WHYDOWN_TOKENS=TOKENS, **trust)
    server.send(missing("cv2"))
    (incident,) = server.incidents()
    (tmp_path / "users").write_text("on-call:{PLAIN}letmein\n")
    location = f"""location ~ ^/ {{
        auth_basic whydown; auth_basic_user_file {tmp_path / "users"}; proxy_pass {server.url};
        proxy_set_header X-User $remote_user; proxy_set_header Authorization "";
    }}"""
    options = {"base_url": address, "ignore_https_errors": True, "extra_http_headers": {"X-User": "forged"}}
    with nginx(tmp_path, port, location, certificate):
        with browser.new_context(**options) as stranger:
            assert stranger.request.get("/").status == 401
        with browser.new_context(**options, http_credentials={"username": "on-call", "password": "letmein"}) as user:
            tab = user.new_page()
            tab.goto(f"/incidents/{incident['id']}")
            tab.get_by_role("button", name="Acknowledge").click()
            expect(tab.get_by_role("button", name="Undo")).to_be_visible()
    history = server.get(f"incidents/{incident['id']}/history")["history"]
    assert [each["actor"] for each in history if each["action"] == "acknowledged"] == ["on-call"]
