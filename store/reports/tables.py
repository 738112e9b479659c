"""The table behind the view `incident_episodes`."""

import sqlalchemy as sa

from store.database.tables import metadata

_MOMENT = sa.DateTime(timezone=True)

# How each episode was judged. An incident itself says so only of its latest.
episode_log = sa.Table(
    "episode_log",
    metadata,
    sa.Column("incident_id", sa.ForeignKey("incidents.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("started_at", _MOMENT, primary_key=True),
    sa.Column("last_failure_at", _MOMENT, nullable=False),
    sa.Column("count", sa.BigInteger, nullable=False),
    sa.Column("severity", sa.Text, nullable=False),
    sa.Column("was_down", sa.Boolean, nullable=False),
    # It was down at its end too, and nothing was seen to work before the next episode.
    sa.Column("stayed_down", sa.Boolean, nullable=False),
    sa.Column("recovered_at", _MOMENT),
)
