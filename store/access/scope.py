"""The part of the data that a caller may see."""

from dataclasses import dataclass

import sqlalchemy as sa


@dataclass(frozen=True)
class Scope:
    cluster: str | None = None
    namespaces: tuple[str, ...] = ()

    def covers(self, cluster: str | None, namespace: str | None) -> bool:
        return self.cluster in (None, cluster) and (not self.namespaces or namespace in self.namespaces)

    def of(self, table: sa.FromClause) -> sa.ColumnElement[bool]:
        """Gives the condition for a table that has `cluster` and `namespace`."""
        return sa.and_(
            table.c.cluster == self.cluster if self.cluster else sa.true(),
            table.c.namespace.in_(self.namespaces) if self.namespaces else sa.true(),
        )


EVERYTHING = Scope()
