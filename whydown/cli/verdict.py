"""How `scan` and `diagnose` end: the report, and the exit status."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from whydown.cli.common import print_json
from whydown.terminal.text import printable, warn

if TYPE_CHECKING:
    from classifier.diagnosis import Diagnosis

_MOST_WARNINGS = 20


class Threshold(StrEnum):
    CRITICAL = "critical"
    ERROR = "error"
    WARNING = "warning"


FailOn = Annotated[
    Threshold | None,
    typer.Option(help="Exit with 1 if an incident is this severe, or worse, and else with 2 if anything went unread."),
]


def conclude(diagnosis: "Diagnosis", *, as_json: bool, fail_on: Threshold | None) -> None:
    from classifier.incidents.incident import SEVERITIES

    unread = diagnosis.unread
    for each in sorted(unread, key=lambda each: each.kind != "failed")[:_MOST_WARNINGS]:
        warn(each)
    if more := unread[_MOST_WARNINGS:]:
        warn(f"and {len(more):,} more; --json lists them all")
    if as_json:
        print_json(diagnosis)
    elif diagnosis.lines:
        from whydown.terminal.report import new_console, print_report

        print_report(diagnosis)
        if unread:
            what = unread[0] if len(unread) == 1 else f"{unread[0]}; and {len(unread) - 1:,} more"
            new_console().print(printable(f"\nNot everything was read. {what}"), style="yellow", soft_wrap=True)
    if any(each.kind == "failed" or (each.kind == "refused" and not diagnosis.lines) for each in unread):
        raise typer.Exit(2)
    if fail_on:
        failing = SEVERITIES[: SEVERITIES.index(fail_on.value) + 1]
        if any(incident.severity in failing for incident in diagnosis.incidents):
            raise typer.Exit(1)
        if any(each.kind != "older" for each in unread):
            raise typer.Exit(2)
