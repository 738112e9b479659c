"""One look at a release."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

import msgspec
import sqlalchemy as sa

from classifier.incidents.incident import OVER
from classifier.incidents.wording import plural
from classifier.records import Sources
from ingest.chunk import Run, Workload, workload_of
from ingest.timestamps import from_datetime, to_datetime
from store.access.scope import Scope
from store.database import tables as t
from store.database.connection import now_of
from store.gate.releases import Release, Revisions, SeenRun
from store.incidents.closed import closed_sources
from store.incidents.search import IncidentFilter, list_incidents
from store.incidents.stored import StoredIncident
from store.logs.chunks import decode_origin
from store.logs.turned_away import list_turned_away
from store.reports.health import list_workloads

_MOST_INCIDENTS = 10_000
_PLACE = ("cluster", "namespace", "workload")


@dataclass
class ReleasedWorkload:
    cluster: str
    namespace: str | None
    workload: str
    revisions: list[str]


@dataclass
class GateReading:
    incidents: list[StoredIncident]
    workloads: list[ReleasedWorkload]
    """Those that have sent lines of the release. With none, an absence of incidents means nothing."""
    unread: list[str]
    """Why incidents of the release may be missing for good."""
    read_until: datetime
    """Every line that arrived before this time is reflected in the incidents."""
    now: datetime


def read_gate(
    connection: sa.Connection, scope: Scope, wanted: IncidentFilter, release: Release, silent_after: timedelta
) -> GateReading:
    now = now_of(connection)
    # Read before the incidents, so that a line which is no longer waiting has had its effect on them.
    waiting = sa.select(sa.func.min(t.queue.c.received)).join(t.runs, t.runs.c.id == t.queue.c.run_id)
    # Not by workload: which one a pod belongs to may be in the lines that wait.
    oldest_waiting = connection.scalar(waiting.where(*_named(scope, wanted, "cluster", "namespace")))
    runs = _runs_by_workload(connection, scope, wanted, release)
    released = {workload: Revisions(own, release) for workload, own in runs.items()}
    own_runs = {workload: ids for workload, revisions in released.items() if (ids := revisions.own_runs())}
    began = {workload: min(runs[workload][key].began for key in ids) for workload, ids in own_runs.items()}

    def is_own(incident: StoredIncident) -> bool:
        workload = Workload(incident.cluster, incident.namespace or "", incident.workload)
        if workload not in own_runs:
            return False
        revisions = {
            released[workload].of(key) for key in _failed_lately(connection, incident) if key in runs[workload]
        }
        if known := revisions - {""}:
            return bool(known & released[workload].current)
        # Nothing says which revision failed, as when a quota refuses to create the pods.
        is_other_image = incident.images and not any(map(release.has_image, incident.images))
        is_earlier = incident.last_seen and from_datetime(incident.last_seen) < began[workload]
        return incident.condition not in OVER and not is_other_image and not is_earlier

    incidents = list_incidents(connection, scope, wanted, limit=_MOST_INCIDENTS).incidents
    return GateReading(
        incidents=list(filter(is_own, incidents)),
        workloads=[
            ReleasedWorkload(each.cluster, each.namespace or None, each.name, sorted(released[each].current))
            for each in sorted(own_runs)
        ],
        unread=[*_set_aside(connection, own_runs), *_not_arriving(connection, scope, began, silent_after)],
        read_until=to_datetime(oldest_waiting or now),
        now=to_datetime(now),
    )


def _named(scope: Scope, wanted: IncidentFilter, *names: str) -> list[sa.ColumnElement[bool]]:
    return [scope.of(t.runs), *(t.runs.c[name] == value for name in names if (value := getattr(wanted, name)))]


def _runs_by_workload(
    connection: sa.Connection, scope: Scope, wanted: IncidentFilter, release: Release
) -> dict[Workload, dict[int, SeenRun]]:
    """Gives the runs that the worker has taken something of."""
    run, state = t.runs.c, t.run_states.c
    conditions = _named(scope, wanted, *_PLACE)
    if release.image:
        # Most workloads are ruled out without unpacking their runs.
        hint = release.image.rpartition("@")[2].encode()
        place = [run[name] for name in _PLACE]
        has_hint = sa.func.pg_catalog.position(run.origin, hint) > 0
        hinted = sa.select(*place).where(*conditions, has_hint).correlate(None)
        conditions.append(sa.tuple_(*place).in_(hinted))
    began = sa.func.coalesce(sa.func.nullif(state.began, 0), state.received)
    names = (run.cluster, run.namespace, run.pod, run.container, run.instance)
    query = sa.select(run.id, run.origin, began, *names).join(t.run_states, state.run_id == run.id).where(*conditions)
    found: defaultdict[Workload, dict[int, SeenRun]] = defaultdict(dict)
    for run_id, origin, time, *identity in connection.execute(query):
        seen = SeenRun(Run(*identity), decode_origin(origin), time)
        found[workload_of(seen.run, seen.origin)][run_id] = seen
    return found


def _failed_lately(connection: sa.Connection, incident: StoredIncident) -> set[int]:
    """Gives the runs that failed in its latest episode."""
    workload = Workload(incident.cluster, incident.namespace or "", incident.workload)
    stored = connection.scalars(sa.select(t.incidents.c.sources).where(t.incidents.c.id == int(incident.id)))
    every = [msgspec.msgpack.decode(each, type=Sources) for each in stored]
    every += closed_sources(connection, workload, incident.fingerprint)
    start = from_datetime(incident.episodes[-1].start) if incident.episodes else 0
    tally = t.tallies.c
    keys = {key[:2] for sources in every for key in sources.tallies}
    logged = sa.select(tally.run_id).where(sa.tuple_(tally.run_id, tally.fingerprint).in_(keys), tally.ends > start)
    unlogged = {run_id for sources in every for run_id, time, _ in sources.unlogged if not 0 < time < start}
    return unlogged | set(connection.scalars(logged))


def _set_aside(connection: sa.Connection, own_runs: dict[Workload, list[int]]) -> list[str]:
    query = sa.select(t.set_aside.c.run_id, sa.func.sum(t.set_aside.c["count"])).group_by("run_id")
    aside = dict(connection.execute(query).all())
    return [
        f"{plural(lines, 'line')} of {workload.name} could not be classified"
        for workload, ids in own_runs.items()
        if (lines := sum(aside.get(key, 0) for key in ids))
    ]


def _not_arriving(
    connection: sa.Connection, scope: Scope, began: dict[Workload, int], silent_after: timedelta
) -> list[str]:
    reasons = []
    for each in list_workloads(connection, scope, silent_after):
        if (each.cluster, each.namespace or "", each.workload) in began:
            reasons += [f"the collector of {each.workload} is silent"] * each.collector_silent
            reasons += [f"the failures of {each.workload} could not be grouped"] * each.ungrouped
    for away in list_turned_away(connection, scope):
        since = began.get(Workload(away.cluster or "", away.namespace or "", away.workload or ""))
        if since and away.reason == "over_quota" and from_datetime(away.last_at) >= since:
            reasons.append(f"lines of {away.workload} were dropped by its daily quota")
    return reasons
