"""The tables of outages. They are written under the lock CHANGES, as an outage reaches across lanes."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from store.database.tables import metadata

# A row for each incident that has ties. The outage that it is in is `incidents.group_id`.
ties = sa.Table(
    "ties",
    metadata,
    sa.Column("incident_id", sa.ForeignKey("incidents.id", ondelete="CASCADE"), primary_key=True),
    # Those of its body, with what the cluster's Services add to them.
    sa.Column("ties", JSONB, nullable=False),
    # For finding those that it may be tied to: all its keys, each after its cluster's name, and its span.
    sa.Column("keys", ARRAY(sa.Text), nullable=False),
    sa.Column("since", sa.BigInteger, nullable=False),
    sa.Column("until", sa.BigInteger, nullable=False),
    # The incident that leads its outage, if that is another.
    sa.Column("lead_id", sa.BigInteger),
    sa.Index("ties_by_key", "keys", postgresql_using="gin"),
)

services = sa.Table(
    "services",
    metadata,
    *(sa.Column(name, sa.Text, primary_key=True) for name in ("cluster", "namespace", "name")),
    sa.Column("addresses", ARRAY(sa.Text), nullable=False),
    sa.Column("backends", ARRAY(sa.Text), nullable=False),
)
