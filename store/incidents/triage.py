"""What people do to incidents. Each step leaves a history row."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa

from classifier.classifier import Classifier
from classifier.incidents.incident import UNKNOWN
from ingest.chunk import Workload
from ingest.errors import BadInput
from store.access.tokens import Caller
from store.cursors import number_of
from store.database import locks
from store.database.tables import incidents
from store.incidents.changes import ACTIVE, NEEDS_ATTENTION, Changes
from store.incidents.lifecycle import unmute_orphans
from store.incidents.notes import add_note
from store.incidents.refresh import refresh
from store.incidents.search import NotFound
from store.incidents.worsening import baseline_of
from store.outages.joining import rejoin
from store.teaching.corrections import save_correction, workloads_with
from store.worker.workloads import look_soon, reopen

_CORRECTED_AT_ONCE = 50
# Acknowledging several at once, say, does not bring back one that is resolved.
_SWEPT = {"acknowledged": NEEDS_ATTENTION, "muted": ACTIVE, "resolved": ACTIVE}
ACTIONS = {"open": "reopened", "acknowledged": "acknowledged", "muted": "muted", "resolved": "resolved"}


class Conflict(Exception):
    """The incident's state does not allow this."""


@dataclass(frozen=True)
class Decision:
    """What is left as None stays as it is."""

    status: Literal["open", "acknowledged", "muted", "resolved"] | None = None
    muted_until: datetime | None = None
    muted_until_worse: bool = False
    dismissed: bool | None = None
    cause: str | None = None
    """Empty takes a correction back."""
    note: str | None = None
    carry: bool = True
    """Whether `cause` holds for the same fingerprint in the caller's other workloads too."""


def check_cause(cause_id: str | None, causes: Collection[str]) -> None:
    if cause_id and cause_id not in (UNKNOWN, *causes):
        raise BadInput(f"there is no cause {cause_id!r} in the catalog")


