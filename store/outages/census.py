"""Takes the watcher's list of Services, and joins the incidents that it ties together."""

from collections.abc import Sequence

import sqlalchemy as sa
from msgspec.structs import replace

from classifier.incidents.services import Service, key_of
from store.access.scope import Scope
from store.database.tables import incidents
from store.incidents.changes import ACTIVE, Changes
from store.outages.joining import incidents_tied_by, rejoin
from store.outages.services import load_services, replace_services
from store.outages.tables import ties


def note_services(
    connection: sa.Connection, scope: Scope, cluster: str, namespace: str, seen: Sequence[Service]
) -> None:
    """`seen` is all that the namespace has, or with none the cluster. What is outside the scope is left alone."""

    def listed(services: Sequence[Service]) -> dict[tuple[str, str], Service]:
        own = (each for each in services if namespace in ("", each.namespace) and scope.covers(cluster, each.namespace))
        return {(each.namespace, each.name): each for each in own}

    changes = Changes(connection)
    before, after = listed(load_services(connection, cluster)), listed(seen)
    for key, each in after.items():
        # A Service with no pods is when it matters most whose they were.
        if key in before and not each.backends:
            after[key] = replace(each, backends=before[key].backends)
    new = [each for key, each in after.items() if each != before.get(key)]
    replace_services(connection, cluster, [each for key, each in before.items() if each != after.get(key)], new)
    if new:
        callers = incidents_tied_by(connection, cluster, [key_of(each) for one in new for each in one.addresses])
        nearby = (incidents.c.cluster == cluster) & incidents.c.namespace.in_({each.namespace for each in new})
        query = sa.select(incidents.c.id).join(ties).where(incidents.c.status.in_(ACTIVE))
        rejoin(changes, connection.scalars(query.where(nearby | incidents.c.id.in_(callers))).all())
