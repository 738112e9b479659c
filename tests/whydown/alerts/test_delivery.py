import base64
import hashlib
import hmac
import logging
from concurrent.futures import ThreadPoolExecutor

from store.alerts import outbox
from store.alerts.tables import alert_outbox
from store.database.tables import metadata
from tests.support.records import traceback
from tests.support.sites import eventually
from tests.whydown.alerts.support import SECRET
from whydown.alerts.courier import pause_after
from whydown.alerts.describing import describe_test
from whydown.alerts.receivers.webhook import Webhook


def test_a_webhook_is_signed_over_its_id_time_and_body(inbox):
    for secret in (SECRET, "whsec_" + base64.b64encode(SECRET.encode()).decode()):
        Webhook(inbox.url, secret, "bearer-token").send("d1", [describe_test("http://localhost")])
        request = inbox.requests.pop()
        signed = f"d1.{request.headers['webhook-timestamp']}.".encode() + request.body
        expected = base64.b64encode(hmac.new(SECRET.encode(), signed, hashlib.sha256).digest()).decode()
        assert (request.headers["webhook-id"], request.headers["webhook-signature"]) == ("d1", f"v1,{expected}")
        assert request.headers["authorization"] == "Bearer bearer-token"


def test_a_dead_receiver_gets_the_same_delivery_later_and_in_order(site, configure, inbox):
    alerting = configure(receivers={"hook": inbox.webhook | {"send_ended": True}})
    inbox.status = 503
    site.send(traceback(), start=None)
    alerting.step()
    alerting.let_pass(minutes=-1)
    site.patch(site.incidents()[0], status="resolved")
    inbox.status = 200
    alerting.step()
    assert len(inbox.requests) == 1
    alerting.let_pass(minutes=2)
    alerting.step()
    assert inbox.types == ["incident.new", "incident.ended"]
    refused, taken, _ = inbox.requests
    assert (refused.headers["webhook-id"], refused.body) == (taken.headers["webhook-id"], taken.body)


def test_pauses_double_up_to_five_minutes():
    assert [pause_after(attempts).total_seconds() for attempts in (1, 2, 3, 9, 5000)] == [2, 4, 8, 300, 300]


def test_a_receiver_that_hangs_delays_no_other(site, configure, inbox, new_inbox):
    stuck = new_inbox()
    stuck.answering.clear()
    alerting = configure(receivers={"a": stuck.webhook, "b": inbox.webhook})
    for number in (1, 2):
        site.send(traceback(), start=None, pod=f"app{number}-0")
    site.settle()
    alerting.plan()
    threads = alerting.dispatch()
    eventually(lambda: len(inbox.alerts) == 2 and stuck.requests)
    assert len(stuck.requests) == 1
    stuck.answering.set()
    for thread in threads:
        thread.join()
    assert len(stuck.alerts) == 2


def test_replicas_send_each_alert_once(site, configure, inbox):
    alerting = configure(cap=0)
    for number in range(12):
        site.send(traceback(), start=None, pod=f"app{number}-0")
    site.settle()
    with ThreadPoolExecutor(4) as replicas:
        for action in (alerting.plan, alerting.deliver):
            for future in [replicas.submit(action) for _ in range(4)]:
                future.result()
    assert sorted(each["workload"] for each in inbox.alerts) == sorted(f"app{number}" for number in range(12))


def test_what_a_killed_sender_had_leased_is_sent_by_another(site, alerting, inbox):
    site.send(traceback(), start=None)
    site.settle()
    alerting.plan()
    with site.engine.begin() as connection:
        parcel = outbox.lease(connection, "hook")
    alerting.step()
    assert inbox.requests == []
    alerting.let_pass(minutes=2)
    alerting.step()
    assert [each.json["delivery_id"] for each in inbox.requests] == [parcel.delivery_id]


def test_giving_up_after_a_day_is_logged(site, alerting, inbox, caplog):
    inbox.status = 500
    site.send(traceback(), start=None)
    alerting.step()
    alerting.let_pass(hours=25)
    alerting.step()
    assert "Gave up on 1 alert that hook" in caplog.text
    assert alerting.rows(alert_outbox) == []


def test_secrets_are_neither_stored_nor_logged(site, configure, inbox, caplog):
    caplog.set_level(logging.DEBUG, "whydown")
    inbox.status, inbox.answer = 403, b"hunter2 is not allowed"
    receivers = {
        "hook": {"webhook": f"{inbox.url}/hunter2", "secret": "hunter2" * 3, "token": "hunter2"},
        "chat": {"apprise": f"json://user:hunter2@{inbox.host}/hunter2"},
        "manager": {"alertmanager": f"http://user:hunter2@{inbox.host}"},
    }
    alerting = configure(receivers=receivers)
    site.send(traceback(), start=None)
    alerting.step()
    assert all(f"did not reach {name}: it answered 403" in caplog.text for name in receivers)
    stored = str([alerting.rows(table) for table in metadata.sorted_tables])
    assert "hunter2" not in caplog.text + stored + repr(alerting.config)
