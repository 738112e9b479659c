"""The tables of what operators teach."""

import sqlalchemy as sa

from store.database.tables import metadata

_MOMENT = sa.DateTime(timezone=True)

# One row: the digest of the own causes that a worker loaded last.
own_causes = sa.Table(
    "own_causes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("digest", sa.Text, nullable=False),
)

# The workloads whose incidents are older than a change to the own causes.
outdated_workloads = sa.Table(
    "outdated_workloads",
    metadata,
    *(sa.Column(name, sa.Text, primary_key=True) for name in ("cluster", "namespace", "workload")),
    # Only a worker that has these causes may take it.
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("active_at", _MOMENT, nullable=False),
    sa.Column("taken_at", _MOMENT),
)

# A correction holds for its fingerprint in its place, where null is any. Of several, the last one holds.
corrections = sa.Table(
    "corrections",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    sa.Column("fingerprint", sa.Text, nullable=False),
    *(sa.Column(name, sa.Text) for name in ("cluster", "namespace", "workload")),
    # Null takes the earlier ones back.
    sa.Column("cause", sa.Text),
    # Where it was made. It outlives that incident.
    sa.Column("incident_id", sa.BigInteger, nullable=False),
    sa.Column("actor", sa.Text, nullable=False),
    sa.Index("corrections_by_fingerprint", "fingerprint"),
)
