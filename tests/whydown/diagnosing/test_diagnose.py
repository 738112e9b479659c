"""`whydown diagnose` against a real API server and scheduler."""

import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from tests.classifier.support import traceback
from tests.support.sites import eventually, free_port
from tests.whydown.diagnosing.kubelet import ago, died, running, waiting
from whydown.cli import app

CRASH = traceback("ModuleNotFoundError: No module named 'cv2'", at_start=True)
STARTED = "INFO:     Started server process [1]\n"
HEALTHY = STARTED + "INFO:     Application startup complete.\nINFO:     Uvicorn running on http://0.0.0.0:80"
VISION, OTHER_VISION, RANKER = "vision-6486568f56-xrcg2", "vision-6486568f56-b2dkq", "ranker-7d9c6b5f48-x2lqp"


@pytest.fixture
def run(kube, namespace):
    def invoke(*arguments, kubeconfig=kube.admin, place=("-n", namespace)):
        arguments = ["diagnose", "--kubeconfig", kubeconfig, *place, *arguments]
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    return invoke


@pytest.fixture
def diagnose(run):
    def invoke(*arguments, **options):
        result = run("--json", *arguments, **options)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return invoke


@pytest.fixture
def pods(kube, kubelet, namespace):
    """Starts pods that crash, or that serve."""

    class Pods:
        def crashing(self, name, log=CRASH, death=None, **options):
            uid = kubelet.run(namespace, name, waiting(after=death or died()), **options)
            kubelet.log(namespace, name, log, previous=True)
            event(kube, namespace, "Pod", name, "BackOff", "Back-off restarting failed container server", uid)

        def serving(self, name, **options):
            kubelet.run(namespace, name, running(), **options)
            kubelet.log(namespace, name, HEALTHY, since=590)

    return Pods()


def event(kube, namespace, kind, name, reason, message, uid=""):
    subject = {"kind": kind, "name": name, "namespace": namespace, "uid": uid}
    fields = {"type": "Warning", "reason": reason, "message": message, "count": 1, "lastTimestamp": ago(50)}
    document = {"metadata": {"generateName": "event-"}, "involvedObject": subject, **fields}
    kube.call("POST", f"namespaces/{namespace}/events", document)


def create(kube, path, document):
    reply = kube.http.post(path, json=document)
    assert reply.is_success, reply.text


def deployment(kube, namespace, name, conditions=(), **metadata):
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [{"name": "server", "image": "a"}]}}
    spec = {"selector": {"matchLabels": {"app": name}}, "template": template}
    path = f"/apis/apps/v1/namespaces/{namespace}/deployments"
    create(kube, path, {"metadata": {"name": name, **metadata}, "spec": spec})
    headers = {"Content-Type": "application/merge-patch+json"}
    kube.http.patch(
        f"{path}/{name}/status", json={"status": {"conditions": conditions}}, headers=headers
    ).raise_for_status()


def account(kube, namespace, *rules):
    """Gives the kubeconfig of an account with these verbs on these resources, and no others."""
    token = kube.new_account(namespace, "reader")
    path, group = f"/apis/rbac.authorization.k8s.io/v1/namespaces/{namespace}", "rbac.authorization.k8s.io"
    rules = [{"apiGroups": [""], "resources": [resource], "verbs": [verb]} for verb, resource in rules]
    create(kube, f"{path}/roles", {"metadata": {"name": "reader"}, "rules": rules})
    subjects = [{"kind": "ServiceAccount", "name": "reader", "namespace": namespace}]
    role = {"apiGroup": group, "kind": "Role", "name": "reader"}
    create(kube, f"{path}/rolebindings", {"metadata": {"name": "reader"}, "roleRef": role, "subjects": subjects})
    return kube.kubeconfig(namespace, token)


def causes(diagnosis):
    return sorted((each["workload"], each["cause"]["id"], each["condition"]) for each in diagnosis["incidents"])


def test_a_deployments_state_events_and_logs_are_one_incident(kube, namespace, pods, diagnose, run):
    unavailable = {"type": "Available", "status": "False", "reason": "MinimumReplicasUnavailable"}
    deployment(kube, namespace, "vision", [unavailable | {"message": "Deployment does not have minimum availability."}])
    for name in (VISION, OTHER_VISION, "vision-canary-6486568f56-xrcg2"):
        pods.crashing(name)
    found = diagnose("deploy/vision")
    assert causes(found) == [("vision", "deps.module-missing", "down")]
    (incident,) = found["incidents"]
    assert (incident["count"], sorted(incident["pods"])) == (2, [OTHER_VISION, VISION])
    assert incident["evidence"][-1]["source"].endswith("/server (previous)")
    assert (found["pods"], found["unhealthy_pods"], found["unread"]) == (2, 2, [])
    assert diagnose("Deployment.apps", "vision")["incidents"] == found["incidents"]
    assert diagnose("vision")["incidents"][0]["count"] == 2
    assert diagnose(VISION)["incidents"][0]["pods"] == [VISION]
    report = run("deploy/vision", "--fail-on", "critical")
    assert report.exit_code == 1 and "pip install opencv-python-headless" in report.stdout
    assert report.stdout.startswith(
        f"Looked at deploy/vision, namespace {namespace}, context test: 2 pods, 2 unhealthy."
    )


