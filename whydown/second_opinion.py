"""Chooses the second opinion to use. Nothing here trains one: only `whydown train` does."""

from functools import cached_property
from pathlib import Path

import msgspec

from classifier.catalog import Catalog
from classifier.incidents.incident import UNKNOWN, Verdict
from classifier.second_opinion.model import Model
from classifier.second_opinion.resemblance import Resemblance


class LazySecondOpinion:
    """A file from `whydown train`, or else a look-up in the catalog, whose index is made when it is first needed."""

    def __init__(self, catalog: Catalog, file: Path | None = None) -> None:
        """Raises ValueError for a file that cannot be used."""
        self._catalog = catalog
        self._model = _read(file) if file else None
        if self._model and self._model.taught is None:
            self._model.infer_taught(self._resemblance.terms)

    def with_catalog(self, catalog: Catalog) -> "LazySecondOpinion":
        other = LazySecondOpinion(catalog)
        other._model = self._model
        return other

    def judge(self, text: str) -> Verdict:
        verdict = (self._model or self._resemblance).judge(text)
        # A trained file may name causes that the catalog no longer has.
        verdict.candidates = [each for each in verdict.candidates if each.id in self._catalog.causes]
        return verdict if verdict.id in (UNKNOWN, *self._catalog.causes) else Verdict(UNKNOWN, "rule", 0.0)

    @cached_property
    def _resemblance(self) -> Resemblance:
        return Resemblance(self._catalog)


def _read(file: Path) -> Model:
    try:
        model = msgspec.json.decode(file.read_bytes(), type=Model)
    except OSError as error:
        raise ValueError(f"{file}: {error.strerror}") from None
    except msgspec.DecodeError as error:
        raise ValueError(f"{file} is not a file from `whydown train`: {error}") from None
    if len(model.causes) < 2 or len(model.causes) != len(model.intercepts):
        raise ValueError(f"{file} is not a file from `whydown train`: its causes and intercepts do not agree")
    if any(not 0 <= index < len(model.causes) for _, weights in model.terms.values() for index, _ in weights):
        raise ValueError(f"{file} is not a file from `whydown train`: it has weights for causes that it does not list")
    return model
