import time

import pytest

from store.database.tables import incidents, notices
from tests.support.records import NOON, traceback
from tests.whydown.alerts.support import ADDRESS, EXPIRED

DIED = "2026-03-14T12:00:00,000 [WARN ] W-9000-detector_1.0 org.pytorch.serve.wlm.BatchAggregator - Load model failed: detector, error: Worker died."  # noqa: E501


def expire_token(site, numbers, times=1, **options):
    for number in numbers:
        site.send(traceback(EXPIRED) * times, start=None, step=1e-5, pod=f"app{number}-0", **options)


def crash(site):
    """The same failure ends three lives of the container."""
    for life in range(1, 5):
        site.send(traceback(EXPIRED), start=None, step=1e-5, pod="app0-0", life=life)


def test_a_new_incident_alerts_once_with_cause_evidence_fix_and_link(site, alerting, inbox):
    for _ in range(3):
        site.send(traceback(), start=None)
        alerting.step()
    (incident,), (alert,) = site.incidents(), inbox.alerts
    assert (inbox.types, incident["count"]) == (["incident.new"], 3)
    assert (alert["cause"], alert["title"]) == ("deps.module-missing", incident["title"])
    assert "ModuleNotFoundError: No module named 'cv2'" in alert["evidence"]
    assert "opencv-python-headless" in alert["remedy"]
    assert alert["url"] == f"{ADDRESS}/incidents/{incident['id']}"


def test_a_failure_after_a_resolve_alerts_as_regressed(site, alerting, inbox):
    site.send(traceback(), start=time.time() - 5)
    alerting.step()
    site.patch(site.incidents()[0], status="resolved")
    site.send(traceback(), start=None, step=1e-5)
    alerting.step()
    assert inbox.types == ["incident.new", "incident.regressed"]


def test_an_incident_that_a_worker_holds_delays_only_its_own_alert(site, alerting, inbox, engine):
    site.send(traceback(), start=None, pod="held-0")
    site.send(traceback("KeyError: 'x'"), start=None, pod="free-0")
    assert len(site.incidents()) == 2
    with engine.begin() as worker:
        # If the round waited, Postgres would end this transaction, and the test would fail and not hang.
        worker.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '20s'")
        worker.execute(incidents.select().where(incidents.c.workload == "held").with_for_update())
        alerting.step()
        assert len(inbox.alerts) == 1
    alerting.step()
    assert [alert["cause"] for alert in inbox.alerts] == ["unknown", "deps.module-missing"]


def test_a_leap_in_failures_alerts_as_escalating(site, alerting, inbox):
    for times in (1, 3, 60, 3):
        expire_token(site, [0], times)
        alerting.step()
    assert inbox.types == ["incident.new", "incident.escalating"]
    assert inbox.alerts[0]["id"] == inbox.alerts[1]["id"]


def test_a_worse_severity_alerts_as_escalating(site, configure, inbox):
    alerting = configure(wait="30s")
    expire_token(site, [0])
    for then in (lambda: None, lambda: crash(site)):
        then()
        for _ in range(2):
            alerting.step()
            alerting.let_pass(seconds=31)
    told = [(each["event"], each["severity"]) for each in inbox.alerts]
    assert told == [("new", "error"), ("escalating", "critical")]


def test_a_warning_never_alerts(site, alerting, inbox):
    site.send(["ERROR the cache was cold", "INFO carrying on"] * 40, start=None)
    alerting.step()
    assert [each["severity"] for each in site.incidents()] == ["warning"]
    assert inbox.requests == []


@pytest.mark.parametrize("decision", [{"status": "muted"}, {"dismissed": True}])
def test_what_is_muted_or_dismissed_never_alerts(site, alerting, inbox, decision):
    site.send(traceback(), start=None)
    site.patch(site.incidents()[0], **decision)
    alerting.step()
    site.send(traceback() * 40, start=None)
    alerting.step()
    assert inbox.requests == []


def test_a_mute_until_worse_ends_in_an_alert(site, alerting, inbox):
    site.send(traceback(), start=None)
    site.patch(site.incidents()[0], status="muted", muted_until_worse=True)
    site.send(traceback() * 60, start=None, step=1e-5)
    alerting.step()
    assert inbox.types == ["incident.escalating"]


