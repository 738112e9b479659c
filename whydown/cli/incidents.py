"""`whydown incidents`"""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote

import typer

from whydown.cli.common import AsJson, fail, print_json
from whydown.cli.remote import DEFAULT_URL, CaFile, ServerToken, ServerUrl, client_or_fail
from whydown.terminal.text import printable, warn

if TYPE_CHECKING:
    from classifier.incidents.incident import Incident
    from classifier.incidents.wording import Headline

app = typer.Typer()
_ACTIVE = ["open", "acknowledged"]
_PAGE = 1000


@app.callback(invoke_without_command=True)
def list_incidents(
    context: typer.Context,
    cluster: Annotated[str | None, typer.Option(help="Only this cluster's.")] = None,
    namespace: Annotated[str | None, typer.Option("--namespace", "-n", help="Only this namespace's.")] = None,
    workload: Annotated[str | None, typer.Option(help="Only this workload's.")] = None,
    node: Annotated[str | None, typer.Option(help="Only those on this node.")] = None,
    model: Annotated[str | None, typer.Option(help="Only this model's.")] = None,
    cause: Annotated[list[str] | None, typer.Option(help="A cause's id. Repeat it for several.")] = None,
    status: Annotated[
        list[str] | None, typer.Option(help="open and acknowledged by default; or muted, resolved, retracted, all.")
    ] = None,
    condition: Annotated[list[str] | None, typer.Option(help="down, degraded, recovered, gone or unknown.")] = None,
    severity: Annotated[list[str] | None, typer.Option(help="critical, error or warning.")] = None,
    pattern: Annotated[list[str] | None, typer.Option(help="crash_loop, retry_storm, repeated or single.")] = None,
    since: Annotated[str | None, typer.Option(help="Last seen after this time, or within a span such as 2h.")] = None,
    until: Annotated[str | None, typer.Option(help="First seen before this time, or this long ago.")] = None,
    search: Annotated[str | None, typer.Option("--search", "-q", help="Words of the title or evidence.")] = None,
    sort: Annotated[str, typer.Option(help="attention, last_seen, first_seen or count.")] = "attention",
    limit: Annotated[int | None, typer.Option(min=1, help="List at most this many.")] = None,
    as_json: AsJson = False,
    url: ServerUrl = DEFAULT_URL,
    token: ServerToken = None,
    ca_file: CaFile = None,
) -> None:
    """List a server's incidents, the one to read first at the top."""
    if context.invoked_subcommand:
        return
    from whydown.client import ServerError

    client = client_or_fail(url, token, ca_file)
    wanted: dict[str, Any] = {
        **{"cluster": cluster, "namespace": namespace, "workload": workload, "node": node, "model": model},
        **{"cause": cause, "condition": condition, "severity": severity, "pattern": pattern, "q": search, "sort": sort},
        "status": None if status and "all" in status else status or _ACTIVE,
        "since": _moment(since),
        "until": _moment(until),
    }
    incidents: list[dict[str, Any]] = []
    while limit is None or len(incidents) < limit:
        try:
            page = client.get(
                "/api/v1/incidents", wanted | {"limit": min(_PAGE, limit - len(incidents)) if limit else _PAGE}
            )
        except ServerError as error:
            fail(error)
        incidents += page["incidents"]
        wanted["cursor"] = page["next_cursor"]
        if not wanted["cursor"]:
            break
    if as_json:
        print_json({"incidents": incidents})
    elif incidents:
        _print_table(incidents)
    else:
        print("No incidents match." if status else "No open or acknowledged incidents match.")
    if wanted["cursor"] and not as_json:
        warn("there are more; raise --limit")


@app.command()
def show(
    incident_id: Annotated[str, typer.Argument(metavar="ID")],
    as_json: AsJson = False,
    url: ServerUrl = DEFAULT_URL,
    token: ServerToken = None,
    ca_file: CaFile = None,
) -> None:
    """Show one incident, with its evidence and its fix."""
    from whydown.client import ServerError
    from whydown.terminal.report import new_console, print_incident

    if not incident_id.strip("."):
        fail("give an incident's id, as `whydown incidents` lists them")
    client = client_or_fail(url, token, ca_file)
    try:
        found = client.get(f"/api/v1/incidents/{quote(incident_id, safe='', errors='replace')}")
    except ServerError as error:
        fail(error)
    if as_json:
        print_json(found)
        return
    try:
        incident, headline = _read(found)
    except ValueError as error:
        fail(f"this version cannot lay out that server's incident ({error}); use --json")
    console = new_console()
    print_incident(console, incident, headline, printable(f"Incident {found['id']}, {found['status']}"))
    console.print(printable(f"\n  {client.url}/incidents/{found['id']}"), style="dim", soft_wrap=True)


def _read(found: dict[str, Any]) -> tuple["Incident", "Headline"]:
    """Raises ValueError for what only a later version knows."""
    import msgspec

    from classifier.incidents.incident import Incident
    from classifier.incidents.wording import stored_headline

    try:
        incident, created_at = msgspec.convert(found, Incident), msgspec.convert(found["created_at"], datetime)
    except msgspec.ValidationError as error:
        raise ValueError(error) from None
    return incident, stored_headline(incident, found["status"], created_at, datetime.now(UTC))


def _condition(found: dict[str, Any]) -> str:
    try:
        return str(_read(found)[1]) or "-"
    except ValueError:
        return str(found.get("condition") or "-")


def _moment(given: str | None) -> str | None:
    """Turns a span into the time that long ago. Anything else is for the server to judge."""
    if not given or given[-1] not in "smhd":
        return given
    from whydown.environment import parse_span

    try:
        return str((datetime.now(UTC) - parse_span(given)).isoformat())
    except ValueError as error:
        fail(f"{given!r} {error}")


def _print_table(incidents: list[dict[str, Any]]) -> None:
    """A line for each, never wrapped, so that it can be piped."""
    from rich.text import Text

    from whydown.terminal.report import CONDITION_STYLES, SEVERITY_STYLES, new_console

    several_clusters = len({incident["cluster"] for incident in incidents}) > 1
    rows = [["ID", "CONDITION", "SEVERITY", "STATUS", "COUNT", "LAST SEEN (UTC)", "WORKLOAD", "TITLE"]]
    for incident in incidents:
        place = filter(
            None, (incident["cluster"] if several_clusters else "", incident["namespace"], incident["workload"])
        )
        seen = (incident["last_seen"] or "-")[:16].replace("T", " ")
        cells: tuple[str, ...] = (incident["id"], _condition(incident), incident["severity"], incident["status"])
        cells += (f"{incident['count']:,}", seen)
        rows.append([" ".join(printable(cell).split()) for cell in (*cells, "/".join(place), incident["title"])])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    console = new_console()
    for row, condition in zip(rows, [None, *(each.get("condition") for each in incidents)], strict=True):
        line = Text("  ".join(map(str.ljust, row, widths)).rstrip(), style="dim" if row is rows[0] else "")
        for column, style in ((1, CONDITION_STYLES.get(condition or "", "")), (2, SEVERITY_STYLES.get(row[2], ""))):
            start = sum(widths[:column]) + 2 * column
            line.stylize(style, start, start + len(row[column]))
        console.print(line, soft_wrap=True)
