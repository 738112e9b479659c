import os
import re

import pytest
import sqlalchemy as sa
from fastapi.routing import iter_route_contexts

from tests.support.records import records, traceback
from web.security.access import SESSION_COOKIE

ADMIN = "admin-token-for-tests"
PUBLIC = {"/healthz", "/readyz", "/login", "/logout", "/static"}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture
def site(open_site):
    site = open_site(host="0.0.0.0", tokens=f"{ADMIN} scopes=admin")
    site.http.headers.update(bearer(ADMIN))
    return site


def new_token(site, *scopes, **limits):
    return site.http.post("/api/v1/tokens", json={"name": "ci", "scopes": scopes, **limits}).json()


def guarded_routes(site):
    routes = [route for route in iter_route_contexts(site.http.app.routes) if route.path not in PUBLIC]
    assert len(routes) > 25
    return [(method, re.sub(r"\{.*?}", "1", route.path)) for route in routes for method in route.methods]


def test_every_route_but_the_probes_needs_a_token(site):
    for method, path in guarded_routes(site):
        for credentials in ("", "Bearer wrong", "Basic !!!"):
            reply = site.http.request(method, path, headers={"Authorization": credentials}, follow_redirects=False)
            assert reply.status_code == 401 or reply.headers.get("location", "").startswith("/login"), (method, path)
    assert [site.http.get(path, headers={"Authorization": ""}).status_code for path in ("/healthz", "/readyz")] == [
        200,
        200,
    ]


def test_a_shipper_reads_nothing_and_a_reader_changes_nothing(site):
    shipper, reader = new_token(site, "ingest")["token"], new_token(site, "read")["token"]
    for method, path in guarded_routes(site):
        if method == "GET":
            assert site.http.get(path, headers=bearer(shipper), follow_redirects=False).status_code == 403, path
        elif not path.endswith(("/diagnose", "/mcp")):
            assert site.http.request(method, path, headers=bearer(reader)).status_code == 403, (method, path)


def test_a_shipper_may_use_basic(site):
    token = new_token(site, "ingest")["token"]
    assert site.http.post("/api/v1/ingest/text", content=b"hello", auth=("fluent-bit", token)).json()["stored"] == 1


def test_tokens_are_stored_hashed_overlap_and_are_revoked_with_no_restart(site):
    old, new = new_token(site, "read"), new_token(site, "read")
    with site.engine.connect() as connection:
        assert old["token"] not in str(connection.execute(sa.text("SELECT * FROM tokens")).all())
    assert site.http.get("/api/v1/status", headers=bearer(old["token"])).status_code == 200
    site.http.delete(f"/api/v1/tokens/{old['id']}")
    assert [site.http.get("/api/v1/status", headers=bearer(each["token"])).status_code for each in (old, new)] == [
        401,
        200,
    ]


def test_a_tokens_file_rotates_with_no_restart(open_site, tmp_path):
    file = tmp_path / "tokens"
    file.write_text("first-token-0123456789 scopes=read\n")
    site = open_site(tokens_file=file)
    file.write_text("# rotated\r\nsecond-token-0123456789 scopes=read name=grafana\r\n")
    os.utime(file, (1, 1))
    codes = [
        site.http.get("/metrics", headers=bearer(f"{n}-token-0123456789")).status_code for n in ("first", "second")
    ]
    assert codes == [401, 200]


def test_a_look_up_that_fails_is_a_503(site):
    token = new_token(site, "ingest")["token"]
    with site.engine.begin() as connection:
        connection.execute(sa.text("ALTER TABLE tokens RENAME TO away"))
    assert site.http.post("/api/v1/ingest/text", content=b"x", headers=bearer(token)).status_code == 503


@pytest.mark.parametrize(
    ("limits", "elsewhere"),
    [({"namespaces": ["ml"]}, {"namespace": "hidden"}), ({"cluster": "default"}, {"cluster": "hidden"})],
)
def test_a_limited_token_sees_and_touches_nothing_else(site, limits, elsewhere):
    site.send(traceback())
    site.send(traceback("OSError: hidden words"), pod="hidden-0", host="hidden-node", **elsewhere)
    site.http.post("/api/v1/mute-rules", json={"workload": "hidden-rule", **elsewhere})
    (secret,) = site.incidents(workload="hidden")
    position = site.lines(workload="hidden")[0]["position"]
    site.send("hidden and pending", pod="hidden-0", life=1, **elsewhere)
    site.http.headers.update(bearer(new_token(site, "admin", **limits)["token"]))

    for method, path in guarded_routes(site):
        if method == "GET" and not re.search("causes|docs|openapi", path):
            assert not re.search(r"hidden[- ](0|node|rule|words|and)", site.http.get(path).text), path
    assert site.get("status").items() >= {"lines_stored": 6, "lines_pending": 0, "incidents": {"open": 1}}.items()
    assert site.get("logs", around=position)["lines"] == site.get("logs", q="hidden")["lines"] == []
    for path in ("", "/failures", "/history"):
        assert site.http.get(f"/api/v1/incidents/{secret['id']}{path}").status_code == 404
    assert site.http.patch(f"/api/v1/incidents/{secret['id']}", json={"status": "resolved"}).status_code == 404
    assert site.http.post("/api/v1/mute-rules", json=elsewhere).status_code == 403
    assert site.http.post("/api/v1/tokens", json={"name": "wider", "scopes": ["admin"]}).status_code == 403
    batch = records("forged", namespace=elsewhere.get("namespace", "ml"))
    route = f"/api/v1/ingest/fluent-bit?cluster={elsewhere.get('cluster', 'default')}"
    assert site.http.post(route, json=batch).status_code == 403


def test_a_session_lasts_as_long_as_its_token_and_cannot_be_used_by_another_site(site):
    token = new_token(site, "triage")
    site.send(traceback())
    path = f"/api/v1/incidents/{site.incidents()[0]['id']}"
    del site.http.headers["Authorization"]
    site.http.cookies.set(SESSION_COOKIE, site.services.access.sign_in(token["token"]))
    for headers, code in (({}, 403), ({"Origin": "http://evil.example"}, 403), ({"Origin": "http://localhost"}, 200)):
        assert site.http.patch(path, json={"status": "resolved"}, headers=headers).status_code == code
    site.http.delete(f"/api/v1/tokens/{token['id']}", headers=bearer(ADMIN))
    assert site.http.get(path).status_code == 401


@pytest.mark.parametrize(("peer", "code"), [("10.1.2.3", 200), ("192.0.2.9", 401)])
def test_an_identity_header_is_trusted_only_from_the_proxy(open_site, peer, code):
    site = open_site(peer=peer, proxy_header="X-Forwarded-Email", proxy_addresses="10.1.0.0/16")
    headers = {"X-Forwarded-Email": "oncall@example.com", "X-Forwarded-For": "10.1.2.3"}
    assert site.http.get("/api/v1/status", headers=headers).status_code == code


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({}, 200),
        ({"Host": "127.0.0.1:8400"}, 200),
        ({"Host": "[::1]:8400"}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Origin": "http://evil.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_on_loopback_only_foreign_hosts_and_origins_are_refused(open_site, headers, code):
    http = open_site().http
    assert http.post("/api/v1/ingest/text", content=b"x", headers=headers).status_code == code
    reply = http.get("/api/v1/status", headers=headers)
    assert reply.status_code == code
    assert "default-src 'none'" in reply.headers["content-security-policy"]
    batch = http.post("/api/v1/ingest/fluent-bit", json=[], headers=headers)
    assert (batch.status_code, batch.headers["x-content-type-options"]) == (code, "nosniff")
