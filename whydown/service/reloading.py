"""Keeps a running process's classifier up to date with the folder of own causes."""

import logging
from pathlib import Path

import sqlalchemy as sa

from classifier.catalog import CatalogError, load_catalog
from classifier.catalog.loading import own_digest, own_digest_of
from classifier.classifier import Classifier
from store.teaching import outdated
from whydown.service.worker import Worker

log = logging.getLogger(__name__)
RELOAD_SECONDS = 1.0
_IDLE_SECONDS = 2.0


class Reloader:
    def __init__(self, folder: Path | None, classifier: Classifier) -> None:
        self.classifier = classifier
        """With the last catalog that loaded."""
        self.problems: list[str] = []
        """Why the folder, as it is now, does not load."""
        self._folder = folder
        self._seen = self._tried = own_digest_of(classifier.catalog)

    def look(self) -> float:
        """Loads a change once it has stood for two looks, so as not to catch an editor in the middle of saving."""
        try:
            before, self._seen = self._seen, own_digest(self._folder)
        except CatalogError as error:
            before, self._seen = self._seen, str(error)
        if self._seen == before and self._seen != self._tried:
            self._tried = self._seen
            self._load()
        return RELOAD_SECONDS

    def _load(self) -> None:
        try:
            catalog = load_catalog(self._folder)
        except Exception as error:  # Whatever a file provokes, the operator must hear that it is not in use.
            self.problems = str(error).splitlines() or [repr(error)]
            log.error("The changed causes cannot be loaded, so the last good ones stay: %s", "; ".join(self.problems))
            return
        self.classifier, self.problems = self.classifier.with_catalog(catalog), []
        log.info("Loaded the causes in %s again, as catalog %s", self._folder, catalog.version)


class Follower:
    """Gives the worker for the latest catalog, and has the stored incidents follow each change."""

    def __init__(self, engine: sa.Engine, reloader: Reloader) -> None:
        self._engine, self._reloader = engine, reloader
        self._current: tuple[Classifier, Worker] | None = None

    def worker(self) -> Worker:
        """Call it between batches, so that no batch under the old catalog ends after the workloads are listed."""
        classifier = self._reloader.classifier
        if not self._current or self._current[0] is not classifier:
            digest = own_digest_of(classifier.catalog)
            with self._engine.begin() as connection:
                # Another worker may have listed them already, but this one went on with the old causes since.
                before = own_digest_of(self._current[0].catalog) if self._current else outdated.last_digest(connection)
                if digest != before:
                    outdated.mark_outdated(connection, digest)
            self._current = classifier, Worker(self._engine, classifier)
        return self._current[1]

    def reclassify_one(self) -> float:
        classifier = self._reloader.classifier
        with self._engine.begin() as connection:
            taken = outdated.take_outdated(connection, own_digest_of(classifier.catalog))
        if not taken:
            return _IDLE_SECONDS
        Worker(self._engine, classifier).reclassify(taken.workload)
        with self._engine.begin() as connection:
            outdated.finish_outdated(connection, taken)
        return 0