def test_an_expired_token_in_30_workloads_is_one_alert(site, configure, inbox):
    alerting = configure(wait="30s")
    for numbers in (range(10), range(10, 30)):
        expire_token(site, numbers)
        alerting.step()
        alerting.let_pass(seconds=20)
    alerting.step()
    (alert,) = inbox.alerts
    assert (alert["cause"], len(alert["incidents"])) == ("access.token-expired", 30)
    assert "30 workloads" in alert["summary"]


def test_members_that_join_escalate_and_end_one_by_one_are_told_of_once(site, configure, inbox):
    alerting = configure(receivers={"hook": inbox.webhook | {"send_ended": True}})
    for times in (1, 50):
        for number in range(3):
            expire_token(site, [number], times)
            alerting.step()
    for incident in site.incidents():
        assert inbox.types == ["incident.new", "incident.escalating"]
        site.patch(incident, status="resolved")
        alerting.step()
    assert inbox.types[2:] == ["incident.ended"]


def test_each_team_hears_of_its_own_part_of_a_group(site, configure, new_inbox):
    teams = {"ml": new_inbox(), "ads": new_inbox()}
    routes = [{"namespace": name, "to": name} for name in teams]
    alerting = configure(receivers={name: each.webhook for name, each in teams.items()}, routes=routes)
    for name in teams:
        expire_token(site, range(2), namespace=name)
        alerting.step()
    assert len({each["group"] for each in site.incidents()}) == 1
    for name, team in teams.items():
        (alert,) = team.alerts
        assert [each["namespace"] for each in alert["incidents"]] == [name, name]


def test_the_wait_lets_the_cause_replace_its_symptom(site, configure, inbox):
    alerting, now = configure(wait="30s"), time.time()
    site.send(DIED, start=now - 1)
    alerting.step()
    (symptom,) = site.incidents()
    assert symptom["severity"] == "critical"
    assert symptom["cause"]["id"] != "deps.module-missing"
    site.send(traceback(), start=now - 1.1)
    alerting.step()
    assert inbox.requests == []
    alerting.let_pass(seconds=31)
    alerting.step()
    assert [each["cause"] for each in inbox.alerts] == ["deps.module-missing"]


def test_a_corrected_cause_reaches_the_receiver_of_that_cause(site, configure, inbox):
    alerting = configure(routes=[{"cause": "gpu.*", "to": "hook"}])
    site.send(traceback(), start=None)
    alerting.step()
    assert inbox.requests == []
    site.patch(site.incidents()[0], cause="gpu.out-of-memory")
    alerting.step()
    assert [each["cause"] for each in inbox.alerts] == ["gpu.out-of-memory"]


def test_old_logs_alert_only_once_they_fail_for_real(site, alerting, inbox):
    for start, times in ((NOON, 1), (NOON + 60, 50), (time.time() - 7200, 1)):
        site.send(traceback() * times, start=start)
        alerting.step()
    assert inbox.requests == []
    site.send(traceback(), start=None)
    alerting.step()
    assert inbox.types == ["incident.new"]


def test_a_failure_still_alerts_when_alerting_comes_back_hours_later(site, alerting, inbox):
    site.send(traceback(), start=None)
    site.settle()
    alerting.backdate(incidents.c.active_at, incidents.c.updated_at, hours=5)
    alerting.step()
    assert inbox.types == ["incident.new"]


def test_a_flood_becomes_one_digest(site, configure, inbox):
    alerting = configure(cap=3, wait="30s")

    def fail(numbers):
        for number in numbers:
            site.send(traceback(), start=None, pod=f"app{number}-0")
        for _ in range(3):
            alerting.step()
            alerting.let_pass(seconds=31)

    fail(range(25))
    assert inbox.types == ["incident.new"] * 3 + ["digest.new"]
    assert (inbox.alerts[3]["count"], len(inbox.alerts[3]["alerts"])) == (22, 20)
    fail([30])
    fail([31])
    assert len(inbox.alerts) == 4
    alerting.let_pass(minutes=10)
    fail([32])
    assert [(each["kind"], each["count"]) for each in inbox.alerts[4:]] == [("digest", 2), ("incident", 1)]


def test_notices_are_consumed_when_there_is_no_receiver(site, configure):
    alerting = configure(receivers={})
    site.send(traceback(), start=None)
    site.settle()
    assert alerting.rows(notices)
    alerting.step()
    assert alerting.rows(notices) == []
