import time
from datetime import timedelta

import pytest
import sqlalchemy as sa

from store.incidents import ageing
from tests.support.records import NOON, traceback

BUG = traceback("ValueError: the widget is upside down")
OTHER_BUG = traceback("LookupError: no such gadget", "find")
UNREACHABLE = traceback(
    "botocore.exceptions.EndpointConnectionError: "
    'Could not connect to the endpoint URL: "https://models.example.com/weights"'
)


def actions(site, incident):
    return [entry["action"] for entry in site.get(f"incidents/{incident['id']}/history")["history"]]


def status(site):
    (incident,) = site.incidents()
    return incident["status"]


@pytest.fixture
def incident(site):
    site.send(BUG)
    return site.incidents()[0]


def test_every_change_leaves_a_history_row(site, incident):
    site.patch(incident, status="acknowledged", note="looking <b>now</b>")
    site.patch(incident, status="acknowledged")
    site.patch(incident, status="resolved")
    site.patch(incident, status="open")
    assert actions(site, incident) == ["opened", "acknowledged", "noted", "resolved", "reopened"]
    assert site.get(f"incidents/{incident['id']}/history")["history"][2]["detail"] == "looking <b>now</b>"


def test_a_failure_after_a_resolve_regresses_and_a_late_one_does_not(site, incident):
    site.patch(incident, status="resolved")
    site.send(BUG, start=NOON + 60)
    assert [(each["status"], each["count"]) for each in site.incidents()] == [("resolved", 2)]
    site.send(BUG, start=None)
    assert [(each["status"], each["regressed"]) for each in site.incidents()] == [("open", True)]


def test_a_failure_from_the_future_counts_as_its_arrival(site):
    site.send(BUG, start=time.time() + 10**8)
    site.patch(site.incidents()[0], status="resolved")
    site.send(BUG, start=NOON, life=1)
    assert status(site) == "resolved"
    site.send(BUG, start=time.time() + 10**8 + 9)
    assert status(site) == "open"


def test_what_is_not_a_failure_never_reopens(site, incident):
    assert site.patch(incident, dismissed=True)["status"] == "resolved"
    site.send(BUG, start=None)
    assert status(site) == "resolved"
    assert site.patch(incident, dismissed=False)["status"] == "open"


def test_a_mute_ends_when_its_time_runs_out(site, incident):
    for until, expected in (("2999-01-01T00:00:00Z", "muted"), ("2020-01-01T00:00:00Z", "open")):
        site.patch(incident, status="muted", muted_until=until)
        with site.engine.begin() as connection:
            ageing.end_mutes(connection)
        assert status(site) == expected


def test_a_mute_until_worse_outlasts_more_of_the_same(site, incident):
    site.patch(incident, status="muted", muted_until_worse=True)
    site.send(BUG * 3, start=NOON + 10)
    assert status(site) == "muted"
    site.send(BUG * 40, start=NOON + 20)
    assert status(site) == "open"
    assert actions(site, incident)[-1] == "escalated"


def test_a_rule_mutes_present_and_future_incidents_until_it_is_deleted(site, incident):
    rule = site.http.post("/api/v1/mute-rules", json={"namespace": "ml", "cause": "unknown"}).json()
    site.send(BUG, pod="later-0")
    site.send(BUG, pod="elsewhere-0", namespace="shop")
    assert {each["workload"] for each in site.incidents(status="muted")} == {"vision", "later"}
    assert site.get("mute-rules")["rules"] == [rule | {"matches": 2}]
    assert site.http.delete(f"/api/v1/mute-rules/{rule['id']}").status_code == 204
    assert len(site.incidents(status="open")) == 3
    assert site.http.post("/api/v1/mute-rules", json={}).status_code == 400
    assert "no cause 'gpu.typo'" in site.http.post("/api/v1/mute-rules", json={"cause": "gpu.typo"}).json()["detail"]


