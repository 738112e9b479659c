"""The Services that the watcher has seen, by which an address has a name and a name has pods."""

from collections.abc import Collection, Sequence

import msgspec
import sqlalchemy as sa

from classifier.incidents.services import Service, with_names
from classifier.incidents.ties import Ties
from store.outages.tables import services

_COLUMNS = [services.c[name] for name in Service.__struct_fields__]


def load_services(connection: sa.Connection, cluster: str) -> list[Service]:
    return [Service(*row) for row in connection.execute(sa.select(*_COLUMNS).where(services.c.cluster == cluster))]


def replace_services(
    connection: sa.Connection, cluster: str, gone: Collection[Service], new: Collection[Service]
) -> None:
    for each in gone:
        is_it = (services.c.namespace == each.namespace) & (services.c.name == each.name)
        connection.execute(services.delete().where(services.c.cluster == cluster, is_it))
    if new:
        connection.execute(services.insert().values(cluster=cluster), [msgspec.structs.asdict(each) for each in new])


class KnownServices:
    """Reads each cluster's once."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self._by_cluster: dict[str, list[Service]] = {}

    def complete(self, ties: Ties, cluster: str, namespace: str, pods: Sequence[str]) -> Ties:
        """Adds the name of each address that an incident calls, and each Service that its pods stand behind."""
        if cluster not in self._by_cluster:
            self._by_cluster[cluster] = load_services(self._connection, cluster)
        known = self._by_cluster[cluster]
        served = [each.key for each in known if ties.breaks and each.leads_to(namespace, pods)]
        return msgspec.structs.replace(
            ties,
            shares=with_names(ties.shares, known),
            needs=with_names(ties.needs, known),
            breaks=(*ties.breaks, *sorted(served)),
        )
