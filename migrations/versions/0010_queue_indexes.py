"""Lets a worker take a batch without reading the whole queue."""

from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_index("queue_by_workload", "queue", ["lane", "workload", "chunk_id"])
    op.create_index("queue_by_run", "queue", ["run_id", "chunk_id"])
