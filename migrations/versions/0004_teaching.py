"""Causes that reload, and corrections that carry to other workloads."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    moment, place = sa.DateTime(timezone=True), ("cluster", "namespace", "workload")
    op.create_table(
        "own_causes",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("digest", sa.Text, nullable=False),
    )
    op.create_table(
        "outdated_workloads",
        *(sa.Column(name, sa.Text, primary_key=True) for name in place),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("active_at", moment, nullable=False),
        sa.Column("taken_at", moment),
    )
    op.create_table(
        "corrections",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("fingerprint", sa.Text, nullable=False),
        *(sa.Column(name, sa.Text) for name in place),
        sa.Column("cause", sa.Text),
        sa.Column("incident_id", sa.BigInteger, nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
    )
    op.create_index("corrections_by_fingerprint", "corrections", ["fingerprint"])
