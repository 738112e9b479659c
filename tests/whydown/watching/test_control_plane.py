"""The real watcher and server, against a real API server and scheduler."""

import json
import re
import signal
import subprocess
import sys
import time

import psycopg
import pytest

from tests.support import objects
from tests.support.records import POD
from tests.support.sites import eventually, run_whydown
from tests.whydown.watching.chart import EVERYTHING, install
from whydown.watching.api import Api, ApiError, Source

OOM_KILLED = objects.status(since=20, last=objects.ended(137, 20, "OOMKilled"), restarts=1)
CLIENT = """
import sys
from kubernetes import client, config
config.load_kube_config(sys.argv[1])
api = client.CoreV1Api()
api.list_namespaced_config_map(sys.argv[2]) if sys.argv[2] else api.list_node()
"""


def create_pod(kube, namespace, name=POD, *, status=None, spec=None, **container):
    pod = objects.pod(name, container=container, spec=spec)
    metadata = {"name": name}
    created = kube.call("POST", f"namespaces/{namespace}/pods", {"metadata": metadata, "spec": pod["spec"]})
    if status:
        kube.call("PATCH", f"namespaces/{namespace}/pods/{name}/status", {"status": status})
    return created["metadata"]["uid"]


def create_event(kube, namespace, **fields):
    event = objects.event("FailedMount", 'secret "hub" not found', 0, namespace=namespace, **fields)
    del event["metadata"]["uid"]
    name = kube.call("POST", f"namespaces/{namespace}/events", event)["metadata"]["name"]
    return lambda count: kube.call("PATCH", f"namespaces/{namespace}/events/{name}", {"count": count})


def summary(server, namespace):
    return sorted((each["cause"]["id"], each["count"]) for each in server.incidents(namespace=namespace))


def unready_pods(server, namespace):
    with psycopg.connect(server.env["WHYDOWN_DATABASE_URL"]) as connection:
        query = "SELECT sum(unready_pods) FROM workloads WHERE namespace = %s"
        return connection.execute(query, [namespace]).fetchone()[0]


def test_a_pod_that_no_node_has_a_gpu_for_is_one_incident(kube, namespace, server, watch):
    watch(server, "--namespace", namespace, "--cluster", "eu").says("Following events")
    create_pod(kube, namespace, "llm-0", spec={"nodeName": ""}, resources={"limits": {"nvidia.com/gpu": "1"}})
    for words in ("FailedScheduling", "reason=Unschedulable"):
        eventually(lambda words=words: server.lines(namespace=namespace, q=words))
    (incident,) = server.incidents(namespace=namespace)
    assert (incident["cause"]["id"], incident["severity"]) == ("k8s.gpu-unschedulable", "critical")
    assert (incident["cluster"], incident["workload"], incident["count"]) == ("eu", "llm", 1)
    assert "Insufficient nvidia.com/gpu" in incident["evidence"][0]["text"]


def test_an_oom_kill_joins_its_log_in_either_order(kube, namespace, server, watch):
    watch(server, "-n", namespace)

    def log(pod):
        server.send("INFO:     Started server process [1]\nLoading weights", pod=pod, namespace=namespace, step=19)
        server.send(
            "INFO:     Started server process [1]", pod=pod, namespace=namespace, life=1, start=objects.NOON + 30
        )

    log("early-0")
    assert summary(server, namespace) == [("process.silent-exit", 1)]
    for pod in ("early-0", "late-0"):
        create_pod(kube, namespace, pod, status=OOM_KILLED)
        eventually(lambda pod=pod: server.lines(pod=pod, q="OOMKilled"))
    server.settle()
    log("late-0")
    assert summary(server, namespace) == [("host.out-of-memory", 1)] * 2
    for incident in server.incidents(namespace=namespace):
        assert "above 8Gi" in incident["remedy"]
        assert incident["facts"]["last_step"] == "Loading weights"


def test_counts_survive_outages_a_410_and_a_restart_and_no_gone_pod_stays_unready(kube, namespace, server, watch):
    watcher = watch(server, "-n", namespace)
    set_count = create_event(kube, namespace, count=2)
    for name in ("forced-0", "unseen-0", "unwatched-0", "stays-0"):
        create_pod(kube, namespace, name, status=objects.status())
    eventually(
        lambda: summary(server, namespace) == [("k8s.config-missing", 2)] and unready_pods(server, namespace) == 4
    )

    def delete(name):
        kube.call("DELETE", f"namespaces/{namespace}/pods/{name}", gracePeriodSeconds=0)

    server.stop()
    try:
        set_count(5)
        delete("forced-0")
        watcher.says("cannot be reached")
    finally:
        server.start()
    eventually(
        lambda: summary(server, namespace) == [("k8s.config-missing", 5)] and unready_pods(server, namespace) == 3
    )

    watcher.process.send_signal(signal.SIGSTOP)
    kube.kill("kube-apiserver")
    kube.start_api_server()
    set_count(6)
    delete("unseen-0")
    kube.forget_history()
    watcher.process.send_signal(signal.SIGCONT)
    watcher.says(f"The watch of pods in {namespace} cannot resume", f"The watch of events in {namespace} cannot resume")
    eventually(
        lambda: summary(server, namespace) == [("k8s.config-missing", 6)] and unready_pods(server, namespace) == 2
    )

    watcher.process.terminate()
    assert watcher.process.wait(30) == 0
    set_count(9)
    delete("unwatched-0")
    watch(server, "-n", namespace)
    eventually(
        lambda: summary(server, namespace) == [("k8s.config-missing", 9)] and unready_pods(server, namespace) == 1
    )


