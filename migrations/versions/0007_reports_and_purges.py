"""The log of episodes and its view, the record of purges, and the index by which lines are followed.

An incident's episodes are logged when its workload is next worked out, which revision 0003 has asked for.
"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0007"
down_revision = "0006"

INCIDENT_EPISODES = """
CREATE VIEW incident_episodes AS
SELECT
    i.id::text AS incident, i.title, i.cause, i.cluster, nullif(i.namespace, '') AS namespace, i.workload,
    nullif(i.model, '') AS model, e.severity, e.count, e.started_at, e.last_failure_at, e.recovered_at,
    (
        SELECT min(at) FROM history
        WHERE incident_id = i.id AND action = 'acknowledged'
            AND at >= e.started_at AND at < coalesce(next.started_at, 'infinity')
    ) AS acknowledged_at,
    CASE WHEN e.was_down THEN greatest(
        e.last_failure_at,
        e.recovered_at,
        CASE WHEN e.stayed_down THEN coalesce(
            next.started_at, CASE WHEN i.status = 'resolved' THEN i.status_at ELSE now() END
        ) END
    ) END AS down_until
FROM episode_log e
JOIN incidents i ON i.id = e.incident_id,
LATERAL (
    SELECT min(started_at) AS started_at FROM episode_log WHERE incident_id = i.id AND started_at > e.started_at
) AS next
WHERE i.status <> 'retracted' AND NOT i.dismissed
"""


def upgrade() -> None:
    moment = sa.DateTime(timezone=True)
    op.create_index("chunks_by_arrival", "chunks", ["id"])
    op.create_table(
        "episode_log",
        sa.Column("incident_id", sa.BigInteger, sa.ForeignKey("incidents.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("started_at", moment, primary_key=True),
        sa.Column("last_failure_at", moment, nullable=False),
        sa.Column("count", sa.BigInteger, nullable=False),
        sa.Column("severity", sa.Text, nullable=False),
        sa.Column("was_down", sa.Boolean, nullable=False),
        sa.Column("stayed_down", sa.Boolean, nullable=False),
        sa.Column("recovered_at", moment),
    )
    op.execute(INCIDENT_EPISODES)
    op.create_table(
        "purges",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("at", moment, nullable=False, server_default=sa.func.now()),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("actor", "kind")),
        *(sa.Column(name, sa.Text) for name in ("cluster", "namespace", "workload")),
        sa.Column("removed", postgresql.JSONB, nullable=False),
    )
    op.create_table(
        "purge_traces",
        sa.Column("digest", sa.LargeBinary, primary_key=True),
        sa.Column("purge_id", sa.BigInteger, sa.ForeignKey("purges.id"), nullable=False),
        *(sa.Column(name, sa.LargeBinary, nullable=False) for name in ("salt", "cue")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("cue_at", "size")),
    )
