"""`whydown causes`"""

from pathlib import Path
from typing import Annotated

import typer

from whydown.cli.common import AsJson, CausesDir, catalog_or_fail, fail, is_typed, print_json
from whydown.terminal.text import printable

app = typer.Typer(help="List, show and test the causes that whydown knows.")


@app.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, as_json: AsJson = False, causes: CausesDir = None) -> None:
    if not context.invoked_subcommand:
        list_causes(as_json, causes)


@app.command("list")
def list_causes(as_json: AsJson = False, causes: CausesDir = None) -> None:
    """List the catalog."""
    known = catalog_or_fail(causes).causes.values()
    if as_json:
        print_json({"causes": [{"id": cause.id, "summary": cause.summary} for cause in known]})
        return
    width = max(len(cause.id) for cause in known)
    for cause in known:
        print(f"{cause.id:{width}}  {cause.summary}")


@app.command()
def show(cause_id: Annotated[str, typer.Argument(metavar="ID")], causes: CausesDir = None) -> None:
    """Show what a cause means, and its fix."""
    from difflib import get_close_matches

    from classifier.incidents.explain import general_remedy
    from whydown.terminal.report import new_console, print_markdown

    known = catalog_or_fail(causes).causes
    if not (cause := known.get(cause_id)):
        alike = get_close_matches(cause_id, known, n=1)
        fail(f"there is no cause {cause_id!r}" + (f"; did you mean {alike[0]}?" if alike else ""))
    print_markdown(new_console(), f"**{cause.summary}**\n\n{cause.meaning}\n\n{general_remedy(cause)}\n\n{cause.docs}")


@app.command()
def test(
    context: typer.Context,
    folder: Annotated[
        Path | None, typer.Argument(envvar="WHYDOWN_CAUSES_DIR", help="Your causes. Without it, the built-in ones.")
    ] = None,
) -> None:
    """Check cause files, and run their examples and near misses. Exits with 1 if any fails."""
    from classifier.catalog import CatalogError
    from classifier.catalog.checking import check_causes
    from classifier.incidents.wording import plural

    if context.parent and (before := context.parent.params["causes"]) and not is_typed(context, "folder"):
        folder = Path(before)
    try:
        count, problems = check_causes(folder)
    except CatalogError as error:
        fail(error)
    if not count:
        fail(f"{folder} holds no .yaml files")
    for problem in problems:
        print(printable(problem))
    print(f"{plural(count, 'cause')} checked, {plural(len(problems), 'problem')}.")
    raise typer.Exit(1 if problems else 0)
