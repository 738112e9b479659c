"""The tables. They are private: the public SQL is the views `log_lines` and `incident_summary`.

Times that the classifier works with are microseconds since 1970, and 0 means none. The large tables are keyed by run.
"""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

metadata = sa.MetaData()
_MOMENT = sa.DateTime(timezone=True)


def _required(kind: Any, *names: str, **options: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, **options) for name in names]


def _optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def _id() -> sa.Column[int]:
    return sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True)


def _now(name: str) -> sa.Column[Any]:
    return sa.Column(name, _MOMENT, nullable=False, server_default=sa.func.now())


def _incident_id() -> sa.Column[int]:
    return sa.Column("incident_id", sa.ForeignKey("incidents.id", ondelete="CASCADE"), nullable=False)


chunk_ids = sa.Sequence("chunk_ids", metadata=metadata)
change_ids = sa.Sequence("change_ids", metadata=metadata)

# Written by ingest.

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    *_required(sa.Text, "cluster", "namespace", "pod", "container", "instance", "workload"),
    *_required(sa.LargeBinary, "origin"),
    sa.Index("runs_by_workload", "workload", "cluster"),
    sa.Index("runs_by_pod", "pod", "namespace", "cluster"),
)

chunks = sa.Table(
    "chunks",
    metadata,
    *_required(sa.BigInteger, "id", "run_id", "order_time", "order_offset", "received", "first_time", "last_time"),
    *_required(sa.Date, "day"),
    *_required(sa.Integer, "count"),
    # Whether `times` are a collector's stamps, or were read from the lines.
    *_required(sa.Boolean, "stamped"),
    *_required(sa.Text, "text"),
    # For each line, or empty: a big-endian 64-bit time, a stream's letter, a big-endian 64-bit line number.
    *_required(sa.LargeBinary, "times", "streams", "numbers"),
    sa.Index("chunks_in_run", "run_id", "order_time", "order_offset", "id", postgresql_include=["count"]),
    sa.Index("chunks_by_time", "order_time"),
    postgresql_partition_by="RANGE (day)",
)

digests = sa.Table(
    "digests",
    metadata,
    sa.Column("digest", sa.LargeBinary, primary_key=True),
    *_required(sa.Date, "day"),
    sa.Index("digests_by_day", "day", postgresql_using="brin"),
)

queue = sa.Table(
    "queue",
    metadata,
    sa.Column("chunk_id", sa.BigInteger, primary_key=True, autoincrement=False),
    *_required(sa.BigInteger, "run_id", "order_time", "order_offset", "received"),
    *_required(sa.Integer, "lane", "count", "bytes"),
    *_required(sa.Text, "workload"),
    *_required(sa.LargeBinary, "origin"),
)

turned_away = sa.Table(
    "turned_away",
    metadata,
    sa.Column("hour", _MOMENT, primary_key=True),
    *(sa.Column(name, sa.Text, primary_key=True) for name in ("cluster", "namespace", "workload", "reason")),
    *_required(sa.BigInteger, "count"),
    *_required(sa.Text, "detail"),
    _now("last_at"),
)

# Written by the worker, under the lock of a lane.

run_states = sa.Table(
    "run_states",
    metadata,
    sa.Column("run_id", sa.BigInteger, primary_key=True, autoincrement=False),
    *_required(sa.BigInteger, "order_time", "order_offset", "chunk_id", "began", "ended", "received"),
    *_required(sa.Boolean, "open_ended"),
    *_optional(sa.LargeBinary, "ending"),
)

packs = sa.Table(
    "packs",
    metadata,
    # Retention folds a run's old packs into ones with chunk_id 0 and no failures.
    *(sa.Column(name, sa.BigInteger, primary_key=True) for name in ("run_id", "chunk_id")),
    sa.Column("fingerprint", sa.Text, primary_key=True),
    sa.Column("role", sa.Integer, primary_key=True),
    sa.Column("bucket", sa.BigInteger, primary_key=True),
    *_required(sa.BigInteger, "order_time", "order_offset", "received", "first", "last"),
    *_required(sa.LargeBinary, "tally", "failures"),
    sa.Index("packs_by_tally", "run_id", "fingerprint", "bucket"),
)

tallies = sa.Table(
    "tallies",
    metadata,
    sa.Column("run_id", sa.BigInteger, primary_key=True),
    sa.Column("fingerprint", sa.Text, primary_key=True),
    sa.Column("role", sa.Integer, primary_key=True),
    sa.Column("bucket", sa.BigInteger, primary_key=True),
    *_required(sa.BigInteger, "received"),
    *_required(sa.LargeBinary, "tally"),
)

marks = sa.Table(
    "marks",
    metadata,
    *(sa.Column(name, sa.BigInteger, primary_key=True) for name in ("run_id", "chunk_id")),
    *_required(sa.BigInteger, "received"),
    *_required(sa.LargeBinary, "marks"),
)

