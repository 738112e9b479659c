import itertools
import subprocess

import pytest

from tests.support.programs import need
from tests.support.sites import WHYDOWN, Server, eventually
from tests.whydown.watching.control_plane import ControlPlane

TOKEN = "0123456789abcdef"
_numbers = itertools.count()


@pytest.fixture(scope="module")
def kube(tmp_path_factory):
    """A control plane with one node, which has no GPU."""
    need("etcd", "etcdctl", "kube-apiserver", "kube-scheduler", "kubectl", "openssl")
    plane = ControlPlane(tmp_path_factory.mktemp("kubernetes"))
    try:
        plane.start()
        room = {"cpu": "64", "memory": "512Gi", "pods": "500"}
        plane.call("POST", "nodes", {"metadata": {"name": "node-1"}, "status": {"capacity": room, "allocatable": room}})
        yield plane
    finally:
        plane.stop()


@pytest.fixture(scope="module")
def server(new_database, tmp_path_factory):
    """One real server for a module's tests, each of which has a namespace of its own."""
    with new_database() as url:
        env = {"WHYDOWN_DATABASE_URL": url, "WHYDOWN_TOKENS": f"{TOKEN} scopes=ingest,read"}
        server = Server(tmp_path_factory.mktemp("server") / "server.log", env, token=TOKEN).start()
        yield server
        server.stop()


@pytest.fixture
def namespace(kube):
    return kube.call("POST", "namespaces", {"metadata": {"name": f"team-{next(_numbers)}"}})["metadata"]["name"]


class Watcher:
    """The real `whydown watch`."""

    def __init__(self, log, arguments):
        self.log = log
        with log.open("w") as output:
            self.process = subprocess.Popen([*WHYDOWN, *map(str, arguments)], stderr=output)

    def says(self, *texts):
        def has_said():
            said = self.log.read_text()
            assert self.process.poll() is None, said
            return all(text in said for text in texts) and said

        return eventually(has_said)

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def watch(kube, tmp_path):
    """Gives a function that takes a server and flags, and starts a watcher."""
    watchers = []

    def start(server, *flags, kubeconfig=kube.admin):
        arguments = ["watch", "--url", server.url, "--token", TOKEN, "--kubeconfig", kubeconfig, *flags]
        watchers.append(Watcher(tmp_path / f"watcher-{len(watchers)}.log", arguments))
        return watchers[-1]

    yield start
    for watcher in watchers:
        watcher.kill()
