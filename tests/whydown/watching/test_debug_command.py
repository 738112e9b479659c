"""What a remedy prints for a crashed container is a command that kubectl and the API server accept."""

import shlex

from classifier.incidents.here import Here


def test_the_copy_of_a_crashed_pod_runs_the_check_with_the_pods_settings_and_gets_no_traffic(kube, namespace):
    kube.new_account(namespace, "default")
    server = {"name": "server", "image": "llm:1", "args": ["--port=8000"], "env": [{"name": "A", "value": "1"}]}
    pod = {"metadata": {"name": "llm-0", "labels": {"app": "llm"}}, "spec": {"containers": [server]}}
    kube.call("POST", f"namespaces/{namespace}/pods", pod)
    place = {"runtime": "", "namespace": namespace, "container": "server", "target": f"-n {namespace} llm-0"}
    _, *words = shlex.split(Here("kubernetes", place, crashed=True).exec + "df -h")
    # No kubelet would ever start it.
    kube.kubectl(words[0], "--attach=false", *words[1:])

    copy = kube.call("GET", f"namespaces/{namespace}/pods/whydown-debug")
    (container,) = copy["spec"]["containers"]
    assert (container["command"], container["image"], container["env"]) == (["df", "-h"], "llm:1", server["env"])
    assert "args" not in container
    assert "labels" not in copy["metadata"]
