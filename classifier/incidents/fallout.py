"""Names an outage's lead to those who read of its other members."""

from classifier.incidents import wording
from classifier.incidents.incident import Incident


def reference_to(incident: Incident) -> str:
    """Stands for an id where there is none, as in `scan`."""
    return "/".join([incident.cluster, incident.namespace or "", incident.workload, incident.fingerprint])


def fallout_note(incident: Incident, lead: Incident) -> str:
    if lead.title == incident.title:
        return f"Part of one outage, first seen in {wording.place(lead)}."
    return f"This is fallout. Fix this first, in {wording.place(lead)}: {lead.title}"
