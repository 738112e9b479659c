"""Says what should make the worker look at a workload again, besides a failure or a mark."""

from classifier.incidents.incident import OVER
from classifier.starts.stalls import STALLED
from ingest.timestamps import DAY, SECOND, to_datetime
from store.incidents.review import Review
from store.worker.workloads import WorkloadRow

_SOONEST = 10 * SECOND


def schedule(row: WorkloadRow, review: Review) -> None:
    life, (now, stalled_after) = review.life, review.life.clock
    live = [found for found in review.cases if found.incident.condition not in OVER]
    row.closed_before = review.closed_before
    row.awaits_traffic = any(
        not found.course.latest.end or life.latest - found.course.latest.end < DAY for found in live
    )
    row.awaits_lines = any(found.sample.cause == STALLED for found in live) or any(
        start.is_under_way and life.latest - start.summary.latest < DAY for start in life.starts
    )
    # A collector that has fallen behind may catch up at any moment.
    pauses = [max(min(wait.left, wait.until - now), min(_SOONEST, stalled_after // 4)) for wait in life.waits]
    if review.had_changed:
        # Its traffic is looked through this often, in time to see a hang before it is due.
        pauses.append(stalled_after)
    row.due_at = to_datetime(now + min(pauses)) if pauses else None
