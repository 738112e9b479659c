"""`whydown purge`"""

import getpass
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from whydown.cli.common import AsJson, fail, print_json
from whydown.cli.database import DatabaseUrl, DataDir, database_or_fail, settings_or_fail
from whydown.terminal.text import printable, warn

if TYPE_CHECKING:
    from store.purging.record import Purge, PurgeOutcome, Removed

_MOST_LISTED = 20


def purge(
    text: Annotated[str | None, typer.Option(help="Redact this text. With -, read it from standard input.")] = None,
    pattern: Annotated[str | None, typer.Option(help="Redact what this regular expression matches in a line.")] = None,
    cluster: Annotated[str | None, typer.Option(help="Delete this cluster, or only what else is named in it.")] = None,
    namespace: Annotated[str | None, typer.Option("--namespace", "-n", help="The same for a namespace.")] = None,
    workload: Annotated[str | None, typer.Option(help="Delete this workload.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do it, which cannot be undone. Without it: a preview.")] = False,
    history: Annotated[bool, typer.Option("--list", help="List the earlier purges.")] = False,
    forget: Annotated[str | None, typer.Option(metavar="ID", help="Stop a purge from masking new lines.")] = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Redact a leaked text wherever it is stored, or delete all of a workload, a namespace or a cluster."""
    from ingest.errors import BadInput
    from store.access.scope import EVERYTHING
    from store.access.tokens import Caller
    from store.incidents.search import NotFound
    from store.purging import record, request
    from store.purging.deletion import Place

    given = [each for each in (text, pattern, cluster, namespace, workload) if each is not None]
    if [bool(given), history, forget is not None].count(True) != 1:
        fail("give --text, --pattern or what to delete; or else --list or --forget")
    if text == "-":
        text = getpass.getpass("Text: ") if sys.stdin.isatty() else sys.stdin.read().rstrip("\r\n")
    if any("\0" in each or each != each.encode(errors="replace").decode() for each in (*given, text or "")):
        fail("that is not UTF-8 text, so no line holds it")
    caller = Caller("command line", frozenset({"admin"}))
    with database_or_fail(settings_or_fail(data_dir=data_dir, database_url=database_url)) as engine:
        try:
            if history:
                with engine.connect() as connection:
                    purges = record.list_purges(connection, EVERYTHING)
                print_json({"purges": purges}) if as_json else _print_purges(purges)
            elif forget is not None:
                with engine.begin() as connection:
                    record.forget_traces(connection, caller.name, forget)
                print(f"Purge {forget} no longer masks new lines.")
            else:
                outcome = request.purge(
                    engine, caller, text, pattern, Place(cluster, namespace, workload), preview=not yes
                )
                print_json(outcome) if as_json else _print_outcome(outcome, redacts=bool(text or pattern))
        except (BadInput, NotFound) as error:
            fail(error)


def _print_outcome(outcome: "PurgeOutcome", *, redacts: bool) -> None:
    verb = ("Redacted" if redacts else "Deleted") if outcome.id else f"Would {'redact' if redacts else 'delete'}"
    print(f"{verb} {_in_words(outcome.removed)}.")
    for each in outcome.workloads[:_MOST_LISTED]:
        print(printable(f"  {each.lines:>9,}  {'/'.join(filter(None, (each.cluster, each.namespace, each.workload)))}"))
    if len(outcome.workloads) > _MOST_LISTED:
        print(f"  and {len(outcome.workloads) - _MOST_LISTED:,} more; --json lists them all")
    if outcome.copies:
        print(f"Copies, as in titles, evidence, history and alerts: {outcome.copies:,}.")
    for line in outcome.examples:
        print(printable(f"  > {line}"))
    print(f"This is purge {outcome.id}." if outcome.id else "Nothing was changed. Add --yes to do it.")
    if outcome.in_names:
        warn("a name or an image holds it too, and those are not redacted; delete that workload")
    if redacts and not outcome.removed.lines and not outcome.copies:
        warn("nothing holds it; is this the server's own --data-dir or --database-url?")


def _print_purges(purges: list["Purge"]) -> None:
    for each in purges:
        what = " ".join([each.kind, "/".join(filter(None, (each.cluster, each.namespace, each.workload)))]).strip()
        amount = "" if each.kind == "forgetting" else f": {_in_words(each.removed)}"
        print(printable(f"{each.id}  {each.at:%Y-%m-%d %H:%M %Z}  {each.actor}  {what}{amount}"))
    if not purges:
        print("Nothing has been purged.")


def _in_words(removed: "Removed") -> str:
    from classifier.incidents.wording import plural

    lines, workloads = plural(removed.lines, "line"), plural(removed.workloads, "workload")
    return f"{lines} of {workloads}, and {plural(removed.incidents, 'incident')}"
