"""Reads from a cluster as kubectl would, and notes what it could not read."""

import json
import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kubernetes import config

from ingest.files.unread import Unread
from whydown.watching.api import Api, ApiError, Object

THREADS = 8
_SECONDS = 30
_PAGE_SIZE = 250
_OWN_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")


class Kind(NamedTuple):
    name: str
    resource: str
    api_version: str = "v1"

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    def path(self, namespace: str) -> str:
        root = f"/apis/{self.api_version}" if self.group else "/api/v1"
        return f"{root}/namespaces/{namespace}/{self.resource}" if namespace else f"{root}/{self.resource}"

    def __str__(self) -> str:
        """As a Role names it."""
        return f"{self.resource}.{self.group}" if self.group else self.resource


class Cluster:
    """Threads may share it. A refusal is noted and gives nothing; any other failure raises ApiError."""

    def __init__(self, kubeconfig: Path | None = None, context: str | None = None) -> None:
        # As in kubectl, a kubeconfig comes before the service account of the pod that this may run in.
        if not kubeconfig and not os.environ.get("KUBECONFIG") and (usual := Path.home() / ".kube/config").is_file():
            kubeconfig = usual
        self.api = _connect(kubeconfig, context)
        self.context, self.namespace = _context_of(str(kubeconfig or os.environ.get("KUBECONFIG", "")), context)
        self.unread: dict[Unread, None] = {}

    def document(self, path: str, **query: object) -> Object:
        with self.api.get(path, query, _SECONDS) as response:
            found = json.loads(response.read())
        if not isinstance(found, dict):
            raise ApiError("the Kubernetes API's answer is not an object")
        return found

    def one(self, kind: Kind, namespace: str, name: str) -> Object | None:
        try:
            return self.document(f"{kind.path(namespace)}/{name}")
        except ApiError as error:
            if error.status == 404:
                raise ApiError(f"there is no {kind.name} {name!r} in the namespace {namespace!r}", 404) from None
            self.note_refusal(error, "get", str(kind), namespace)
            return None

    def each(self, kind: Kind, namespace: str, *, needed: bool = True) -> Iterator[Object]:
        """Lists one namespace, or with none all. The refusal of what is not `needed` is not noted."""
        following = ""
        try:
            while True:
                page = self.document(kind.path(namespace), **{"limit": _PAGE_SIZE, "continue": following})
                yield from ({"kind": kind.name, **item} for item in page.get("items") or ())
                if not (following := page.get("metadata", {}).get("continue")):
                    return
        except ApiError as error:
            if needed or error.status != 403:
                self.note_refusal(error, "list", str(kind), namespace)

    def note_refusal(self, error: ApiError, verb: str, resource: str, namespace: str) -> None:
        """Raises the error again if it is no refusal."""
        if error.status == 401 or 'User "system:anonymous"' in str(error):
            raise ApiError("Kubernetes does not accept the kubeconfig's credentials; log in again", 401) from None
        if error.status != 403:
            raise error
        user = found[1] if (found := re.search(r'User "([^"]+)"', str(error))) else "this user"
        where = f"in the namespace {namespace}" if namespace else "across the cluster"
        self.unread[Unread(resource, "refused", f'{user} lacks the right to "{verb}" {resource} {where}')] = None


class _PluginErrors(logging.Handler):
    """The client only logs the failure of a kubeconfig's exec plugin, and goes on with no credentials."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.module == "kube_config":
            self.messages.append(record.getMessage())


def _connect(kubeconfig: Path | None, context: str | None) -> Api:
    errors = _PluginErrors()
    logging.root.addHandler(errors)
    try:
        api = Api(kubeconfig, context, renews=False)
    finally:
        logging.root.removeHandler(errors)
    if errors.messages:
        raise ApiError(f"the kubeconfig's login plugin failed: {errors.messages[0]}")
    return api


def _context_of(kubeconfig: str, wanted: str | None) -> tuple[str, str]:
    """Gives the context's name and its namespace. In a pod there may be no context."""
    if not kubeconfig:
        return "", _OWN_NAMESPACE.read_text().strip() if _OWN_NAMESPACE.is_file() else "default"
    merged = config.kube_config.KubeConfigMerger(kubeconfig).config  # type: ignore[no-untyped-call]
    current = config.kube_config.KubeConfigLoader(merged, wanted).current_context  # type: ignore[no-untyped-call]
    return current["name"], current["context"].get("namespace") or "default"
