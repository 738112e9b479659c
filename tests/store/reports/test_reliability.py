import json
import random
import time
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa

from tests.support.outages import GAVE_UP, READY, STARTED, crash_loop
from tests.support.records import NOON, traceback
from tests.support.terminal import terminal_of
from tests.web.dashboard.support import page, words

HOUR, DAY = 3600, 86400
ANSWERED = 'INFO:     10.0.0.1:5000 - "POST /predict HTTP/1.1" 200 OK\n'
STOPPED = "INFO:     Shutting down\nINFO:     Finished server process [1]\n"
WEEK = {"since": "2026-03-14T00:00:00Z", "until": "2026-03-21T00:00:00Z"}


def outage(at, seconds, pod="vision-0", error="ModuleNotFoundError: No module named 'cv2'"):
    """Gives the batches of a crash loop that begins `at` seconds after noon, and of the recovery."""
    crash = STARTED + traceback(error) + GAVE_UP
    texts = [*((crash, at + pause) for pause in range(0, seconds, 300)), (STARTED + READY, at + seconds)]
    batches = [{"text": text, "start": NOON + start, "life": start, "pod": pod} for text, start in texts]
    return [*batches, batches[-1] | {"text": ANSWERED + STOPPED, "start": NOON + at + seconds + 900}]


def episodes(site):
    site.settle()
    with site.engine.connect() as connection:
        return connection.execute(sa.text("SELECT * FROM incident_episodes ORDER BY started_at")).mappings().all()


def since_noon(moment):
    return moment and round(moment.timestamp() - NOON)


@pytest.mark.parametrize("arrival", ["at once", "as it happens", "shuffled"])
def test_every_episode_keeps_its_recovery_however_the_lines_arrive(site, arrival):
    spans = [(0, 900), (HOUR, 600), (DAY, 3 * HOUR), (3 * DAY, 1200)]
    outages = [outage(*span) for span in spans]
    if arrival == "shuffled":
        outages = [outages[3], outages[0], outages[2], outages[1]]
        random.Random(1).shuffle(outages[1])
    for batches in outages:
        for number, batch in enumerate(batches):
            site.send(**batch)
            if arrival != "at once" and number % 12 < 4:
                site.settle()
    found = [(each["started_at"], each["recovered_at"], each["down_until"]) for each in episodes(site)]
    assert [tuple(map(since_noon, each)) for each in found] == [(at, at + took, at + took) for at, took in spans]
    total = site.get("report", **WEEK)["total"]
    assert (total["incidents"], total["episodes"], round(total["median_seconds_to_recover"])) == (1, 4, 1050)
    assert round(total["downtime_seconds"]) == 900 + 600 + 3 * HOUR + 1200


def test_downtime_is_cut_to_the_stretch_counted_once_for_a_workload_and_added_up_over_workloads(site):
    other = "OSError: [Errno 28] No space left on device"
    for batch in (*outage(0, 1200), *outage(600, 600, "vision-1", other), *outage(DAY, 600, "speech-0")):
        site.send(**batch)
    site.settle()
    report = site.get("report", **WEEK)
    assert [(each["workload"], round(each["downtime_seconds"])) for each in report["workloads"]] == [
        ("vision", 1200),
        ("speech", 600),
    ]
    assert [(each["cause"], each["episodes"]) for each in report["causes"]] == [
        ("deps.module-missing", 2),
        ("host.disk-full", 1),
    ]
    steps = {step["start"]: round(step["downtime_seconds"]) for step in report["steps"] if step["downtime_seconds"]}
    assert steps == {"2026-03-14T12:00:00Z": 1200, "2026-03-15T12:00:00Z": 600}
    cut = site.get("report", since="2026-03-14T12:05:00Z", until="2026-03-14T12:08:00Z")
    assert round(cut["total"]["downtime_seconds"]) == 180
    assert site.get("report", **WEEK, workload="speech")["total"]["episodes"] == 1


def test_what_is_still_down_counts_until_now_and_an_acknowledgement_belongs_to_its_episode(site):
    for batch in outage(0, 900):
        site.send(**batch)
    crash_loop(site, pod="vision-0")
    (incident,) = site.incidents()
    site.patch(incident, status="acknowledged")
    old, new = episodes(site)
    assert (old["acknowledged_at"], new["recovered_at"]) == (None, None)
    total = site.get("report")["total"]
    assert (
        720
        < total["median_seconds_to_acknowledge"]
        <= total["downtime_seconds"]
        < time.time() - new["started_at"].timestamp()
    )
    resolved = site.patch(incident, status="resolved")
    assert episodes(site)[-1]["down_until"].astimezone(UTC) == datetime.fromisoformat(resolved["status_at"])
    site.patch(incident, dismissed=True)
    assert episodes(site) == []


def test_a_crash_loop_beside_a_serving_pod_and_a_failed_request_are_no_downtime(site):
    site.send(STARTED + READY, start=NOON - 60, pod="vision-1")
    site.send(ANSWERED * 40, start=NOON - 50, step=30, pod="vision-1")
    for batch in outage(0, 900):
        site.send(**batch)
    site.send(traceback("KeyError: 'boxes'"), pod="speech-0")
    assert sorted((each["severity"], each["down_until"]) for each in episodes(site)) == [
        ("critical", None),
        ("error", None),
    ]


def test_the_page_and_the_command_give_the_routes_figures_within_the_tokens_limits(site, open_site, monkeypatch):
    site.http.post("/samples")
    crash_loop(site, namespace="hidden-space")
    site.settle()
    token = "team-0123456789abcdef"
    team = open_site(tokens=f"{token} scopes=read namespaces=samples")
    team.http.headers["Authorization"] = f"Bearer {token}"
    report, markup, run = team.get("report"), page(team, "/report"), terminal_of(team, monkeypatch)
    printed = run("report", "--since", "7d", "--token", token).stdout
    summary = f"{report['total']['episodes']} of {report['total']['incidents']} incidents"
    assert summary in words(markup) and summary.replace(" of ", " episodes of ") in printed
    for shown in (words(markup), printed):
        assert f"samples/{report['workloads'][0]['workload']}" in shown and report["models"][0]["model"] in shown
    assert "hidden-" not in markup + printed + json.dumps(report) and "hidden-" in page(site, "/report")
    assert "<rect" in markup and "█" in printed
    assert "No episode" in page(team, "/report?workload=none") and "No episode" in run("report", "-n", "none").stdout
    assert "before until" in run("report", "--since", "1d", "--until", "2d").stderr
