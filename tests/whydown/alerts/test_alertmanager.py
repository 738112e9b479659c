"""Against the real Alertmanager, which passes what it receives on to a mock."""

import shutil
import subprocess

import httpx
import pytest
import yaml

from tests.support.records import traceback
from tests.support.sites import eventually, free_port
from tests.whydown.alerts.support import EXPIRED


class RealAlertmanager:
    def __init__(self, program, folder, inbox):
        route = {"receiver": "mock", "group_by": ["..."], "group_wait": "0s", "group_interval": "200ms"}
        receiver = {"name": "mock", "webhook_configs": [{"url": inbox.url}]}
        (folder / "am.yaml").write_text(yaml.safe_dump({"route": route, "receivers": [receiver]}))
        address = f"127.0.0.1:{free_port()}"
        flags = [f"--config.file={folder / 'am.yaml'}", f"--storage.path={folder}", f"--web.listen-address={address}"]
        self.url, self.inbox = f"http://{address}", inbox
        self.process = subprocess.Popen([program, *flags, "--cluster.listen-address="], stderr=subprocess.DEVNULL)
        self.http = httpx.Client(base_url=self.url, trust_env=False)

    def is_up(self):
        assert self.process.poll() is None
        try:
            return self.http.get("/-/ready").is_success
        except httpx.TransportError:
            return False

    def firing(self):
        return self.http.get("/api/v2/alerts").json()

    def passed_on(self):
        return [request.json["status"] for request in self.inbox.requests]


@pytest.fixture
def manager(tmp_path, new_inbox):
    if not (program := shutil.which("prometheus-alertmanager") or shutil.which("alertmanager")):
        pytest.skip("prometheus-alertmanager is not installed")
    manager = RealAlertmanager(program, tmp_path, new_inbox())
    try:
        eventually(manager.is_up)
        yield manager
    finally:
        manager.process.kill()
        manager.process.wait()


def test_labels_stay_while_a_group_grows_and_it_is_sent_again_until_resolved(site, configure, manager):
    alerting = configure(receivers={"manager": {"alertmanager": manager.url}})
    site.send(traceback(EXPIRED), start=None, pod="app0-0")
    alerting.step()
    (first,) = manager.firing()
    assert (first["labels"]["cause"], first["labels"]["workload"]) == ("access.token-expired", "app0")
    site.send(traceback(EXPIRED), start=None, pod="app1-0", namespace="ads")
    alerting.step()
    assert manager.firing()[0]["endsAt"] == first["endsAt"]
    alerting.let_pass(seconds=61)
    alerting.step()
    (again,) = manager.firing()
    assert (again["labels"], again["startsAt"]) == (first["labels"], first["startsAt"])
    assert again["endsAt"] > first["endsAt"]
    assert "2 workloads" in again["annotations"]["description"]
    for incident in sorted(site.incidents(), key=lambda each: each["workload"]):
        assert [each["labels"] for each in manager.firing()] == [first["labels"]]
        site.patch(incident, status="resolved")
        alerting.step()
    assert manager.firing() == []


def test_a_new_cause_resolves_the_old_label_set(site, configure, manager):
    alerting = configure(receivers={"manager": {"alertmanager": manager.url}})
    site.send(traceback(), start=None)
    alerting.step()
    for cause in ("gpu.out-of-memory", "deps.module-missing"):
        site.patch(site.incidents()[0], cause=cause)
        alerting.step()
        assert [each["labels"]["cause"] for each in manager.firing()] == [cause]


def test_an_outage_of_alertmanager_leaves_two_messages_at_most(site, configure, inbox):
    alerting = configure(receivers={"manager": {"alertmanager": inbox.url}})
    inbox.status = 503
    for number in range(4):
        site.send(traceback(), start=None, pod=f"app{number}-0")
        alerting.step()
    site.patch(site.incidents(workload="app1")[0], status="muted")
    alerting.step()
    inbox.status = 200
    alerting.let_pass(minutes=10)
    alerting.step()
    _, last = [each.json for each in inbox.requests if each.status == 200]
    ends = {each["labels"]["workload"]: each["endsAt"] for each in last}
    assert (len(ends), min(ends, key=ends.get)) == (4, "app1")


def test_the_real_server_alerts_retries_and_resolves(serve, manager, inbox, tmp_path):
    receivers = {"manager": {"alertmanager": manager.url}, "hook": inbox.webhook | {"secret": "${HOOK_SECRET}"}}
    (tmp_path / "alerts.yaml").write_text(yaml.safe_dump({"wait": "0s", "receivers": receivers}))
    inbox.status = 503
    server = serve(WHYDOWN_ALERTS_FILE=str(tmp_path / "alerts.yaml"), HOOK_SECRET="hunter2" * 3)
    server.send(traceback(), start=None)
    eventually(lambda: manager.passed_on() and "did not reach hook" in server.log.read_text())
    (incident,), (alert,) = server.incidents(), manager.firing()
    assert alert["generatorURL"] == f"{server.url}/incidents/{incident['id']}"
    assert "opencv-python-headless" in alert["annotations"]["remedy"]
    assert "hunter2" not in server.log.read_text()
    inbox.status = 200
    server.patch(incident, status="resolved")
    eventually(lambda: inbox.types and "resolved" in manager.passed_on())
    assert (inbox.types, manager.passed_on()) == (["incident.new"], ["firing", "resolved"])
