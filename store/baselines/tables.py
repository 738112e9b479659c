"""The tables of baselines. The worker writes them, under the lock of a workload."""

import sqlalchemy as sa

from store.database.tables import metadata

_PLACE = ("workload", "namespace", "cluster")

profiles = sa.Table(
    "profiles",
    metadata,
    *(sa.Column(name, sa.Text, primary_key=True) for name in _PLACE),
    sa.Column("profiles", sa.LargeBinary, nullable=False),
)

# A copy of the first lines of a start that is in `profiles`, made when they are first needed or about to be dropped.
openings = sa.Table(
    "openings",
    metadata,
    # The position is that of the start's banner.
    *(sa.Column(name, sa.BigInteger, primary_key=True) for name in ("run_id", "order_time", "order_offset", "line")),
    *(sa.Column(name, sa.Text, nullable=False) for name in (*_PLACE, "before", "body")),
    # The day of the oldest chunk that it was copied from.
    sa.Column("day", sa.Date),
    # A new chunk with this order time, or an earlier one, outdates it. Null once it cannot be copied again.
    sa.Column("reaches", sa.BigInteger),
    sa.Index("openings_by_workload", *_PLACE),
)
