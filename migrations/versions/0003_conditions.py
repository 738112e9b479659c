"""Conditions, traffic, and episodes that are closed.

Every workload is marked to be worked out again, which the worker does in the background.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0003"
down_revision = "0002"

NEVER = 2**63 - 1
HALF_HOUR = 1_800_000_000

INCIDENT_SUMMARY = """
CREATE OR REPLACE VIEW incident_summary AS
SELECT
    id::text AS id, title, cause, severity, pattern, status, count, first_seen, last_seen, cluster,
    nullif(namespace, '') AS namespace, workload, nullif(model, '') AS model, body ->> 'runtime' AS runtime,
    ARRAY(SELECT jsonb_array_elements_text(body -> 'pods')) AS pods, nodes, body ->> 'remedy' AS remedy, fingerprint,
    condition, (body ->> 'recovered_at')::timestamptz AS recovered_at
FROM incidents
WHERE status <> 'retracted'
"""

PODS = """
INSERT INTO pods (cluster, namespace, workload, pod, first, last, changed_from, changed_until)
SELECT cluster, CASE WHEN starts_with(workload, 'node/') THEN '' ELSE namespace END, workload, pod,
    min(began), max(ended), 0, max(ended)
FROM runs JOIN run_states ON run_id = id
GROUP BY 1, 2, 3, 4
"""


def _numbers(*names: str, **options: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.BigInteger, nullable=False, **options) for name in names]


def _flag(name: str) -> sa.Column[Any]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def _key(*names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.Text, primary_key=True) for name in names]


def upgrade() -> None:
    moment, place = sa.DateTime(timezone=True), ("workload", "namespace", "cluster")
    added: dict[str, list[sa.Column[Any]]] = {
        "tallies": _numbers("ends", server_default=str(NEVER)),
        "run_states": _numbers("heard", server_default="0"),
        "chunks": _numbers("dated", server_default="0"),
        "collectors": _numbers("stamp", "resumed", "stamp_before_gap", server_default="0"),
        "workloads": [
            *_numbers("closed_before", "good_start_at", "good_start_took", server_default="0"),
            sa.Column("due_at", moment),
            sa.Column("nodes", sa.ARRAY(sa.Text), nullable=False, server_default="{}"),
            *map(_flag, ("has_incidents", "awaits_traffic", "awaits_lines", "ungrouped")),
        ],
        "incidents": [
            sa.Column("condition", sa.Text),
            sa.Column("condition_at", moment),
            *_numbers("lag", server_default="0"),
            _flag("resolved_itself"),
        ],
    }
    for table, columns in added.items():
        for column in columns:
            op.add_column(table, column)
    op.execute(f"UPDATE tallies SET ends = (bucket + 1) * {HALF_HOUR} WHERE bucket > 0")
    op.execute("UPDATE workloads SET due_at = now(), nodes = ARRAY[node]")
    op.drop_column("workloads", "node")
    op.create_index("tallies_by_time", "tallies", ["run_id", "ends"])
    op.create_index("workloads_by_due", "workloads", ["due_at"], postgresql_where=sa.text("due_at IS NOT NULL"))
    op.drop_index("runs_by_workload", "runs")
    op.create_index("runs_by_workload", "runs", ["workload", "cluster", "pod"])
    op.create_index(
        "runs_by_log",
        "runs",
        ["instance"],
        postgresql_ops={"instance": "text_pattern_ops"},
        postgresql_where=sa.text("starts_with(instance, 'run ')"),
    )
    op.execute(INCIDENT_SUMMARY)

    op.create_table(
        "traffic",
        *_numbers("run_id", "half_hour", primary_key=True),
        *_numbers("received"),
        sa.Column("has_gauges", sa.Boolean, nullable=False),
        sa.Column("beats", sa.LargeBinary, nullable=False),
    )
    op.create_index("traffic_with_gauges", "traffic", ["run_id", "half_hour"], postgresql_where=sa.text("has_gauges"))
    op.create_table(
        "pods",
        *_key(*place, "pod"),
        *_numbers("first", "last"),
        *_numbers("failed", server_default="0"),
        _flag("live"),
        sa.Column("changed_from", sa.BigInteger),
        sa.Column("changed_until", sa.BigInteger),
    )
    op.execute(PODS)
    op.create_index("pods_by_last", "pods", [*place, "last"])
    op.create_index("pods_that_failed", "pods", [*place, "failed"], postgresql_where=sa.text("failed > 0"))
    op.create_index("pods_of_note", "pods", list(place), postgresql_where=sa.text("live OR changed_from IS NOT NULL"))
    op.create_table(
        "episodes",
        *_key(*place),
        *_numbers("first", primary_key=True),
        *_key("fingerprint"),
        *_numbers("last", "count"),
        sa.Column("course", sa.LargeBinary, nullable=False),
        sa.Column("sources", sa.LargeBinary, nullable=False),
    )
    op.create_table("courses", *_key(*place, "fingerprint"), sa.Column("course", sa.LargeBinary, nullable=False))
    op.create_table(
        "tombstones",
        sa.Column("change_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("cluster", sa.Text, nullable=False),
        sa.Column("namespace", sa.Text, nullable=False),
        sa.Column("incident", postgresql.JSONB, nullable=False),
        sa.Column("at", moment, nullable=False, server_default=sa.func.now()),
    )
