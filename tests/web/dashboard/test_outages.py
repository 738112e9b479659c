"""An outage on the pages, in the terminal, and to a token that may see only a part of it."""

import re
import time

import pytest

from tests.promises.paging.outage_logs import EXPIRED_AWS, redis_clients
from tests.support.objects import ended, pod, tell
from tests.support.records import NOON, traceback
from tests.support.sites import run_whydown
from tests.web.dashboard.support import page, submit, titles, words

REFUSED = redis_clients("")["py-short"]


def kill_redis(site):
    for number in range(3):
        site.send(REFUSED * 6, pod=f"app{number}-0", start=NOON + 5)
    redis = pod("redis-0", last=ended(137, 1, "OOMKilled"), since=1, restarts=1)
    redis["metadata"]["namespace"] = "cache"
    tell(site, redis)
    return {each["workload"]: each for each in site.incidents()}


@pytest.fixture
def expired(site):
    """Six workloads in three namespaces, with six failures each."""
    for number in range(6):
        site.send(traceback(EXPIRED_AWS[0]) * 6, pod=f"app{number}-0", namespace=f"team{number % 3}", start=None)
    return site.incidents()


def picks(html):
    return re.findall(r'name="ids" value="([\d,]+)"', html)


def test_the_row_is_the_leads_and_the_fallout_says_what_to_fix(site):
    found = kill_redis(site)
    lead = found["redis"]
    assert titles(page(site, "/")) == [lead["title"]] and "4 workloads" in words(page(site, "/"))
    assert "This leads an outage" in words(page(site, f"/incidents/{lead['id']}"))
    assert f"Fix this first, in cache/redis: {lead['title']}" in words(page(site, f"/incidents/{found['app1']['id']}"))
    assert "fallout of cache/redis" in words(page(site, "/?workload=app1"))


def test_a_lead_that_is_not_a_failure_leads_nothing(site):
    site.patch(kill_redis(site)["redis"], dismissed=True)
    assert titles(page(site, "/")) == ["Cannot connect to redis.cache"]
    assert "Fix this first" not in page(site, f"/incidents/{site.incidents(workload='app1')[0]['id']}")


def test_a_limited_token_learns_nothing_of_a_lead_in_another_namespace(site, open_site):
    found = kill_redis(site)
    limited = open_site(tokens="0123456789abcdef scopes=read,triage namespaces=ml")
    limited.http.headers["Authorization"] = "Bearer 0123456789abcdef"
    assert [(each["caused_by"], each["group_size"]) for each in limited.incidents()] == [(None, 3)] * 3
    assert {each["incident"]["caused_by"] for each in limited.get("changes")["changes"]} == {None}
    for path in ("/", "/?workload=app1", f"/incidents/{found['app1']['id']}", f"/?group={found['app1']['group']}"):
        assert not re.search(rf'cache/redis|/incidents/{found["redis"]["id"]}"', page(limited, path))
    limited.http.patch(f"/api/v1/groups/{found['app1']['group']}", json={"status": "resolved"}).raise_for_status()
    assert [each["workload"] for each in site.incidents(status="open")] == ["redis"]


def test_a_rows_count_and_action_follow_the_filter_and_the_tab(site, expired):
    listed = page(site, "/?namespace=team1")
    assert "2 workloads" in words(listed)
    submit(site, "/triage", ids=picks(listed), action="resolve")
    assert {each["workload"] for each in site.incidents(status="resolved")} == {"app1", "app4"}
    assert "4 workloads" in words(page(site, "/")) and "6 workloads" in words(page(site, "/?status=all"))
    assert picks(page(site, "/?workload=app0")) == [site.incidents(workload="app0")[0]["id"]]


def test_an_outage_ranks_by_the_count_that_its_row_shows(site, expired):
    site.send(traceback("KeyError: 'user'") * 20, start=time.time(), namespace="team0")
    assert [each["group_size"] for each in site.incidents(collapse=True, sort="count")] == [6, 1]
    assert [each["count"] for each in site.incidents(collapse=True, sort="count", namespace="team0")] == [20, 6]
    assert len(site.all_of("incidents", "incidents", collapse=True, sort="count", limit=1)) == 2


def test_rest_leaves_a_resolved_member_alone_as_the_page_does(site, expired):
    site.patch(expired[0], status="resolved")
    site.http.patch(f"/api/v1/groups/{expired[0]['group']}", json={"status": "acknowledged"}).raise_for_status()
    assert sorted(each["status"] for each in site.incidents()) == ["acknowledged"] * 5 + ["resolved"]


def test_the_terminal_names_the_incident_to_fix(serve):
    server = serve()
    found = kill_redis(server)
    shown = run_whydown("incidents", "show", found["app1"]["id"], "--url", server.url).stdout
    assert f"This is fallout. Fix this first, in cache/redis: {found['redis']['title']}" in " ".join(shown.split())
    assert f"whydown incidents show {found['redis']['id']}" in shown
