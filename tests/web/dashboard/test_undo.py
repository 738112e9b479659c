"""Triage changes what it says, and can be put back."""

import random
import re

import pytest

from tests.support.records import traceback
from tests.web.dashboard.support import BROWSER, missing, page, words

STATE = (
    *("id", "status", "dismissed", "regressed", "merged", "successor", "count", "title", "cause", "group", "caused_by"),
    *("muted_until", "muted_until_worse", "mute_rule"),
)
STATUSES = ["open", "acknowledged", "muted", "resolved", "retracted"]


def post(site, path, **fields):
    return site.http.post(path, data=fields, headers=BROWSER)


def act(site, **fields):
    reply = post(site, "/triage", **fields)
    assert reply.status_code == 200, reply.text
    return reply.text


def step_of(markup):
    found = re.search(r'name="step" value="(\w+)"', markup)
    return found and found[1]


def by_id(site):
    return {each["id"]: each for each in site.incidents(status=STATUSES)}


def statuses(site):
    return [
        "dismissed" if each["dismissed"] else each["status"]
        for each in sorted(by_id(site).values(), key=lambda each: int(each["id"]))
    ]


def notes(site, incident_id):
    return [each for each in site.get(f"incidents/{incident_id}/history")["history"] if each["action"] == "noted"]


@pytest.fixture
def ids(site):
    """Three incidents of one workload, and one of another."""
    for module in ("a", "b", "c"):
        site.send(missing(module), life=module)
        site.settle()
    site.send(missing("a"), pod="speech-0")
    return sorted(by_id(site), key=int)


def state(site):
    found = by_id(site)
    return (
        {key: [each[name] for name in STATE] for key, each in found.items()},
        {key: notes(site, key) for key, each in found.items() if not each["merged"]},
        site.get("mute-rules"),
    )


def any_action(rng, before):
    """Gives a path and a form. Some are refused."""
    incidents, written, rules = before
    some, one = rng.sample(sorted(incidents), rng.randint(1, 3)), rng.choice(sorted(written))
    forms = [{"action": each, "ids": some} for each in ("acknowledge", "resolve", "reopen", "dismiss", "merge")]
    forms += [{"mute": rng.choice(["1h", "worse", "forever"]), "ids": some}]
    forms += [{"action": "merge", "ids": rng.sample(sorted(written), 2)}, {"action": "unmerge", "ids": one}] * 2
    forms += [{"action": rng.choice(["note", "resolve"]), "ids": one, "note": str(rng.random())}]
    forms += [{"action": "correct", "ids": one, "cause": rng.choice(["network.dns", "host.disk-full", ""])}]
    for note in written[one][:1]:
        change = {"ids": one, "note_id": note["id"], "note": "reworded"}
        forms += [change | {"action": each} for each in ("edit-note", "delete-note")]
    actions = [("/triage", form) for form in forms]
    actions += [("/mute-rules", rng.choice([{"workload": "vision"}, {"namespace": "ml"}, {"cause": "network.dns"}]))]
    actions += [(f"/mute-rules/{rule['id']}/delete", {}) for rule in rules["rules"]]
    return rng.choice(actions)


@pytest.mark.parametrize("seed", range(2))
def test_any_action_followed_by_its_undo_restores_the_state(site, ids, seed):
    rng, undone = random.Random(seed), 0
    site.send(traceback("ConnectionRefusedError: [Errno 111] Connection refused"), pod="speech-0", life=1)
    for _ in range(40):
        before = state(site)
        path, form = any_action(rng, before)
        if step := step_of(post(site, path, **form).text):
            assert state(site) != before or form.get("action") == "correct"
            assert "Undone." in act(site, action="undo", step=step)
            undone += 1
        assert state(site) == before, (path, form)
        post(site, path, **form)
    assert undone >= 15


def test_undo_works_once_and_leaves_what_has_failed_again(site, ids):
    act(site, action="acknowledge", ids=ids)
    step = step_of(act(site, action="resolve", ids=ids))
    site.send(missing("a"), start=None, life=9)
    site.settle()
    assert "except for 1 incident that changed since" in act(site, action="undo", step=step)
    assert statuses(site) == ["open", "acknowledged", "acknowledged", "acknowledged"]
    assert post(site, "/triage", action="undo", step=step).status_code == 409


