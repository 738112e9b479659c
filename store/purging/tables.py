"""The record of purges. Neither table holds what was removed."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from store.database.tables import metadata

purges = sa.Table(
    "purges",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    sa.Column("at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("actor", "kind")),
    *(sa.Column(name, sa.Text) for name in ("cluster", "namespace", "workload")),
    sa.Column("removed", JSONB, nullable=False),
)

# Enough of a redacted text to know it when it is sent again. See `traces.py`.
purge_traces = sa.Table(
    "purge_traces",
    metadata,
    sa.Column("digest", sa.LargeBinary, primary_key=True),
    sa.Column("purge_id", sa.ForeignKey("purges.id"), nullable=False),
    *(sa.Column(name, sa.LargeBinary, nullable=False) for name in ("salt", "cue")),
    *(sa.Column(name, sa.Integer, nullable=False) for name in ("cue_at", "size")),
)
