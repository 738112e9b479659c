import pytest

from ingest.chunk import Workload
from store.alerts.tables import alert_watch
from store.database.tables import collectors, queue, turned_away
from store.logs.turned_away import DROPS, add_turned_away
from tests.support.records import NOON
from tests.support.sites import eventually


@pytest.fixture
def alerting(configure, inbox):
    """It has been watching for an hour."""
    alerting = configure(receivers={"hook": inbox.webhook | {"send_ended": True}})
    alerting.step()
    alerting.backdate(alert_watch.c.since, hours=1)
    return alerting


def fall_silent(site, alerting):
    site.send("INFO ready", start=None)
    site.settle()
    alerting.backdate(collectors.c.last_at, minutes=20)


def test_a_silent_collector_alerts_once_and_ends_when_it_sends(site, alerting, inbox):
    fall_silent(site, alerting)
    alerting.step()
    alerting.step()
    assert [(each["cause"], each["node"]) for each in inbox.alerts] == [("collector.silent", "node-1")]
    site.send("INFO back", start=None)
    alerting.step()
    assert inbox.types == ["collector.new", "collector.ended"]


def test_the_time_that_whydown_was_down_is_not_silence(site, alerting, inbox):
    fall_silent(site, alerting)
    alerting.backdate(alert_watch.c.last_at, minutes=19)
    alerting.step()
    assert inbox.requests == []
    alerting.backdate(alert_watch.c.since, minutes=16)
    alerting.step()
    assert inbox.types == ["collector.new"]
    alerting.backdate(alert_watch.c.last_at, minutes=5)
    alerting.step()
    assert inbox.types == ["collector.new"]


def test_a_worker_that_is_behind_is_not_silence(site, alerting, inbox):
    fall_silent(site, alerting)
    site.send("INFO unread", start=None)
    with site.engine.begin() as connection:
        connection.execute(queue.update().values(received=queue.c.received - 19 * 60 * 10**6))
    alerting.plan()
    alerting.deliver()
    assert inbox.requests == []


def test_a_collector_that_only_loaded_old_logs_is_not_missed(site, configure, inbox):
    alerting = configure()
    alerting.settings.silent_after /= 100_000
    site.send("INFO ready", start=NOON, host="archive")
    site.send("INFO ready", start=None, pod="live-0", host="live")
    eventually(lambda: alerting.step() or inbox.alerts)
    assert [each["node"] for each in inbox.alerts] == ["live"]


def test_refusals_alert_when_they_repeat_and_end_when_they_stop(site, alerting, inbox):
    def refuse(total):
        assert site.http.post("/api/v1/ingest/fluent-bit", content=b"{broken").status_code == 400
        site.http.portal.call(site.services.intake.sync)
        eventually(lambda: sum(row.count for row in alerting.rows(turned_away)) == total)
        alerting.step()

    refuse(1)
    assert inbox.requests == []
    for total in (2, 3, 4):
        refuse(total)
    (alert,) = inbox.alerts
    assert (alert["cause"], alert["evidence"][0][:14]) == ("collector.refused", "from 127.0.0.1")
    alerting.backdate(turned_away.c.last_at, minutes=16)
    alerting.step()
    assert inbox.types == ["collector.new", "collector.ended"]


def test_deliberate_drops_and_whydowns_own_outage_are_no_refusals(site, alerting, inbox):
    with site.engine.begin() as connection:
        add_turned_away(connection, {(Workload("c", "n", "w"), why): (99, "") for why in (*DROPS, "unavailable")})
    alerting.step()
    assert inbox.requests == []
