"""One outage pages once, under the incident to fix, in whatever order its parts arrive. Its end is announced once."""

import random
from functools import partial

import pytest
import sqlalchemy as sa

from classifier.incidents.fallout import reference_to
from classifier.scan import Scan
from ingest.prepare import Preparer
from tests.promises.paging.logs import CRASH, READY, START, request
from tests.promises.paging.outage_logs import EXPIRED_AWS, GPU_ERRORS, XID, redis_clients
from tests.support.objects import ended, node, pod
from tests.support.records import NOON, records, traceback

ADDRESS = "10.96.4.2"
CLIENTS = redis_clients(ADDRESS)
GAVE_UP = "ERROR:    Application startup failed. Exiting.\n"
ORDERS = ["cause first", "cause last", 1, 2]


def arrive(timeline, order, cause, *fallout):
    """Each part is read by itself, and all of them come within the wait."""
    parts = [*fallout, cause] if order == "cause last" else [cause, *fallout]
    if isinstance(order, int):
        random.Random(order).shuffle(parts)
    for part in parts:
        part()
        timeline.wait(0.01, tick=1)
    timeline.wait(1, tick=30)


def logged(timeline, text, name, when=-30, **options):
    return partial(timeline.post, records(text, start=NOON + when, pod=f"{name}-0", **options))


def crashed(timeline, error, name, when=-30, **options):
    return logged(timeline, START + traceback(error) + GAVE_UP, name, when, **options)


def xid(timeline, when=-35, text=XID):
    return partial(timeline.post, [{"date": NOON + when, "MESSAGE": text}], tag="kernel.node-1")


def told(timeline, name, namespace="cache", **state):
    found = pod(f"{name}-0", **state)
    found["metadata"]["namespace"] = namespace
    return partial(timeline.tell, found)


def oom_killed(timeline, name="redis", **options):
    return told(timeline, name, last=ended(137, -35, "OOMKilled"), since=-35, restarts=1, **options)


def services(timeline, backends=("redis",)):
    body = {"services": [{"namespace": "cache", "name": "redis", "addresses": [ADDRESS], "backends": backends}]}
    return lambda: timeline.site.http.post("/api/v1/ingest/kubernetes/services", json=body).raise_for_status()


def leads(timeline):
    """Gives each workload's lead."""
    found = {each["id"]: each for each in timeline.incidents()}
    return {each["workload"]: each["caused_by"] and found[each["caused_by"]]["workload"] for each in found.values()}


def scanned_leads(timeline):
    scan = Scan(timeline.site.services.classifier, Preparer())
    for chunk in sorted(timeline.chunks, key=lambda chunk: chunk.order):
        scan.add(chunk)
    found = {reference_to(each.incident): each.incident for each in scan.cases()}
    return {each.workload: each.caused_by and found[each.caused_by].workload for each in found.values()}


def events(timeline):
    return [event for event, _ in timeline.messages]


@pytest.mark.parametrize("order", ORDERS)
def test_a_gpu_that_falls_off_the_bus_pages_once_to_cordon_its_node(timeline, order):
    arrive(timeline, order, xid(timeline), *(crashed(timeline, error, name) for name, error in GPU_ERRORS.items()))
    (page,) = timeline.inbox.alerts
    assert (page["workload"], page["fallout"], page["severity"]) == ("node/node-1", 5, "critical")
    assert "kubectl cordon node-1" in page["remedy"]
    assert (
        leads(timeline) == scanned_leads(timeline) == dict.fromkeys(GPU_ERRORS, "node/node-1") | {"node/node-1": None}
    )

    for name in GPU_ERRORS:
        assert events(timeline) == ["new"]
        timeline.log(START + READY, pod=f"{name}-0", life=1, host="node-2")
        timeline.wait(2, tick=120)
    timeline.wait(11, tick=330)
    _, ending = timeline.inbox.alerts
    assert (ending["event"], ending["id"], ending["condition"]) == ("ended", page["id"], "recovered")


def test_only_what_a_bad_gpu_explains_is_its_fallout(timeline):
    others = [
        crashed(timeline, GPU_ERRORS["launch"], "elsewhere", host="node-2"),
        crashed(timeline, GPU_ERRORS["launch"], "earlier", when=-1000),
        crashed(timeline, "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB", "greedy"),
        crashed(timeline, "KeyError: 'user'", "buggy"),
    ]
    arrive(timeline, "cause first", xid(timeline), *others)
    assert set(leads(timeline).values()) == {None}
    assert events(timeline) == ["new"] * 5


