"""`whydown scan`"""

import os
import sys
from dataclasses import fields
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from whydown.cli.common import AsJson, CausesDir, classifier_or_fail, fail, print_json
from whydown.terminal.text import warn


class Threshold(StrEnum):
    CRITICAL = "critical"
    ERROR = "error"
    WARNING = "warning"


def scan(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE... | -]", help="Logs, folders of logs, or - for stdin.")
    ] = None,
    as_json: AsJson = False,
    fail_on: Annotated[
        Threshold | None, typer.Option(help="Exit with 1 if an incident is this severe, or worse.")
    ] = None,
    causes: CausesDir = None,
) -> None:
    """Say what went wrong in some logs, and how to fix it. Needs no database."""
    from classifier.incidents.incident import SEVERITIES
    from classifier.starts.account import Findings
    from whydown.environment import preparer_from_environment
    from whydown.scanning.files import scan_paths

    if not paths and sys.stdin.isatty():
        fail("name a file or a folder, or pipe a log in: kubectl logs POD | whydown scan")
    classifier = classifier_or_fail(causes)
    try:
        preparer = preparer_from_environment(os.environ)
    except ValueError as error:
        fail(error)
    result = scan_paths(paths or [Path("-")], classifier, preparer)
    for note in result.skipped + result.errors:
        warn(note)
    if result.errors and not result.lines:
        raise typer.Exit(2)
    if as_json:
        print_json({field.name: getattr(result, field.name) for field in fields(Findings)})
    else:
        from whydown.terminal.report import print_report

        print_report(result)
    if result.errors:
        raise typer.Exit(2)
    worst = min((SEVERITIES.index(incident.severity) for incident in result.incidents), default=len(SEVERITIES))
    if fail_on and worst <= SEVERITIES.index(fail_on.value):
        raise typer.Exit(1)
