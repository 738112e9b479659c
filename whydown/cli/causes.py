"""`whydown causes`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whydown.cli.common import AsJson, CausesDir, catalog_or_fail, fail, is_typed, print_json
from whydown.cli.remote import DEFAULT_URL, CaFile, ServerToken, ServerUrl, client_or_fail
from whydown.terminal.text import printable

if TYPE_CHECKING:
    from classifier.teaching.preview import Preview
    from whydown.client import Client

app = typer.Typer(help="List, show, draft and test causes.")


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


@app.command()
def new(
    incident: Annotated[str, typer.Option("--from-incident", metavar="ID", help="An incident on the server.")],
    cause_id: Annotated[str | None, typer.Option("--id", metavar="FAMILY.NAME", help="The new cause's id.")] = None,
    folder: Annotated[Path, typer.Option("--into", "--causes", metavar="DIR", help="Where to write ID.yaml.")] = Path(),
    url: ServerUrl = DEFAULT_URL,
    token: ServerToken = None,
    ca_file: CaFile = None,
) -> None:
    """Draft a cause file from an incident, and preview what it would match."""
    from whydown.client import ServerError
    from whydown.terminal.preview import print_preview

    client = client_or_fail(url, token, ca_file)
    try:
        draft = client.get("/api/v1/causes/draft", {"incident": incident, "id": cause_id})
    except ServerError as error:
        fail(error)
    found = _preview(client, draft["text"].encode())
    path = folder / Path(f"{found.id}.yaml").name
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(draft["text"])
    except FileExistsError:
        fail(f"{path} exists; move it away, or choose another --id")
    except OSError as error:
        fail(f"{path}: {error.strerror}")
    print(*map(printable, draft["text"].splitlines()), "", sep="\n")
    print_preview(found)
    print(f"\nWrote {path}. Write its meaning and remedy, and try changes with: whydown causes preview {path}")
    print("Once it is in the server's causes folder, it is loaded with no restart.")


@app.command()
def preview(
    file: Annotated[Path, typer.Argument(help="A cause file.")],
    as_json: AsJson = False,
    url: ServerUrl = DEFAULT_URL,
    token: ServerToken = None,
    ca_file: CaFile = None,
) -> None:
    """Show which of a server's incidents a cause file would match. Exits with 1 if an example or near miss fails."""
    from whydown.terminal.preview import print_preview

    try:
        text = file.read_bytes()
    except OSError as error:
        fail(f"{file}: {error.strerror}")
    found = _preview(client_or_fail(url, token, ca_file), text)
    (print_json if as_json else print_preview)(found)
    raise typer.Exit(1 if found.problems else 0)


def _preview(client: "Client", text: bytes) -> "Preview":
    import msgspec

    from classifier.teaching.preview import Preview
    from whydown.client import ServerError

    try:
        return msgspec.convert(client.post("/api/v1/causes/preview", text), Preview)
    except ServerError as error:
        fail(error)
