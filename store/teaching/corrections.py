"""Carries a corrected cause to the incidents of other workloads that have the same fingerprint."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa

from classifier.classifier import Classifier
from classifier.failures.depth import is_symptom
from classifier.failures.overflow import OVERFLOW
from classifier.incidents.cases import Case
from classifier.incidents.incident import UNKNOWN
from ingest.chunk import Workload
from store.access.scope import Scope
from store.access.tokens import Caller
from store.database.tables import incidents
from store.incidents.changes import Changes
from store.incidents.succession import Key
from store.teaching.tables import corrections

Row = Mapping[Any, Any]
_PLACE = ("cluster", "namespace", "workload")


class Correction(NamedTuple):
    """A row of `corrections`, whose columns are described there."""

    fingerprint: str
    cluster: str | None
    namespace: str | None
    workload: str | None
    cause: str | None
    incident_id: int
    actor: str

    def holds_for(self, workload: Workload, fingerprint: str) -> bool:
        place = zip((self.cluster, self.namespace, self.workload), workload, strict=True)
        return self.fingerprint == fingerprint and all(own in (None, given) for own, given in place)


def save_correction(connection: sa.Connection, caller: Caller, row: sa.RowMapping, cause: str, *, carry: bool) -> None:
    """It holds in all that the caller may change, or else in the incident's workload. No `cause` takes one back."""
    same = corrections.c.fingerprint == row["fingerprint"]
    if not cause and not connection.scalar(sa.select(sa.exists().where(same))):
        return
    places: list[tuple[str | None, ...]] = [tuple(row[name] for name in _PLACE)]
    if carry:
        places = [(caller.scope.cluster, namespace, None) for namespace in caller.scope.namespaces or [None]]
    for place in places:
        named = {name: value for name, value in zip(_PLACE, place, strict=True) if value is not None}
        connection.execute(corrections.delete().where(same, *(corrections.c[name] == named[name] for name in named)))
        made = {"cause": cause or None, "incident_id": row["id"], "actor": caller.name}
        connection.execute(corrections.insert().values(fingerprint=row["fingerprint"], **named, **made))


def workloads_with(connection: sa.Connection, scope: Scope, fingerprints: Collection[str]) -> list[Workload]:
    """Gives the one that failed last first."""
    place = [incidents.c[name] for name in _PLACE]
    query = sa.select(*place).where(incidents.c.fingerprint.in_(fingerprints), incidents.c.status != "retracted")
    query = query.where(scope.of(incidents)).group_by(*place).order_by(sa.func.max(incidents.c.active_at).desc())
    return [Workload(*row) for row in connection.execute(query)]


class Carried:
    """The corrections that hold for some incidents, which are named by workload and fingerprint."""

    def __init__(self, connection: sa.Connection, keys: Collection[Key]) -> None:
        wanted = corrections.c.fingerprint == sa.any_(sa.literal([each for _, each in keys], sa.ARRAY(sa.Text)))
        query = sa.select(*(corrections.c[name] for name in Correction._fields)).where(wanted)
        found = [Correction(*row) for row in connection.execute(query.order_by(corrections.c.id))] if keys else []
        self._last = {key: correction for correction in found for key in keys if correction.holds_for(*key)}

    def apply(self, key: Key, found: Case, classifier: Classifier) -> None:
        cause, verdict = self._last[key].cause if key in self._last else None, found.incident.cause
        if not cause or cause not in (UNKNOWN, *classifier.catalog.causes) or not _says_enough(found):
            return
        if cause != verdict.id or verdict.by == "model":
            classifier.correct(found, cause)

    def record(self, changes: Changes, key: Key, incident_id: int, before: Row | None, after: Row) -> None:
        """Writes in an incident's history that another's correction has reached it, or has been taken back."""
        correction = self._last.get(key)
        if not correction or correction.incident_id == incident_id:
            return
        had, has = _carried_cause(before) if before else None, _carried_cause(after)
        if had != has and has == correction.cause and not after["corrected_cause"]:
            start = f"from {before['cause']} " if before else ""
            detail = f"{start}to {has or 'what the logs say'}, as in incident {correction.incident_id}"
            changes.record(incident_id, "corrected", detail, actor=correction.actor)


def _says_enough(found: Case) -> bool:
    """A bare symptom, such as `Worker died`, has one fingerprint whatever caused it."""
    return not is_symptom(found.sample.depth) and found.incident.fingerprint != OVERFLOW


def _carried_cause(row: Row) -> str | None:
    return row["cause"] if row["body"]["cause"]["by"] == "user" and not row["corrected_cause"] else None
