"""A real etcd, kube-apiserver and scheduler on loopback. There is no kubelet: tests write what it would."""

import contextlib
import json
import secrets
import ssl
import subprocess
import time

import httpx

from tests.support.sites import eventually, free_port


def run(*command, stdin=None):
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


class ControlPlane:
    def __init__(self, folder):
        self.folder, self.port, self.etcd_url = folder, free_port(), f"http://127.0.0.1:{free_port()}"
        self.url, self.certificate, self._key = f"https://127.0.0.1:{self.port}", folder / "tls.crt", folder / "tls.key"
        self._processes = {}
        run(
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=test"),
            *("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", self._key, "-out", self.certificate),
        )
        token = secrets.token_hex(16)
        (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        self.admin = self.kubeconfig("admin", token)
        self.http = httpx.Client(
            base_url=self.url,
            headers={"Authorization": f"Bearer {token}"},
            verify=ssl.create_default_context(cafile=self.certificate),
            trust_env=False,
            timeout=60,
        )

    def start(self):
        peer = f"http://127.0.0.1:{free_port()}"
        self._spawn(
            "etcd",
            f"--data-dir={self.folder}/etcd",
            f"--listen-client-urls={self.etcd_url}",
            f"--advertise-client-urls={self.etcd_url}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
        )
        self.start_api_server()
        self._spawn("kube-scheduler", f"--kubeconfig={self.admin}", "--leader-elect=false", "--secure-port=0")

    def start_controllers(self):
        self._spawn(
            "kube-controller-manager",
            f"--kubeconfig={self.admin}",
            "--leader-elect=false",
            "--secure-port=0",
            "--controllers=deployment,replicaset,statefulset,daemonset",
        )

    def start_api_server(self):
        self._spawn(
            "kube-apiserver",
            f"--etcd-servers={self.etcd_url}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self.port}",
            "--endpoint-reconciler-type=none",
            "--feature-gates=WatchList=false",
            # Watches go to etcd, whose history a test can end.
            "--watch-cache=false",
            "--authorization-mode=RBAC",
            "--service-cluster-ip-range=10.0.0.0/24",
            f"--tls-cert-file={self.certificate}",
            f"--tls-private-key-file={self._key}",
            f"--token-auth-file={self.folder}/tokens.csv",
            "--service-account-issuer=https://kubernetes.default.svc",
            f"--service-account-key-file={self._key}",
            f"--service-account-signing-key-file={self._key}",
            # No controller makes default service accounts, or takes the not-ready taint off a node.
            "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
        )
        eventually(self._is_ready, 120)

    def forget_history(self):
        """Compacts etcd, so that a watch from any earlier version is answered with 410."""
        version = self.call("POST", "namespaces", {"metadata": {"generateName": "bump-"}})["metadata"][
            "resourceVersion"
        ]
        run("etcdctl", f"--endpoints={self.etcd_url}", "compact", "--physical", version)

    def kill(self, name):
        process = self._processes.pop(name)
        process.kill()
        process.wait()

    def stop(self):
        for name in list(self._processes):
            self.kill(name)

    def kubeconfig(self, name, token, newline="\n"):
        """Names a token file, which a second call replaces."""
        (self.folder / f"{name}.token").write_text(token + newline)
        cluster = {"server": self.url, "certificate-authority": str(self.certificate)}
        document = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": name, "user": {"tokenFile": str(self.folder / f"{name}.token")}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": name}}],
            "current-context": "test",
        }
        (path := self.folder / f"{name}.kubeconfig").write_text(json.dumps(document))
        return path

    def kubectl(self, *arguments, stdin=None):
        return run("kubectl", f"--kubeconfig={self.admin}", f"--cache-dir={self.folder}/cache", *arguments, stdin=stdin)

    def call(self, method, path, document=None, **parameters):
        headers = {"Content-Type": "application/merge-patch+json"} if method == "PATCH" else {}
        reply = self.http.request(method, f"/api/v1/{path}", json=document, headers=headers, params=parameters)
        assert reply.is_success, reply.text
        return reply.json()

    def token_of(self, namespace, account):
        return self.call("POST", f"namespaces/{namespace}/serviceaccounts/{account}/token", {})["status"]["token"]

    def new_account(self, namespace, account):
        """Gives its token."""
        self.call("POST", f"namespaces/{namespace}/serviceaccounts", {"metadata": {"name": account}})
        return self.token_of(namespace, account)

    def _spawn(self, name, *flags):
        with (self.folder / f"{name}.log").open("a") as log:
            self._processes[name] = subprocess.Popen([name, *flags], stdout=log, stderr=log)

    def _is_ready(self):
        for name, process in self._processes.items():
            assert process.poll() is None, (self.folder / f"{name}.log").read_text()[-2000:]
        time.sleep(0.1)
        with contextlib.suppress(httpx.HTTPError):
            return self.http.get("/readyz").is_success
        return False
