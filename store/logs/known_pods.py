"""The pods that Kubernetes has told of, and has not yet said are gone."""

from collections.abc import Collection

import sqlalchemy as sa

from ingest.chunk import Origin, Run
from ingest.collectors.kubernetes import DELETED, KUBERNETES_PREFIX
from ingest.timestamps import SECOND
from store.database.connection import cursor_of
from store.logs.chunks import decode_origin


def vanished_pods(
    connection: sa.Connection, cluster: str, namespace: str, present: Collection[str], time: int
) -> list[tuple[Run, Origin]]:
    """Gives those that should be in a list made at `time`, and whose uid is not. No namespace means all."""
    rows = cursor_of(connection).execute(
        """
        WITH statements AS (
            SELECT id, namespace, pod, origin, split_part(instance, ' ', 2) AS topic,
                   substr(split_part(instance, ' ', 1), length(%(prefix)s) + 1) AS uid
            FROM runs
            WHERE cluster = %(cluster)s AND %(namespace)s IN (namespace, '') AND pod <> '' AND container = ''
              AND starts_with(instance, %(prefix)s)
        ), missing AS (
            SELECT uid FROM statements WHERE uid <> 'event'
            EXCEPT SELECT uid FROM statements WHERE topic = %(deleted)s
            EXCEPT SELECT unnest(%(present)s::text[])
        )
        SELECT DISTINCT ON (uid) namespace, pod, origin, topic = 'created' AND EXISTS (
            SELECT FROM chunks WHERE run_id = s.id AND first_time > %(time)s
        ) AS is_newer
        FROM statements s JOIN missing USING (uid)
        ORDER BY uid, topic <> 'created'
        """,
        {
            "prefix": KUBERNETES_PREFIX,
            "deleted": DELETED,
            "cluster": cluster,
            "namespace": namespace,
            "present": list(present),
            # Kubernetes rounds a pod's creation down to the second.
            "time": time - SECOND,
        },
    )
    return [(Run(cluster, place, pod), decode_origin(origin)) for place, pod, origin, is_newer in rows if not is_newer]
