import pytest

from tests.support.records import NOON, POD, records, traceback

DENIED = (
    'E0314 12:00:00.000000       1 reflector.go:150] failed to list *v1.Pod: pods is forbidden: User "system:'
    'serviceaccount:ml:router" cannot list resource "pods" in API group "" in the namespace "ml"'
)


def test_a_repeated_traceback_is_one_incident(site):
    site.send(traceback() * 3, step=1)
    (incident,) = site.incidents()
    assert (incident["cause"]["id"], incident["count"], incident["status"]) == ("deps.module-missing", 3, "open")
    assert (incident["namespace"], incident["workload"], incident["pods"]) == ("ml", "vision", [POD])
    assert (incident["first_seen"], incident["last_seen"]) == ("2026-03-14T12:00:05Z", "2026-03-14T12:00:17Z")
    assert site.get(f"incidents/{incident['id']}") == incident


def test_refusals_five_minutes_apart_are_one_storm(site):
    for number in range(8):
        site.send(DENIED, start=NOON + 300 * number)
    (incident,) = site.incidents()
    assert (incident["pattern"], incident["count"]) == ("retry_storm", 8)
    assert "kind: RoleBinding" in incident["remedy"]


@pytest.mark.parametrize(
    ("parameters", "workloads"),
    [
        ({}, {"vision", "router"}),
        ({"cluster": "east"}, {"router"}),
        ({"namespace": "ml"}, {"vision"}),
        ({"workload": "router"}, {"router"}),
        ({"node": "node-2"}, {"router"}),
        ({"model": "none"}, set()),
        ({"cause": "deps.module-missing"}, {"vision"}),
        ({"status": "resolved"}, set()),
        ({"status": ["open", "resolved"]}, {"vision", "router"}),
        ({"pattern": "retry_storm"}, {"router"}),
        ({"since": "2026-03-14T12:30:00Z"}, {"router"}),
        ({"until": "2026-03-14T13:30:00+01:00"}, {"vision"}),
        ({"q": "CV2 module"}, {"vision"}),
        ({"q": "%"}, set()),
    ],
)
def test_filters(site, parameters, workloads):
    site.send(traceback())
    site.send([DENIED] * 6, "east", start=NOON + 3600, step=60, pod="router-0", namespace="edge", host="node-2")
    assert {incident["workload"] for incident in site.incidents(**parameters)} == workloads


def test_every_order_pages_through_all_incidents_once(site):
    for number in range(7):
        site.send(traceback() * (1 + number % 3), pod=f"app{number}-0", start=NOON + number // 2)
    site.settle()
    for sort in ("attention", "last_seen", "first_seen", "count"):
        paged = site.all_of("incidents", "incidents", sort=sort, limit=2)
        assert paged == site.incidents(sort=sort)
        assert len(paged) == 7
    assert [incident["count"] for incident in paged] == [3, 3, 2, 2, 1, 1, 1]


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("incidents?namspace=ml", 400, "namspace"),
        ("incidents?severity=bad", 400, "severity"),
        ("incidents?cursor=abc", 400, "cursor"),
        ("incidents?q=%00", 400, "q"),
        ("incidents?since=yesterday", 400, "since"),
        ("logs?limit=10001", 400, "limit"),
        ("status?verbose=1", 400, "verbose"),
        ("incidents/999", 404, "no incident"),
        ("incidents/abc/failures", 404, "no incident"),
        ("nothing", 404, "Not Found"),
    ],
)
def test_errors_are_problem_details_that_name_the_cause(site, path, status, words):
    reply = site.http.get(f"/api/v1/{path}")
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    assert reply.json()["status"] == status
    assert words in reply.json()["detail"]


def test_failures_come_newest_first_across_pods_and_pages(site, monkeypatch):
    monkeypatch.setattr("store.incidents.failures._PACKS_AT_ONCE", 2)
    for batch in range(4):
        for shift, pod in enumerate(["vision-0", "vision-1"]):
            site.send(traceback() * 3, pod=pod, start=NOON + batch * 100 + shift / 2, step=1)
    (incident,) = site.incidents()
    failures = site.all_of(f"incidents/{incident['id']}/failures", "failures", limit=5)
    assert [failure["pod"] for failure in failures] == ["vision-1", "vision-0"] * 12
    assert len({failure["time"] for failure in failures}) == incident["count"] == 24
    around = site.get("logs", around=failures[0]["position"], limit=4)["lines"]
    assert [line["incident"] for line in around] == [None, None, incident["id"]]


def test_polling_changes_misses_nothing(site):
    cursor = site.get("changes")["next_cursor"]
    site.send(traceback())
    site.send(traceback(), pod="other-0")
    first, _ = site.incidents()
    page = site.get("changes", cursor=cursor, limit=1)
    rest = site.get("changes", cursor=page["next_cursor"])
    assert {change["incident"]["workload"] for change in page["changes"] + rest["changes"]} == {"vision", "other"}
    assert site.get("changes", cursor=rest["next_cursor"]) == {"changes": [], "next_cursor": rest["next_cursor"]}
    site.patch(first, status="resolved")
    (change,) = site.get("changes", cursor=rest["next_cursor"])["changes"]
    assert (change["incident"]["id"], change["incident"]["status"]) == (first["id"], "resolved")


def test_a_symptom_that_came_first_keeps_its_link_when_its_cause_arrives(site):
    batch = records(traceback() + "ERROR:    Application startup failed. Exiting.")
    site.http.post("/api/v1/ingest/fluent-bit", json=batch[-1:])
    (symptom,) = site.incidents()
    site.http.post("/api/v1/ingest/fluent-bit", json=batch[:-1])
    (incident,) = site.incidents()
    assert incident["cause"]["id"] == "deps.module-missing"
    assert site.get(f"incidents/{symptom['id']}") == incident


def test_a_better_workload_name_moves_the_incident_and_keeps_its_triage(site):
    site.send(traceback(), pod="web")
    site.patch(site.incidents()[0], status="acknowledged")
    site.send("ready", pod="web", start=NOON + 1, labels={"whydown.io/workload": "shop"})
    (incident,) = site.incidents()
    assert (incident["workload"], incident["status"]) == ("shop", "acknowledged")
    assert [(each["workload"], each["lines_stored"]) for each in site.get("workloads")["workloads"]] == [("shop", 7)]
