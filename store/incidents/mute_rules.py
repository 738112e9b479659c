"""Rules that mute every incident, present and future, of a namespace, a workload or a cause."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from ingest.errors import BadInput
from store.access.scope import Scope
from store.access.tokens import Caller
from store.cursors import number_of
from store.database.tables import incidents, mute_rules
from store.incidents.changes import NEEDS_ATTENTION, Changes
from store.incidents.lifecycle import unmute
from store.incidents.search import NotFound
from store.incidents.triage import check_cause

_MATCHED = ("cluster", "namespace", "workload", "cause")


@dataclass
class NewMuteRule:
    """What is left out matches anything."""

    cluster: str | None = None
    namespace: str | None = None
    workload: str | None = None
    cause: str | None = None
    until: datetime | None = None
    note: str = ""


@dataclass(kw_only=True)
class MuteRule(NewMuteRule):
    id: str
    actor: str
    created_at: datetime


def list_rules(connection: sa.Connection, scope: Scope) -> list[MuteRule]:
    current = sa.func.coalesce(mute_rules.c.until > sa.func.now(), True)
    query = mute_rules.select().where(scope.of(mute_rules), current).order_by(mute_rules.c.id)
    return [_rule(row) for row in connection.execute(query).mappings()]


def create_rule(connection: sa.Connection, caller: Caller, rule: NewMuteRule, causes: Collection[str]) -> MuteRule:
    check_cause(rule.cause, causes)
    named = {name: value for name in _MATCHED if (value := getattr(rule, name))}
    if not named:
        raise BadInput("a rule needs a cluster, a namespace, a workload or a cause")
    if caller.scope.cluster:
        named.setdefault("cluster", caller.scope.cluster)
    if not caller.scope.covers(named.get("cluster"), named.get("namespace")):
        raise PermissionError("the rule must name a cluster and a namespace that this token is limited to")
    changes = Changes(connection, caller.name)
    insert = mute_rules.insert().values(**named, until=rule.until, note=rule.note, actor=caller.name)
    row = connection.execute(insert.returning(mute_rules)).mappings().one()
    matching = sa.select(incidents.c.id).where(
        incidents.c.status.in_(NEEDS_ATTENTION), *(incidents.c[name] == value for name, value in named.items())
    )
    for incident_id in connection.scalars(matching).all():
        changes.update(incident_id, status="muted", mute_rule_id=row["id"])
        changes.record(incident_id, "muted", "by a rule")
    return _rule(row)


def delete_rule(connection: sa.Connection, caller: Caller, rule_id: str) -> None:
    changes = Changes(connection, caller.name)
    number = number_of(rule_id)
    if not connection.execute(
        mute_rules.delete().where(mute_rules.c.id == number, caller.scope.of(mute_rules))
    ).rowcount:
        raise NotFound("there is no mute rule with this id")
    unmute(changes, incidents.c.mute_rule_id == number, "its rule was deleted")


def _rule(row: sa.RowMapping) -> MuteRule:
    return MuteRule(**{**row, "id": str(row["id"])})
