"""Finds the second opinion to use, when it is first needed."""

import contextlib
import threading
from pathlib import Path

import msgspec

from classifier import second_opinion
from classifier.catalog import Catalog
from classifier.catalog.loading import CORPUS
from classifier.incidents.incident import UNKNOWN, Verdict
from classifier.second_opinion.model import Model
from ingest.matching.sieve import cache_path, write_cache


class LazySecondOpinion:
    """A file from `whydown train`, or else one that is trained on the catalog, once, and cached."""

    def __init__(self, catalog: Catalog, file: Path | None = None) -> None:
        """Raises ValueError for a file that cannot be used."""
        self._catalog = catalog
        self._model = _read(file) if file else None
        self._lock = threading.Lock()

    def judge(self, text: str) -> Verdict:
        with self._lock:
            self._model = self._model or self._from_catalog()
        verdict = self._model.judge(text)
        # A trained file may name causes that the catalog no longer has.
        verdict.candidates = [each for each in verdict.candidates if each.id in self._catalog.causes]
        return verdict if verdict.id in (UNKNOWN, *self._catalog.causes) else Verdict(UNKNOWN, "rule", 0.0)

    def _from_catalog(self) -> Model:
        sources = [CORPUS / "other_wordings.yaml", *sorted(Path(second_opinion.__file__).parent.glob("*.py"))]
        path = cache_path("second-opinion", b"".join([self._catalog.version.encode(), *map(Path.read_bytes, sources)]))
        with contextlib.suppress(ValueError):
            return _read(path)

        from classifier.second_opinion.training import corpus_lessons, train

        model = train(list(corpus_lessons(self._catalog))).model
        write_cache(path, msgspec.json.encode(model))
        return model


def _read(file: Path) -> Model:
    try:
        model = msgspec.json.decode(file.read_bytes(), type=Model)
    except OSError as error:
        raise ValueError(f"{file}: {error.strerror}") from None
    except msgspec.DecodeError as error:
        raise ValueError(f"{file} is not a file from `whydown train`: {error}") from None
    if len(model.causes) < 2 or len(model.causes) != len(model.intercepts):
        raise ValueError(f"{file} is not a file from `whydown train`: its causes and intercepts do not agree")
    return model
