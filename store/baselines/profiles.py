"""Keeps each workload's profiles from one review to the next."""

from datetime import date

import msgspec
import sqlalchemy as sa

from classifier.changes.comparing import Background
from classifier.changes.keeping import worth_keeping
from classifier.changes.profiles import merged, profiles_of
from classifier.records import Profiles
from classifier.starts.life import Life
from ingest.chunk import Workload, workload_of
from store.baselines.openings import StoredOpenings
from store.database import locks
from store.database.connection import cursor_of
from store.worker.runs import load_runs

_PROFILES = msgspec.msgpack.Decoder(Profiles)


class Baselines:
    """Lasts for one transaction, in which the caller holds the workload or its lane."""

    def __init__(self, connection: sa.Connection, workload: Workload) -> None:
        self._connection, self._workload = connection, workload
        query = "SELECT profiles FROM profiles WHERE (cluster, namespace, workload) = (%s, %s, %s)"
        row = cursor_of(connection).execute(query, workload).fetchone()
        self._stored = _PROFILES.decode(row[0]) if row else Profiles()
        self.openings = StoredOpenings(connection, workload)
        self.background = Background(self._stored, self.openings)

    def note(self, life: Life) -> None:
        self.background.profiles = merged(self.background.profiles, profiles_of(life))

    def save(self) -> None:
        kept = worth_keeping(self.background.profiles, self.background.used)
        if kept == self._stored:
            return
        cursor_of(self._connection).execute(
            """
            INSERT INTO profiles (cluster, namespace, workload, profiles) VALUES (%s, %s, %s, %b)
            ON CONFLICT (workload, namespace, cluster) DO UPDATE SET profiles = excluded.profiles
            """,
            [*self._workload, msgspec.msgpack.encode(kept)],
        )
        if {start.key for start in self._stored.starts} - {start.key for start in kept.starts}:
            self.openings.keep_only(kept.starts)
        self._stored = kept


def copy_openings(engine: sa.Engine, day: date) -> None:
    """Saves what the baselines need of a day's logs, which are about to be dropped."""
    with engine.connect() as connection:
        rows = cursor_of(connection).execute("SELECT DISTINCT run_id FROM chunks WHERE day = %s", [day])
        runs = load_runs(connection, [run_id for (run_id,) in rows])
    for workload in sorted({workload_of(*known) for known in runs.values()}):
        with engine.begin() as connection:
            locks.take(connection, locks.lane_of(workload.cluster, workload.namespace))
            baselines = Baselines(connection, workload)
            for start in baselines.background.profiles.starts:
                if start.began.run in runs:
                    baselines.openings(start)
            baselines.openings.seal(day)