def test_the_watcher_takes_up_a_new_token_and_explains_its_own_403(kube, namespace, server, watch):
    kubeconfig = kube.kubeconfig(namespace, "no-longer-valid")
    watcher = watch(server, "-n", namespace, kubeconfig=kubeconfig)
    watcher.says("refuses the credentials for pods")
    kube.kubeconfig(namespace, kube.new_account(namespace, "watcher"))
    said = watcher.says(*(f"name: whydown-watch-{resource}" for resource in ("pods", "events", "nodes")))
    assert said.count("refuses to show pods") == 1
    kube.kubectl("apply", "-f-", stdin="".join(re.findall(r"^(---\n.*?)^\.\.\.$", said, re.MULTILINE | re.DOTALL)))
    create_event(kube, namespace)
    watcher.says("Following pods", "Following events", "Following nodes")
    eventually(lambda: summary(server, namespace) == [("k8s.config-missing", 1)])


@pytest.mark.parametrize("chosen", [False, True], ids=["all namespaces", "chosen namespaces"])
def test_the_chart_installs_and_its_watcher_works_with_its_own_rights(kube, namespace, server, watch, chosen):
    values = {"watcher": {"namespaces": [namespace], "nodes": False}} if chosen else EVERYTHING
    install(kube, namespace, **values)
    tokens = kube.call("GET", f"namespaces/{namespace}/secrets/whydown-tokens")["data"]
    install(kube, namespace, **values)
    assert kube.call("GET", f"namespaces/{namespace}/secrets/whydown-tokens")["data"] == tokens

    kube.kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
    deployments = json.loads(kube.kubectl("get", "deployments", "-n", namespace, "-o", "json").stdout)["items"]
    templates = {each["metadata"]["name"]: each["spec"]["template"] for each in deployments}
    for name, template in templates.items():
        pod = template | {"metadata": template["metadata"] | {"name": name}}
        uid = kube.call("POST", f"namespaces/{namespace}/pods", pod)["metadata"]["uid"]
        create_event(kube, namespace, about=name, uid=uid)
    create_event(kube, namespace)

    _, *flags = templates["whydown-watcher"]["spec"]["containers"][0]["args"]
    watcher = watch(server, *flags, kubeconfig=kube.kubeconfig(namespace, kube.token_of(namespace, "whydown-watcher")))
    watcher.says("Following pods", "Following events", *([] if chosen else ["Following nodes"]))
    kube.call("PATCH", f"namespaces/{namespace}/events/{POD}.failedmount", {"count": 2})
    eventually(lambda: ("k8s.config-missing", 2) in summary(server, namespace))
    assert {line["pod"] for line in server.lines(namespace=namespace)} == {POD}
    assert "refuses" not in watcher.log.read_text()


@pytest.mark.parametrize("kind", ["Role", "ClusterRole"])
def test_a_real_403_stops_once_the_remedy_is_applied(kube, namespace, site, kind):
    kubeconfig = kube.kubeconfig(namespace, kube.new_account(namespace, "router"), newline="")
    command = [sys.executable, "-c", CLIENT, kubeconfig, namespace if kind == "Role" else ""]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert refused.returncode
    site.send(refused.stderr, namespace=namespace, start=time.time())
    (incident,) = site.incidents()
    assert incident["cause"]["id"] == "access.kubernetes-rbac"

    (manifest,) = re.findall(r"```yaml\n(.*?)```", incident["remedy"], re.DOTALL)
    assert re.findall(r"^kind: (\w+)", manifest, re.MULTILINE) == [kind, f"{kind}Binding"]
    kube.kubectl("apply", "-f-", stdin=manifest)
    eventually(lambda: subprocess.run(command, capture_output=True).returncode == 0)
    (check,) = re.findall(r"^kubectl (auth can-i .*)", incident["remedy"], re.MULTILINE)
    assert kube.kubectl(*check.split()).stdout == "yes\n"


def test_a_token_that_the_server_refuses_ends_the_watcher_with_the_reason(kube, namespace, server):
    done = run_whydown("watch", "--url", server.url, "--kubeconfig", kube.admin, "-n", namespace, "--token", "wrong")
    assert done.returncode == 2
    assert "answered 401" in done.stderr
    assert "--token needs the ingest scope" in done.stderr


def test_in_a_pod_the_service_accounts_token_is_used_and_read_again_when_refused(
    kube, namespace, monkeypatch, tmp_path
):
    (token := tmp_path / "token").write_text("no-longer-valid")
    monkeypatch.setattr("kubernetes.config.incluster_config.SERVICE_TOKEN_FILENAME", str(token))
    monkeypatch.setattr("kubernetes.config.incluster_config.SERVICE_CERT_FILENAME", str(kube.certificate))
    monkeypatch.setattr("whydown.watching.api._PAGE_SIZE", 2)
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(kube.port))
    monkeypatch.delenv("KUBECONFIG", raising=False)
    for number in range(3):
        create_pod(kube, namespace, f"llm-{number}")
    api, pods = Api(), Source("pods", namespace)
    with pytest.raises(ApiError, match="Unauthorized"):
        list(api.pages(pods))
    token.write_text((kube.folder / "admin.token").read_text().strip())
    assert [len(page["items"]) for page in api.pages(pods)] == [2, 1]
