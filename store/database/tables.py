"""The tables. They are private: the public SQL is the views `log_lines` and `incident_summary`.

Times that the classifier works with are microseconds since 1970, and 0 means none. The large tables are keyed by run.
"""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

metadata = sa.MetaData()
_MOMENT = sa.DateTime(timezone=True)
_PLACE = ("workload", "namespace", "cluster")
NEVER = 2**63 - 1


def _required(kind: Any, *names: str, **options: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, **options) for name in names]


def _optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def _key(*names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.Text, primary_key=True) for name in names]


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
    sa.Index("runs_by_workload", "workload", "cluster", "pod"),
    sa.Index("runs_by_pod", "pod", "namespace", "cluster"),
    # Finds the runs of a log that comes in parts, for its shipper's heartbeat.
    sa.Index(
        "runs_by_log",
        "instance",
        postgresql_ops={"instance": "text_pattern_ops"},
        postgresql_where=sa.text("starts_with(instance, 'run ')"),
    ),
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
    # The time that its log had reached by its end, if the log has a date with a year.
    *_required(sa.BigInteger, "dated", server_default="0"),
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
    sa.Index("queue_by_workload", "lane", "workload", "chunk_id"),
    sa.Index("queue_by_run", "run_id", "chunk_id"),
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

# Written by the worker, under the lock of a workload.

run_states = sa.Table(
    "run_states",
    metadata,
    sa.Column("run_id", sa.BigInteger, primary_key=True, autoincrement=False),
    *_required(sa.BigInteger, "order_time", "order_offset", "chunk_id", "began", "ended", "received"),
    *_required(sa.Boolean, "open_ended"),
    *_optional(sa.LargeBinary, "ending"),
    # When `whydown ship` last said that it has sent all that there is. Ingest writes this.
    *_required(sa.BigInteger, "heard", server_default="0"),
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
    # When its bucket ends. That is never for failures with no time, so that they are always read.
    *_required(sa.BigInteger, "ends", server_default=str(NEVER)),
    sa.Index("tallies_by_time", "run_id", "ends"),
)

traffic = sa.Table(
    "traffic",
    metadata,
    *(sa.Column(name, sa.BigInteger, primary_key=True) for name in ("run_id", "half_hour")),
    *_required(sa.BigInteger, "received"),
    # Whether any beat says if requests wait.
    *_required(sa.Boolean, "has_gauges"),
    *_required(sa.LargeBinary, "beats"),
    sa.Index("traffic_with_gauges", "run_id", "half_hour", postgresql_where=sa.text("has_gauges")),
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
    *_required(sa.Text, "runtime"),
    # Those whose collectors should be sending its lines.
    *_required(ARRAY(sa.Text), "nodes", server_default="{}"),
    # Its episodes before this time are rows of `episodes`, and are not worked out again.
    *_required(sa.BigInteger, "closed_before", server_default="0"),
    # The last start before then that became ready, which says how long one usually takes.
    *_required(sa.BigInteger, "good_start_at", "good_start_took", server_default="0"),
    # When to look at it again, though nothing has failed.
    *_optional(_MOMENT, "due_at"),
    # It awaits traffic, or any line at all, if that could change an incident. It is ungrouped if grouping raised.
    *_required(sa.Boolean, "has_incidents", "awaits_traffic", "awaits_lines", "ungrouped", server_default=sa.false()),
    sa.Index("workloads_by_due", "due_at", postgresql_where=sa.text("due_at IS NOT NULL")),
)

# Says which of a workload's pods are worth reading. The runs that have no pod share the row of the empty name.
pods = sa.Table(
    "pods",
    metadata,
    *_key(*_PLACE, "pod"),
    *_required(sa.BigInteger, "first", "last"),
    *_required(sa.BigInteger, "failed", server_default="0"),
    # Kubernetes lists it, or it may be stuck.
    *_required(sa.Boolean, "live", server_default=sa.false()),
    # The times of its lines that the incidents do not reflect yet.
    *_optional(sa.BigInteger, "changed_from", "changed_until"),
    sa.Index("pods_by_last", *_PLACE, "last"),
    sa.Index("pods_that_failed", *_PLACE, "failed", postgresql_where=sa.text("failed > 0")),
    sa.Index("pods_of_note", *_PLACE, postgresql_where=sa.text("live OR changed_from IS NOT NULL")),
)

# A closed episode. One that runs through several periods has a row in each.
episodes = sa.Table(
    "episodes",
    metadata,
    *_key(*_PLACE),
    sa.Column("first", sa.BigInteger, primary_key=True),
    *_key("fingerprint"),
    *_required(sa.BigInteger, "last", "count"),
    *_required(sa.LargeBinary, "course", "sources"),
)

# The sum of a fingerprint's rows in `episodes`.
courses = sa.Table("courses", metadata, *_key(*_PLACE, "fingerprint"), *_required(sa.LargeBinary, "course"))

collectors = sa.Table(
    "collectors",
    metadata,
    *(sa.Column(name, sa.Text, primary_key=True) for name in ("cluster", "node")),
    sa.Column("lane", sa.Integer, primary_key=True),
    *_required(_MOMENT, "first_at", "last_at"),
    # The latest time that it has put on a line, by its own clock.
    *_required(sa.BigInteger, "stamp", server_default="0"),
    # When it was last heard again after a gap, and how far its clock had got before that.
    *_required(sa.BigInteger, "resumed", "stamp_before_gap", server_default="0"),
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
    # For finding the failures that no row of `episodes` has yet.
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
    *_optional(sa.Text, "condition"),
    # When whydown saw it take that condition. Null in a row that format 1 wrote.
    *_optional(_MOMENT, "condition_at"),
    # How long after its log time the latest failure arrived.
    *_required(sa.BigInteger, "lag", server_default="0"),
    *_required(sa.Boolean, "resolved_itself", server_default=sa.false()),
    # What it goes back to when its mute rule ends, or it is unmerged. Null is `open`.
    *_optional(sa.Text, "status_before_rule", "status_before_merge"),
    sa.UniqueConstraint("workload", "namespace", "cluster", "fingerprint", name="incidents_by_fingerprint"),
    sa.Index("incidents_by_change", "change_id"),
    sa.Index("incidents_by_cause", "cause", "target"),
    sa.Index("incidents_by_group", "group_id", postgresql_where=sa.text("group_id IS NOT NULL")),
    sa.Index("incidents_by_successor", "successor_id", postgresql_where=sa.text("successor_id IS NOT NULL")),
)

# What the feed of changes says of an incident that retention deleted.
tombstones = sa.Table(
    "tombstones",
    metadata,
    sa.Column("change_id", sa.BigInteger, primary_key=True, autoincrement=False),
    *_required(sa.Text, "cluster", "namespace"),
    *_required(JSONB, "incident"),
    _now("at"),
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

# What each recent triage action changed, for undoing it.
triage_steps = sa.Table(
    "triage_steps",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    *_required(sa.Text, "actor"),
    *_required(JSONB, "differences"),
    _now("at"),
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


def of_workload(table: sa.Table, workload: tuple[str, str, str]) -> sa.ColumnElement[bool]:
    cluster, namespace, name = workload
    return (table.c.cluster == cluster) & (table.c.namespace == namespace) & (table.c.workload == name)
