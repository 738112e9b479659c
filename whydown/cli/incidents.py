"""`whydown incidents`"""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal, NoReturn
from urllib.parse import quote

import typer

from whydown.cli import triage
from whydown.cli.common import AsJson, fail, print_json
from whydown.cli.remote import DEFAULT_URL, CaFile, ServerToken, ServerUrl, moment_or_fail, span_or_fail, talking_to
from whydown.terminal.text import printable, warn

if TYPE_CHECKING:
    from classifier.incidents.incident import Incident, Severity
    from classifier.incidents.wording import Headline
    from whydown.client import Client

app = typer.Typer()
app.add_typer(triage.app)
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
    image: Annotated[str | None, typer.Option(help="Only those of the newest revision with this image.")] = None,
    revision: Annotated[str | None, typer.Option(help="Only those of this pod template's hash.")] = None,
    fail_on: Annotated[
        Literal["critical", "error", "warning"] | None,
        typer.Option(
            help="Exit with 1 if the newest revision has an incident this severe, and 2 if that is not known."
        ),
    ] = None,
    wait: Annotated[str | None, typer.Option(help="With --fail-on: watch for this long, such as 5m.")] = None,
    as_json: AsJson = False,
    url: ServerUrl = DEFAULT_URL,
    token: ServerToken = None,
    ca_file: CaFile = None,
) -> None:
    """List a server's incidents, the one to read first at the top. With --fail-on, it is a deploy gate."""
    if context.invoked_subcommand:
        return
    if wait and not fail_on:
        fail("--wait needs --fail-on")
    if fail_on and severity:
        fail("give --fail-on or --severity, not both")
    if fail_on and "" in (cluster, namespace, workload, image, revision):
        fail("a name is empty, which would judge other releases too; is a variable not set?")
    wanted: dict[str, Any] = {
        **{"cluster": cluster, "namespace": namespace, "workload": workload, "node": node, "model": model},
        **{"cause": cause, "condition": condition, "severity": severity, "pattern": pattern, "q": search},
        **{"image": image, "revision": revision, "since": moment_or_fail(since), "until": moment_or_fail(until)},
        "status": None if status and "all" in status else status or _ACTIVE,
    }
    with talking_to(url, token, ca_file) as client:
        if fail_on:
            _gate(client, wanted, fail_on, span_or_fail(wait).total_seconds() if wait else 0, as_json)
        if image or revision:
            incidents = client.get("/api/v1/gate", wanted)["incidents"]
            incidents, more = incidents[:limit], bool(limit and len(incidents) > limit)
        else:
            incidents, more = _fetch(client, wanted | {"sort": sort}, limit)
    if as_json:
        print_json({"incidents": incidents})
    elif incidents:
        _print_table(incidents)
    else:
        print("No incidents match." if status else "No open or acknowledged incidents match.")
    if more and not as_json:
        warn("there are more; raise --limit")


def _fetch(client: "Client", wanted: dict[str, Any], limit: int | None) -> tuple[list[dict[str, Any]], bool]:
    """Also says whether there are more."""
    incidents: list[dict[str, Any]] = []
    cursor = None
    while limit is None or len(incidents) < limit:
        size = min(_PAGE, limit - len(incidents)) if limit else _PAGE
        page = client.get("/api/v1/incidents", wanted | {"limit": size, "cursor": cursor})
        incidents += page["incidents"]
        if not (cursor := page["next_cursor"]):
            break
    return incidents, bool(cursor)


def _gate(client: "Client", wanted: dict[str, Any], fail_on: "Severity", seconds: float, as_json: bool) -> NoReturn:
    from classifier.incidents.incident import SEVERITIES
    from whydown.gate import watch_release

    verdict = watch_release(client, wanted | {"severity": SEVERITIES[: SEVERITIES.index(fail_on) + 1]}, seconds)
    if as_json:
        print_json(verdict)
    elif verdict.outcome == "failed":
        _print_in_full(client, verdict.incidents[0])
        print()
        _print_table(verdict.incidents)
    if verdict.outcome == "undecided":
        fail(f"the gate cannot decide: {verdict.reason}")
    if not as_json:
        print(printable(f"The gate {verdict.outcome} on {fail_on}: {verdict.reason}."))
    raise typer.Exit(1 if verdict.outcome == "failed" else 0)


@app.command()
def show(
    incident_id: Annotated[str, typer.Argument(metavar="ID")],
    as_json: AsJson = False,
    url: ServerUrl = DEFAULT_URL,
    token: ServerToken = None,
    ca_file: CaFile = None,
) -> None:
    """Show one incident, with its evidence and its fix."""
    if not incident_id.strip("."):
        fail("give an incident's id, as `whydown incidents` lists them")
    with talking_to(url, token, ca_file) as client:
        found = client.get(f"/api/v1/incidents/{quote(incident_id, safe='', errors='replace')}")
    if as_json:
        print_json(found)
    else:
        _print_in_full(client, found)


def _print_in_full(client: "Client", found: dict[str, Any]) -> None:
    from whydown.terminal.report import new_console, print_incident

    lead = client.get(f"/api/v1/incidents/{found['caused_by']}") if found.get("caused_by") else None
    try:
        incident, headline = _read(found)
        leading = _read(lead)[0] if lead else None
    except ValueError as error:
        fail(f"this version cannot lay out that server's incident ({error}); use --json")
    console = new_console()
    print_incident(console, incident, headline, printable(f"Incident {found['id']}, {found['status']}"), leading)
    if lead:
        console.print(printable(f"\n  The one to fix: whydown incidents show {lead['id']}"), soft_wrap=True)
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
