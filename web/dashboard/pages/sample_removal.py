"""Takes the sample logs out again, by a purge."""

import sqlalchemy as sa
from fastapi import APIRouter, Request, Response

from classifier.incidents.wording import plural
from store.access.tokens import Caller
from store.database.connection import now_of
from store.database.tables import digests, runs
from store.purging.deletion import Place, delete_place
from web.dashboard import samples
from web.dashboard.notices import go_back
from web.dashboard.rendering import render
from web.receiving.requests import cluster_of
from web.security.guards import Admin
from web.services import App

router = APIRouter()


@router.get("/samples")
def preview_removal(request: Request, app: App, caller: Admin) -> Response:
    with app.transaction() as connection:
        previews = [delete_place(connection, each, caller.name, preview=True) for each in _places(connection, caller)]
    return render(request, caller, "samples.html", workloads=[each for one in previews for each in one.workloads])


@router.post("/samples/remove")
def remove_samples(app: App, caller: Admin) -> Response:
    with app.engine.begin() as connection:
        done = [delete_place(connection, each, caller.name, preview=False) for each in _places(connection, caller)]
        gone = {each.workload for one in done for each in one.workloads}
        # Unlike other purged lines, these may be sent again.
        own = [
            chunk.digest
            for chunk in samples.replay(cluster_of(None, caller), now_of(connection))
            if chunk.origin.workload in gone
        ]
        connection.execute(digests.delete().where(digests.c.digest.in_(own)))
    return go_back("/", f"Removed {plural(sum(each.removed.lines for each in done), 'sample line')}.")


def _places(connection: sa.Connection, caller: Caller) -> list[Place]:
    """A real namespace may have the samples' name. A workload that has any other line stays."""
    cluster = cluster_of(None, caller)
    query = sa.select(runs.c.workload, sa.func.bool_and(runs.c.instance.startswith(samples.RUN_PREFIX)))
    own = query.where(Place(cluster, samples.NAMESPACE).of(runs), caller.scope.of(runs)).group_by(runs.c.workload)
    is_sample = dict(connection.execute(own).all())
    if is_sample and all(is_sample.values()):
        return [Place(cluster, samples.NAMESPACE)]
    return [Place(cluster, samples.NAMESPACE, name) for name in sorted(is_sample) if is_sample[name]]