set_aside = sa.Table(
    "set_aside",
    metadata,
    *(sa.Column(name, sa.BigInteger, primary_key=True) for name in ("run_id", "chunk_id")),
    *_required(sa.Integer, "count"),
    *_required(sa.Text, "error"),
    _now("at"),
)

volumes = sa.Table(
    "volumes",
    metadata,
    sa.Column("day", sa.Date, primary_key=True),
    *(sa.Column(name, sa.Text, primary_key=True) for name in ("cluster", "namespace", "workload")),
    *_required(sa.BigInteger, "lines", "bytes"),
    *_required(_MOMENT, "last_at"),
)

workloads = sa.Table(
    "workloads",
    metadata,
    *(sa.Column(name, sa.Text, primary_key=True) for name in ("cluster", "namespace", "workload")),
    *_required(ARRAY(sa.Text), "models"),
    *_required(sa.Integer, "ready_pods", "unready_pods"),
    *_required(sa.Text, "runtime", "node"),
)

collectors = sa.Table(
    "collectors",
    metadata,
    *(sa.Column(name, sa.Text, primary_key=True) for name in ("cluster", "node")),
    sa.Column("lane", sa.Integer, primary_key=True),
    *_required(_MOMENT, "first_at", "last_at"),
)

# Written by the worker and by triage.

incidents = sa.Table(
    "incidents",
    metadata,
    _id(),
    *_required(sa.Text, "cluster", "namespace", "workload", "fingerprint"),
    # What the classifier gave, and copies of the parts that are filtered or sorted by.
    *_required(JSONB, "body"),
    *_required(sa.Text, "title", "cause", "severity", "pattern", "model", "search", "target"),
    *_required(ARRAY(sa.Text), "nodes"),
    *_required(sa.BigInteger, "count", "pod_count"),
    *_optional(_MOMENT, "first_seen", "last_seen"),
    # The half hours in which it failed lately, each as [number, count].
    *_required(JSONB, "buckets"),
    # The tallies that it counts, and the failures that leave no line, for finding each failure again.
    *_required(sa.LargeBinary, "sources"),
    *_required(_MOMENT, "active_at"),
    *_required(sa.Text, "status"),
    *_required(sa.Boolean, "regressed", "dismissed", server_default=sa.false()),
    *_optional(_MOMENT, "status_at", "muted_until"),
    # How bad it was when it was last announced, or muted until it gets worse.
    *_optional(JSONB, "baseline"),
    *_required(sa.Boolean, "muted_until_worse", server_default=sa.false()),
    *_optional(sa.Text, "corrected_cause"),
    *_optional(sa.BigInteger, "successor_id", "group_id", "mute_rule_id"),
    *_required(sa.Boolean, "merged", server_default=sa.false()),
    *_required(sa.BigInteger, "change_id"),
    _now("created_at"),
    _now("updated_at"),
    sa.UniqueConstraint("workload", "namespace", "cluster", "fingerprint", name="incidents_by_fingerprint"),
    sa.Index("incidents_by_change", "change_id"),
    sa.Index("incidents_by_cause", "cause", "target"),
    sa.Index("incidents_by_group", "group_id", postgresql_where=sa.text("group_id IS NOT NULL")),
    sa.Index("incidents_by_successor", "successor_id", postgresql_where=sa.text("successor_id IS NOT NULL")),
)

history = sa.Table(
    "history",
    metadata,
    _id(),
    _incident_id(),
    _now("at"),
    *_required(sa.Text, "action", "actor", "detail"),
    sa.Index("history_of_incident", "incident_id", "id"),
)

mute_rules = sa.Table(
    "mute_rules",
    metadata,
    _id(),
    *_optional(sa.Text, "cluster", "namespace", "workload", "cause"),
    *_optional(_MOMENT, "until"),
    *_required(sa.Text, "actor", "note"),
    _now("created_at"),
)

# What may deserve an alert, written with the change that it tells of.
notices = sa.Table("notices", metadata, _id(), _incident_id(), *_required(sa.Text, "kind"), _now("at"))

tokens = sa.Table(
    "tokens",
    metadata,
    _id(),
    sa.Column("digest", sa.LargeBinary, nullable=False, unique=True),
    *_required(sa.Text, "name"),
    *_required(ARRAY(sa.Text), "scopes", "namespaces"),
    *_optional(sa.Text, "cluster"),
    *_optional(_MOMENT, "expires_at", "revoked_at"),
    _now("created_at"),
)

sessions = sa.Table(
    "sessions",
    metadata,
    sa.Column("digest", sa.LargeBinary, primary_key=True),
    *_required(sa.LargeBinary, "token_digest"),
    *_required(_MOMENT, "expires_at"),
)
