"""The one way to a purge, for the command and the route."""

from dataclasses import replace

import sqlalchemy as sa

from ingest.errors import BadInput
from store.access.scope import EVERYTHING
from store.access.tokens import Caller
from store.purging.deletion import Place, delete_place
from store.purging.record import PurgeOutcome
from store.purging.redaction import preview_redaction, redact
from store.purging.secret import Secret


def purge(
    engine: sa.Engine, caller: Caller, text: str | None, pattern: str | None, place: Place, *, preview: bool
) -> PurgeOutcome:
    """Takes one of the three."""
    if [text is not None, pattern is not None, bool(place.given)].count(True) != 1:
        raise BadInput("give a text, or a pattern, or what to delete; a redaction holds for every cluster")
    with engine.begin() as connection:
        if place.given:
            place = replace(place, cluster=caller.scope.cluster) if place.cluster is None else place
            if not caller.scope.covers(place.cluster, place.namespace):
                raise PermissionError("this token may delete only within its own cluster and namespaces; name them")
            return delete_place(connection, place, caller.name, preview=preview)
        if caller.scope != EVERYTHING:
            raise PermissionError("a redaction holds for every cluster and namespace, so it needs a token for all")
        secret = Secret(text, pattern)
        return preview_redaction(connection, secret) if preview else redact(connection, secret, caller.name)