def test_a_namespace_tells_what_is_down_from_what_is_degraded_or_well(pods, diagnose):
    pods.crashing(VISION)
    pods.serving(OTHER_VISION)
    pods.crashing("llm-0", STARTED + "Loading weights", died(137, "OOMKilled"), owner=("StatefulSet", "llm"))
    pods.serving(RANKER)
    found = diagnose()
    assert causes(found) == [("llm", "host.out-of-memory", "down"), ("vision", "deps.module-missing", "degraded")]
    assert [each["workload"] for each in found["seen"]] == ["ranker"]


def test_an_init_containers_log_is_read(kubelet, namespace, diagnose):
    init = [waiting("fetch", after=died())]
    kubelet.run(namespace, VISION, waiting(reason="PodInitializing"), init=init, phase="Pending")
    kubelet.log(
        namespace, VISION, traceback("OSError: [Errno 28] No space left on device"), container="fetch", previous=True
    )
    found = diagnose(VISION)
    assert (causes(found), found["unread"]) == ([("vision", "host.disk-full", "down")], [])


def test_a_crash_that_a_restart_mended_has_recovered(kubelet, namespace, diagnose):
    kubelet.run(namespace, VISION, running(since=50, after=died()))
    kubelet.log(namespace, VISION, STARTED + CRASH, previous=True)
    kubelet.log(namespace, VISION, HEALTHY, since=40)
    assert causes(diagnose(VISION)) == [("vision", "deps.module-missing", "recovered")]


def test_a_start_that_has_been_silent_until_now_is_stalled(kubelet, namespace, diagnose):
    for name, since in ((VISION, 1800), (RANKER, 60)):
        kubelet.run(namespace, name, running(ready=False, since=since))
        kubelet.log(namespace, name, STARTED + "INFO:     Waiting for application startup.", since=since)
    assert causes(diagnose()) == [("vision", "server.start-stalled", "down")]


def test_a_pod_that_the_scheduler_cannot_place_is_explained(kube, namespace, diagnose):
    container = {"name": "server", "image": "a", "resources": {"limits": {"nvidia.com/gpu": "1"}}}
    kube.call(
        "POST", f"namespaces/{namespace}/pods", {"metadata": {"name": "llm-0"}, "spec": {"containers": [container]}}
    )
    eventually(lambda: kube.call("GET", f"namespaces/{namespace}/pods/llm-0")["status"].get("conditions"))
    found = diagnose("pod/llm-0")
    assert ([each[1] for each in causes(found)], found["pending_pods"]) == (["k8s.gpu-unschedulable"], [])


def test_a_deployment_with_no_pods_is_explained_by_its_condition_and_its_replica_sets_event(kube, namespace, diagnose):
    message = (
        'pods "vision-6486568f56-x" is forbidden: exceeded quota: gpus, requested: cpu=1, used: cpu=4, limited: cpu=4'
    )
    deployment(
        kube,
        namespace,
        "vision",
        [{"type": "ReplicaFailure", "status": "True", "reason": "FailedCreate", "message": message}],
    )
    assert [each[:2] for each in causes(diagnose("deploy/vision"))] == [("vision", "k8s.quota-exceeded")]
    event(kube, namespace, "ReplicaSet", "vision-6486568f56", "FailedCreate", f"Error creating: {message}")
    for target in (["deploy/vision"], []):
        assert [each[:2] for each in causes(diagnose(*target))] == [("vision", "k8s.quota-exceeded")]


def test_an_operators_own_kind_is_found_by_its_short_name(kube, namespace, pods, diagnose):
    names = {"kind": "Predictor", "plural": "predictors", "shortNames": ["pred"]}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
    spec = {"group": "example.com", "scope": "Namespaced", "names": names, "versions": [version]}
    definition = {"metadata": {"name": "predictors.example.com"}, "spec": spec}
    create(kube, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition)
    own = {"apiVersion": "example.com/v1", "kind": "Predictor", "metadata": {"name": "eyes"}}
    eventually(lambda: kube.http.post(f"/apis/example.com/v1/namespaces/{namespace}/predictors", json=own).is_success)
    eventually(lambda: "example.com" in kube.http.get("/apis").text)
    owner = {"apiVersion": "example.com/v1", "kind": "Predictor", "name": "eyes", "uid": "1"}
    deployment(kube, namespace, "vision", ownerReferences=[owner])
    pods.crashing(VISION)
    pods.crashing(RANKER)
    assert causes(diagnose("pred/eyes")) == [("vision", "deps.module-missing", "down")]


