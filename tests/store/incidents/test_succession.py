"""Ids and triage stay with their failures when a better name or a new cause moves those."""

import pytest

from classifier.catalog import load_catalog
from classifier.classifier import Classifier
from ingest.chunk import Workload
from tests.store.test_retention import arrive, retain
from tests.support.records import NOON, POD, traceback

VISION = Workload("default", "ml", "vision")
LEDGER = traceback("RuntimeError: the ledger is sealed", "post")
OTHER = traceback("KeyError: 'user'", "look_up")
OWNED = {"labels": {"whydown.io/workload": "eyes"}}
CAUSE = """
id: acme.ledger-sealed
summary: The ledger is sealed
depth: 80
meaning: It takes no more entries.
signatures: [{match: ledger is sealed}]
remedy: Open the next one.
"""


@pytest.fixture
def taught(open_site, tmp_path):
    """The same database, served with one more cause."""
    (tmp_path / "ledger.yaml").write_text(CAUSE)
    return open_site(Classifier(load_catalog(tmp_path)))


def two_incidents(site):
    site.send(LEDGER)
    site.send(OTHER, start=NOON + 60)
    return sorted(site.incidents(), key=lambda each: each["first_seen"])


def merge(site, target, other):
    reply = site.http.post(f"/api/v1/incidents/{target['id']}/merge", json={"ids": [other["id"]]})
    assert reply.status_code == 200, reply.text


def test_a_better_name_keeps_a_merge_and_a_correction(site):
    target, other = two_incidents(site)
    merge(site, target, other)
    site.patch(target, cause="host.disk-full")
    for number, text in enumerate(("a line with the pod's labels", OTHER)):
        site.send(text, start=NOON + 120 + number, **OWNED)
        (incident,) = site.incidents()
        assert (incident["id"], incident["workload"], incident["count"]) == (target["id"], "eyes", 2 + number)
        assert (incident["cause"]["id"], incident["cause"]["by"]) == ("host.disk-full", "user")
    assert site.http.post(f"/api/v1/incidents/{target['id']}/unmerge", json={}).status_code == 200
    assert sorted((each["id"], each["workload"], each["count"]) for each in site.incidents()) == [
        (target["id"], "eyes", 1),
        (other["id"], "eyes", 2),
    ]


def test_a_correction_goes_along_into_an_incident_that_the_better_name_already_had(site):
    site.send(LEDGER, pod=POD.replace("xrcg2", "b7k9z"), **OWNED)
    site.send(LEDGER)
    site.patch(site.incidents(workload="vision")[0], cause="host.disk-full")
    site.send("a line with the pod's labels", start=NOON + 9, **OWNED)
    assert [(each["workload"], each["count"], each["cause"]["id"]) for each in site.incidents()] == [
        ("eyes", 2, "host.disk-full")
    ]


def test_a_new_cause_does_not_replace_a_correction(site, taught):
    site.send(LEDGER)
    before = site.patch(site.incidents()[0], cause="host.disk-full")
    taught.worker.reclassify(VISION)
    (after,) = taught.incidents()
    assert (after["id"], after["cause"], after["title"]) == (before["id"], before["cause"], before["title"])
    assert taught.patch(after, cause="")["cause"]["id"] == "acme.ledger-sealed"


@pytest.mark.parametrize("ledger_is_target", [True, False])
def test_a_new_cause_does_not_undo_a_merge(site, taught, ledger_is_target):
    target, other = two_incidents(site)[:: 1 if ledger_is_target else -1]
    merge(site, target, other)
    taught.worker.reclassify(VISION)
    assert [(each["id"], each["count"]) for each in taught.incidents()] == [(target["id"], 2)]
    taught.send(LEDGER, start=NOON + 200)
    taught.send(OTHER, start=NOON + 300)
    assert [(each["id"], each["count"]) for each in taught.incidents()] == [(target["id"], 4)]


@pytest.mark.parametrize("reclassified", ["before", "after", "never"])
def test_a_new_cause_names_a_muted_unknown_whose_logs_have_expired(site, taught, reclassified):
    arrive(site, LEDGER * 3, 20)
    muted = site.patch(site.incidents()[0], status="muted")
    retain(site)
    assert site.lines() == []
    if reclassified == "before":
        taught.worker.reclassify(VISION)
    taught.send(LEDGER, start=None)
    taught.settle()
    if reclassified == "after":
        taught.worker.reclassify(VISION)
    assert [(each["id"], each["cause"]["id"], each["count"], each["status"]) for each in taught.incidents()] == [
        (muted["id"], "acme.ledger-sealed", 4, "muted")
    ]
