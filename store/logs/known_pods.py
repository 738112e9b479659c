"""The pods that whydown knows of, and that Kubernetes has not yet said are gone."""

from collections.abc import Collection

import sqlalchemy as sa

from ingest.chunk import Origin, Run
from ingest.collectors.kubernetes import DELETED, EVENT_PREFIX, KUBERNETES_PREFIX
from ingest.timestamps import SECOND
from store.database.connection import cursor_of
from store.logs.chunks import decode_origin


def vanished_pods(
    connection: sa.Connection, cluster: str, namespace: str, present: Collection[str], time: int
) -> list[tuple[Run, Origin]]:
    """Gives those that should be in a list made at `time`, and whose uid is not. No namespace means all."""
    uids = set(present)
    unseen = [pod for pod in _never_told_of(connection, cluster, namespace, time) if pod[1].pod_uid not in uids]
    return _told_of(connection, cluster, namespace, present, time) + unseen


def _never_told_of(connection: sa.Connection, cluster: str, namespace: str, time: int) -> list[tuple[Run, Origin]]:
    """Gives the pods that failed before `time`, as only a collector or an Event says. An upload may be from anywhere.

    The watcher sends the pods of a list before its census, so these were deleted before it began.
    """
    rows = cursor_of(connection).execute(
        """
        SELECT namespace, pod, origin FROM pods AS p, LATERAL (
            SELECT origin FROM runs JOIN run_states ON run_id = id
            WHERE (pod, namespace, cluster) = (p.pod, p.namespace, p.cluster)
              AND (order_time > 0 OR starts_with(instance, %(event)s)) AND received < %(time)s
            ORDER BY ended DESC LIMIT 1
        ) AS latest
        WHERE cluster = %(cluster)s AND %(namespace)s IN (namespace, '') AND namespace <> '' AND pod <> ''
          AND failed > 0 AND last < %(time)s AND NOT EXISTS (
            SELECT FROM runs WHERE (pod, namespace, cluster) = (p.pod, p.namespace, p.cluster)
              AND starts_with(instance, %(prefix)s) AND NOT starts_with(instance, %(event)s)
        )
        """,
        {"prefix": KUBERNETES_PREFIX, "event": EVENT_PREFIX, "cluster": cluster, "namespace": namespace, "time": time},
    )
    return [(Run(cluster, place, pod), decode_origin(origin)) for place, pod, origin in rows]


def _told_of(
    connection: sa.Connection, cluster: str, namespace: str, present: Collection[str], time: int
) -> list[tuple[Run, Origin]]:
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
