"""A correction carries to the same fingerprint in other workloads."""

import pytest

from tests.support.records import NOON, traceback

LEDGER = traceback("RuntimeError: the ledger is sealed", "post")
OTHER = traceback("KeyError: 'user'", "look_up")
ADMIN = "an-admin-token-of-enough-length"
DISK, MEMORY = "host.disk-full", "host.out-of-memory"


@pytest.fixture
def site(open_site):
    site = open_site(host="0.0.0.0", tokens=f"{ADMIN} scopes=admin")
    site.http.headers["Authorization"] = f"Bearer {ADMIN}"
    for name, namespace in (("a", "ml"), ("b", "ml"), ("c", "speech")):
        fail(site, name, namespace)
    return site


def fail(site, workload, namespace="ml", text=LEDGER, **options):
    site.send(text, pod=f"{workload}-0", namespace=namespace, **options)


def of(site, workload):
    return site.incidents(workload=workload)[0]


def causes(site):
    return [each["cause"]["id"] for each in sorted(site.incidents(), key=lambda each: each["workload"])]


def corrections_of(site, workload):
    history = site.get(f"incidents/{of(site, workload)['id']}/history")["history"]
    return [(each["actor"], each["detail"]) for each in history if each["action"] == "corrected"]


def patch_as_team(site, workload, **fields):
    """Uses a token that is limited to the namespace `ml`."""
    token = site.http.post("/api/v1/tokens", json={"name": "ml-team", "scopes": ["triage"], "namespaces": ["ml"]})
    headers = {"Authorization": f"Bearer {token.json()['token']}"}
    reply = site.http.patch(f"/api/v1/incidents/{of(site, workload)['id']}", json=fields, headers=headers)
    assert reply.status_code == 200, reply.text


def test_it_reaches_present_and_future_incidents_and_no_other_fingerprint(site):
    fail(site, "e", text=OTHER)
    source = site.patch(of(site, "a"), cause=DISK)
    fail(site, "d", "new")
    fail(site, "b", start=NOON + 60)
    assert causes(site) == [DISK, DISK, DISK, DISK, "unknown"]
    assert (of(site, "b")["title"], of(site, "b")["cause"]["by"]) == (source["title"], "user")
    assert [detail for _, detail in corrections_of(site, "b")] == [
        f"from unknown to {DISK}, as in incident {source['id']}"
    ]
    assert [detail for _, detail in corrections_of(site, "d")] == [f"to {DISK}, as in incident {source['id']}"]


def test_taking_it_back_takes_it_back_everywhere_and_says_so(site):
    source = site.patch(of(site, "a"), cause=DISK)
    site.patch(source, cause="")
    fail(site, "d")
    assert causes(site) == ["unknown"] * 4
    assert corrections_of(site, "c")[1][1] == f"from {DISK} to what the logs say, as in incident {source['id']}"
    assert [len(corrections_of(site, name)) for name in "abcd"] == [2, 2, 2, 0]


def test_a_limited_token_corrects_only_its_namespaces(site):
    patch_as_team(site, "a", cause=DISK)
    fail(site, "d", "speech")
    fail(site, "e", "ml")
    assert causes(site) == [DISK, DISK, "unknown", "unknown", DISK]
    assert corrections_of(site, "e")[0][0] == "ml-team"


def test_a_limited_token_takes_a_wider_correction_back_only_in_its_namespaces(site):
    fail(site, "d")
    site.patch(of(site, "c"), cause=DISK)
    patch_as_team(site, "a", cause="")
    fail(site, "e", "speech")
    assert causes(site) == ["unknown", "unknown", DISK, "unknown", DISK]
    assert corrections_of(site, "a")[1] == ("ml-team", f"from {DISK} to what the logs say")


def test_one_workload_can_keep_a_correction_to_itself_or_refuse_one(site):
    site.patch(of(site, "a"), cause=MEMORY, carry=False)
    assert causes(site) == [MEMORY, "unknown", "unknown"]
    site.patch(of(site, "b"), cause=DISK)
    assert causes(site) == [MEMORY, DISK, DISK]
    site.patch(of(site, "c"), cause="", carry=False)
    fail(site, "c", "speech", start=NOON + 60)
    fail(site, "d")
    assert causes(site) == [MEMORY, DISK, "unknown", DISK]


def test_the_correction_of_a_bare_symptom_stays_where_it_was_made(site):
    for name in "xy":
        fail(site, name, text="RuntimeError: Engine core initialization failed. See root cause above.")
    assert of(site, "x")["fingerprint"] == of(site, "y")["fingerprint"]
    site.patch(of(site, "x"), cause=MEMORY)
    assert causes(site)[3:] == [MEMORY, "unknown"]


def test_with_very_many_workloads_the_rest_are_left_to_the_worker(site, monkeypatch):
    monkeypatch.setattr("store.incidents.triage._CORRECTED_AT_ONCE", 1)
    site.settle()
    with site.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE workloads SET due_at = NULL")
    site.patch(of(site, "a"), cause=DISK)
    assert causes(site).count(DISK) == 2
    with site.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE workloads SET due_at = due_at - interval '20 seconds'")
    assert causes(site) == [DISK] * 3
