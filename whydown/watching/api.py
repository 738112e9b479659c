"""Lists and watches Kubernetes objects, as plain JSON."""

import contextlib
import json
import os
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import urllib3
import yaml
from kubernetes import client, config

Object = dict[str, Any]
REVISION_KINDS = {"replicasets": "ReplicaSet", "controllerrevisions": "ControllerRevision"}
"""By resource. They number the revisions of workloads."""
_GROUPS = dict.fromkeys(REVISION_KINDS, "apps") | {"endpointslices": "discovery.k8s.io"}
_PAGE_SIZE = 250
_WATCH_SECONDS = (240, 300)
_CONNECT_SECONDS = 10
_LIST_SECONDS = 90


class Source(NamedTuple):
    """One resource, in one namespace or in all."""

    resource: str
    namespace: str = ""

    @property
    def group(self) -> str:
        return _GROUPS.get(self.resource, "")

    @property
    def path(self) -> str:
        root = f"/apis/{self.group}/v1" if self.group else "/api/v1"
        return f"{root}/namespaces/{self.namespace}/{self.resource}" if self.namespace else f"{root}/{self.resource}"

    def __str__(self) -> str:
        return f"{self.resource} in {self.namespace}" if self.namespace else self.resource


class ApiError(Exception):
    """`status` is 0 if there was no answer."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class Api:
    """Not thread-safe. Reads the credentials again after any failure, so that rotated ones are taken up."""

    def __init__(self, kubeconfig: Path | None = None, context: str | None = None, *, renews: bool = True) -> None:
        """Raises ApiError if there are no credentials. One that never `renews` them can be shared by threads."""
        self._renews = renews
        self._kubeconfig = str(kubeconfig or os.environ.get("KUBECONFIG", ""))
        self._context = context
        self._client: Any = self._load()

    def pages(self, source: Source) -> Iterator[Object]:
        following = ""
        while True:
            with self.get(source.path, {"limit": _PAGE_SIZE, "continue": following}, _LIST_SECONDS) as response:
                page = json.loads(response.read())
            yield page
            if not (following := page["metadata"].get("continue")):
                return

    def changes(self, source: Source, version: str) -> Iterator[Object]:
        """Gives the notifications since `version`, bookmarks too, for a few minutes."""
        seconds = random.randint(*_WATCH_SECONDS)
        query = {"watch": "true", "resourceVersion": version, "allowWatchBookmarks": "true", "timeoutSeconds": seconds}
        # A connection that outlives the time it asked for has been dropped on the way.
        with self.get(source.path, query, seconds + 30) as response:
            rest = b""
            for piece in response.stream(2**16):
                *lines, rest = (rest + piece).split(b"\n")
                for change in map(json.loads, filter(None, lines)):
                    if change["type"] == "ERROR":
                        raise ApiError(change["object"].get("message", ""), change["object"].get("code", 0))
                    yield change

    @contextlib.contextmanager
    def get(self, path: str, query: dict[str, Any], seconds: int) -> Iterator[Any]:
        """Gives the response, which is not read yet. No other request is ever made."""
        try:
            self._client = self._client or self._load()
            method, url, headers, *_ = self._client.param_serialize(
                "GET",
                path,
                query_params=[(name, value) for name, value in query.items() if value],
                header_params={"Accept": "application/json"},
                auth_settings=["BearerToken"],
            )
            # The client leaves a token file's last newline in the header.
            headers = {name: value.strip() for name, value in headers.items()}
            timeout = (_CONNECT_SECONDS, seconds)
            with self._client.call_api(method, url, headers, _request_timeout=timeout).response as response:
                if response.status != 200:
                    raise ApiError(_message_of(response), response.status)
                yield response
        except ApiError:
            self._client = None if self._renews else self._client
            raise
        except (urllib3.exceptions.HTTPError, client.ApiException, config.ConfigException, OSError) as error:
            self._client = None if self._renews else self._client
            raise ApiError(f"the Kubernetes API cannot be reached: {error}") from None
        except json.JSONDecodeError:
            raise ApiError("the Kubernetes API's answer is not JSON") from None

    def _load(self) -> Any:
        settings = client.Configuration()
        settings.retries = False
        try:
            if "KUBERNETES_SERVICE_HOST" in os.environ and not self._kubeconfig and not self._context:
                config.load_incluster_config(settings)  # type: ignore[no-untyped-call]
            else:
                config.load_kube_config(  # type: ignore[no-untyped-call]
                    self._kubeconfig or None, self._context, settings, persist_config=False
                )
        # The loader trips over a file that is YAML but no kubeconfig.
        except (config.ConfigException, OSError, ValueError, TypeError, AttributeError) as error:
            raise ApiError(f"no Kubernetes credentials: {error} (see --kubeconfig and --context)") from None
        except yaml.YAMLError:
            # Its message would quote the file, which holds secrets.
            raise ApiError("no Kubernetes credentials: the kubeconfig is not valid YAML") from None
        return client.ApiClient(settings)


def _message_of(response: Any) -> str:
    try:
        return str(json.loads(response.read())["message"])
    except (ValueError, KeyError, TypeError):
        return f"{response.status} {response.reason}"
