"""Replaces a text or a pattern with the mask, wherever it is stored."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sized
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from ingest.chunk import Workload, workload_of
from store.database.tables import chunks, runs
from store.incidents.changes import Changes
from store.logs.arrivals import last_settled_chunk
from store.logs.chunks import decode_origin
from store.purging.copies import redact_copies
from store.purging.record import PurgeOutcome, Removed, record_purge, stop_all_but_ingest, stop_ingest, touched
from store.purging.secret import Secret
from store.purging.traces import save_traces
from store.teaching.outdated import last_digest
from store.teaching.tables import outdated_workloads
from store.worker.runs import load_runs

_EXAMPLES = 5
_EXAMPLE_CHARS = 300
_CHUNKS_AT_ONCE = 500


def preview_redaction(connection: sa.Connection, secret: Secret) -> PurgeOutcome:
    lines = _Lines(connection, secret)
    lines.search(sa.true())
    return _outcome(connection, secret, lines, redact_copies(connection, secret, write=False))


def redact(connection: sa.Connection, secret: Secret, actor: str) -> PurgeOutcome:
    """All of it happens, or none. The long search of the lines stops nobody."""
    lines = _Lines(connection, secret)
    searched = _big(last_settled_chunk(connection) or 0)
    ids = lines.search(chunks.c.id <= searched)
    stop_all_but_ingest(connection)
    _rewrite(connection, secret, ids)
    copies = redact_copies(connection, secret, write=True)
    changes = Changes(connection, actor)
    for (incident_id,) in copies.get("incidents", ()):
        changes.update(incident_id)
    stop_ingest(connection)
    _rewrite(connection, secret, lines.search(chunks.c.id > searched))

    outcome = _outcome(connection, secret, lines, copies)
    purge_id = record_purge(connection, actor, "text" if secret.text else "pattern", outcome.removed)
    save_traces(connection, purge_id, secret.found)
    _have_read_again(connection, lines.by_workload)
    return replace(outcome, id=str(purge_id))


def _outcome(connection: sa.Connection, secret: Secret, lines: "_Lines", copies: Mapping[str, Sized]) -> PurgeOutcome:
    removed = Removed(lines.by_workload.total(), len(copies.get("incidents", ())), len(lines.by_workload))
    rows = sum(map(len, copies.values()))
    return PurgeOutcome(
        None, removed, touched(lines.by_workload), rows, lines.examples, _is_in_names(connection, secret)
    )


def _have_read_again(connection: sa.Connection, workloads: Collection[Workload]) -> None:
    """The worker then groups their failures as it does the masked ones that follow, and drops what it made of it."""
    values = {"digest": last_digest(connection), "active_at": sa.func.now(), "taken_at": None}
    for cluster, namespace, name in workloads:
        row = insert(outdated_workloads).values(cluster=cluster, namespace=namespace, workload=name, **values)
        connection.execute(row.on_conflict_do_update(constraint=outdated_workloads.primary_key, set_=values))


class _Lines:
    """Counts the lines that hold a secret."""

    def __init__(self, connection: sa.Connection, secret: Secret) -> None:
        self._connection, self._secret = connection, secret
        self.by_workload: Counter[Workload] = Counter()
        self.examples: list[str] = []

    def search(self, among: sa.ColumnElement[bool]) -> list[int]:
        """Gives the ids of their chunks."""
        ids = []
        by_run: Counter[int] = Counter()
        for chunk, lines in _redacted_chunks(self._connection, self._secret, among):
            changed = [new for old, new in zip(chunk.text.split("\n"), lines, strict=True) if new != old]
            by_run[chunk.run_id] += len(changed)
            self.examples += [line[:_EXAMPLE_CHARS] for line in changed[: _EXAMPLES - len(self.examples)]]
            ids.append(chunk.id)
        for run_id, known in load_runs(self._connection, by_run).items():
            self.by_workload[workload_of(*known)] += by_run[run_id]
        return ids


def _redacted_chunks(
    connection: sa.Connection, secret: Secret, among: sa.ColumnElement[bool]
) -> Iterator[tuple[sa.Row[*tuple[Any, ...]], list[str]]]:
    query = sa.select(chunks.c.id, chunks.c.day, chunks.c.run_id, chunks.c.text).where(among)
    if secret.text:
        query = query.where(sa.func.strpos(chunks.c.text, secret.text) > 0)
    with connection.execute(query, execution_options={"yield_per": 32}) as rows:
        for chunk in rows:
            lines = chunk.text.split("\n")
            if (redacted := list(map(secret.redact_line, lines))) != lines:
                yield chunk, redacted


def _rewrite(connection: sa.Connection, secret: Secret, ids: list[int]) -> None:
    for start in range(0, len(ids), _CHUNKS_AT_ONCE):
        for chunk, lines in _redacted_chunks(connection, secret, chunks.c.id.in_(ids[start : start + _CHUNKS_AT_ONCE])):
            update = chunks.update().where(chunks.c.id == chunk.id, chunks.c.day == chunk.day)
            connection.execute(update.values(text="\n".join(lines)))


def _is_in_names(connection: sa.Connection, secret: Secret) -> bool:
    query = sa.select(runs.c.origin, runs.c.cluster, runs.c.namespace, runs.c.workload, runs.c.pod, runs.c.container)
    names = set()
    for encoded, *own in connection.execute(query.distinct()):
        origin = decode_origin(encoded)
        names |= {*own, origin.source, origin.node, origin.image}
    return any(map(secret.is_in, names))


def _big(number: int) -> sa.ColumnElement[int]:
    return sa.literal(number, sa.BigInteger)
