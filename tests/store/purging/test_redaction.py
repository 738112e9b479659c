import json
import time
from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

from store.purging import redaction
from store.retention import Policy, apply_retention
from tests.store.purging.support import SECRET, leak, purge
from tests.support.records import NOON, traceback
from tests.support.searching import columns_holding
from whydown.cli import app
from whydown.service.reloading import Follower, Reloader

PATTERN = r"\bZq\d\w+-\w+"


def read_again(site):
    follower = Follower(site.engine, Reloader(None, site.services.classifier))
    while not follower.reclassify_one():
        pass


def triage_of(site):
    return sorted((each["id"], each["status"], each["count"]) for each in site.incidents())


@pytest.mark.parametrize("what", [{"text": SECRET}, {"pattern": PATTERN}])
def test_it_goes_from_every_table_and_from_an_alert_that_waits(site, alerting, inbox, what):
    leak(site)
    site.patch(site.incidents(q="LicenceError")[0], note=f"It is {SECRET}")
    alerting.plan()
    site.send(f"not yet read: {SECRET}", pod="speech-0", start=None)
    holders = {each.partition(".")[0] for each in columns_holding(site.engine, SECRET)}
    assert holders >= {"chunks", "incidents", "history", "alert_outbox", "firing_alerts", "tallies", "episodes"}
    before, cursor = site.get("incidents")["incidents"], site.get("changes")["next_cursor"]

    preview = purge(site, **what, preview=True)
    assert (preview["id"], site.get("incidents")["incidents"]) == (None, before)
    done = purge(site, **what)
    assert done | {"id": None} == preview and done["removed"]["lines"] == 15 and SECRET not in json.dumps(done)
    assert columns_holding(site.engine, SECRET) == set()
    assert any("[masked]" in each["incident"]["title"] for each in site.get("changes", cursor=cursor)["changes"])

    alerting.deliver()
    assert "licence [masked] was refused" in json.dumps(inbox.alerts) and SECRET not in json.dumps(inbox.alerts)
    site.settle()
    read_again(site)
    assert triage_of(site) == sorted((each["id"], each["status"], each["count"]) for each in before)
    assert columns_holding(site.engine, SECRET[:8]) == set()
    (recorded,) = site.get("purges")["purges"]
    assert (recorded["actor"], recorded["removed"]) == ("local user", done["removed"])


@pytest.mark.parametrize("what", [{"text": SECRET}, {"pattern": PATTERN}])
def test_a_resend_does_not_bring_it_back_however_it_is_cut_and_to_whichever_replica(site, open_site, what):
    other, lines = open_site(), traceback(f"LicenceError: {SECRET} was refused").splitlines()
    other.send("so that it has seen the database before the purge", pod="speech-0")
    site.send(lines)
    (incident,) = site.incidents()
    purge(site, **what)
    read_again(site)
    assert other.send(lines)["duplicates"] == len(lines)
    assert other.send([*lines, f"{SECRET}{SECRET} and {SECRET[:-1]}_"], start=NOON + 5)["stored"]
    assert [(each["id"], each["count"]) for each in site.incidents()] == [(incident["id"], 2)]
    assert columns_holding(site.engine, SECRET) == set()
    assert site.lines(workload="vision")[-1]["text"] == f"[masked][masked] and {SECRET[:-1]}_"


def test_the_worker_does_not_write_it_back_from_its_memory(site):
    lines = traceback(f"LicenceError: {SECRET} was refused").splitlines()
    site.send(lines)
    site.settle()
    purge(site, text=SECRET)
    site.send(lines[:1], start=NOON + 1)
    site.settle()
    assert columns_holding(site.engine, SECRET) == set()


def test_a_line_that_arrives_during_the_purge_is_redacted_too(site, monkeypatch):
    stop = redaction.stop_all_but_ingest

    def after_the_search(connection):
        site.send(traceback(f"LicenceError: {SECRET}"))
        site.settle()
        stop(connection)
        site.send(SECRET, pod="speech-0")

    monkeypatch.setattr(redaction, "stop_all_but_ingest", after_the_search)
    assert purge(site, text=SECRET)["removed"]["lines"] == 2
    assert columns_holding(site.engine, SECRET) == set()


def test_it_goes_from_a_cut_title_and_from_evidence_whose_lines_are_no_longer_kept(site):
    secret = SECRET * 12
    site.send(traceback(f"LicenceError: the licence {secret} was refused"), start=None)
    (incident,) = site.incidents()
    assert SECRET in incident["title"] and secret not in incident["title"]
    later = datetime.now(UTC) + timedelta(days=20)
    apply_retention(site.engine, Policy(timedelta(days=14), timedelta(days=90)), site.services.classifier, later)
    assert site.lines() == []
    purge(site, text=secret)
    assert columns_holding(site.engine, SECRET[:10]) == set()


@pytest.mark.parametrize("pattern", [r"\d+", r"[a-z]+", r"[0-9a-f]{16}", r"\S+"])
def test_a_pattern_that_is_far_too_wide_breaks_nothing(site, alerting, pattern):
    leak(site)
    site.settle()
    alerting.plan()
    before = triage_of(site)
    purge(site, pattern=pattern)
    assert triage_of(site) == before
    for incident_id, _, _ in before:
        assert site.http.get(f"/incidents/{incident_id}").status_code == 200
    site.send(traceback(), start=time.time(), life=9)
    alerting.step()
    assert site.get("status")["lines_set_aside"] == 0


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({}, "give a text"),
        ({"text": SECRET, "namespace": "ml"}, "holds for every cluster"),
        ({"text": "ab"}, "4 characters"),
        ({"text": "two\nlines"}, "one line"),
        ({"pattern": "(Zq7"}, "not a regular expression"),
        ({"pattern": "x*"}, "matches empty"),
    ],
)
def test_a_mistake_is_named(site, fields, complaint):
    assert complaint in purge(site, 400, **fields)["detail"]


def test_the_command_previews_redacts_lists_and_forgets(site, database_url, monkeypatch):
    monkeypatch.setenv("WHYDOWN_DATABASE_URL", database_url)

    def run(*arguments, **options):
        return CliRunner().invoke(app, ["purge", *arguments], **options)

    site.send(f"licence {SECRET}", container_image=f"registry.test/{SECRET}:1")
    preview = run("--text", SECRET)
    assert "Would redact 1 line of 1 workload" in preview.stdout and "> licence [masked]" in preview.stdout
    assert "delete that workload" in preview.stderr and SECRET in site.lines()[0]["text"]
    assert "This is purge 1." in run("--text", "-", "--yes", input=f"{SECRET}\n").stdout
    assert "command line  text: 1 line" in run("--list").stdout
    site.send(SECRET, start=NOON + 1)
    assert (run("--forget", "1").exit_code, run("--forget", "1").exit_code) == (0, 2)
    site.send(SECRET, start=NOON + 2)
    assert [line["text"] for line in site.lines()] == ["licence [masked]", "[masked]", SECRET]
    assert "nothing holds it" in run("--text", "never logged").stderr
