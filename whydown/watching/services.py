"""Tells the server which Services exist, so that it knows the address in a client's error. It can do without."""

import logging
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from http import HTTPStatus

import msgspec

from classifier.incidents.services import Service
from ingest.naming.workloads import workload_of_name
from whydown.client import Client, ServerError
from whydown.watching.api import Api, ApiError, Object, Source

log = logging.getLogger(__name__)
SERVICES_PATH = "/api/v1/ingest/kubernetes/services"
# Services seldom change, and their endpoints change too often to be worth watching.
_LIST_SECONDS = 120
_OWNER_LABEL = "kubernetes.io/service-name"


def report_services(api: Api, namespace: str, server: Client, cluster: str | None, stop: threading.Event) -> None:
    """Returns after `stop`. Says each kind of trouble once, however long it lasts."""
    trouble = None
    while not stop.is_set():
        try:
            body = msgspec.json.encode({"namespace": namespace, "services": list_services(api, namespace)})
            server.deliver(SERVICES_PATH, body, {"cluster": cluster}, stop)
            trouble = None
        except (ApiError, ServerError) as error:
            if error.status != trouble:
                log.info("Services cannot be reported, so they are known by name alone: %s", error)
            trouble = error.status
        stop.wait(_LIST_SECONDS)


def list_services(api: Api, namespace: str) -> list[Service]:
    found = list(_all(api, Source("services", namespace)))
    endpoints = _endpoints(api, namespace)
    return [_service(each, endpoints[each["metadata"]["namespace"], each["metadata"]["name"]]) for each in found]


def _endpoints(api: Api, namespace: str) -> defaultdict[tuple[str, str], list[Object]]:
    """Gives each Service's, ready or not. With no right to list them, there are none."""
    found: defaultdict[tuple[str, str], list[Object]] = defaultdict(list)
    try:
        for each in _all(api, Source("endpointslices", namespace)):
            owner = (each["metadata"].get("labels") or {}).get(_OWNER_LABEL, "")
            found[each["metadata"]["namespace"], owner] += each.get("endpoints") or ()
    except ApiError as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise
    return found


def _service(service: Object, endpoints: Sequence[Object]) -> Service:
    addresses = service["spec"].get("clusterIPs") or []
    if addresses == ["None"]:
        # It is headless, so its name resolves to its pods.
        addresses = [address for each in endpoints for address in each["addresses"]]
    pods = (each["targetRef"]["name"] for each in endpoints if each.get("targetRef", {}).get("kind") == "Pod")
    metadata = service["metadata"]
    return Service(metadata["namespace"], metadata["name"], sorted(addresses), sorted(set(map(workload_of_name, pods))))


def _all(api: Api, source: Source) -> Iterator[Object]:
    return (each for page in api.pages(source) for each in page["items"] or ())
