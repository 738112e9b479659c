import logging
import logging.handlers

import pytest
from typer.testing import CliRunner

from tests.whydown.alerts.support import SECRET
from whydown.alerts.alert import Alert
from whydown.alerts.loading import load_alerting
from whydown.cli import app
from whydown.settings import Settings, SettingsError

ONE = "receivers:\n  a:\n    alertmanager: http://127.0.0.1/hunter2\n"
ROUTES = """
receivers:
  pager: {alertmanager: "${PAGER_URL}"}
  gpu: {alertmanager: "${PAGER_URL}"}
  team: {alertmanager: "${PAGER_URL}"}
routes:
  - {cluster: staging, to: [], stop: true}
  - {severity: critical, to: pager}
  - {cause: [gpu.*, collector.silent], to: gpu}
  - {namespace: ml-*, to: [team]}
"""


@pytest.fixture
def load(tmp_path):
    def from_text(text, **settings):
        (tmp_path / "alerts.yaml").write_text(text)
        return load_alerting(Settings(alerts_file=tmp_path / "alerts.yaml", **settings))[0]

    return from_text


def test_routes_choose_by_cluster_namespace_severity_and_cause(load, monkeypatch):
    monkeypatch.setenv("PAGER_URL", "http://127.0.0.1\n")
    config = load(ROUTES, alert_urls=["json://127.0.0.1"])

    def routed(severity="error", **fields):
        alert = Alert(id="", kind="test", severity=severity, title="", summary="", url="", started_at=None, **fields)
        return config.receivers_of_alert(alert) - {"url-1"}, "url-1" in config.receivers_of_alert(alert)

    assert routed(namespace="ml") == (set(), True)
    assert routed(namespace="ml-east") == ({"team"}, True)
    assert routed("critical", cause="gpu.out-of-memory") == ({"pager", "gpu"}, True)
    assert routed("critical", cluster="staging", namespace="ml-east") == (set(), True)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("- a\n", 1, "must be keys with values"),
        (ONE + "wiat: 3s\n", 4, "wiat: there is no such key"),
        (ONE + "wait: 30\n", 4, "such as 30s"),
        (ONE + "  a:\n    apprise: x\n", 4, "given twice"),
        (ONE + "  b:\n    apprise: ${NO_SUCH_VARIABLE}\n", 5, "NO_SUCH_VARIABLE is not set"),
        (ONE + "  b: {apprise: ${URL}}\n", 4, "in quotes"),
        (ONE + "  b: {json://hunter2}\n", 4, "no such key"),
        (ONE + "  b:\n    apprise: nosuch://hunter2\n", 4, "Apprise does not know"),
        (ONE + "  b:\n    webhook: http://127.0.0.1/hunter2\n", 4, "needs a secret"),
        (ONE + "  b:\n    webhook: http://127.0.0.1\n    secret: hunter2\n", 4, "at least 16"),
        (ONE + "  b:\n    alertmanager: hunter2:9093\n", 4, "https://host/path"),
        (ONE + "  b: &b [*b]\n", 4, "nested too deeply"),
        (ONE + "routes:\n  - to:\n      - a\n      - b\n", 7, "no such receiver; there are: a"),
        (ONE + "routes:\n  - to: a\n    severity: warning\n", 6, "'critical' or 'error'"),
        (ONE + "routes:\n  - to: a\n    cause: gpu.oom\n", 6, "no cause matches 'gpu.oom'"),
        (ONE + "routes:\n  - cluster: a\n", 5, "to: is missing"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_no_secret(load, text, line, words, monkeypatch):
    # caplog also listens to loggers that pass nothing on, which whydown's own log does not.
    own_log = logging.handlers.BufferingHandler(100)
    monkeypatch.setattr(logging.root, "handlers", [own_log])
    with pytest.raises(SettingsError) as raised:
        load(text)
    assert f"alerts.yaml:{line}: " in str(raised.value)
    assert words in str(raised.value)
    assert "hunter2" not in str(raised.value)
    assert own_log.buffer == []


def test_a_missing_file_and_a_bad_url_name_their_variables(tmp_path):
    with pytest.raises(SettingsError, match="WHYDOWN_ALERTS_FILE: cannot read"):
        load_alerting(Settings(alerts_file=tmp_path / "none"))
    with pytest.raises(SettingsError, match="WHYDOWN_ALERT_URLS: URL 2: Apprise does not know"):
        load_alerting(Settings(alert_urls=["json://127.0.0.1", "nosuch://hunter2"]))


def test_the_test_command_tries_every_receiver_and_says_which_failed(inbox, new_inbox, tmp_path):
    broken, path = new_inbox(), tmp_path / "alerts.yaml"
    broken.status = 404
    path.write_text(f"receivers:\n  hook:\n    webhook: {broken.url}\n    secret: {SECRET}\n")
    env = {"WHYDOWN_ALERT_URLS": f"json://{inbox.host}", "WHYDOWN_ALERTS_FILE": "overridden"}
    done = CliRunner().invoke(app, ["alerts", "test", "--alerts-file", str(path)], env=env)
    assert (done.exit_code, done.stdout) == (2, "url-1: sent\n")
    assert done.stderr == "whydown: hook: it answered 404 Not Found\n"
    assert inbox.requests[0].json["title"].startswith("Test: ")
