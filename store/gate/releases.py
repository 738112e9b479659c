"""Tells the runs of a release from those of the workload's other revisions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ingest.chunk import Origin, Run
from ingest.collectors.kubernetes import DELETED

# What follows a Deployment's name in its pod's, for a collector that sends no labels.
_DEPLOYMENT_POD = re.compile(r"-(\w{6,10})-\w{5}")


class SeenRun(NamedTuple):
    run: Run
    origin: Origin
    began: int


@dataclass(frozen=True)
class Release:
    """What was deployed. It is the newest revision of those that fit."""

    image: str | None = None
    revision: str | None = None

    def has_image(self, image: str) -> bool:
        """A runtime adds the registry, and may add a digest, to the name that the manifest gave."""
        forms = (image, image.partition("@")[0], re.sub(r":[\w.-]+@", "@", image), image.rpartition("@")[2])
        return not self.image or any(f"/{form}".endswith(f"/{self.image}") for form in forms)

    def has_revision(self, revision: str) -> bool:
        """The hash alone will do, or the name of the ReplicaSet or ControllerRevision that ends with it."""
        wanted = self.revision
        return not wanted or f"-{wanted}".endswith(f"-{revision}") or revision.endswith(f"-{wanted}")


class Revisions:
    """One workload's revisions, and which of them are the release."""

    def __init__(self, runs: Mapping[int, SeenRun], release: Release) -> None:
        self._runs, self._release = runs, release
        # An Event carries none of its pod's labels.
        self._by_uid = {each.origin.pod_uid: each.origin.revision for each in runs.values() if each.origin.revision}
        self._by_uid.pop("", None)
        controllers = {each.origin.revision: each.origin.controller for each in runs.values() if each.origin.controller}
        fitting = {self.of(key) for key, each in runs.items() if release.has_image(each.origin.image)}
        newest = {
            controllers.get(revision, ""): revision
            for revision in self._oldest_first()
            if revision in fitting and release.has_revision(revision)
        }
        self.current = set(newest.values())
        """One for each set of pods, such as a predictor's and a transformer's."""

    def of(self, run_id: int) -> str:
        """Gives "" if it is not known."""
        run, origin, _ = self._runs[run_id]
        named = _DEPLOYMENT_POD.fullmatch(run.pod.removeprefix(origin.workload))
        return origin.revision or self._by_uid.get(origin.pod_uid) or (named[1] if named else "")

    def own_runs(self) -> list[int]:
        return [key for key in self._runs if self.of(key) in self.current or self._fits_without_revision(key)]

    def _fits_without_revision(self, run_id: int) -> bool:
        image = self._runs[run_id].origin.image
        return not self.of(run_id) and not self._release.revision and self._release.has_image(image)

    def _oldest_first(self) -> list[str]:
        """By their latest pods. An undo deletes the newest pods, and may leave the old ones as they are."""
        born: dict[tuple[str, str], int] = {}
        deleted = set()
        for key, (run, _, began) in self._runs.items():
            if run.pod and (revision := self.of(key)):
                born[run.pod, revision] = min(began, born.get((run.pod, revision), began))
                if run.instance.endswith(f" {DELETED}"):
                    deleted.add((run.pod, revision))
        return [revision for _, revision in sorted(born, key=lambda pod: (pod not in deleted, born[pod], pod))]
