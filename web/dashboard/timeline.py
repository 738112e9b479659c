"""When an incident failed, and when its pods restarted, on one axis."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from store.incidents.stored import StoredIncident
from store.reports.overview import Restart
from web.dashboard.charts import HALF_HOUR, Axis, Chart, chart

_SECOND = timedelta(seconds=1)
_SHORTEST = timedelta(seconds=30)


@dataclass
class Timeline:
    chart: Chart
    restarts: list[Restart]
    latest_only: int
    """If the chart shows only the latest failures, how many."""


def timeline_of(
    incident: StoredIncident, exact: list[tuple[datetime, int]], restarts: list[Restart]
) -> Timeline | None:
    """Draws each failure's own time where it can, and half-hour sums for a long or a busy incident."""
    if not incident.first_seen or not incident.last_seen:
        return None
    shown = sum(count for _, count in exact)
    if exact and (shown >= incident.count or len(incident.activity) < 4):
        start = min(time for time, _ in exact)
        # The restart that follows the last failure belongs to the picture.
        end = max([incident.last_seen, *(each.time for each in restarts if each.time < incident.last_seen + HALF_HOUR)])
        margin = max((end - start) / 30, _SHORTEST)
        axis, points = Axis.covering(start - margin, end + margin, _SECOND), exact
    else:
        points = [(each.start, each.count) for each in incident.activity]
        start, shown = points[0][0] if points else incident.first_seen, sum(count for _, count in points)
        axis = Axis.covering(start - HALF_HOUR, incident.last_seen + HALF_HOUR)
    inside = [restart for restart in restarts if axis.start <= restart.time < axis.end]
    return Timeline(chart(axis, {incident.severity: points}), inside, shown if shown < incident.count else 0)
