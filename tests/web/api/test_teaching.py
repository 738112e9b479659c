"""Drafting and previewing a cause against stored incidents: the routes, the page's form and the commands."""

import pytest

from tests.support.records import traceback
from tests.support.sites import run_whydown

ADMIN = "an-admin-token-of-enough-length"
SEALED = "RuntimeError: ledger {} is sealed <script>"


@pytest.fixture
def site(open_site):
    site = open_site(host="0.0.0.0", tokens=f"{ADMIN} scopes=admin")
    site.http.headers["Authorization"] = f"Bearer {ADMIN}"
    site.send(traceback(SEALED.format(1)), pod="a-0")
    site.send(traceback(SEALED.format(22), "other"), pod="b-0", namespace="speech")
    return site


def id_of(site, workload):
    return site.incidents(workload=workload)[0]["id"]


def token(site, scope, **limits):
    made = site.http.post("/api/v1/tokens", json={"name": "team", "scopes": [scope], **limits}).json()
    return {"Authorization": f"Bearer {made['token']}"}


def test_a_limited_token_drafts_from_and_previews_on_its_own_namespaces_only(site):
    text = site.get("causes/draft", incident=id_of(site, "a"))["text"]
    limited = token(site, "triage", namespaces=["ml"])
    for headers, workloads in (({}, {"a", "b"}), (limited, {"a"})):
        preview = site.http.post("/api/v1/causes/preview", content=text, headers=headers).json()
        assert ({each["workload"] for each in preview["matches"]}, preview["tried"]) == (workloads, len(workloads))
    assert site.http.get(f"/api/v1/causes/draft?incident={id_of(site, 'b')}", headers=limited).status_code == 404
    assert site.http.post("/api/v1/causes/preview", content=text, headers=token(site, "read")).status_code == 403
    assert site.http.post("/api/v1/causes/preview", content=text + "#" * 200_000).status_code == 413


def test_the_page_keeps_an_edit_that_would_not_load_and_downloads_one_that_would(site):
    incident = id_of(site, "a")
    page = site.http.get("/causes/new", params={"incident": incident}).text
    assert f'href="/incidents/{id_of(site, "b")}"' in page
    assert "sealed <script>" not in page

    text = site.get("causes/draft", incident=incident, id="acme.sealed")["text"]
    form = {"incident": incident, "download": "true"}
    refused = site.http.post("/causes/new", data=form | {"text": text.replace("depth: 80", "depth: deep")})
    assert (refused.status_code, "depth: deep" in refused.text, "$.depth" in refused.text) == (400, True, True)
    file = site.http.post("/causes/new", data=form | {"text": text.replace("\n", "\r\n")})
    assert (file.text, file.headers["content-disposition"]) == (text, 'attachment; filename="acme.sealed.yaml"')


def test_the_commands_write_a_draft_once_and_preview_an_edit(server, tmp_path):
    server.send(traceback(SEALED.format(1)), pod="a-0")
    new = ("causes", "new", "--from-incident", id_of(server, "a"), "--id", "acme.sealed", "--url", server.url)
    assert "It would name these" in run_whydown(*new, cwd=tmp_path).stdout

    file = tmp_path / "acme.sealed.yaml"
    edited = file.read_text().replace("match: 'RuntimeError", "match: 'OSError")
    file.write_text(edited)
    again = run_whydown(*new, "--into", tmp_path)
    assert (again.returncode, "exists" in again.stderr, file.read_text()) == (2, True, edited)
    preview = run_whydown("causes", "preview", file, "--url", server.url)
    assert preview.returncode == 1
    assert "It matches 0 of the latest 1 incident.\nProblem in examples 1: the example gives unknown" in preview.stdout
