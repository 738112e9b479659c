"""The `whydown` command. Each subcommand imports what it needs when it runs, so that `scan` starts quickly."""

from typing import Annotated

import typer

from whydown.cli import (
    alerts,
    causes,
    diagnose,
    incidents,
    logs,
    maintain,
    mcp,
    purge,
    report,
    scan,
    serve,
    ship,
    token,
    train,
    watch,
)
from whydown.tuning import tune_process

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    diagnose.diagnose,
    scan.scan,
    serve.serve,
    ship.ship,
    watch.watch,
    logs.logs,
    report.report,
    mcp.mcp,
    serve.worker,
    maintain.migrate,
    maintain.reclassify,
    purge.purge,
    train.train,
):
    app.command()(command)
for name, module in {"incidents": incidents, "causes": causes, "token": token, "alerts": alerts}.items():
    app.add_typer(module.app, name=name)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"whydown {version('whydown')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Says why a model server is down: folds its logs into a few incidents, each with a root cause and a fix."""


def main() -> None:
    tune_process()
    app(prog_name="whydown")
