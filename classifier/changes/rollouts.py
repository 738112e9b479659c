"""Says whether an incident came with a rollout, and how to go back."""

from collections import Counter

from classifier.catalog.templates import inert
from classifier.changes.baselines import Choice
from classifier.changes.differences import setups_of
from classifier.changes.knowledge import knowledge
from classifier.changes.lineage import Lineage, Specimen, latest_of_each_pod
from classifier.changes.profiles import revision_key
from classifier.incidents.incident import OVER, Incident, Revision, Rollout
from classifier.records import Course
from classifier.starts.pods import Pods
from ingest.container_specs import IMAGE
from ingest.timestamps import MINUTE

_SOON_AFTER = 120 * MINUTE
_MOST_REVISIONS = 5


class Revisions:
    """Those of the controller whose pod leads an incident."""

    def __init__(self, failing: Specimen, course: Course, lineage: Lineage, pods: Pods) -> None:
        self._failing, self._course, self._lineage, self._pods = failing, course, lineage, pods
        self._container, self._controller = course.latest.lead.run.container, failing.controller
        specimens = lineage.specimens(self._container)
        self._specimens = [each for each in specimens if each.controller == self._controller and each.origin.revision]
        self._victims: dict[str, str] = {}
        for victim in course.latest.victims:
            own = [each for each in self._specimens if each.name == victim.pod]
            if begun := [each for each in own if each.born <= victim.last.time] or own[:1]:
                self._victims[victim.pod] = begun[-1].origin.revision
        self._failed = {*self._victims.values(), failing.origin.revision}
        self.last_good = self._last_good()

    def rollout(self, incident: Incident, *, is_the_nodes: bool) -> Rollout:
        """Takes whether the failure is more likely a node's than the revision's."""
        good, newest_first = self.last_good, self._newest_first()
        revisions = [self._revision(name, is_newest=not at) for at, name in enumerate(newest_first[:_MOST_REVISIONS])]
        if not good:
            return Rollout(revisions, None, None)
        calls_for_someone = incident.condition not in OVER and incident.severity != "warning"
        blamed = calls_for_someone and not is_the_nodes and newest_first[0] in self._failed and self._came_after(good)
        undo = self._undo(good, incident.namespace or "") if blamed else None
        return Rollout(revisions, self._image(good), undo, good.origin.revision, blamed)

    def _last_good(self) -> Specimen | None:
        """A broken pod may be ready until it crashes, so most of a revision's pods must have been healthy."""
        worked = latest_of_each_pod([each for each in self._specimens if each.worked and _was_let_serve(each)])
        healthy = [each for each in worked if self._lineage.is_healthy(each, self._course)]
        votes = Counter(each.origin.revision for each in healthy * 2)
        votes.subtract(each.origin.revision for each in worked)
        good = [
            each for each in healthy if votes[each.origin.revision] > 0 and each.origin.revision not in self._failed
        ]
        earlier = [each for each in good if each.born <= self._failing.born]
        return max(earlier, key=lambda each: (each.born, each.order), default=None)

    def _came_after(self, good: Specimen) -> bool:
        """The good revision still serves, or the failures began soon after it was left."""
        if any(map(self._is_ready, self._pods.of_revision(self._controller, good.origin.revision))):
            return True
        failed = [each for each in (*self._specimens, self._failing) if each.origin.revision in self._failed]
        return self._course.latest.start - min(each.born for each in failed if each.born >= good.born) <= _SOON_AFTER

    def _is_ready(self, pod: str) -> bool:
        return self._pods.readiness(pod) == "ready"

    def _newest_first(self) -> list[str]:
        """Kubernetes's numbers settle it. Pods may mislead, as when a stuck rollout has an old one replaced."""
        seen = [*self._pods.revisions(self._controller), *(each.origin.revision for each in self._specimens[::-1])]
        names = list(dict.fromkeys([*seen, self._failing.origin.revision]))
        prefix = revision_key(self._controller, "")
        numbered = [key.removeprefix(prefix) for key in self._lineage.profiles.numbers if key.startswith(prefix)]
        if self._number(names[0]):
            names = list(dict.fromkeys([*names, max(numbered, key=lambda name: self._number(name) or 0)]))
            names.sort(key=lambda name: self._number(name) or 0, reverse=True)
        return names

    def _number(self, revision: str) -> int | None:
        """Gives 0 for one that has left the history."""
        return self._lineage.profiles.numbers.get(revision_key(self._controller, revision), (0, None))[1]

    def _revision(self, name: str, *, is_newest: bool) -> Revision:
        failing = {pod for pod, revision in self._victims.items() if revision == name}
        staying = {
            pod for pod in self._pods.of_revision(self._controller, name) if self._pods.readiness(pod) != "going"
        }
        images = (self._image(each) for each in reversed(self._specimens) if each.origin.revision == name)
        return Revision(name, next(filter(None, images), None), len(failing), len(staying | failing), not is_newest)

    def _image(self, specimen: Specimen) -> str | None:
        """For a failure of a whole pod, it is the image of the container that has had another, if just one has."""
        images = _images(specimen)
        if self._container:
            return images.get(self._container)
        others = [_images(each) for each in (self._failing, self.last_good) if each]
        changed = [image for name, image in images.items() if any(other.get(name) != image for other in others)]
        return next((own[0] for own in (changed, list(images.values())) if len(own) == 1), None)

    def _undo(self, good: Specimen, namespace: str) -> str | None:
        undo, number = knowledge().undo.get(self._failing.origin.kind), self._number(good.origin.revision)
        if not undo or number == 0 or not namespace:
            return None
        stuck = sorted(pod for pod in self._victims if self._pods.readiness(pod) in ("unready", ""))
        names = {"namespace": namespace, "controller": self._controller, "revision": good.origin.revision}
        names = {key: _word(name) for key, name in names.items()} | {"pods": " ".join(map(_word, stuck))}
        lookup = f'"$(kubectl get -n {names["namespace"]} {undo.number_of.format(**names)})"'
        commands = [undo.command, undo.stuck_pods] if stuck and undo.stuck_pods else [undo.command]
        return " && ".join(command.format(number=number or lookup, **names) for command in commands)


