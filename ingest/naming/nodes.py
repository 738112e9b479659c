"""Attributes to a node, not a workload, its device plugin's log and the pods that it rejects for lack of a GPU."""

import re

from ingest.chunk import NODE_PREFIX, Chunk, Origin
from ingest.collectors.kubernetes import KUBERNETES_PREFIX

_DEVICE_PLUGIN = re.compile(r"(?:nvidia|gpu|nvdp)[\w-]*-device-plugin")
_REJECTION = re.compile(rb"(?:Warning |Pod status: reason=)UnexpectedAdmissionError .*(?:device|gpu|Allocate failed)")
_CRASH = re.compile(rb"Container \S+ (?:terminated: |waiting: reason=CrashLoop)|Warning BackOff .*restarting")


def attribute_to_node(chunk: Chunk) -> None:
    """Moves the chunk to the workload `node/NAME` if it reports on the node's GPUs."""
    if node := _node_of(chunk):
        chunk.origin = Origin(NODE_PREFIX + node, node=node, source=chunk.origin.source, labels=chunk.origin.labels)


def _node_of(chunk: Chunk) -> str:
    run, origin = chunk.run, chunk.origin
    is_plugin = "-device-plugin" in run.pod and _DEVICE_PLUGIN.search(run.pod)
    if not run.instance.startswith(KUBERNETES_PREFIX):
        return origin.node if is_plugin else ""
    # Other statements about the pod stay with its workload, which needs them to count its ready pods.
    return origin.node if _REJECTION.match(chunk.text) or (is_plugin and _CRASH.match(chunk.text)) else ""
