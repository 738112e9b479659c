"""Incidents that were stored under version 1 of the fingerprint keep their ids and triage under version 2."""

import pytest

from classifier.failures import fingerprint_v2
from tests.promises.released.scenario import TORCHSERVE_CRASH, logs
from tests.promises.released.support import HERE, incidents_by_id
from tests.promises.released.test_upgrade import answers, database_url, reclassify, site
from tests.support.records import traceback

__all__ = ["answers", "database_url", "site"]

MATH, SCIPY = (traceback(f"NameError: name '{name}' is not defined") for name in ("math", "scipy"))


@pytest.fixture
def release():
    return HERE / "format_1"


def listed(site, workload):
    return sorted((each["id"], each["count"], each["status"]) for each in site.incidents(workload=workload))


def send(site, text, at, **options):
    site.http.post(**logs(text, "names", at, **options)).raise_for_status()
    site.settle()


@pytest.fixture
def send_to_version_1(site, monkeypatch):
    def send_all(*texts):
        with monkeypatch.context() as patch:
            patch.setattr(fingerprint_v2, "narrowed", lambda fingerprint, subject: fingerprint)
            for number, text in enumerate(texts):
                send(site, text, 60 * number)
        return site.incidents(workload="names", sort="first_seen")

    return send_all


def test_only_what_is_grouped_otherwise_changes_its_fingerprint(site, answers):
    site.settle()
    reclassify(site)
    today = incidents_by_id(site)
    changed = [each for key, each in answers["drained"].items() if today[key]["fingerprint"] != each["fingerprint"]]
    assert [(each["workload"], each["cause"]) for each in changed] == [("vision", "deps.module-missing")]


def test_a_muted_incident_takes_its_next_failure_with_no_reclassify(site):
    (muted,) = site.get("incidents", workload="vision")["incidents"]
    site.patch(muted, status="muted")
    site.http.post(**logs(TORCHSERVE_CRASH.replace("detector", "ranker"), "vision", 300, life=2)).raise_for_status()
    assert listed(site, "vision") == [(muted["id"], 4, "muted")]


def test_the_largest_part_of_a_split_keeps_the_id_and_the_triage(site, send_to_version_1):
    (whole,) = send_to_version_1(MATH, SCIPY, SCIPY)
    site.patch(whole, status="acknowledged")
    reclassify(site)
    parts = {each["title"]: each for each in site.incidents(workload="names")}
    assert {title: (each["id"] == whole["id"], each["count"], each["status"]) for title, each in parts.items()} == {
        "NameError: name 'scipy' is not defined": (True, 2, "acknowledged"),
        "NameError: name 'math' is not defined": (False, 1, "open"),
    }


@pytest.mark.parametrize("moved_is_target", [True, False])
def test_a_merge_outlasts_the_next_failure(site, send_to_version_1, moved_is_target):
    other = traceback("KeyError: 'user'", "look_up")
    incidents = sorted(send_to_version_1(MATH, other), key=lambda each: ("math" in each["title"]) != moved_is_target)
    target, member = (each["id"] for each in incidents)
    site.http.post(f"/api/v1/incidents/{target}/merge", json={"ids": [member]}).raise_for_status()
    for number, text in enumerate((MATH, other, MATH)):
        send(site, text, 600 + number * 60, life=1 + number)
        assert listed(site, "names") == [(target, 3 + number, "open")]
