"""`whydown token`"""

from typing import Annotated

import typer

from whydown.cli.common import AsJson, comma_separated, fail, print_json
from whydown.cli.database import DatabaseUrl, DataDir, database_or_fail, settings_or_fail
from whydown.terminal.text import printable, warn

app = typer.Typer(help="Create, list and revoke access tokens. Changes need no restart.", no_args_is_help=True)


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="Who or what holds it. History rows show this.")],
    scope: Annotated[list[str], typer.Option(help="ingest, read, triage or admin. Repeat it, or use commas.")],
    cluster: Annotated[str | None, typer.Option(help="Limit it to this cluster.")] = None,
    namespace: Annotated[list[str] | None, typer.Option(help="Limit it to these namespaces.")] = None,
    expires: Annotated[str | None, typer.Option(metavar="SPAN", help="How long it lasts, such as 90d.")] = None,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Print a new token. It is shown only this once."""
    from store.access.scope import Scope
    from store.access.tokens import PERMISSIONS, Caller, create_token
    from whydown.environment import parse_span

    scopes, namespaces = comma_separated(scope), comma_separated(namespace)
    if unknown := set(scopes) - set(PERMISSIONS):
        fail(f"there is no scope {min(unknown)!r}; there are {', '.join(PERMISSIONS)}")
    if cluster == "" or "" in namespaces:
        fail("a cluster or namespace cannot be empty")
    try:
        life = parse_span(expires)
    except ValueError as error:
        fail(f"--expires {error}")
    holder = Caller(printable(name), frozenset(scopes), Scope(cluster, tuple(namespaces)))
    with database_or_fail(settings_or_fail(data_dir=data_dir, database_url=database_url)) as engine:
        with engine.begin() as connection:
            token, secret = create_token(connection, holder, life)
        warn(f"created token {token.id}; it is shown only this once")
        print(secret)


@app.command("list")
def list_all(as_json: AsJson = False, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """List the stored tokens, without their secrets."""
    from store.access.tokens import list_tokens

    settings = settings_or_fail(data_dir=data_dir, database_url=database_url)
    with database_or_fail(settings) as engine, engine.connect() as connection:
        tokens = list_tokens(connection)
    if as_json:
        print_json({"tokens": tokens})
        return
    rows = [("ID", "NAME", "SCOPES", "CLUSTER", "NAMESPACES", "EXPIRES")]
    for token in tokens:
        end = "revoked" if token.revoked_at else f"{token.expires_at:%Y-%m-%d}" if token.expires_at else "never"
        limits = token.cluster or "all", ",".join(token.namespaces) or "all"
        rows.append((token.id, token.name, ",".join(token.scopes), *limits, end))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(printable("  ".join(map(str.ljust, row, widths)).rstrip()))


@app.command()
def revoke(
    which: Annotated[str, typer.Argument(metavar="ID", help="Its id, or its name if only one valid token has that.")],
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Revoke a token, and the dashboard sessions that it opened."""
    from store.access.tokens import list_tokens, revoke_token

    settings = settings_or_fail(data_dir=data_dir, database_url=database_url)
    with database_or_fail(settings) as engine, engine.begin() as connection:
        tokens = list_tokens(connection)
        ids = [token.id for token in tokens if token.id == which]
        ids = ids or [token.id for token in tokens if token.name == which and not token.revoked_at]
        if len(ids) != 1:
            fail(f"tokens {', '.join(ids)} all have this name; give an id" if ids else f"there is no token {which!r}")
        revoke_token(connection, ids[0])
    print(f"Revoked token {ids[0]}.")
