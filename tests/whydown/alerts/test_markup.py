"""What Apprise really sends, with each service's address turned to a mock."""

import re
from datetime import UTC, datetime

import pytest
from apprise.plugins.discord import NotifyDiscord
from apprise.plugins.google_chat import NotifyGoogleChat
from apprise.plugins.slack import NotifySlack
from apprise.plugins.telegram import NotifyTelegram
from markdown_it import MarkdownIt

from tests.support.records import traceback
from whydown.alerts.alert import Alert
from whydown.alerts.describing import describe_digest
from whydown.alerts.receivers.alertmanager import Alertmanager
from whydown.alerts.receivers.apprise_target import AppriseTarget

MARKUP = (
    "<!channel> <@U123> @everyone <https://evil.example|click> [click](https://evil.example) ```code``` **bold** "
    "<img src=x onerror=alert(1)> &lt;!here&gt; www.evil.example \x1b[31m"
)
LIVE = re.compile(r"<!|<@|@everyone|://evil|www\.evil|\]\(|`|<img|\x1b")
LINK = "https://whydown.example.com/incidents/7"
ALERT = Alert(
    id="7",
    kind="incident",
    severity="critical",
    title=MARKUP,
    cause="unknown",
    workload=MARKUP,
    summary=MARKUP,
    evidence=[MARKUP],
    remedy="Install @everyone:\n\n```sh\npip install some_thing\n```",
    url=LINK,
    started_at=datetime(2026, 3, 14, tzinfo=UTC),
    labels={"workload": MARKUP},
)
SLACK = "slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ"
DISCORD = f"discord://{'1' * 24}/{'t' * 64}"


@pytest.fixture
def sent(inbox, monkeypatch):
    monkeypatch.setattr(NotifySlack, "webhook_url", inbox.url)
    monkeypatch.setattr(NotifyDiscord, "notify_url", inbox.url)
    monkeypatch.setattr(NotifyTelegram, "notify_url", f"{inbox.url}/bot")
    monkeypatch.setattr(NotifyGoogleChat, "notify_url", inbox.url)

    def send(url, alert=ALERT):
        AppriseTarget(url.format(host=inbox.host)).send("d1", [alert])
        return inbox.requests.pop().json

    return send


def texts_of(value):
    if isinstance(value, dict | list):
        return "\n".join(map(texts_of, value.values() if isinstance(value, dict) else value))
    return str(value)


@pytest.mark.parametrize(
    "url",
    [
        *(SLACK, f"{SLACK}?blocks=yes", f"{SLACK}?format=markdown", DISCORD, f"{DISCORD}?format=markdown"),
        *("mmost://{host}/token", "tgram://123456789:abcdefg_hijklmnop/12345", "gchat://space/key/token"),
        *("json://{host}", "json://{host}?format=html", "json://{host}?format=markdown"),
    ],
)
def test_no_mention_link_tag_or_code_of_a_log_is_live(sent, url):
    text = texts_of(sent(url))
    assert not LIVE.findall(text)
    assert all(word in text for word in ("channel", "onerror", "install", "incidents/7"))


@pytest.mark.parametrize(
    ("url", "key"),
    [(DISCORD, "content"), ("mmost://{host}/token", "text"), ("json://{host}?format=markdown", "message")],
)
def test_a_service_that_renders_markdown_finds_none(sent, url, key):
    html = MarkdownIt().render(sent(url)[key])
    assert set(re.findall(r"<(\w+)", html)) == {"p"}
    assert "**bold**" in html
    assert "pip install some_thing" in html


def test_a_digest_is_text_too(sent):
    text = texts_of(sent(SLACK, describe_digest(None, [ALERT] * 25, "http://localhost", ALERT.started_at)))
    assert not LIVE.findall(text)
    assert "25 more alerts" in text
    assert "and 5 more" in text


def test_alertmanager_is_given_nothing_that_its_slack_template_would_pass_on(inbox):
    Alertmanager(inbox.url).send("d1", [ALERT])
    assert not LIVE.findall(texts_of(inbox.requests[0].json))


def test_slack_gets_the_cause_evidence_fix_and_link_of_a_real_log(site, configure, inbox, sent):
    alerting = configure(receivers={"slack": {"apprise": SLACK}})
    site.send(traceback(), start=None)
    site.send(traceback(f"RuntimeError: {MARKUP}"), start=None, pod="other-0")
    alerting.step()
    plain, marked = sorted((each.json["attachments"][0] for each in inbox.requests), key=lambda each: each["title"])
    assert plain["title"].endswith(": Python module 'cv2' is not installed (vision)")
    for part in ("https://whydown.example.com/incidents/", "No module named 'cv2'", "opencv-python-headless"):
        assert part in plain["text"]
    assert not LIVE.findall(marked["title"] + marked["text"].partition("Fix:")[0])
    assert "evil" not in marked["text"].partition("Fix:")[2]
    assert "&lt;!channel&gt;" in marked["text"].replace("\u200b", "")
