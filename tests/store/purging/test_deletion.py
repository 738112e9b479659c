import json

import pytest

from tests.store.purging.support import SECRET, leak, purge
from tests.support.records import traceback
from tests.support.searching import columns_holding
from tests.web.dashboard.support import page, submit, words
from tests.whydown.alerts.support import EXPIRED

DOOMED = {"cluster": "east", "namespace": "lab", "pod": "doomed-0"}


@pytest.mark.parametrize("place", [{"workload": "doomed"}, {"namespace": "lab"}, {"cluster": "east"}])
def test_all_of_it_goes_and_nothing_else(site, configure, inbox, place):
    alerting = configure(receivers={"hook": inbox.webhook | {"send_ended": True}})
    leak(site, **DOOMED)
    leak(site, "another-secret")
    doomed = site.incidents(workload="doomed")
    site.patch(doomed[0], note=f"It is {SECRET}")
    alerting.step()
    site.send(f"not yet read: {SECRET}", start=None, **DOOMED)
    others, cursor = site.lines(workload="vision"), site.get("changes")["next_cursor"]
    lines = len(site.lines(workload="doomed"))

    preview = purge(site, **place, preview=True)
    assert preview["removed"] == {"lines": lines, "incidents": len(doomed), "workloads": 1}
    assert purge(site, **place) == preview | {"id": "1"}
    assert columns_holding(site.engine, SECRET) == set()
    assert site.lines() == others and site.get("status")["lines_stored"] == len(others)
    assert [each["workload"] for each in site.get("workloads")["workloads"]] == ["vision"]
    told = site.get("changes", cursor=cursor)["changes"]
    assert {(each["incident"]["id"], each["deleted"]) for each in told} == {(each["id"], True) for each in doomed}

    inbox.requests.clear()
    alerting.step()
    assert [(each["workload"], each["event"]) for each in inbox.alerts] == [("doomed", "ended")]
    assert SECRET not in json.dumps(inbox.alerts)
    assert columns_holding(site.engine, "doomed") <= {"tombstones.incident", "purges.workload"}


def test_a_resend_adds_nothing_and_new_lines_begin_afresh(site):
    site.send(traceback())
    site.settle()
    purge(site, workload="vision")
    assert site.send(traceback())["stored"] == 0
    site.send(traceback(), start=None)
    assert [each["count"] for each in site.incidents()] == [1]


def test_an_outage_goes_on_without_its_deleted_member(site):
    for name in ("one-0", "two-0", "three-0"):
        site.send([EXPIRED] * 6, pod=name, start=None)
    (lead,) = [each for each in site.incidents() if not each["caused_by"]]
    purge(site, workload=lead["workload"])
    left = site.incidents()
    assert [each["group_size"] for each in left] == [2, 2]
    assert {each["caused_by"] for each in left} - {None} < {each["id"] for each in left}


def test_a_name_must_mean_one_thing(site):
    for cluster in ("staging", "production"):
        site.send("a line", cluster)
    assert "production/ml, staging/ml" in purge(site, 400, workload="vision")["detail"]
    assert "production, staging" in purge(site, 400, namespace="ml")["detail"]
    purge(site, 400, cluster="staging", namespace="")
    purge(site, 404, workload="visoin")
    purge(site, cluster="staging", workload="vision")
    assert [line["cluster"] for line in site.lines()] == ["production"]


def test_a_limited_admin_deletes_only_its_own_and_redacts_nothing(site, open_site):
    token = "team-0123456789abcdef"
    team = open_site(tokens=f"{token} scopes=admin namespaces=ml")
    team.http.headers["Authorization"] = f"Bearer {token}"
    site.send("ours")
    site.send("theirs", namespace="web")
    for fields in ({"namespace": "web"}, {"cluster": "default"}, {"workload": "vision"}, {"text": "theirs"}):
        purge(team, 403, **fields, preview=True)
    purge(team, namespace="ml")
    assert [line["text"] for line in site.lines()] == ["theirs"]
    purge(site, namespace="web")
    assert [each["namespace"] for each in team.get("purges")["purges"]] == ["ml"]


def test_the_dashboard_removes_its_samples_and_can_load_them_again(site):
    submit(site, "/samples")
    titles = sorted(each["title"] for each in site.incidents())
    assert "samples/speech" in words(page(site, "/samples"))
    submit(site, "/samples/remove")
    assert "No logs yet" in page(site, "/") and "No sample logs are loaded" in page(site, "/samples")
    assert columns_holding(site.engine, "onnxruntime") == set()

    site.send("a real line", namespace="samples", pod="real-0")
    submit(site, "/samples")
    assert sorted(each["title"] for each in site.incidents()) == titles
    submit(site, "/samples/remove")
    assert ([line["text"] for line in site.lines()], site.incidents()) == (["a real line"], [])
