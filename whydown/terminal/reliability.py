"""Prints the report of a stretch of time."""

import math
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from rich.console import Console
from rich.table import Table

from classifier.incidents.wording import duration, plural
from whydown.terminal.report import new_console
from whydown.terminal.text import printable

_MOST_ROWS = 10
_BARS = "·▁▂▃▄▅▆▇█"
Fields = dict[str, Any]


def print_reliability(report: Fields) -> None:
    console, total = new_console(), report["total"]
    console.print(f"{_minute(report['since'])} to {_minute(report['until'])} UTC", style="bold")
    if not total["episodes"]:
        console.print("No episode in this time. Warnings are left out.")
        return
    downtime = f"{_span(total['downtime_seconds'])} of downtime" if total["downtime_seconds"] else "no downtime"
    console.print(f"{plural(total['episodes'], 'episode')} of {plural(total['incidents'], 'incident')}, {downtime}.")
    for verb, done in (("acknowledge", "acknowledged"), ("recover", "recovered")):
        middle = f", after a median of {_span(total[f'median_seconds_to_{verb}'])}" if total[done] else ""
        console.print(f"{total[done]:,} {done}{middle}.")
    if peak := max(step["downtime_seconds"] for step in report["steps"]):
        console.print(f"\nDowntime in each {_span(report['step_seconds'])}; the tallest bar is {_span(peak)}")
        heights = (math.ceil(step["downtime_seconds"] / peak * (len(_BARS) - 1)) for step in report["steps"])
        console.print("".join(_BARS[height] for height in heights), style="red")
    several_clusters = len({row["cluster"] for row in report["workloads"]}) > 1
    place = ("cluster", "namespace", "workload")[not several_clusters :]
    _print_rows(console, "WORKLOAD", report["workloads"], lambda row: "/".join(filter(None, map(row.get, place))))
    _print_rows(console, "MODEL", report["models"], lambda row: row["model"])
    _print_rows(console, "CAUSE", report["causes"], lambda row: row["cause"])


def _print_rows(console: Console, heading: str, rows: list[Fields], name_of: Callable[[Fields], str]) -> None:
    if not rows:
        return
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(heading, overflow="fold", min_width=24)
    for column in ("DOWNTIME", "EPISODES", "TO ACKNOWLEDGE", "TO RECOVER"):
        table.add_column(column, justify="right")
    for row in rows[:_MOST_ROWS]:
        medians = (_span(row[f"median_seconds_to_{verb}"]) for verb in ("acknowledge", "recover"))
        table.add_row(printable(name_of(row)), _span(row["downtime_seconds"] or None), f"{row['episodes']:,}", *medians)
    console.print()
    console.print(table)
    if len(rows) > _MOST_ROWS:
        console.print(f"and {len(rows) - _MOST_ROWS:,} more; --json lists them all", style="dim")


def _span(seconds: float | None) -> str:
    return "-" if seconds is None else duration(timedelta(seconds=seconds))


def _minute(moment: str) -> str:
    return moment[:16].replace("T", " ")
