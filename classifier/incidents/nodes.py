"""All that says that a node's GPUs are in trouble is one incident: the node's."""

from classifier.catalog.templates import inert
from classifier.failures import fingerprint_v1
from classifier.failures.depth import is_exception_or_cause
from classifier.incidents.entry import Entry
from classifier.incidents.incident import Incident
from classifier.records import Role, Sample
from ingest.chunk import NODE_PREFIX

CAUSE = "gpu.node-unhealthy"
BAD_NODE = fingerprint_v1.of_cause(CAUSE, "", {"of": "node"})


def is_applications_fault(entry: Entry) -> bool:
    """The kernel logs an Xid for a bad CUDA kernel too. The pod's own log reports that."""
    return _is_nodes(entry) and entry.tally.sample.cause == "gpu.kernel-fault"


def blames_node(entry: Entry) -> bool:
    """The only pods in a node's workload are its device plugin and those that it rejected, so theirs count too."""
    sample = entry.tally.sample
    if not _is_nodes(entry) or entry.tally.role is Role.TENTATIVE:
        return False
    is_serious = entry.fatal or sample.from_kubernetes or is_exception_or_cause(sample.depth)
    return sample.cause.startswith("gpu.") or bool(entry.summary.run.pod and is_serious)


def is_undated(sample: Sample) -> bool:
    """A Node's count of GPUs does not say when it fell, so it is no later news than the Xid that explains it."""
    return sample.cause == CAUSE and "capacity" in sample.facts


def is_rejection(sample: Sample) -> bool:
    """A pod was refused a device. To the pod no GPU was free; counted on the node, its GPUs are in trouble."""
    return not sample.cause.startswith("gpu.") and "UnexpectedAdmissionError" in sample.evidence[-1].text


def advise_cordon(incident: Incident) -> None:
    command = f"kubectl cordon {inert(incident.workload.removeprefix(NODE_PREFIX))}"
    if command not in incident.remedy:
        incident.remedy = f"Keep new pods off the node until this is mended: `{command}`.\n\n{incident.remedy}"


def _is_nodes(entry: Entry) -> bool:
    return entry.summary.origin.workload.startswith(NODE_PREFIX)
