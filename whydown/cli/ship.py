"""`whydown ship`"""

import contextlib
import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from whydown.cli.common import fail
from whydown.cli.remote import DEFAULT_URL, CaFile, ClusterName, ServerToken, ServerUrl, client_or_fail
from whydown.signals import set_on_signal
from whydown.terminal.text import warn

if TYPE_CHECKING:
    from whydown.shipping.sender import Sender

_RETRIES = 8
_NOTES = {"duplicates": "that the server had already", "dropped": "that it dropped by a rule or quota"}


def ship(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE... | -]", help="Logs, folders of logs, or - for stdin.")
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep sending as the files grow and rotate.")] = False,
    cluster: ClusterName = None,
    namespace: Annotated[str | None, typer.Option(help="The namespace to file the lines under.")] = None,
    pod: Annotated[str | None, typer.Option(help="The pod, or host, that logged them.")] = None,
    container: Annotated[str | None, typer.Option(help="The container that logged them.")] = None,
    workload: Annotated[str | None, typer.Option(help="By default named after the pod, or the file.")] = None,
    state_dir: Annotated[
        Path | None, typer.Option(envvar="WHYDOWN_STATE_DIR", metavar="DIR", help="Where to remember what was sent.")
    ] = None,
    retries: Annotated[
        int | None, typer.Option(min=0, help=f"For each part. By default {_RETRIES}, or no limit with --follow.")
    ] = None,
    url: ServerUrl = DEFAULT_URL,
    token: ServerToken = None,
    ca_file: CaFile = None,
) -> None:
    """Send log files to a server. Run again, it sends only what is new."""
    import logging

    from ingest.cleaning import clean_name
    from ingest.errors import BadInput
    from ingest.limits import MAX_NAME_CHARS
    from whydown.client import ServerError
    from whydown.shipping.sender import Sender

    if not paths and sys.stdin.isatty():
        fail("name a file or a folder, or pipe a log in: kubectl logs POD | whydown ship --pod POD")
    names = {"cluster": cluster, "namespace": namespace, "pod": pod, "container": container, "workload": workload}
    for flag, name in names.items():
        if name and name != clean_name(name):
            fail(f"--{flag} must be printable text of at most {MAX_NAME_CHARS} characters")
    logging.basicConfig(format="whydown: %(message)s")
    attempts = None if retries is None and follow else 1 + (_RETRIES if retries is None else retries)
    sender = Sender(client_or_fail(url, token, ca_file), names, attempts)
    set_on_signal(sender.stop)
    try:
        complete = _ship_all(paths or [Path("-")], sender, state_dir, follow=follow)
    except (ServerError, BadInput) as error:
        warn(error)
        complete = False
    lines = sender.lines
    notes = [f", {lines[key]:,} {words}" for key, words in _NOTES.items() if lines[key]]
    print(f"Sent {lines['stored']:,} new line{'s' * (lines['stored'] != 1)}{''.join(notes)}.")
    if not complete or (sender.stop.is_set() and not follow):
        raise typer.Exit(2)


def _ship_all(paths: list[Path], sender: "Sender", state_dir: Path | None, *, follow: bool) -> bool:
    import hashlib
    import sqlite3

    from whydown.shipping.files import FileShipper
    from whydown.shipping.ledger import Ledger
    from whydown.shipping.pipes import ship_pipe

    pipes = [path for path in paths if path == Path("-") or path.is_fifo()]
    files = [path for path in paths if path not in pipes]
    if follow and pipes and len(paths) > 1:
        fail("--follow takes files and folders, or one pipe")
    for path in pipes:
        with contextlib.nullcontext(sys.stdin.buffer) if path == Path("-") else path.open("rb") as pipe:
            ship_pipe(cast(io.BufferedReader, pipe), "stdin", sender, follow=follow)
    if not files:
        return True
    folder = state_dir or Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "whydown"
    # Progress is kept for each server and set of names, so changing either sends the file again.
    destination = "\n".join([sender.client.url, *(name or "" for name in sender.names.values())])
    state = folder / f".ship-{hashlib.sha256(destination.encode()).hexdigest()[:16]}.sqlite"
    try:
        with contextlib.closing(Ledger(state)) as ledger:
            shipper = FileShipper(files, ledger, sender, follow=follow)
            shipper.run()
    except (sqlite3.Error, OSError) as error:
        fail(f"what was sent cannot be remembered in {state}: {error}; choose another folder with --state-dir")
    return not shipper.failed
