"""Bad rollouts under Kubernetes' own controllers, undone with the commands that whydown offers."""

import json
import os
import re
import subprocess
import time

import pytest

from tests.support import objects
from tests.support.outages import GAVE_UP, READY, STARTED
from tests.support.programs import need
from tests.support.records import NOON, traceback
from tests.support.sites import eventually

GOOD = "vision:1"


@pytest.fixture(scope="module", autouse=True)
def controllers(kube):
    need("kube-controller-manager")
    kube.start_controllers()


class Kubelet:
    """Runs each new pod once, and removes those that are deleted. Only the good image starts."""

    def __init__(self, kube, namespace, server):
        self._kube, self._namespace, self._server = kube, namespace, server
        self._started = set()

    def until(self, *images):
        """Gives the pods, once there is one for each of these images and no other."""

        def has_them():
            pods = self._kube.call("GET", f"namespaces/{self._namespace}/pods")["items"]
            is_settled = not [pod for pod in pods if self._tend(pod)]
            return is_settled and sorted(map(image_of, pods)) == sorted(images) and pods

        return eventually(has_them)

    def log(self, pod, text):
        about = pod["metadata"]
        facts = {"labels": about["labels"], "pod_id": about["uid"], "container_image": image_of(pod)}
        self._server.send(text, start=None, pod=about["name"], namespace=self._namespace, life=about["uid"], **facts)

    def _tend(self, pod):
        about = pod["metadata"]
        path = f"/api/v1/namespaces/{self._namespace}/pods/{about['name']}"
        if "deletionTimestamp" in about:
            self._kube.http.delete(path, params={"gracePeriodSeconds": 0})
            return True
        if about["uid"] in self._started:
            return False
        self._started.add(about["uid"])
        is_good = image_of(pod) == GOOD
        self.log(pod, STARTED + (READY if is_good else traceback() + GAVE_UP))
        now = time.time() - NOON
        status = objects.status(ready=is_good, since=now, last=None if is_good else objects.ended(1, now))
        status["containerStatuses"][0]["image"] = image_of(pod)
        self._kube.call("PATCH", f"{path.removeprefix('/api/v1/')}/status", {"status": status})
        return True


def image_of(pod):
    return pod["spec"]["containers"][-1]["image"]


def apply(kube, namespace, kind, image, name="vision"):
    containers = [{"name": "proxy", "image": "proxy:1"}, {"name": "server", "image": image}]
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": containers}}
    spec = {"selector": {"matchLabels": {"app": name}}, "template": template}
    document = {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}
    kube.kubectl("apply", "-n", namespace, "-f", "-", stdin=json.dumps(document))


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet", "DaemonSet"])
def test_after_two_bad_revisions_the_offered_undo_returns_to_the_good_one(kube, namespace, server, watch, kind):
    watch(server, "-n", namespace).says("Following events")
    kubelet = Kubelet(kube, namespace, server)
    # A Deployment keeps the good pod until a new one is ready.
    kept = [GOOD] * (kind == "Deployment")
    apply(kube, namespace, kind, GOOD)
    kubelet.until(GOOD)
    for image in ("vision:2", "vision:3"):
        time.sleep(1.1)  # Kubernetes dates things to the second.
        apply(kube, namespace, kind, image)
        if kind == "StatefulSet" and image == "vision:3":
            kube.kubectl("delete", "pod", "-n", namespace, "vision-0", "--wait=false")
        kubelet.until(*kept, image)

    def offered():
        found = server.incidents(namespace=namespace, cause="deps.module-missing")
        return (
            found and "vision:3" in json.dumps(found[0]["changes"]) and "rollout undo" in found[0]["remedy"] and found
        )

    (incident,) = eventually(offered)
    assert incident["rollout"]["last_good_image"] == GOOD
    commands = re.search(r"```sh\n(.*?)```", incident["remedy"], re.DOTALL)[1]
    environment = os.environ | {"KUBECONFIG": str(kube.admin), "KUBECACHEDIR": str(kube.folder / "cache")}
    subprocess.run(["sh", "-ec", commands], env=environment, check=True)
    kubelet.until(GOOD)
    eventually(lambda: server.get(f"incidents/{incident['id']}")["condition"] == "recovered")


def test_an_old_pod_that_still_serves_beside_a_stuck_new_one_reopens_its_incident(kube, namespace, serve, watch):
    server = serve()
    watch(server, "-n", namespace).says("Following events")
    kubelet = Kubelet(kube, namespace, server)
    apply(kube, namespace, "Deployment", GOOD)
    (old,) = kubelet.until(GOOD)
    kubelet.log(old, traceback("KeyError: 'user'"))
    (incident,) = eventually(lambda: server.incidents(cause="unknown"))
    server.patch(incident, status="resolved")
    apply(kube, namespace, "Deployment", "vision:2")
    kubelet.until(GOOD, "vision:2")
    eventually(lambda: server.lines(q="CrashLoopBackOff"))
    kubelet.log(old, traceback("KeyError: 'user'"))
    eventually(lambda: server.get(f"incidents/{incident['id']}")["regressed"])
