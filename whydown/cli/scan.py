"""`whydown scan`"""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from whydown.cli.common import AsJson, CausesDir, classifier_or_fail, fail
from whydown.cli.verdict import FailOn, conclude


def scan(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE... | -]", help="Logs, folders of logs, or - for stdin.")
    ] = None,
    as_json: AsJson = False,
    fail_on: FailOn = None,
    causes: CausesDir = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="GOOD.log", help="The log of a healthy start, to say what changed since.")
    ] = None,
) -> None:
    """Say what went wrong in some logs, and how to fix it. Needs no database."""
    from ingest.errors import BadInput
    from whydown.environment import preparer_from_environment
    from whydown.scanning.files import scan_paths

    if not paths and sys.stdin.isatty():
        fail("name a file or a folder, or pipe a log in: kubectl logs POD | whydown scan")
    classifier = classifier_or_fail(causes)
    try:
        preparer = preparer_from_environment(os.environ)
    except ValueError as error:
        fail(error)
    try:
        diagnosis = scan_paths(paths or [Path("-")], classifier, preparer, baseline)
    except BadInput as error:
        fail(f"--baseline: {error}")
    conclude(diagnosis, as_json=as_json, fail_on=fail_on)