def test_a_merge_holds_for_future_failures_and_can_be_undone(site, incident):
    site.send(OTHER_BUG, start=NOON + 100)
    other = next(each for each in site.incidents() if each["id"] != incident["id"])
    assert site.http.post(f"/api/v1/incidents/{incident['id']}/merge", json={"ids": [other["id"]]}).json()["count"] == 2
    site.send(OTHER_BUG, start=NOON + 200)
    assert [(each["id"], each["count"]) for each in site.incidents()] == [(incident["id"], 3)]
    assert site.get(f"incidents/{other['id']}")["id"] == incident["id"]
    assert len(site.get(f"incidents/{incident['id']}/failures")["failures"]) == 3
    site.http.post(f"/api/v1/incidents/{incident['id']}/unmerge")
    assert {each["id"]: each["count"] for each in site.incidents()} == {incident["id"]: 1, other["id"]: 2}
    assert actions(site, other) == ["opened", "merged", "unmerged"]


def test_incidents_of_two_workloads_cannot_be_merged(site, incident):
    site.send(BUG, pod="other-0")
    ids = [each["id"] for each in site.incidents(workload="other")]
    assert site.http.post(f"/api/v1/incidents/{incident['id']}/merge", json={"ids": ids}).status_code == 409


def test_a_correction_holds_for_future_failures_and_can_be_taken_back(site, incident):
    corrected = site.patch(incident, cause="host.disk-full")
    assert (corrected["cause"]["by"], corrected["fingerprint"]) == ("user", incident["fingerprint"])
    assert corrected["remedy"] != incident["remedy"]
    site.send(BUG, start=NOON + 100)
    assert [(each["cause"]["id"], each["count"]) for each in site.incidents()] == [("host.disk-full", 2)]
    assert site.patch(incident, cause="")["cause"]["id"] == "unknown"


@pytest.mark.parametrize(
    "patch", [{"status": "retracted"}, {"cause": "no.such"}, {"muted_until_worse": True}, {"colour": 1}, {"note": "\0"}]
)
def test_a_patch_that_makes_no_sense_changes_nothing(site, incident, patch):
    assert site.http.patch(f"/api/v1/incidents/{incident['id']}", json=patch).status_code == 400
    assert actions(site, incident) == ["opened"]


def test_a_bulk_change_is_all_or_none(site, incident):
    for ids, code, expected in (([incident["id"], "999"], 404, "open"), ([incident["id"]], 200, "resolved")):
        assert site.http.patch("/api/v1/incidents", json={"ids": ids, "status": "resolved"}).status_code == code
        assert status(site) == expected


@pytest.mark.parametrize(
    "failure", [UNREACHABLE, traceback("jwt.exceptions.ExpiredSignatureError: Signature has expired")]
)
def test_one_outage_in_thirty_workloads_is_one_row_and_one_resolve(site, failure):
    for number in range(30):
        site.send(failure, pod=f"app{number}-0", start=NOON + number)
    site.send(failure, pod="yesterday-0", start=NOON - 86400)
    together, apart = site.incidents(collapse=True)
    assert (together["group_size"], apart["group"]) == (30, None)
    assert site.http.patch(f"/api/v1/groups/{together['group']}", json={"status": "resolved"}).status_code == 200
    assert [each["workload"] for each in site.incidents(status="open")] == ["yesterday"]
    assert len(site.incidents(group=together["group"])) == 30


@pytest.mark.parametrize(
    ("doubt", "expected"),
    [
        ("SELECT 1", "resolved"),
        ("UPDATE workloads SET unready_pods = 1", "open"),
        ("UPDATE collectors SET last_at = now() - interval '1 hour'", "open"),
        ("UPDATE incidents SET created_at = now()", "open"),
    ],
)
def test_a_quiet_incident_resolves_itself_unless_the_quiet_means_nothing(site, incident, doubt, expected):
    site.send("hello", pod="other-0", host="node-2")
    site.settle()
    with site.engine.begin() as connection:
        connection.execute(sa.text("UPDATE incidents SET created_at = now() - interval '2 days'"))
        connection.execute(sa.text("UPDATE collectors SET last_at = now() - interval '1 hour' WHERE node = 'node-2'"))
        connection.execute(sa.text(doubt))
        ageing.resolve_quiet(connection, timedelta(days=1), timedelta(minutes=15))
    assert status(site) == expected
