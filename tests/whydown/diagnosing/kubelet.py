"""Stands in for a kubelet: serves containers' logs to the real API server, and writes their pods' status."""

import ssl
import threading
import time
from collections import Counter
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

NODE = "node-with-logs"


def stamp(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S.%f000Z")


def ago(seconds):
    return stamp(time.time() - seconds)[:19] + "Z"


def running(name="server", *, ready=True, since=600, after=None):
    status = {"name": name, "image": "vision:1", "imageID": "", "ready": ready, "restartCount": int(bool(after))}
    return status | {"state": {"running": {"startedAt": ago(since)}}, "lastState": after or {}}


def waiting(name="server", reason="CrashLoopBackOff", *, after=None, message=""):
    return running(name, ready=False, after=after) | {"state": {"waiting": {"reason": reason, "message": message}}}


def died(code=1, reason="Error", *, since=60):
    return {"terminated": {"exitCode": code, "reason": reason, "finishedAt": ago(since), "containerID": "cri://1"}}


class Kubelet:
    def __init__(self, kube):
        self._kube, self._logs = kube, {}
        self.requests = Counter()
        """By namespace and pod."""
        kubelet = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self):
                status, body = kubelet._answer(self.path)
                self.send_response(status)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(kube.certificate, kube.folder / "tls.key")
        self._server = Server(("127.0.0.1", 0), Handler)
        self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        status = {
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": self._server.server_port}},
        }
        kube.call("POST", "nodes", {"metadata": {"name": NODE}, "status": status})

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def run(self, namespace, name, *statuses, init=(), owner=None, labels=None, phase="Running"):
        """With no `owner`, a name with two dashes is that of a Deployment's pod. Gives the pod's uid."""
        metadata = {"name": name, "labels": dict(labels or {})}
        if not owner and name.count("-") > 1:
            owner = ("ReplicaSet", name.rpartition("-")[0])
            metadata["labels"]["pod-template-hash"] = name.split("-")[-2]
        if owner:
            metadata["ownerReferences"] = [{"apiVersion": "apps/v1", "kind": owner[0], "name": owner[1], "uid": "1"}]
        containers, init_containers = (
            [{"name": each["name"], "image": "vision:1"} for each in own] for own in (statuses, init)
        )
        spec = {"nodeName": NODE, "containers": containers, "initContainers": init_containers}
        created = self._kube.call("POST", f"namespaces/{namespace}/pods", {"metadata": metadata, "spec": spec})
        # The API server dates a pod's creation, and it cannot have been ready before that.
        is_ready, since = all(each["ready"] for each in statuses), created["metadata"]["creationTimestamp"]
        ready = {"type": "Ready", "status": str(is_ready), "lastTransitionTime": since}
        status = {"phase": phase, "conditions": [ready], "containerStatuses": statuses, "initContainerStatuses": init}
        self._kube.call("PATCH", f"namespaces/{namespace}/pods/{name}/status", {"status": status})
        return created["metadata"]["uid"]

    def log(self, namespace, pod, text, *, container="server", previous=False, since=61):
        lines = [(time.time() - since + index / 1e4, line) for index, line in enumerate(text.splitlines())]
        self.log_lines(namespace, pod, lines, container=container, previous=previous)

    def log_lines(self, namespace, pod, lines, *, container="server", previous=False):
        self._logs[namespace, pod, container, previous] = [f"{stamp(when)} {line}\n".encode() for when, line in lines]

    def lose(self, namespace, pod, container="server"):
        self._logs[namespace, pod, container, True] = [b"unable to retrieve container logs for cri://1"]

    def _answer(self, url):
        parts = urlsplit(url)
        key, query = tuple(parts.path.split("/")[2:]), dict(parse_qsl(parts.query))
        self.requests[key[:2]] += 1
        # A container that waits to start again has its last life's log as the current one too.
        lives = (True,) if query.get("previous") == "true" else (False, True)
        lines = next((self._logs[*key, life] for life in lives if (*key, life) in self._logs), None)
        if lines is None:
            return 400, f'container "{key[2]}" in pod "{key[1]}" is waiting to start: ContainerCreating'.encode()
        lines = lines[-int(query.get("tailLines", 0)) :]
        return 200, b"".join(lines if query.get("timestamps") else (line.partition(b" ")[2] for line in lines))
