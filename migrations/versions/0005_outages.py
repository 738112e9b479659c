"""Outages that reach across causes, and which receivers were told of an incident.

An incident gets its ties when its workload is next worked out, which revision 0003 has asked for.
"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0005"
down_revision = "0004"

INCIDENT_SUMMARY = """
CREATE OR REPLACE VIEW incident_summary AS
SELECT
    id::text AS id, title, cause, severity, pattern, status, count, first_seen, last_seen, cluster,
    nullif(namespace, '') AS namespace, workload, nullif(model, '') AS model, body ->> 'runtime' AS runtime,
    ARRAY(SELECT jsonb_array_elements_text(body -> 'pods')) AS pods, nodes, body ->> 'remedy' AS remedy, fingerprint,
    condition, (body ->> 'recovered_at')::timestamptz AS recovered_at,
    (
        SELECT leader.id::text FROM ties JOIN incidents AS leader ON leader.id = ties.lead_id
        WHERE ties.incident_id = incidents.id
    ) AS caused_by
FROM incidents
WHERE status <> 'retracted'
"""


def upgrade() -> None:
    op.create_table(
        "ties",
        sa.Column("incident_id", sa.BigInteger, sa.ForeignKey("incidents.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("ties", postgresql.JSONB, nullable=False),
        sa.Column("keys", postgresql.ARRAY(sa.Text), nullable=False),
        sa.Column("since", sa.BigInteger, nullable=False),
        sa.Column("until", sa.BigInteger, nullable=False),
        sa.Column("lead_id", sa.BigInteger),
    )
    op.create_index("ties_by_key", "ties", ["keys"], postgresql_using="gin")
    op.create_table(
        "services",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("cluster", "namespace", "name")),
        sa.Column("addresses", postgresql.ARRAY(sa.Text), nullable=False),
        sa.Column("backends", postgresql.ARRAY(sa.Text), nullable=False),
    )
    op.execute(INCIDENT_SUMMARY)
    op.add_column("alert_candidates", sa.Column("told", postgresql.ARRAY(sa.Text), nullable=False, server_default="{}"))