def test_a_service_stands_for_the_pods_that_it_selects(kube, namespace, pods, diagnose):
    spec = {"selector": {"app": "eyes"}, "ports": [{"port": 80}]}
    kube.call("POST", f"namespaces/{namespace}/services", {"metadata": {"name": "front"}, "spec": spec})
    pods.crashing(VISION, labels={"app": "eyes"})
    pods.crashing(RANKER)
    assert causes(diagnose("svc/front")) == [("vision", "deps.module-missing", "down")]


def test_across_namespaces_only_the_logs_of_unhealthy_pods_are_fetched(kubelet, namespace, pods, diagnose):
    pods.crashing(VISION)
    pods.serving(OTHER_VISION)
    pods.serving(RANKER)
    found = diagnose("-A", place=())
    own = [each for each in found["incidents"] if each["namespace"] == namespace]
    assert causes({"incidents": own}) == [("vision", "deps.module-missing", "degraded")]
    assert [pod for place, pod in kubelet.requests if place == namespace] == [VISION]


def test_the_events_of_a_pod_that_is_gone_are_no_incident(kube, namespace, pods, run):
    pods.crashing(VISION)
    kube.call("DELETE", f"namespaces/{namespace}/pods/{VISION}", gracePeriodSeconds=0)
    pods.serving(OTHER_VISION)
    result = run("--fail-on", "warning")
    assert (result.exit_code, "No incidents" in result.stdout) == (0, True)


def test_a_pod_that_has_not_started_is_named(kubelet, namespace, diagnose):
    kubelet.run(namespace, VISION, waiting(reason="ContainerCreating"), phase="Pending")
    found = diagnose()
    assert ([(each["pod"], each["status"]) for each in found["pending_pods"]], found["unread"]) == (
        [(VISION, "ContainerCreating")],
        [],
    )


@pytest.mark.parametrize(
    ("missing", "cause"),
    [
        (("get", "pods/log"), "k8s.crash-loop"),
        (("list", "events"), "deps.module-missing"),
        (("list", "pods"), "k8s.crash-loop"),
    ],
)
def test_a_refusal_names_the_missing_right_and_the_rest_is_read(kube, namespace, pods, diagnose, missing, cause):
    pods.crashing(VISION)
    rights = {("get", "pods/log"), ("list", "events"), ("list", "pods")} - {missing}
    found = diagnose(kubeconfig=account(kube, namespace, *rights))
    assert [each["cause"]["id"] for each in found["incidents"]] == [cause]
    user = f"system:serviceaccount:{namespace}:reader"
    reason = f'{user} lacks the right to "{missing[0]}" {missing[1]} in the namespace {namespace}'
    assert found["unread"] == [{"source": missing[1], "kind": "refused", "reason": reason}]


def test_a_refusal_does_not_pass_a_gate(kube, namespace, pods, run):
    pods.serving(VISION)
    kubeconfig = account(kube, namespace, ("list", "pods"), ("list", "events"), ("get", "pods/log"))
    assert run("--fail-on", "critical", kubeconfig=kubeconfig).exit_code == 0
    result = run("deploy/vision", "--fail-on", "critical", kubeconfig=kubeconfig)
    assert (result.exit_code, '"get" deployments.apps' in result.stderr, "1 pod," in result.stdout) == (2, True, True)
    result = run("-A", kubeconfig=kubeconfig, place=())
    assert (result.exit_code, '"list" pods across the cluster' in result.stderr) == (2, True)


def test_a_log_that_cannot_be_fetched_is_said_to_be_unread(kubelet, namespace, diagnose):
    kubelet.run(namespace, VISION, running(after=died()))
    kubelet.lose(namespace, VISION)
    kubelet.log(namespace, VISION, HEALTHY)
    (unread,) = diagnose()["unread"]
    assert (unread["source"], unread["kind"]) == (f"{VISION}/server (previous)", "skipped")


