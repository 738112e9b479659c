"""An alert leads with condition and impact, and its end says why."""

from datetime import datetime, timedelta

import pytest
import sqlalchemy as sa

from store.alerts.tables import firing_alerts
from store.incidents import ageing
from tests.support.outages import come_back, crash_loop
from tests.whydown.alerts.support import EXPIRED

DOWN = "Down for 12 min: 1 pod failing"


@pytest.fixture
def alerting(configure, inbox):
    return configure(receivers={"hook": inbox.webhook | {"send_ended": True}})


def let_recoveries_last(site):
    site.settle()
    with site.engine.begin() as connection:
        ageing.resolve_recovered(connection, timedelta(0))


def test_an_alert_says_that_it_is_down_and_its_end_when_it_recovered(site, configure, inbox, new_inbox):
    chat = new_inbox()
    receivers = {"hook": inbox.webhook, "chat": {"apprise": f"json://{chat.host}"}}
    alerting = configure(receivers={name: each | {"send_ended": True} for name, each in receivers.items()})
    crash_loop(site)
    alerting.step()
    come_back(site)
    alerting.step()
    assert inbox.types == ["incident.new"]
    let_recoveries_last(site)
    alerting.step()

    (incident,), (new, ended) = site.incidents(), inbox.alerts
    assert (new["condition"], new["recovered_at"], new["impact"]["pods_failing"]) == ("down", None, 1)
    assert new["summary"].startswith(f"{DOWN}. ml/vision: crash loop")
    assert (ended["condition"], ended["recovered_at"]) == ("recovered", incident["recovered_at"])
    assert ended["headline"].startswith("Recovered at ") and ended["summary"].count("Recovered at ") == 1
    assert ended["headline"].endswith(f"{datetime.fromisoformat(incident['recovered_at']):%H:%M} UTC")
    assert [each.json["title"] for each in chat.requests] == [
        f"{DOWN}. New, critical: Python module 'cv2' is not installed (vision)",
        f"{ended['headline']}. Ended: Python module 'cv2' is not installed (vision)",
    ]


@pytest.mark.parametrize(
    ("decision", "why"),
    [({"status": "muted"}, "Muted"), ({"status": "resolved"}, "Resolved"), ({"dismissed": True}, "Marked as not a")],
)
def test_an_end_that_someone_decided_claims_no_recovery(site, alerting, inbox, decision, why):
    crash_loop(site)
    alerting.step()
    site.patch(site.incidents()[0], **decision)
    alerting.step()
    _, ended = inbox.alerts
    assert ended["summary"].startswith(why) and "Down for" not in ended["summary"]
    assert (ended["condition"], ended["recovered_at"]) == ("down", None)


def test_before_a_relapse_pages_the_old_alert_ends_as_recovered(site, alerting, inbox):
    crash_loop(site, seconds_ago=(1800, 1700, 1600))
    alerting.step()
    come_back(site, 1500)
    alerting.step()
    crash_loop(site, seconds_ago=(200, 150, 100))
    alerting.step()
    told = {each["event"]: each["headline"].split()[0] for each in inbox.alerts}
    assert told == {"new": "Down", "ended": "Recovered", "regressed": "Down"}


def test_a_group_has_its_worst_members_condition(site, alerting, inbox):
    for number in range(3):
        site.send([EXPIRED] * 6, start=None, step=1e-5, pod=f"app{number}-0")
    site.settle()
    crash_loop(site, EXPIRED, (121, 100, 70), pod="last-0")
    alerting.step()
    (alert,) = inbox.alerts
    assert (alert["condition"], alert["headline"]) == ("down", "Down for 2 min in 1 of 4 workloads: 1 pod failing")


def test_an_alert_that_was_stored_without_a_condition_goes_on_and_ends(site, alerting, inbox):
    crash_loop(site)
    alerting.step()
    (row,) = alerting.rows(firing_alerts)
    added = ("condition", "recovered_at", "impact", "headline")
    older = {name: value for name, value in row.state["alert"].items() if name not in added} | {"summary": "ml/vision"}
    with site.engine.begin() as connection:
        connection.execute(sa.update(firing_alerts).values(state=row.state | {"alert": older}))
    come_back(site)
    let_recoveries_last(site)
    alerting.step()
    new, ended = inbox.alerts
    assert (ended["id"], ended["summary"]) == (new["id"], f"{ended['headline']}. ml/vision")
    assert ended["condition"] == "recovered"


def test_alertmanager_gets_the_condition_as_text_and_never_as_a_label(site, configure, inbox):
    alerting = configure(receivers={"pager": {"alertmanager": inbox.url}})
    crash_loop(site)
    alerting.step()
    come_back(site)
    let_recoveries_last(site)
    alerting.step()
    (firing,), (ended,) = (each.json for each in inbox.requests)
    assert firing["annotations"]["description"].startswith(DOWN)
    assert ended["annotations"]["description"].startswith("Recovered at ")
    assert firing["labels"] == ended["labels"] and "down" not in firing["labels"].values()