def test_a_fault_that_was_contained_explains_no_other_workload(timeline):
    contained = "NVRM: Xid (PCI:0000:3b:00): 94, pid=5120, Contained: SM (0x1). RST: No, D-RST: No"
    arrive(timeline, 1, xid(timeline, text=contained), crashed(timeline, GPU_ERRORS["launch"], "launch"))
    assert leads(timeline) == {"node/node-1": None, "launch": None}


def test_fallout_that_has_paged_is_folded_in_when_its_cause_arrives(timeline):
    arrive(timeline, 1, *(crashed(timeline, GPU_ERRORS[name], name) for name in ("launch", "nccl")))
    assert events(timeline) == ["new", "new"]
    timeline.tell(node(7))
    timeline.wait(1, tick=30)
    first, second, folded = timeline.inbox.alerts
    assert (folded["event"], folded["id"]) in {("ended", first["id"]), ("ended", second["id"])}
    assert folded["headline"] == "Part of another alert: The node can use only 7 of its 8 GPUs (node/node-1)"
    for name in ("launch", "nccl"):
        timeline.log(START + READY, pod=f"{name}-0", life=1)
    timeline.wait(11, tick=330)
    assert events(timeline) == ["new", "new", "ended", "ended"]
    assert {each["id"] for each in timeline.inbox.alerts[2:]} == {first["id"], second["id"]}


@pytest.mark.parametrize("order", ORDERS)
def test_a_redis_that_is_killed_pages_once_for_its_ten_clients(timeline, order):
    clients = [logged(timeline, text * 6, name) for name, text in CLIENTS.items()]
    arrive(timeline, order, oom_killed(timeline), *clients, services(timeline))
    (page,) = timeline.inbox.alerts
    assert (page["workload"], page["cause"], page["fallout"]) == ("redis", "host.out-of-memory", 10)
    assert leads(timeline) == dict.fromkeys(CLIENTS, "redis") | {"redis": None}

    told(timeline, "redis", ready=True, since=timeline.now, restarts=1)()
    timeline.wait(11, tick=330)
    assert events(timeline) == ["new"]
    timeline.wait(13, tick=390, each=lambda: [timeline.log(request(), pod=f"{name}-0") for name in CLIENTS])
    timeline.wait(11, tick=330)
    assert timeline.messages == [("new", "host.out-of-memory"), ("ended", "host.out-of-memory")]


def test_without_the_watchers_services_an_address_leads_nowhere(timeline):
    arrive(timeline, 1, oom_killed(timeline), *(logged(timeline, text * 6, name) for name, text in CLIENTS.items()))
    expected = dict.fromkeys(CLIENTS, "redis") | {"redis": None, "go-address": None, "node-address": "go-address"}
    assert leads(timeline) == scanned_leads(timeline) == expected
    assert events(timeline) == ["new", "new"]


def test_a_service_leads_to_its_pods_whatever_their_workload_is_called(timeline):
    client = logged(timeline, CLIENTS["py-short"], "client")
    arrive(timeline, "cause last", services(timeline, ["store"]), oom_killed(timeline, "store"), client)
    services(timeline, [])()
    assert leads(timeline) == {"store": None, "client": "store"}


def test_a_service_that_was_back_within_the_wait_still_leads_the_page(timeline):
    back = told(timeline, "redis", ready=True, since=-20, restarts=1)
    arrive(timeline, 1, oom_killed(timeline), back, logged(timeline, CLIENTS["py-short"] * 6, "client"))
    assert timeline.messages == [("new", "host.out-of-memory")]


def test_the_same_name_in_two_namespaces_and_localhost_are_not_one_service(timeline):
    refused = "redis.exceptions.ConnectionError: Error 111 connecting to {}:6379. Connection refused."
    calls = {"a": ("redis", "ml"), "b": ("redis", "ads"), "c": ("localhost", "ml"), "d": ("localhost", "ml")}
    clients = [crashed(timeline, refused.format(host), name, namespace=space) for name, (host, space) in calls.items()]
    arrive(timeline, 1, oom_killed(timeline), *clients)
    assert set(leads(timeline).values()) == {None}


def test_a_chain_is_led_by_its_first_link(timeline):
    caller = "requests.exceptions.ConnectionError: HTTPConnectionPool(host='launch', port=80): Connection refused"
    parts = crashed(timeline, GPU_ERRORS["launch"], "launch"), crashed(timeline, caller, "gateway", host="node-2")
    arrive(timeline, "cause last", xid(timeline), *parts)
    assert leads(timeline) == {"node/node-1": None, "launch": "node/node-1", "gateway": "node/node-1"}
    assert timeline.messages == [("new", "gpu.hardware-fault")]