def test_only_the_tail_is_read_and_that_is_said(kubelet, namespace, diagnose):
    kubelet.run(namespace, VISION, running())
    kubelet.log(namespace, VISION, traceback("KeyError: 'password=hunter2hunter2'") + "fine\n" * 20)
    found = diagnose("--tail", 10, "--fail-on", "warning")
    assert (found["incidents"], [each["kind"] for each in found["unread"]]) == ([], ["older"])
    found = diagnose("--tail", -1)
    assert (len(found["incidents"]), found["unread"], "hunter2" in json.dumps(found)) == (1, [], False)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nobody-0"], "there is no Pod 'nobody-0' in the namespace"),
        (["sts/nobody"], "there is no StatefulSet 'nobody'"),
        (["gadget/a"], "no kind of workload called 'gadget'"),
        (["pod/.."], "'..' is not the name of a pod"),
        (["-A"], "cannot be asked for together"),
        (["--context", "other"], "other"),
        (["--fail-on", "critical"], "it has no pods"),
    ],
)
def test_what_is_not_there_is_an_error(run, arguments, words):
    result = run(*arguments)
    assert (result.exit_code, words in result.stderr) == (2, True), result.stderr


@pytest.fixture
def kubeconfig_with(kube, namespace, tmp_path):
    """Its current context leads nowhere. The context `real` has the test's namespace, and this user."""

    def write(user):
        document = json.loads(kube.admin.read_text())
        document["users"] = [{"name": "me", "user": user}, {"name": "nobody", "user": {}}]
        document["clusters"].append({"name": "nowhere", "cluster": {"server": f"https://127.0.0.1:{free_port()}"}})
        document["contexts"] = [
            {"name": "test", "context": {"cluster": "nowhere", "user": "nobody"}},
            {"name": "real", "context": {"cluster": "test", "user": "me", "namespace": namespace}},
        ]
        (path := tmp_path / "kubeconfig").write_text(json.dumps(document))
        return path

    return write


def plugin(script):
    return {
        "exec": {
            "apiVersion": "client.authentication.k8s.io/v1",
            "command": "sh",
            "args": ["-c", script],
            "interactiveMode": "Never",
        }
    }


def test_a_context_gives_the_namespace_and_its_login_plugin_runs_once(
    kube, namespace, pods, diagnose, kubeconfig_with, tmp_path
):
    pods.crashing(VISION)
    account(kube, namespace, ("list", "pods"), ("get", "pods/log"))
    status = {"token": kube.token_of(namespace, "reader")}
    answer = json.dumps({"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": status})
    kubeconfig = kubeconfig_with(plugin(f"echo ran >> {tmp_path}/runs; echo '{answer}'"))
    before = kubeconfig.read_text()
    found = diagnose("--context", "real", kubeconfig=kubeconfig, place=())
    assert (found["context"], found["namespace"], causes(found)[0][1]) == ("real", namespace, "deps.module-missing")
    assert ((tmp_path / "runs").read_text(), kubeconfig.read_text()) == ("ran\n", before)


@pytest.mark.parametrize(
    ("user", "context", "words"),
    [
        (
            plugin("echo the session has expired >&2; exit 3"),
            "real",
            "login plugin failed: exec: process returned 3. the session",
        ),
        ({"token": "stale"}, "real", "log in again"),
        ({}, "real", "log in again"),
        ({}, "test", "cannot be reached"),
    ],
)
def test_a_cluster_that_cannot_be_asked_is_an_error_that_says_why(run, kubeconfig_with, user, context, words):
    result = run("--context", context, kubeconfig=kubeconfig_with(user))
    assert (result.exit_code, words in result.stderr) == (2, True), result.stderr


def test_kubectl_runs_it_as_a_plugin(kube, namespace, pods, tmp_path):
    pods.crashing(VISION)
    program = tmp_path / "kubectl-whydown"
    program.write_text(f"#!{sys.executable}\nfrom whydown.cli.diagnose import kubectl_plugin\nkubectl_plugin()\n")
    program.chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "KUBECONFIG": f"{tmp_path}/none:{kube.admin}"}
    command = ["kubectl", "whydown", "-n", namespace, VISION, "--fail-on", "critical"]
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    assert (result.returncode, "No module named 'cv2'" in result.stdout) == (1, True), result.stderr


def test_scan_finds_the_same_in_what_kubectl_dumps(kube, namespace, pods, diagnose, tmp_path):
    pods.crashing(VISION)
    pods.crashing(RANKER, traceback("OSError: [Errno 28] No space left on device"))
    (tmp_path / "stream").write_text(kube.kubectl("cluster-info", "dump", "--namespaces", namespace).stdout)
    kube.kubectl("cluster-info", "dump", "--namespaces", namespace, "--output-directory", tmp_path / "folder")
    live = causes(diagnose())
    assert live == [("ranker", "host.disk-full", "down"), ("vision", "deps.module-missing", "down")]
    for name in ("stream", "folder"):
        assert causes(json.loads(CliRunner().invoke(app, ["scan", "--json", str(tmp_path / name)]).stdout)) == live
