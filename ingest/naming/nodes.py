"""Gives a node what its device plugin logs, and the pods that it rejects for want of a device."""

import re

from ingest.chunk import NODE_PREFIX, Chunk, Origin
from ingest.collectors.kubernetes import KUBERNETES_PREFIX

_DEVICE_PLUGIN = re.compile(r"(?:nvidia|gpu|nvdp)[\w-]*-device-plugin")
_REJECTION = re.compile(rb"(?:Warning |Pod status: reason=)UnexpectedAdmissionError .*(?:device|gpu|Allocate failed)")
_CRASH = re.compile(rb"Container \S+ (?:terminated: |waiting: reason=CrashLoop)|Warning BackOff .*restarting")


def attribute_to_node(chunk: Chunk) -> None:
    """Moves the chunk to the workload `node/NAME`, if that is whose it is."""
    if node := _node_of(chunk):
        chunk.origin = Origin(NODE_PREFIX + node, node=node, source=chunk.origin.source, labels=chunk.origin.labels)


def _node_of(chunk: Chunk) -> str:
    run, origin = chunk.run, chunk.origin
    is_plugin = "-device-plugin" in run.pod and _DEVICE_PLUGIN.search(run.pod)
    if not run.instance.startswith(KUBERNETES_PREFIX):
        return origin.node if is_plugin else ""
    # The rest of a pod's life stays with its owner, which counts its ready pods.
    return origin.node if _REJECTION.match(chunk.text) or (is_plugin and _CRASH.match(chunk.text)) else ""