def expire_credentials(timeline, workloads):
    return [logged(timeline, traceback(EXPIRED_AWS[n % 3]) * 6, f"app{n}", -60 + n) for n in range(workloads)]


@pytest.mark.parametrize("order", ["cause first", 1])
def test_credentials_that_expire_in_thirty_workloads_page_once(timeline, order):
    arrive(timeline, order, *expire_credentials(timeline, 30))
    (page,) = timeline.inbox.alerts
    assert (page["title"], len(page["incidents"])) == ("The AWS credentials have expired", 30)
    assert leads(timeline) == scanned_leads(timeline) == {f"app{n}": "app0" if n else None for n in range(30)}
    with timeline.site.engine.connect() as connection:
        in_view = dict(connection.execute(sa.text("SELECT id, caused_by FROM incident_summary")).all())
    assert in_view == {each["id"]: each["caused_by"] for each in timeline.site.incidents()}


def test_another_token_that_expires_meanwhile_is_another_outage(timeline):
    jwt = logged(timeline, traceback("jwt.exceptions.ExpiredSignatureError: Signature has expired"), "portal")
    arrive(timeline, 1, jwt, *expire_credentials(timeline, 2))
    assert leads(timeline) == {"portal": None, "app0": None, "app1": "app0"}


def test_a_flood_does_not_hold_back_the_first_page_of_what_is_down(timeline):
    arrive(timeline, 1, *(logged(timeline, traceback("KeyError: 'user'"), f"app{n}") for n in range(12)))
    timeline.wait(1, tick=30)
    assert timeline.inbox.types == ["incident.new"] * 10 + ["digest.new"]
    timeline.log(START + CRASH + GAVE_UP)
    timeline.wait(1, tick=30)
    assert timeline.messages[10:] == [("new", "deps.module-missing")]
    timeline.log(START + READY, life=1)
    for incident in timeline.site.incidents(workload="vision"):
        timeline.site.patch(incident, status="resolved")
    timeline.wait(0.1)
    assert timeline.messages[11:] == [("ended", "deps.module-missing")]


@pytest.mark.parametrize("order", ORDERS[:2])
def test_two_workloads_that_each_hit_their_own_memory_limit_stay_apart(timeline, order):
    arrive(timeline, order, oom_killed(timeline, "one"), oom_killed(timeline, "other"))
    assert [(each["nodes"], each["group"]) for each in timeline.incidents()] == [(["node-1"], None)] * 2
    assert timeline.messages == [("new", "host.out-of-memory")] * 2


@pytest.mark.parametrize("corrected", ["app0", "app3"])
def test_a_member_whose_cause_is_corrected_leaves_the_outage(timeline, corrected):
    site = timeline.site
    arrive(timeline, 1, *expire_credentials(timeline, 7))
    (member,) = site.incidents(workload=corrected)
    site.patch(member, cause="network.tls")
    timeline.wait(1, tick=30)
    rows = {each["cause"]["id"]: each["group_size"] for each in site.incidents(collapse=True)}
    assert rows.pop("network.tls") == 1 and list(rows.values()) == [6]
    outage, own = timeline.inbox.alerts
    assert (own["event"], own["cause"], own["incidents"][0]["id"]) == ("new", "network.tls", member["id"])

    site.patch(member, cause="")
    timeline.wait(1, tick=30)
    assert [each["group_size"] for each in site.incidents(collapse=True)] == [7]
    site.http.patch(f"/api/v1/groups/{member['group']}", json={"status": "resolved"}).raise_for_status()
    timeline.wait(0.1)
    assert [each["id"] for each in timeline.inbox.alerts[2:]] == [own["id"], outage["id"]]


def test_an_outage_that_comes_back_pages_again(timeline):
    for life in (0, 2):
        for number in range(3):
            timeline.log(START + traceback(EXPIRED_AWS[0]) + GAVE_UP, pod=f"app{number}-0", life=life)
            timeline.wait(0.01, tick=1)
        timeline.wait(1, tick=30)
        for number in range(3):
            timeline.log(START + READY, pod=f"app{number}-0", life=life + 1)
        timeline.wait(40, tick=800)
    assert events(timeline) == ["new", "ended", "regressed", "ended"]
