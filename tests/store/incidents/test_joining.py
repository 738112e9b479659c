"""Outages stay joined as incidents come and go, cheaply, and whichever workers write them."""

from concurrent.futures import ThreadPoolExecutor

import sqlalchemy as sa

from store.database.tables import incidents
from store.incidents.deletion import delete_incidents
from store.outages.tables import services
from tests.promises.paging.outage_logs import EXPIRED_AWS
from tests.support.records import NOON, traceback
from whydown.service.worker import Worker

EXPIRED = traceback(EXPIRED_AWS[0])
ROUTE = "/api/v1/ingest/kubernetes/services"


def expire(site, numbers):
    for number in numbers:
        site.send(EXPIRED, pod=f"app{number}-0", namespace=f"team{number % 8}", start=NOON + number)


def test_one_more_failure_looks_at_no_other_member(site, engine):
    expire(site, range(5))
    site.settle()
    statements = []
    sa.event.listen(engine, "before_cursor_execute", lambda _, __, statement, *___: statements.append(statement))
    site.send(EXPIRED, pod="app3-0", namespace="team3", start=NOON + 60)
    site.settle()
    assert any(each.startswith("UPDATE incidents") for each in statements)
    assert not [each for each in statements if " ties" in each or "group_id =" in each]


def test_workers_of_different_namespaces_build_one_outage(site, engine, signatures):
    def send_and_work(first):
        worker = Worker(engine, signatures)
        for number in range(23 - first, -1, -4):
            expire(site, [number])
            worker.drain()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send_and_work, range(4)))
    (lead,) = site.incidents(collapse=True)
    assert (lead["workload"], lead["group_size"]) == ("app0", 24)
    assert {each["caused_by"] for each in site.incidents()} == {None, lead["id"]}


def test_a_lead_that_is_merged_away_hands_over_and_comes_back(site):
    expire(site, range(3))
    site.send(traceback("KeyError: 'user'"), pod="app0-0", namespace="team0", start=NOON + 100)
    (lead,), (other,) = site.incidents(workload="app0", cause="access.object-store"), site.incidents(cause="unknown")
    site.http.post(f"/api/v1/incidents/{other['id']}/merge", json={"ids": [lead["id"]]}).raise_for_status()
    assert site.incidents(status="retracted")[0]["group"] is None
    assert lead["id"] not in {each["caused_by"] for each in site.incidents()}
    site.http.post(f"/api/v1/incidents/{other['id']}/unmerge").raise_for_status()
    members = site.incidents(group=lead["group"])
    assert {each["workload"]: each["caused_by"] for each in members} == {
        "app0": None,
        "app1": lead["id"],
        "app2": lead["id"],
    }


def test_a_lead_that_retention_has_deleted_is_not_named(site, engine):
    expire(site, range(3))
    site.settle()
    with engine.begin() as connection:
        delete_incidents(connection, incidents.c.workload == "app0")
        assert set(connection.scalars(sa.text("SELECT caused_by FROM incident_summary"))) == {None}
    assert [(each["caused_by"], each["group_size"]) for each in site.incidents()] == [(None, 2)] * 2


def test_a_list_of_services_replaces_only_what_its_token_covers(site, open_site, engine):
    def listing(*places):
        return {"services": [{"namespace": a, "name": b, "addresses": [], "backends": []} for a, b in places]}

    site.http.post(ROUTE, json=listing(("ml", "old"), ("cache", "redis"))).raise_for_status()
    limited = open_site(tokens="0123456789abcdef scopes=ingest namespaces=ml")
    limited.http.headers["Authorization"] = "Bearer 0123456789abcdef"
    limited.http.post(ROUTE, json=listing(("ml", "new"), ("ads", "foreign"))).raise_for_status()
    with engine.connect() as connection:
        assert set(connection.scalars(sa.select(services.c.name))) == {"new", "redis"}
    reply = site.http.post(ROUTE, json=listing(("ml", "a\0b")))
    assert (reply.status_code, "$.services[0].name" in reply.json()["detail"]) == (400, True)
