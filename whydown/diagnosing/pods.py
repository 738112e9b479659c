"""What is kept of a listed pod."""

from dataclasses import dataclass

from ingest import timestamps
from ingest.chunk import Origin
from ingest.naming.workloads import pod_origin
from whydown.watching.api import Object
from whydown.watching.trimming import trim_pod

Reference = tuple[str, str]
"""An object's kind and name."""
_RECENTLY = 60 * timestamps.MINUTE


@dataclass
class Pod:
    namespace: str
    name: str
    uid: str
    origin: Origin
    state: Object
    """The fields that the watcher would send."""
    claims: list[str]

    @property
    def statuses(self) -> list[Object]:
        status = self.state.get("status", {})
        return [*status.get("initContainerStatuses", ()), *status.get("containerStatuses", ())]

    @property
    def phase(self) -> str:
        return str(self.state.get("status", {}).get("phase", ""))

    @property
    def owners(self) -> set[Reference]:
        """Those that the pod itself shows. A ReplicaSet and a CronJob's Job are named after their own owners."""
        direct = owners_of(self.state)
        above = {"ReplicaSet": "Deployment", "Job": "CronJob"}
        return direct | {(above[kind], name.rpartition("-")[0]) for kind, name in direct if kind in above}

    def image_of(self, container: str) -> str:
        specs = (spec for kind in ("containers", "initContainers") for spec in self.state["spec"].get(kind, ()))
        return next((str(spec.get("image", "")) for spec in specs if spec["name"] == container), "")

    def is_unhealthy(self, now: int) -> bool:
        """It is neither ready nor done, or one of its containers died within the hour."""
        conditions = self.state.get("status", {}).get("conditions", ())
        is_ready = any(each.get("type") == "Ready" and each.get("status") == "True" for each in conditions)
        deaths = (status.get("lastState", {}).get("terminated", {}).get("finishedAt") for status in self.statuses)
        died = any(timestamps.from_value(when, now) > now - _RECENTLY for when in deaths)
        return self.phase != "Succeeded" and (died or not is_ready)


def pod_of(found: Object) -> Pod:
    metadata, spec = found["metadata"], found.get("spec", {})
    name, uid = metadata["name"], metadata.get("uid", "")
    labels, owners = metadata.get("labels"), metadata.get("ownerReferences")
    origin = pod_origin(name, labels, owners, node=spec.get("nodeName", ""), uid=uid)
    claims = [claim["claimName"] for each in spec.get("volumes", ()) if (claim := each.get("persistentVolumeClaim"))]
    return Pod(metadata["namespace"], name, uid, origin, trim_pod(found), claims)


def owners_of(found: Object) -> set[Reference]:
    return {(owner["kind"], owner["name"]) for owner in found["metadata"].get("ownerReferences") or ()}
