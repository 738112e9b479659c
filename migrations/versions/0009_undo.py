"""Adds what it takes to put triage back as it was."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    for name in ("status_before_rule", "status_before_merge"):
        op.add_column("incidents", sa.Column(name, sa.Text))
    op.execute("UPDATE incidents SET status_before_merge = 'resolved' WHERE merged AND dismissed")
    op.create_table(
        "triage_steps",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("differences", JSONB, nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    )
