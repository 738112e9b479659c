"""Takes batches of work from the queue, at a cost that does not grow with its length."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

import sqlalchemy as sa

from store.database import locks
from store.database.connection import columns, cursor_of, limit_silence
from store.logs.chunks import Place

BATCH_BYTES = 8 * 2**20
BATCH_CHUNKS = 4000
TURNS = 2
"""This many runs with a backlog fill a batch, which leaves the other pods to other workers."""
_FIRST_LOOK = 32
_MOST_LOOKED_AT = 20_000
# Far longer than any batch takes to classify, or that batch would be tried for ever.
_SILENCE_SECONDS = 600.0

# In these queries BETWEEN stands for an equals sign, with which the planner may choose to walk the primary key.
_WORKLOADS = """
WITH RECURSIVE waiting AS (
    (SELECT lane, workload FROM queue ORDER BY lane, workload LIMIT 1)
    UNION ALL SELECT next.* FROM waiting, LATERAL (
        SELECT lane, workload FROM queue WHERE (lane, workload) > (waiting.lane, waiting.workload)
        ORDER BY lane, workload LIMIT 1
    ) AS next
)
TABLE waiting
"""
_OLDEST_RUNS = f"""
SELECT w.lane, w.name, run_id, last, chunks, bytes,
    (SELECT abs(hashtext(coalesce(nullif(pod, ''), id::text)) %% {len(locks.PODS)}) FROM runs WHERE id = run_id)
FROM unnest(%s::int4[], %s::text[], %s::int8[]) AS w (lane, name, after), LATERAL (
    SELECT run_id, min(chunk_id) AS first, max(chunk_id) AS last, count(*) AS chunks, sum(bytes) AS bytes FROM (
        SELECT run_id, chunk_id, bytes FROM queue
        WHERE lane = w.lane AND workload BETWEEN w.name AND w.name AND chunk_id > w.after
        ORDER BY workload, chunk_id LIMIT %s
    ) AS oldest GROUP BY run_id
) AS waiting ORDER BY first
"""
_TURNS = """
SELECT run_id, order_time, order_offset, chunk_id, lane, received, count, bytes, origin
FROM unnest(%b::int8[]) AS id, LATERAL (
    SELECT *, sum(bytes) OVER (ORDER BY run_id, chunk_id ROWS UNBOUNDED PRECEDING) - bytes AS before FROM queue
    WHERE run_id BETWEEN id AND id ORDER BY run_id, chunk_id LIMIT %s
) AS turn
WHERE before < %s LIMIT %s
"""


class Task(NamedTuple):
    run_id: int
    place: Place
    lane: int
    received: int
    lines: int
    size: int
    origin: bytes


class _Waiting(NamedTuple):
    """A run, and what was seen of its chunks among its workload's oldest."""

    lane: int
    workload: str
    run_id: int
    last: int
    chunks: int
    size: int
    pod_slot: int | None

    @property
    def pod_lock(self) -> int:
        return locks.PODS[self.pod_slot or 0]


def take_batch(connection: sa.Connection) -> list[Task]:
    """Gives tasks whose pods this transaction now holds, and whose lanes it shares."""
    waiting, tasks, at_once = _waiting_runs(connection), list[Task](), 1
    while fullness(tasks) < 1 and (some := list(islice(waiting, at_once))):
        lanes = set(locks.try_share(connection, (run.lane for run in some)))
        pods = set(locks.try_take(connection, (run.pod_lock for run in some if run.lane in lanes)))
        # Read once they are locked, as another worker may have finished them meanwhile.
        tasks += _turns(connection, [run.run_id for run in some if run.lane in lanes and run.pod_lock in pods], tasks)
        at_once = _likely_to_fit(tasks, at_once)
    if tasks:
        limit_silence(connection, _SILENCE_SECONDS)
    return tasks


def fullness(tasks: list[Task]) -> float:
    """Gives 1 for a whole batch."""
    return max(len(tasks) / BATCH_CHUNKS, sum(task.size for task in tasks) / BATCH_BYTES)


def finish(connection: sa.Connection, tasks: list[Task]) -> None:
    cursor_of(connection).execute("DELETE FROM queue WHERE chunk_id = ANY(%b::int8[])", [[t.place.id for t in tasks]])


def _waiting_runs(connection: sa.Connection) -> Iterator[_Waiting]:
    """Looks ever deeper into each workload's chunks. Workloads take turns, so a noisy one delays no other."""
    cursor = cursor_of(connection)
    after = dict.fromkeys(cursor.execute(_WORKLOADS), 0)
    seen: set[int] = set()
    depth, looked_at = _FIRST_LOOK, 0
    while after and looked_at < _MOST_LOOKED_AT:
        by_workload: defaultdict[tuple[int, str], list[_Waiting]] = defaultdict(list)
        for row in cursor.execute(_OLDEST_RUNS, [*columns((*key, last) for key, last in after.items()), depth]):
            by_workload[row[:2]].append(_Waiting(*row))
        chunks = {key: sum(run.chunks for run in own) for key, own in by_workload.items()}
        # The quiet ones go first, as they all fit. Of the others, any may be left for the next batch.
        is_quiet = {
            key: chunks[key] < depth and sum(run.size for run in own) < BATCH_BYTES // 16
            for key, own in by_workload.items()
        }
        order = sorted(by_workload, key=lambda key: (not is_quiet[key], random.random()))
        for turn in zip_longest(*(by_workload[key] for key in order)):
            for run in turn:
                if run and run.run_id not in seen:
                    seen.add(run.run_id)
                    yield run
        after = {key: max(run.last for run in own) for key, own in by_workload.items() if chunks[key] == depth}
        depth, looked_at = min(4 * depth, BATCH_CHUNKS), looked_at + sum(chunks.values())


def _turns(connection: sa.Connection, run_ids: list[int], taken: list[Task]) -> Iterator[Task]:
    """Gives the oldest chunks of these runs, as far as the batch has room."""
    room = BATCH_BYTES - sum(task.size for task in taken)
    limits = [BATCH_CHUNKS // TURNS, BATCH_BYTES // TURNS, BATCH_CHUNKS - len(taken)]
    rows = cursor_of(connection).execute(_TURNS, [run_ids, *limits]).fetchall() if run_ids else []
    for run_id, time, offset, chunk_id, *rest in rows:
        if room > 0:
            yield (task := Task(run_id, Place(time, offset, chunk_id), *rest))
            room -= task.size


def _likely_to_fit(tasks: list[Task], last_time: int) -> int:
    """Guesses how many more runs will fill the batch. A pod that is locked and not read is kept from other workers."""
    if not tasks:
        return 2 * last_time
    by_those_so_far = len({task.run_id for task in tasks}) * (1 / fullness(tasks) - 1)
    return max(1, min(8 * last_time, round(by_those_so_far)))
