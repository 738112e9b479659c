"""Triage, as a browser with no JavaScript sends it."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.web.dashboard.support import missing, page, submit, titles, words


@pytest.fixture
def pair(site):
    site.send(missing("cv2") + missing("torch"))
    return [incident["id"] for incident in site.incidents()]


def test_each_action_changes_the_incident_and_leaves_a_history_row(site, pair):
    for fields, expected, recorded in [
        ({"action": "acknowledge"}, {"status": "acknowledged"}, "acknowledged"),
        ({"mute": "worse"}, {"status": "muted", "muted_until_worse": True}, "muted"),
        ({"mute": "forever"}, {"status": "muted", "muted_until_worse": False, "muted_until": None}, "muted"),
        ({"action": "resolve"}, {"status": "resolved"}, "resolved"),
        ({"action": "dismiss"}, {"status": "resolved", "dismissed": True}, "dismissed"),
        ({"action": "reopen"}, {"status": "open", "dismissed": False}, "reopened"),
        ({"action": "note", "note": "Looking."}, {"status": "open"}, "noted"),
        ({"action": "correct", "cause": "host.disk-full"}, {"status": "open"}, "corrected"),
    ]:
        submit(site, "/triage", ids=pair[0], **fields)
        assert site.get(f"incidents/{pair[0]}").items() >= expected.items()
        assert site.get(f"incidents/{pair[0]}/history")["history"][-1]["action"] == recorded
    assert "The cause was corrected by hand." in page(site, f"/incidents/{pair[0]}")
    submit(site, "/triage", ids=pair[0], action="correct", cause="")
    assert site.get(f"incidents/{pair[0]}")["cause"]["id"] == "deps.module-missing"
    assert site.get(f"incidents/{pair[1]}")["status"] == "open"


def test_a_mute_for_a_time_ends_then(site, pair):
    submit(site, "/triage", ids=pair, mute="24h")
    for incident in site.incidents():
        left = datetime.fromisoformat(incident["muted_until"]) - datetime.now(UTC)
        assert timedelta(hours=23) < left <= timedelta(hours=24)


def test_a_merged_incident_redirects_until_it_is_unmerged(site, pair):
    submit(site, "/triage", ids=pair, action="merge")
    reply = site.http.get(f"/incidents/{pair[1]}", follow_redirects=False)
    assert reply.headers["location"] == f"/incidents/{pair[0]}"
    assert "Unmerge" in page(site, f"/incidents/{pair[0]}")
    submit(site, "/triage", ids=pair, action="unmerge")
    assert len(titles(page(site, "/"))) == 2


def test_acknowledging_a_group_leaves_its_resolved_member_resolved(site, samples):
    group = samples["ranker"]["group"]
    site.patch(samples["search"], status="resolved")
    submit(site, "/triage", ids=f"group-{group}", action="acknowledge")
    statuses = {incident["workload"]: incident["status"] for incident in site.incidents(group=group)}
    assert statuses == {"ranker": "acknowledged", "recommender": "acknowledged", "search": "resolved"}


def test_a_rule_mutes_until_it_is_deleted(site, pair):
    submit(site, "/mute-rules", cluster="", namespace="ml", workload="", cause="", span="", note="Staging.")
    assert "namespace ml" in words(page(site, "/mute-rules")) and not titles(page(site, "/"))
    submit(site, f"/mute-rules/{site.get('mute-rules')['rules'][0]['id']}/delete")
    assert len(titles(page(site, "/"))) == 2


def test_a_bad_form_names_its_fault_and_changes_nothing(site, pair):
    for path, fields, status, says in [
        ("/triage", {"action": "resolve"}, 400, "Select at least one incident."),
        ("/triage", {"ids": pair}, 400, "Say what to do"),
        ("/triage", {"ids": pair, "action": "note", "note": " "}, 400, "The note is empty."),
        ("/triage", {"ids": pair[0], "action": "merge"}, 400, "Name an incident other than"),
        ("/triage", {"ids": [*pair, "999"], "action": "resolve"}, 404, "There is no incident"),
        ("/triage", {"ids": "group-x", "action": "resolve"}, 404, "There is no group"),
        ("/mute-rules", {"note": "All."}, 400, "A rule needs"),
        ("/mute-rules", {"cause": "gpu.typo"}, 400, "There is no cause 'gpu.typo'"),
    ]:
        assert says in words(submit(site, path, status, **fields).text)
    assert {incident["status"] for incident in site.incidents()} == {"open"}
