"""A database that a release wrote opens whole after the upgrade, and goes on as that release would have.

Nothing here runs retention or ageing, so it does not matter how old the data has become.
"""

import json

import pytest

from store.database import schema
from store.worker.runs import all_workloads
from tests.promises.released.support import (
    RELEASES,
    alerting_of,
    differences,
    incidents_by_id,
    lasting_facts,
    of_each,
    view_rows,
)

# These tell of the moment or of the program, and not of what was stored.
OF_THE_MOMENT = ("lag_seconds", "version", "catalog", "slow_patterns", "silent", "collector_silent")
# Which causes a node may be to blame for changes with the catalog, and this list is made at each request.
OF_THE_CATALOG = ("node_incidents",)
# An incident that a later version groups otherwise takes its new fingerprint. test_fingerprints.py says which do.
OF_THE_VERSION = ("fingerprint",)


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def answers(release):
    return json.loads((release / "answers.json").read_text())


@pytest.fixture
def database_url(new_database):
    with new_database(empty=True) as url:
        yield url


@pytest.fixture
def site(engine, open_site, release, answers):
    schema.upgrade(engine, answers["revision"])
    with engine.begin() as connection:
        connection.connection.execute((release / "database.sql").read_text("utf-8"))
    schema.upgrade(engine)
    return open_site()


def assert_kept(released, today, **options):
    assert not (found := list(differences(released, today, **options))), "\n".join(found)


def without_missing_groups(incidents):
    """An incident that stood alone may now be found to be part of an outage. One that was in a group stays in it."""
    return {
        key: {name: value for name, value in each.items() if name != "group" or value}
        for key, each in incidents.items()
    }


def reclassify(site):
    with site.engine.connect() as connection:
        workloads = all_workloads(connection)
    for workload in workloads:
        site.worker.reclassify(workload)


def test_the_api_and_the_views_answer_as_they_did(site, answers):
    stored = answers["stored"]
    incidents = incidents_by_id(site)
    assert incidents.keys() == stored["incidents"].keys()
    today = {
        "incidents": incidents,
        "history": of_each(site, incidents, "history"),
        "failures": of_each(site, incidents, "failures"),
        "lines": site.lines(),
        "views": view_rows(site),
        "routes": {path: site.get(path) for path in stored["routes"]},
    }
    for each in (stored, today):
        # Their order depends on whose collector is silent by now.
        each["routes"]["workloads"]["workloads"].sort(key=lambda workload: workload["workload"])
    assert_kept(stored, today, ignore=OF_THE_MOMENT + OF_THE_CATALOG)


def test_the_pages_render(site, answers):
    incidents = answers["stored"]["incidents"]
    for path in ("/", "/?status=all", "/workloads", "/logs", "/mute-rules", "/causes", "/metrics"):
        assert site.http.get(path).status_code == 200, path
    for key, incident in incidents.items():
        for path in (f"/incidents/{key}", f"/incidents/{key}/markdown"):
            page = site.http.get(path)
            assert (page.status_code, incident["workload"] in page.text) == (200, True), path


def test_tokens_keep_their_rights(site, open_site, answers):
    http = open_site(auth="required").http
    valid, revoked = ({"Authorization": f"Bearer {answers['tokens'][name]}"} for name in ("valid", "revoked"))
    seen = http.get("/api/v1/incidents", headers=valid).json()["incidents"]
    assert {(each["cluster"], each["namespace"]) for each in seen} == {("default", "ml")}
    assert http.get("/api/v1/tokens", headers=valid).status_code == 403
    assert http.get("/api/v1/incidents", headers=revoked).status_code == 401


def test_a_resend_adds_nothing(site, release, answers):
    for request in json.loads((release / "requests.json").read_text()):
        site.http.post(**request).raise_for_status()
    texts = [line["text"] for line in site.lines()]
    if release.name == "format_1":
        # A pod's object says more than was kept of it then, and that is no double.
        texts = [text for text in texts if " is set up with: " not in text]
    assert texts == [line["text"] for line in answers["stored"]["lines"]]
    site.settle()
    assert_kept(without_missing_groups(answers["drained"]), lasting_facts(site), ignore=OF_THE_VERSION)


def test_working_everything_out_again_keeps_ids_counts_and_triage(site, answers):
    for step in (site.settle, lambda: reclassify(site)):
        step()
        today = lasting_facts(site)
        assert today.keys() == answers["drained"].keys()
        assert_kept(without_missing_groups(answers["drained"]), today, ignore=OF_THE_VERSION)
        assert_kept(answers["stored"]["history"], of_each(site, today, "history"), lists_may_grow=True)
        status = site.get("status")
        assert (status["lines_pending"], status["lines_set_aside"]) == (0, 0)


def test_a_cursor_from_before_the_upgrade_misses_nothing(site, answers):
    before, after = answers["stored"]["incidents"], answers["drained"]
    grown = {key for key in before if after[key]["count"] > before[key]["count"]}
    site.settle()
    changes = site.get("changes", cursor=answers["cursor"])["changes"]
    assert grown and grown <= {change["incident"]["id"] for change in changes}


def test_merged_incidents_come_apart_again(site, answers):
    stored = answers["stored"]["incidents"]
    (merged,) = {each["successor"] for each in stored.values()} - {None}
    site.http.post(f"/api/v1/incidents/{merged}/unmerge").raise_for_status()
    parts = {
        each["id"]: each["count"] for each in site.get("incidents", workload=stored[merged]["workload"])["incidents"]
    }
    assert parts.keys() == {merged} | {key for key, each in stored.items() if each["successor"]}
    assert sum(parts.values()) == stored[merged]["count"]


def test_the_upgrade_alerts_nobody(site, inbox, tmp_path):
    alerting = alerting_of(site, inbox, tmp_path)
    alerting.plan()
    alerting.deliver()
    assert inbox.alerts == []
    site.settle()
    reclassify(site)
    alerting.step()
    # An alert may end because its incident is now judged to be a warning, or shares an outage with one that is firing.
    lesser = {each["id"] for each in site.incidents() if each["severity"] == "warning" or each["group"]}
    for alert in inbox.alerts:
        assert (alert["event"], {each["id"] for each in alert["incidents"]} - lesser) == ("ended", set())


def test_an_alert_that_was_firing_ends_under_its_id(site, answers, inbox, tmp_path):
    for members in answers["firing"].values():
        for incident in members:
            site.patch(incident, status="resolved")
    alerting = alerting_of(site, inbox, tmp_path)
    alerting.plan()
    alerting.deliver()
    assert set(inbox.types) == {"incident.ended"}
    assert sorted(alert["id"] for alert in inbox.alerts) == sorted(answers["firing"])
