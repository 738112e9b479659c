import pytest

from ingest.naming.workloads import pod_origin, run_of_path

ID = "ab" * 32
UID = "b2a4c6d8-1e3f-4a5b-8c7d-9e0f1a2b3c4d"


@pytest.mark.parametrize(
    ("pod", "labels", "owner", "workload"),
    [
        ("vision-6486568f56-xrcg2", {}, None, "vision"),
        ("trainer-0", {}, None, "trainer"),
        ("agent-x2k4q", {}, None, "agent"),
        ("report-29012345-x2k4q", {}, None, "report"),
        ("llama-predictor-00001-deployment-6486568f56-xrcg2", {}, None, "llama"),
        ("model-server", {}, None, "model-server"),
        ("gpt-2-6486568f56-xrcg2", {"pod-template-hash": "6486568f56"}, None, "gpt-2"),
        ("gpt-2-0", {}, ("StatefulSet", "gpt-2"), "gpt-2"),
        ("a", {}, ("ReplicaSet", "web-5c6d7f8b9"), "web"),
        ("a", {}, ("Job", "report-29012345"), "report"),
        ("etcd-cp", {}, ("Node", "cp"), "etcd-cp"),
        ("a", {"serving.kserve.io/inferenceservice": "llama"}, ("ReplicaSet", "b"), "llama"),
        ("a", {"rollouts-pod-template-hash": "7d9c5b8f44"}, ("ReplicaSet", "gpt-2-7d9c5b8f44"), "gpt-2"),
        ("a", {"ray.io/cluster": "llm-x7k2p", "ray.io/serve": "false"}, None, "llm"),
        ("a", {"ray.io/cluster": "llm-raycluster-x7k2p", "ray.io/serve": "true"}, None, "llm"),
        ("a", {"ray.io/cluster": "llm-x7k2p"}, None, "llm-x7k2p"),
        ("a", {"app.kubernetes.io/part-of": "llminferenceservice", "app.kubernetes.io/name": "llm"}, None, "llm"),
        ("a", {"whydown.io/workload": "mine", "ray.io/cluster": "ray"}, None, "mine"),
    ],
)
def test_a_pod_belongs_to_its_top_owner(pod, labels, owner, workload):
    assert pod_origin(pod, labels, owner and [{"kind": owner[0], "name": owner[1]}]).workload == workload


@pytest.mark.parametrize(
    "path",
    [
        f"/var/log/containers/llama-3.1-0_ml_server-{ID}.log",
        f"kube.var.log.containers.llama-3.1-0_ml_server-{ID}.log",
        f"application.var.log.containers.llama-3.1-0_ml_server-{ID}.log",
        f"kube.llama-3.1-0_ml_server-{ID}",
        f"llama-3.1-0_ml_server-{ID}.log",
        f"/var/log/pods/ml_llama-3.1-0_{UID}/server/2.log",
        f"kube.var.log.pods.ml_llama-3.1-0_{UID}.server.2.log",
    ],
)
def test_a_kubelet_path_or_its_tag_names_the_container(path):
    run = run_of_path(path, "default")
    assert (run.namespace, run.pod, run.container) == ("ml", "llama-3.1-0", "server")
