"""The rule that joins incidents, and the names of a Service."""

import random

import pytest

from classifier.incidents.outages import Member, join
from classifier.incidents.services import keys_of_host, keys_of_workload
from classifier.incidents.ties import FOREVER, Ties
from ingest.chunk import Workload
from ingest.timestamps import MINUTE


def member(name, minute, cluster="default", until=FOREVER, **keys):
    ties = Ties(minute * MINUTE, until=until, **{kind: tuple(each.split()) for kind, each in keys.items()})
    return Member(Workload(cluster, "ml", name), f"1:{minute}", ties)


def outages(*members):
    return sorted([each.workload.name for each in outage] for outage in join(members))


@pytest.mark.parametrize(
    ("host", "namespace", "is_redis"),
    [
        ("redis", "cache", True),
        ("Redis.cache", "ml", True),
        ("redis.cache.svc", "ml", True),
        ("redis.cache.svc.corp.example.", "ml", True),
        ("redis-headless.cache", "ml", True),
        ("redis-2.redis", "cache", True),
        ("redis-2.redis-headless.cache", "ml", True),
        ("redis-2.redis.cache.svc.cluster.local", "ml", True),
        ("redis", "ml", False),
        ("redis.cache.example.com", "ml", False),
        ("redis-2.cache", "ml", False),
        ("redis-exporter.cache", "ml", False),
    ],
)
def test_a_service_is_known_by_any_form_of_its_name(host, namespace, is_redis):
    assert bool(set(keys_of_host(host, namespace)) & set(keys_of_workload("redis", "cache"))) is is_redis


@pytest.mark.parametrize("host", ["localhost", "localhost.localdomain", "127.0.0.1", "127.0.1.1", "0.0.0.0", "::1"])
def test_a_pods_own_address_is_shared_with_nobody(host):
    assert keys_of_host(host, "ml") == []


@pytest.mark.parametrize(("minute", "joined"), [(94, False), (95, True), (130, True), (131, False)])
def test_fallout_starts_while_its_lead_is_failing_or_just_before(minute, joined):
    found = outages(member("db", 100, breaks="db", until=130 * MINUTE), member("app", minute, needs="db"))
    assert found == ([["db", "app"]] if joined else [])


def test_peers_start_together_in_one_cluster_and_in_several_workloads():
    starts = {"a": 0, "b": 10, "c": 20, "late": 31}
    peers = [member(name, minute, shares="key") for name, minute in starts.items()]
    assert outages(*peers, member("far", 1, cluster="other", shares="key")) == [["a", "b", "c"]]
    assert outages(member("a", 0, shares="key"), member("a", 1, shares="key")) == []


def test_two_that_cannot_reach_each_other_are_led_by_the_first():
    assert outages(member("b", 1, needs="a", breaks="b"), member("a", 2, needs="b", breaks="a")) == [["b", "a"]]


def test_a_victim_of_two_causes_does_not_make_them_one():
    found = outages(member("dns", 0, breaks="dns"), member("db", 1, breaks="db"), member("app", 2, needs="dns db"))
    assert found == [["dns", "app"]]


def test_a_node_leads_the_pod_that_noticed_its_fault_first():
    both = {"needs": "gpu", "breaks": "gpu"}
    found = outages(member("app", 0, **both), member("node/n", 1, **both), member("other", 2, needs="gpu"))
    assert found == [["node/n", "app", "other"]]


@pytest.mark.parametrize("seed", range(20))
def test_the_order_of_the_members_does_not_matter(seed):
    chance = random.Random(seed)
    members = [
        member(
            f"w{n}", chance.randrange(40), **{kind: chance.choice("abcdefgh") for kind in ("shares", "needs", "breaks")}
        )
        for n in range(12)
    ]
    assert outages(*members) == outages(*chance.sample(members, len(members))) != []