class Triage:
    """Use one for each transaction, and call one method: each takes its locks in the order that avoids deadlocks."""

    def __init__(self, connection: sa.Connection, caller: Caller, classifier: Classifier) -> None:
        self._connection = connection
        self._caller = caller
        self._classifier = classifier

    def decide(self, ids: Sequence[str], decision: Decision) -> None:
        self._check(decision)
        carry = decision.cause is not None and decision.carry and not self._leaves_an_outage(ids, decision)
        others = self._failing_alike(ids) if carry else []
        changes, rows = self._lock(ids, regroups=decision.cause is not None, others=others)
        for row in rows:
            if row["status"] == "retracted":
                raise Conflict(f"incident {row['id']} is retracted; its failures are elsewhere, or were none")
            self._apply(changes, row, decision)
        # What is not a failure leads no outage.
        rejoin(changes, [row["id"] for row in rows if row["group_id"] and (decision.dismissed or row["dismissed"])])
        if decision.cause is not None:
            for row in rows:
                save_correction(self._connection, self._caller, row, decision.cause, carry=carry)
            self._regroup(rows)
            refresh(self._connection, others[:_CORRECTED_AT_ONCE], self._classifier)
            if later := others[_CORRECTED_AT_ONCE:]:
                look_soon(self._connection, later)

    def sweep(self, ids: Sequence[str], decision: Decision) -> list[str]:
        """Decides for a selection or an outage. Gives those to which the decision applied."""
        statuses = _SWEPT.get(decision.status or "") if decision.dismissed is None else None
        rows = self._rows(ids)
        chosen = [str(row["id"]) for row in rows if not statuses or row["status"] in (*statuses, "retracted")]
        self.decide(chosen, decision)
        return chosen

    def merge(self, target_id: str, ids: Sequence[str]) -> int:
        """The target keeps its status. Gives the number of unresolved incidents that this takes out of view."""
        changes, (target, *others) = self._lock([target_id, *ids], regroups=True)
        if not others:
            raise BadInput("name an incident other than the one to merge into")
        for row in (target, *others):
            if row["status"] == "retracted":
                raise Conflict(f"incident {row['id']} is already merged or retracted")
            if _workload(row) != _workload(target):
                raise Conflict("only incidents of one workload can be merged")
        for row in others:
            inner = sa.select(incidents.c.id).where(incidents.c.successor_id == row["id"], incidents.c.merged)
            for inner_id in self._connection.scalars(inner).all():
                changes.update(inner_id, successor_id=target["id"])
            merged = {"merged": True, "successor_id": target["id"], "status_before_merge": row["status"]}
            changes.update(row["id"], status="retracted", **merged)
            changes.record(row["id"], "merged", f"into incident {target['id']}")
            warning = f", which was {row['status']} and is now hidden with this one" if _hides(target, row) else ""
            changes.record(target["id"], "absorbed", f"incident {row['id']}{warning}: {row['title']}")
        rejoin(changes, [row["id"] for row in others])
        # The failures that come with the others are no news, so they neither reopen nor escalate it.
        changes.update(target["id"], status=target["status"], baseline=None)
        reopen(self._connection, _workload(target))
        self._regroup([target])
        changes.update(target["id"], baseline=baseline_of(self._rows([target_id])[0]))
        return sum(_hides(target, row) for row in others)

    def unmerge(self, target_id: str, ids: Sequence[str] = ()) -> None:
        """Takes the named incidents out of the target again, or all of them."""
        changes, (target,) = self._lock([target_id], regroups=True)
        query = sa.select(incidents.c.id).where(incidents.c.successor_id == target["id"], incidents.c.merged)
        merged = set(self._connection.scalars(query))
        chosen = set(map(number_of, ids)) or merged
        if not chosen or chosen - merged:
            raise Conflict(f"that was not merged into incident {target['id']}")
        for row in self._rows(list(map(str, sorted(chosen)))):
            status = row["status_before_merge"] or "open"
            changes.update(row["id"], status=status, merged=False, successor_id=None, status_before_merge=None)
            changes.record(row["id"], "unmerged", f"from incident {target['id']}")
            changes.record(target["id"], "unmerged", f"incident {row['id']}")
        unmute_orphans(changes)
        rejoin(changes, chosen)
        reopen(self._connection, _workload(target))
        self._regroup([target])

    def _check(self, decision: Decision) -> None:
        check_cause(decision.cause, self._classifier.catalog.causes)
        if (decision.muted_until or decision.muted_until_worse) and decision.status != "muted":
            raise BadInput("muted_until and muted_until_worse need the status muted")
        if decision.dismissed and decision.status not in (None, "resolved"):
            raise BadInput("what is not a failure can only be resolved")

    def _apply(self, changes: Changes, row: sa.RowMapping, decision: Decision) -> None:
        status, dismissed = decision.status, decision.dismissed
        if dismissed is not None and dismissed != row["dismissed"]:
            status = status or ("resolved" if dismissed else "open")
        if status:
            dismissed = status == "resolved" and (row["dismissed"] if dismissed is None else dismissed)
            values: dict[str, Any] = {
                "status": status,
                "dismissed": dismissed,
                "muted_until": decision.muted_until,
                "muted_until_worse": decision.muted_until_worse,
                "mute_rule_id": None,
            }
            if any(row[name] != value for name, value in values.items()):
                regressed = row["regressed"] and status != "resolved"
                changes.update(row["id"], **values, regressed=regressed, baseline=baseline_of(row))
                changes.record(row["id"], "dismissed" if dismissed else ACTIONS[status], _mute_terms(decision))
        undoes_carried = decision.cause == "" and row["body"]["cause"]["by"] == "user"
        if undoes_carried or (decision.cause is not None and (decision.cause or None) != row["corrected_cause"]):
            changes.update(row["id"], corrected_cause=decision.cause or None)
            changes.record(row["id"], "corrected", f"from {row['cause']} to {decision.cause or 'what the logs say'}")
        if decision.note and decision.note.strip():
            add_note(changes, self._caller, row["id"], decision.note.strip())

    def _leaves_an_outage(self, ids: Sequence[str], decision: Decision) -> bool:
        """Correcting a member says that it differs from the others, though they may have its fingerprint."""
        return bool(decision.cause) and any(row["group_id"] and row["cause"] != UNKNOWN for row in self._rows(ids))

    def _failing_alike(self, ids: Sequence[str]) -> list[Workload]:
        rows = self._rows(ids)
        own = set(map(_workload, rows))
        found = workloads_with(self._connection, self._caller.scope, {row["fingerprint"] for row in rows})
        return [each for each in found if each not in own]

    def _lock(
        self, ids: Sequence[str], *, regroups: bool, others: Sequence[Workload] = ()
    ) -> tuple[Changes, list[sa.RowMapping]]:
        if regroups:
            workloads = [*map(_workload, self._rows(ids)), *others]
            locks.take(self._connection, *(locks.lane_of(each.cluster, each.namespace) for each in workloads))
        return Changes(self._connection, self._caller.name), self._rows(ids)

    def _rows(self, ids: Sequence[str]) -> list[sa.RowMapping]:
        numbers = list(dict.fromkeys(map(number_of, ids)))
        query = incidents.select().where(incidents.c.id.in_(numbers), self._caller.scope.of(incidents))
        rows = {row["id"]: row for row in self._connection.execute(query).mappings()}
        if len(rows) < len(numbers):
            raise NotFound("there is no incident with this id")
        return [rows[number] for number in numbers]

    def _regroup(self, rows: Sequence[sa.RowMapping]) -> None:
        refresh(self._connection, set(map(_workload, rows)), self._classifier)


def _hides(target: sa.RowMapping, merged: sa.RowMapping) -> bool:
    return merged["status"] in NEEDS_ATTENTION and target["status"] not in NEEDS_ATTENTION


def _workload(row: sa.RowMapping) -> Workload:
    return Workload(row["cluster"], row["namespace"], row["workload"])


def _mute_terms(decision: Decision) -> str:
    terms = [f"until {decision.muted_until:%Y-%m-%d %H:%M} UTC"] if decision.muted_until else []
    return ", or ".join(terms + (["until it gets worse"] if decision.muted_until_worse else []))
