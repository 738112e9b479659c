"""Each service accepts every alert, and a pager's alert is opened and closed under one key."""

import json
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
import requests
from apprise.plugins import opsgenie
from msgspec.structs import replace

from classifier.incidents.explain import general_remedy
from tests.support.outages import crash_loop
from tests.support.records import traceback
from tests.whydown.alerts import strict_services as strict
from tests.whydown.alerts.support import ADDRESS, EXPIRED
from whydown.alerts.alert import Alert
from whydown.alerts.describing import describe_digest, describe_test
from whydown.alerts.loading import load_alerting
from whydown.settings import Settings

PAGERS = [strict.PagerDuty, strict.Opsgenie]
CHATS = [strict.Discord, strict.DiscordEmbeds, strict.Slack, strict.SlackBlocks, strict.Teams, strict.Telegram]
ALERT = Alert(
    id="7-260314092724031562",
    kind="incident",
    severity="critical",
    title="Python module 'cv2' is not installed",
    cause="deps.module-missing",
    workload="vision",
    headline="Down for 12 min: 0 of 4 pods ready",
    summary="Down for 12 min: 0 of 4 pods ready. ml/vision: crash loop",
    evidence=["ModuleNotFoundError: No module named 'cv2'"],
    url=f"{ADDRESS}/incidents/7",
    started_at=datetime(2026, 3, 14, tzinfo=UTC),
)


@pytest.fixture
def stand_in(inbox, monkeypatch):
    """Gives a function that takes a kind of service. Whatever Apprise posts goes to `inbox`, and nowhere else."""
    send = requests.Session.request

    def redirected(session, method, url, **options):
        return send(session, method, inbox.url + urlsplit(url).path, **options)

    monkeypatch.setattr(requests.Session, "request", redirected)
    monkeypatch.setattr("apprise.URLBase.throttle", lambda *_, **__: None)
    monkeypatch.setitem(opsgenie.OPSGENIE_API_LOOKUP, opsgenie.OpsgenieRegion.US, f"{inbox.url}/v2/alerts")

    def start(kind):
        service = kind()
        inbox.accepts = service.accepts
        inbox.answer = b"ok" if isinstance(service, strict.Slack) else b'{"ok": true, "requestId": "r1"}'
        return service

    return start


def receiver_of(url):
    return load_alerting(Settings(alert_urls=[url]))[1]["url-1"]


def said(request):
    return json.dumps(request.json, ensure_ascii=False).replace("\\\\", "")


@pytest.mark.parametrize("kind", [*PAGERS, *CHATS])
def test_every_causes_alert_is_accepted_in_one_message_with_its_title_and_link(stand_in, inbox, signatures, kind):
    receiver = receiver_of(stand_in(kind).url)
    remedies = sorted(map(general_remedy, signatures.catalog.causes.values()), key=len)[::-8]
    for remedy in remedies:
        receiver.send("d1", [replace(ALERT, remedy=remedy)])
    assert [each.status for each in inbox.requests] == [200] * len(remedies)
    assert all("is not installed" in said(each) and "incidents/7" in said(each) for each in inbox.requests)
    assert all("Fix:" in said(each) for each in inbox.requests)


@pytest.mark.parametrize("kind", [*PAGERS, *CHATS])
@pytest.mark.parametrize("filling", ["word ", "<&>_*", "🔥", "ошибка "])
def test_text_that_grows_when_it_is_escaped_still_fits(stand_in, inbox, kind, filling):
    text = filling * 2000
    huge = replace(ALERT, title=text, workload=text[:253], summary=text, evidence=[text[:400]] * 5, remedy=text * 3)
    receiver = receiver_of(stand_in(kind).url)
    for alert in (huge, describe_digest(None, [huge] * 25, ADDRESS, ALERT.started_at), describe_test(ADDRESS)):
        receiver.send("d1", [alert])
    assert [each.status for each in inbox.requests] == [200] * 3


def test_a_fix_that_is_too_long_loses_whole_paragraphs_and_says_so(stand_in, inbox):
    steps = [f"Step {number}: kubectl apply -f {'x' * 300}.yaml" for number in range(12)]
    receiver_of(stand_in(strict.Discord).url).send("d1", [replace(ALERT, remedy="\n\n".join(steps))])
    *shown, last = inbox.requests[0].json["content"].partition("Fix:\n")[2].split("\n\n")
    assert (shown, last) == (steps[: len(shown)], "More is at the link.") and len(shown) > 3


def test_the_test_alert_is_as_long_as_any_causes(signatures):
    test = describe_test(ADDRESS)
    assert len(test.remedy) >= max(len(general_remedy(cause)) for cause in signatures.catalog.causes.values())
    assert [len(line) for line in test.evidence] == [400] * 5


@pytest.mark.parametrize("kind", PAGERS)
def test_a_test_alert_pages(stand_in, kind):
    pager = stand_in(kind)
    receiver_of(pager.url).send("d1", [describe_test(ADDRESS)])
    assert pager.pages == 1


@pytest.mark.parametrize("kind", PAGERS)
def test_a_pager_is_paged_once_as_it_gets_worse_and_again_for_a_relapse(site, configure, stand_in, inbox, kind):
    pager = stand_in(kind)
    alerting = configure(receivers={"pager": {"apprise": pager.url}})
    site.send(traceback(EXPIRED), start=None)
    alerting.step()
    crash_loop(site, EXPIRED, (3, 2, 1))
    alerting.step()
    assert (len(inbox.requests), pager.pages, len(pager.open)) == (2, 1, 1)
    site.patch(site.incidents()[0], status="resolved")
    alerting.step()
    assert (pager.pages, pager.open) == (1, {})
    site.send(traceback(EXPIRED), start=None, step=1e-5, life=9)
    alerting.step()
    assert (pager.pages, len(pager.open)) == (2, 1)


@pytest.mark.parametrize("kind", PAGERS)
def test_a_pagers_digest_closes_with_the_last_alert_in_it(site, configure, stand_in, kind):
    pager = stand_in(kind)
    alerting = configure(receivers={"pager": {"apprise": pager.url}}, cap=1)
    for number in range(4):
        site.send(traceback("KeyError: 'user'"), start=None, pod=f"app{number}-0")
    alerting.step()
    assert pager.pages == 2
    for incident in site.incidents():
        assert pager.open
        site.patch(incident, status="resolved")
        alerting.step()
    assert (pager.pages, pager.open) == (2, {})


@pytest.mark.parametrize(
    ("url", "hears"), [(strict.Slack.url, True), (strict.Teams.url, True), ("json://127.0.0.1", False)]
)
def test_people_hear_of_an_end_by_default_and_programs_do_not(url, hears):
    assert load_alerting(Settings(alert_urls=[url]))[0].receivers["url-1"].send_ended is hears
