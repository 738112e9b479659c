"""Rules that mute every incident, present and future, of a namespace, a workload or a cause."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from ingest.chunk import NODE_PREFIX
from ingest.errors import BadInput
from store.access.scope import Scope
from store.access.tokens import Caller
from store.cursors import number_of
from store.database.tables import incidents, mute_rules
from store.incidents.changes import ACTIVE, NEEDS_ATTENTION, Changes
from store.incidents.lifecycle import MATCHED_BY_RULES, unmute_orphans
from store.incidents.search import NotFound
from store.incidents.triage import check_cause


@dataclass
class NewMuteRule:
    """What is left out matches anything."""

    cluster: str | None = None
    namespace: str | None = None
    workload: str | None = None
    cause: str | None = None
    until: datetime | None = None
    note: str = ""

    @property
    def values(self) -> dict[str, str]:
        """Gives those that it matches by. A place may be written as the pages print it, `NAMESPACE/WORKLOAD`."""
        named = {name: value for name in MATCHED_BY_RULES if (value := getattr(self, name))}
        for name in ("workload", "namespace"):
            place = named.get(name, "")
            namespace, _, workload = place.partition("/")
            if namespace and workload and not place.startswith(NODE_PREFIX):
                return named | {"namespace": namespace, "workload": workload}
        return named


@dataclass(kw_only=True)
class MuteRule(NewMuteRule):
    id: str
    actor: str
    created_at: datetime
    matches: int = 0
    """How many unresolved incidents have its values."""


def list_rules(connection: sa.Connection, scope: Scope) -> list[MuteRule]:
    current = sa.func.coalesce(mute_rules.c.until > sa.func.now(), True)
    query = mute_rules.select().where(scope.of(mute_rules), current).order_by(mute_rules.c.id)
    return [_rule(connection, scope, row) for row in connection.execute(query).mappings().all()]


def matches_of(connection: sa.Connection, scope: Scope, rule: NewMuteRule) -> list[str]:
    """Gives the unresolved incidents that have all of a rule's values."""
    if not rule.values:
        return []
    same = (incidents.c[name] == value for name, value in rule.values.items())
    return _ids(connection, sa.and_(incidents.c.status.in_(ACTIVE), scope.of(incidents), *same))


def held_by(connection: sa.Connection, rule_id: str) -> list[str]:
    return _ids(connection, incidents.c.mute_rule_id == number_of(rule_id))


def create_rule(connection: sa.Connection, caller: Caller, rule: NewMuteRule, causes: Collection[str]) -> MuteRule:
    check_cause(rule.cause, causes)
    if not (named := rule.values):
        raise BadInput("a rule needs a cluster, a namespace, a workload or a cause")
    if caller.scope.cluster:
        named.setdefault("cluster", caller.scope.cluster)
    if not caller.scope.covers(named.get("cluster"), named.get("namespace")):
        raise PermissionError("the rule must name a cluster and a namespace that this token is limited to")
    changes = Changes(connection, caller.name)
    insert = mute_rules.insert().values(**named, until=rule.until, note=rule.note, actor=caller.name)
    row = connection.execute(insert.returning(mute_rules)).mappings().one()
    matching = sa.select(incidents.c.id, incidents.c.status).where(
        incidents.c.status.in_(NEEDS_ATTENTION), *(incidents.c[name] == value for name, value in named.items())
    )
    for incident_id, status in connection.execute(matching).all():
        changes.update(incident_id, status="muted", mute_rule_id=row["id"], status_before_rule=status)
        changes.record(incident_id, "muted", "by a rule")
    return _rule(connection, caller.scope, row)


def delete_rule(connection: sa.Connection, caller: Caller, rule_id: str) -> None:
    changes = Changes(connection, caller.name)
    delete = mute_rules.delete().where(mute_rules.c.id == number_of(rule_id), caller.scope.of(mute_rules))
    if not connection.execute(delete).rowcount:
        raise NotFound("there is no mute rule with this id")
    unmute_orphans(changes)


def _ids(connection: sa.Connection, condition: sa.ColumnElement[bool]) -> list[str]:
    return list(map(str, connection.scalars(sa.select(incidents.c.id).where(condition).order_by(incidents.c.id))))


def _rule(connection: sa.Connection, scope: Scope, row: sa.RowMapping) -> MuteRule:
    rule = MuteRule(**{**row, "id": str(row["id"])})
    rule.matches = len(matches_of(connection, scope, rule))
    return rule