@pytest.mark.parametrize("order", [1, -1])
def test_unmerging_gives_each_its_own_state_back(site, ids, order):
    act(site, action="dismiss", ids=ids[0])
    target, other = ids[:2][::order]
    merged = act(site, action="merge", ids=[target, other])
    assert ("hides 1 live incident" in merged) == (order == 1)
    assert ("now hidden" in str(site.get(f"incidents/{target}/history"))) == (order == 1)
    act(site, action="unmerge", ids=target)
    assert statuses(site)[:2] == ["dismissed", "open"]


def test_acknowledging_everything_leaves_what_is_resolved_or_muted(site, ids):
    act(site, action="dismiss", ids=ids[0])
    act(site, action="resolve", ids=ids[1])
    act(site, mute="1h", ids=ids[2])
    assert "Acknowledged 1 incident. Left alone: 3" in act(site, action="acknowledge", ids=ids)
    assert site.http.patch("/api/v1/incidents", json={"ids": ids, "status": "acknowledged"}).status_code == 200
    assert statuses(site) == ["dismissed", "resolved", "muted", "acknowledged"]


def test_deleting_a_rule_gives_each_its_earlier_status(site, ids):
    act(site, action="acknowledge", ids=ids[0])
    act(site, mute="forever", ids=ids[1])
    for rule in ({"workload": "vision"}, {"namespace": "ml"}):
        post(site, "/mute-rules", **rule)
    for rule in site.get("mute-rules")["rules"]:
        assert statuses(site) == ["muted"] * 4
        site.http.delete(f"/api/v1/mute-rules/{rule['id']}")
    assert statuses(site) == ["acknowledged", "muted", "open", "open"]


@pytest.mark.parametrize(
    ("rule", "count"), [({"namespace": "ml "}, 4), ({"workload": "ml/vision"}, 3), ({"namespace": "ml/speech"}, 1)]
)
def test_a_rule_shows_what_it_matches_before_and_after(site, ids, rule, count):
    assert f"It would match {count} incident" in site.http.get("/mute-rules", params=rule).text
    assert statuses(site).count("muted") == 0
    assert f"Matches {count} incident" in post(site, "/mute-rules", **rule).text
    assert statuses(site).count("muted") == count


def test_a_rule_that_matches_nothing_says_so_and_an_error_keeps_the_form(site, ids):
    assert "It matches no incident now" in post(site, "/mute-rules", workload="vison").text
    refused = post(site, "/mute-rules", namespace="ml", cause="no.such", note="for the move", span="7d")
    assert refused.status_code == 400
    for kept in ('value="ml"', 'value="for the move"', 'value="7d" selected', "no cause &#39;no.such&#39;"):
        assert kept in refused.text


def test_a_corrected_cause_leaves_the_rule(site, ids):
    post(site, "/mute-rules", cause="deps.module-missing")
    act(site, action="correct", ids=ids[1], cause="network.dns")
    assert statuses(site) == ["muted", "open", "muted", "muted"]


def test_the_muted_tab_gives_the_terms(site, ids):
    for incident_id, term in zip(ids, ("1h", "worse", "forever"), strict=False):
        act(site, mute=term, ids=incident_id)
    post(site, "/mute-rules", workload="speech")
    text = words(page(site, "/?status=muted"))
    for term in (r"until \w+ \d+, \d\d:\d\d", "until it gets worse", "until reopened", "by a rule"):
        assert re.search(f"Muted {term}", text), term


def test_a_note_is_saved_once_and_can_be_edited_and_deleted(site, ids):
    for _ in range(2):
        act(site, action="note", ids=ids[0], note="Roled back.")
    (note,) = notes(site, ids[0])
    address = f"/api/v1/incidents/{ids[0]}/notes/{note['id']}"
    assert site.http.put(address, json={"note": " "}).status_code == 400
    assert site.http.put(address, json={"note": "Rolled back."}).status_code == 204
    assert [each["detail"] for each in notes(site, ids[0])] == ["Rolled back."]
    assert site.http.delete(f"/api/v1/incidents/{ids[1]}/notes/{note['id']}").status_code == 404
    assert [site.http.delete(address).status_code for _ in range(2)] == [204, 404]
    opened = site.get(f"incidents/{ids[0]}/history")["history"][0]
    assert site.http.delete(f"/api/v1/incidents/{ids[0]}/notes/{opened['id']}").status_code == 404