def is_the_nodes(choice: Choice, shared: str) -> bool:
    """Takes what its cause says may be shared. The same revision works elsewhere, and not on this node."""
    nodes = [each.origin.node for each in choice.siblings]
    return shared == "node" and bool(nodes) and choice.failing.origin.node not in nodes


def lead_with_undo(incident: Incident) -> None:
    """Puts going back before the rest of the fix, unless it is there."""
    if not (rollout := incident.rollout) or not rollout.blamed:
        return
    image = f" (`{inert(rollout.last_good_image)}`)" if rollout.last_good_image else ""
    is_alone = not any(revision.failing for revision in rollout.revisions[1:])
    lead = "**Only the newest revision fails.**" if is_alone else "**The latest revisions fail.**"
    if rollout.undo:
        lead += f" Go back to the last good one{image}:\n\n```sh\n{rollout.undo}\n```"
    else:
        lead += f" No command undoes it, so deploy the spec of `{inert(rollout.last_good_revision)}`{image} again."
    if not incident.remedy.startswith(lead):
        incident.remedy = f"{lead}\n\n{incident.remedy}"


def _was_let_serve(specimen: Specimen) -> bool:
    """Whatever its log says, a pod that Kubernetes never found ready is nothing to go back to."""
    return not specimen.pod or bool(specimen.pod.last_ready)


def _images(specimen: Specimen) -> dict[str, str]:
    start, setups = specimen.start, setups_of(specimen.pod) if specimen.pod else {}
    logged = {start.container: start.origin.image} if start and start.origin.image else {}
    return logged | {name: setup[IMAGE] for name, setup in setups.items() if IMAGE in setup}


def _word(name: str) -> str:
    """A name comes from a log's metadata, and goes into a command."""
    return str(inert(name)).replace(" ", "").replace("\\", "").lstrip("-")
