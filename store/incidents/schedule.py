"""Leaves in a workload's row where its next review begins, and what besides a failure or a mark calls for one."""

from classifier.incidents.cases import Case
from classifier.incidents.incident import OVER
from classifier.starts.life import Life
from classifier.starts.stalls import STALLED
from ingest.timestamps import DAY, MINUTE, SECOND, from_datetime, to_datetime
from store.incidents.review import Review
from store.worker.workloads import WorkloadRow

_SOONEST = 10 * SECOND


def schedule(row: WorkloadRow, review: Review) -> None:
    life, (now, stalled_after) = review.life, review.life.clock
    live = [found for found in review.cases if found.incident.condition not in OVER]
    row.closed_before = review.closed_before
    row.good_start_at, row.good_start_took = life.good_start_before(review.closed_before)
    row.has_incidents = bool(review.cases)
    row.awaits_traffic = any(_may_change_with_traffic(found, life) for found in review.cases)
    row.awaits_lines = any(found.sample.cause == STALLED for found in live) or any(
        start.is_under_way and life.latest - start.summary.latest < DAY for start in life.starts
    )
    # A collector that has fallen behind may catch up at any moment.
    pauses = [max(min(wait.left, wait.until - now), min(_SOONEST, stalled_after // 4)) for wait in life.waits]
    if review.had_changed:
        # Its traffic is looked through this often, in time to see a hang before it is due.
        pauses.append(stalled_after)
    row.due_at = to_datetime(now + min(pauses)) if pauses else None


def _may_change_with_traffic(found: Case, life: Life) -> bool:
    end, recovered_at = found.course.latest.end, found.incident.recovered_at
    if recovered_at:
        # The minute of the recovery is still being counted.
        return life.latest - from_datetime(recovered_at) < MINUTE
    return not end or life.latest - end < DAY
