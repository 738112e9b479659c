import pytest

from tests.whydown.alerts.support import Alerting, Inbox


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def new_inbox():
    inboxes = []

    def start():
        inboxes.append(Inbox())
        return inboxes[-1]

    yield start
    for each in inboxes:
        each.answering.set()
        each.shutdown()
        each.server_close()


@pytest.fixture
def inbox(new_inbox):
    return new_inbox()


@pytest.fixture
def configure(site, inbox, tmp_path):
    """Gives a function that takes the keys of the alerts file. The default receiver is a webhook to `inbox`."""
    return lambda **config: Alerting(site, tmp_path / "alerts.yaml", {"receivers": {"hook": inbox.webhook}, **config})


@pytest.fixture
def alerting(configure):
    return configure()
