"""`whydown incidents acknowledge`, `resolve`, `mute` and `reopen`"""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from whydown.cli.common import AsJson, print_json
from whydown.cli.remote import DEFAULT_URL, CaFile, ServerToken, ServerUrl, span_or_fail, talking_to
from whydown.terminal.text import printable

app = typer.Typer()
Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="All of them change, or none.")]
Note = Annotated[str | None, typer.Option("--note", "-m", help="Adds this to each one's history.")]


def _add_command(name: str, status: str, summary: str, *, hidden: bool = False) -> None:
    @app.command(name, help=summary, hidden=hidden)
    def command(
        ids: Ids,
        note: Note = None,
        as_json: AsJson = False,
        url: ServerUrl = DEFAULT_URL,
        token: ServerToken = None,
        ca_file: CaFile = None,
    ) -> None:
        _decide({"ids": ids, "status": status, "note": note}, as_json, url, token, ca_file)


_add_command("acknowledge", "acknowledged", "Say that someone is on them. Short: ack.")
_add_command("ack", "acknowledged", "Say that someone is on them.", hidden=True)
_add_command("resolve", "resolved", "Say that they are fixed. A new failure reopens one.")
_add_command("reopen", "open", "Take an acknowledgement, a resolve or a mute back.")


@app.command()
def mute(
    ids: Ids,
    span: Annotated[str | None, typer.Option("--for", metavar="SPAN", help="Such as 2h.")] = None,
    until_worse: Annotated[bool, typer.Option("--until-worse", help="End it if they get worse.")] = False,
    note: Note = None,
    as_json: AsJson = False,
    url: ServerUrl = DEFAULT_URL,
    token: ServerToken = None,
    ca_file: CaFile = None,
) -> None:
    """Stop their alerts. With neither --for nor --until-worse, that lasts until they are reopened."""
    until = (datetime.now(UTC) + span_or_fail(span)).isoformat() if span else None
    terms = {"muted_until": until, "muted_until_worse": until_worse}
    _decide({"ids": ids, "status": "muted", "note": note, **terms}, as_json, url, token, ca_file)


def _decide(fields: dict[str, Any], as_json: bool, url: str, token: str | None, ca_file: Path | None) -> None:
    with talking_to(url, token, ca_file) as client:
        changed = client.patch("/api/v1/incidents", fields)["incidents"]
    if as_json:
        print_json({"incidents": changed})
        return
    for each in changed:
        ends = [f"until {each['muted_until'][:16].replace('T', ' ')} UTC"] if each["muted_until"] else []
        ends += ["until it gets worse"] * each["muted_until_worse"]
        state = f"{each['status']} {', or '.join(ends)}".strip()
        print(printable(f"Incident {each['id']} is {state}: {each['title']}"))
