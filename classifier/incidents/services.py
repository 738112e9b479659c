"""Knows a Kubernetes Service by any form of its name, and gives the key by which incidents are tied to it."""

import ipaddress
import re
from collections.abc import Iterable, Sequence
from typing import Annotated

import msgspec

from ingest.naming.workloads import workload_of_name

_IN_CLUSTER = re.compile(r"(?:^|\.)([^.]+\.[^.]+)\.svc(?:\.|$)")
_POD_OF_STATEFUL_SET = re.compile(r"[\w-]+-\d+")
# What charts and operators add to a workload's name, to name its Service.
_SUFFIXES = ("", "-headless", "-svc", "-service", "-predictor")
Name = Annotated[str, msgspec.Meta(pattern=r"^[\w.:-]{0,253}$")]


class Service(msgspec.Struct, frozen=True):
    """As the watcher saw it."""

    namespace: Name
    name: Name
    addresses: list[Name]
    backends: list[Name]
    """Its pods' names, without the part that differs from one pod to the next."""

    @property
    def key(self) -> str:
        return key_of(f"{self.name}.{self.namespace}")

    def leads_to(self, namespace: str, pods: Iterable[str]) -> bool:
        return namespace == self.namespace and any(workload_of_name(pod) in self.backends for pod in pods)


def key_of(name: str) -> str:
    """Takes `SERVICE.NAMESPACE`, an outside host or an address."""
    return f"host {name}"


def keys_of_host(host: str, namespace: str) -> list[str]:
    """Gives what a pod of this namespace may mean by a host. Its own loopback is nothing that others share."""
    host = host.lower().rstrip(".")
    labels = host.split(".")
    if address := _as_address(host):
        return [] if address.is_loopback or address.is_unspecified else [key_of(host)]
    if labels[0] == "localhost":
        return []
    if in_cluster := _IN_CLUSTER.search(host):
        return [key_of(in_cluster[1])]
    if len(labels) == 1:
        return [key_of(f"{host}.{namespace}")]
    if len(labels) <= 3 and _is_pod_of(labels[0], labels[1]):
        return [key_of(".".join([*labels, namespace][1:3]))]
    return [key_of(host)]


def keys_of_workload(workload: str, namespace: str) -> list[str]:
    """Without a word from Kubernetes, a Service is taken to be named after its workload."""
    return [key_of(f"{workload.lower()}{suffix}.{namespace}") for suffix in _SUFFIXES]


def with_names(keys: Sequence[str], known: Iterable[Service]) -> tuple[str, ...]:
    """Adds the key of each Service whose address is among the keys."""
    named = [service.key for service in known if any(key_of(address) in keys for address in service.addresses)]
    return tuple(dict.fromkeys([*keys, *sorted(named)]))


def _is_pod_of(first: str, second: str) -> bool:
    """As in `redis-0.redis-headless`. In `postgres-15.data` the first is the Service, and the second its namespace."""
    return bool(_POD_OF_STATEFUL_SET.fullmatch(first)) and first.partition("-")[0] == second.partition("-")[0]


def _as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
