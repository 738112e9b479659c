"""Adds what failing starts are compared with."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_PLACE = ("workload", "namespace", "cluster")


def upgrade() -> None:
    op.create_table(
        "profiles",
        *(sa.Column(name, sa.Text, primary_key=True) for name in _PLACE),
        sa.Column("profiles", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "openings",
        *(
            sa.Column(name, sa.BigInteger, primary_key=True)
            for name in ("run_id", "order_time", "order_offset", "line")
        ),
        *(sa.Column(name, sa.Text, nullable=False) for name in (*_PLACE, "before", "body")),
        sa.Column("day", sa.Date),
        sa.Column("reaches", sa.BigInteger),
    )
    op.create_index("openings_by_workload", "openings", list(_PLACE))
