"""`whydown logs`"""

import json
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from whydown.cli.common import fail
from whydown.cli.remote import DEFAULT_URL, CaFile, ServerToken, ServerUrl, moment_or_fail, talking_to
from whydown.terminal.text import printable, warn

if TYPE_CHECKING:
    from whydown.client import Client

_PATH = "/api/v1/logs"
_PAGE = 10_000
_USUAL_TAIL = 100
_POLL_SECONDS = 1.0
Line = dict[str, Any]


def logs(
    cluster: Annotated[str | None, typer.Option(help="Only this cluster's.")] = None,
    namespace: Annotated[str | None, typer.Option("--namespace", "-n", help="Only this namespace's.")] = None,
    workload: Annotated[str | None, typer.Option(help="Only this workload's.")] = None,
    pod: Annotated[str | None, typer.Option(help="Only this pod's.")] = None,
    container: Annotated[str | None, typer.Option("--container", "-c", help="Only this container's.")] = None,
    since: Annotated[str | None, typer.Option(help="From this time, or within a span such as 2h.")] = None,
    until: Annotated[str | None, typer.Option(help="Up to this time, or this long ago.")] = None,
    search: Annotated[str | None, typer.Option("--search", "-q", help="Text that the line holds.")] = None,
    tail: Annotated[
        int | None,
        typer.Option(
            "--tail",
            "--limit",
            min=-1,
            help=f"Only the last so many; -1 is all. {_USUAL_TAIL} unless --since is given.",
        ),
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on with each line that is stored.")] = False,
    bare: Annotated[bool, typer.Option("--bare", help="Leave out each line's time and pod.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object for each line.")] = False,
    url: ServerUrl = DEFAULT_URL,
    token: ServerToken = None,
    ca_file: CaFile = None,
) -> None:
    """Print a server's stored lines, those of deleted pods and earlier runs too."""
    wanted = {"cluster": cluster, "namespace": namespace, "workload": workload, "pod": pod, "container": container}
    wanted |= {"since": moment_or_fail(since), "until": moment_or_fail(until), "q": search}
    as_text: Callable[[Line], str] = json.dumps if as_json else _bare if bare else _labelled
    most = (-1 if since else _USUAL_TAIL) if tail is None else tail
    with talking_to(url, token, ca_file) as client:
        shown = 0
        for page in _all_pages(client, wanted) if most < 0 else [_last_lines(client, wanted, most)]:
            shown += _print(page, as_text)
        if follow:
            if not page.get("end_cursor"):
                fail("the server gave no cursor to follow from: it is too old, or a commit is stuck")
            for later in _following(client, wanted, page["end_cursor"]):
                _print(later, as_text)
        elif not shown:
            warn("no line matches")
        elif tail is None and most > 0 and page["next_cursor"]:
            warn(f"these are the last {most} lines; --tail or --since gives more")


def _all_pages(client: "Client", wanted: dict[str, Any]) -> Iterator[dict[str, Any]]:
    cursor = None
    while True:
        yield (page := client.get(_PATH, wanted | {"limit": _PAGE, "cursor": cursor}))
        if not (cursor := page["next_cursor"]):
            return


def _last_lines(client: "Client", wanted: dict[str, Any], most: int) -> dict[str, Any]:
    """Gives them as one page, oldest first."""
    lines: list[Line] = []
    cursor = None
    while True:
        limit = min(_PAGE, max(1, most - len(lines)))
        page: dict[str, Any] = client.get(_PATH, wanted | {"order": "newest", "limit": limit, "cursor": cursor})
        lines += page["lines"]
        if len(lines) >= most or not (cursor := page["next_cursor"]):
            return page | {"lines": lines[:most][::-1]}


def _following(client: "Client", wanted: dict[str, Any], cursor: str) -> Iterator[dict[str, Any]]:
    while True:
        yield (page := client.get_patiently(_PATH, wanted | {"limit": _PAGE, "cursor": cursor}, warn))
        cursor = page["next_cursor"] or page["end_cursor"]
        if not page["next_cursor"]:
            time.sleep(_POLL_SECONDS)


def _print(page: dict[str, Any], as_text: Callable[[Line], str]) -> int:
    print("".join(f"{as_text(line)}\n" for line in page["lines"]), end="", flush=True)
    return len(page["lines"])


def _bare(line: Line) -> str:
    from ingest.colours import strip_colours

    return printable(strip_colours(line["text"].encode()).decode().rstrip("\r"))


def _labelled(line: Line) -> str:
    source = "/".join(filter(None, (line["namespace"], line["pod"] or line["workload"], line["container"])))
    moment = f"{line['time'][:19]}Z" if line["time"] else "-"
    return f"{moment} {printable(source)} {_bare(line)}"
