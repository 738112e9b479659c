"""The tables of alerting. They know a receiver by its name alone, never by its address or secret."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from store.database.tables import metadata

_MOMENT = sa.DateTime(timezone=True)

# A row for each active incident that a notice has told of.
alert_candidates = sa.Table(
    "alert_candidates",
    metadata,
    sa.Column("incident_id", sa.ForeignKey("incidents.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("event", sa.Text, nullable=False),
    sa.Column("due_at", _MOMENT),
    # The cause under which it last went through the routes. Null while there is news.
    sa.Column("routed_cause", sa.Text),
    # The receivers that it has ever been routed to. With any, the row outlives the incident's end.
    sa.Column("told", ARRAY(sa.Text), nullable=False, server_default="{}"),
)

firing_alerts = sa.Table(
    "firing_alerts",
    metadata,
    sa.Column("receiver", sa.Text, primary_key=True),
    sa.Column("alert_id", sa.Text, primary_key=True),
    sa.Column("state", JSONB, nullable=False),
)

# A row stays for a while after it is done, because the cap counts it.
alert_outbox = sa.Table(
    "alert_outbox",
    metadata,
    sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    sa.Column("delivery_id", sa.Uuid, nullable=False, server_default=sa.func.gen_random_uuid()),
    sa.Column("receiver", sa.Text, nullable=False),
    # A receiver gets the rows of one topic in order.
    sa.Column("topic", sa.Text, nullable=False),
    sa.Column("payload", JSONB, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False, server_default="0"),
    sa.Column("created_at", _MOMENT, nullable=False, server_default=sa.func.now()),
    sa.Column("due_at", _MOMENT, nullable=False),
    sa.Column("done_at", _MOMENT),
    sa.Index("alert_outbox_by_topic", "receiver", "topic", "id"),
)

# One row, which says since when some replica has been alerting without a break.
alert_watch = sa.Table(
    "alert_watch",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("since", _MOMENT, nullable=False),
    sa.Column("last_at", _MOMENT, nullable=False),
)
