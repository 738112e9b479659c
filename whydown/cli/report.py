"""`whydown report`"""

from typing import Annotated

import typer

from whydown.cli.common import AsJson, print_json
from whydown.cli.remote import DEFAULT_URL, CaFile, ServerToken, ServerUrl, moment_or_fail, talking_to
from whydown.terminal.text import warn


def report(
    since: Annotated[str, typer.Option(help="From this time, or this long ago.")] = "7d",
    until: Annotated[str | None, typer.Option(help="Up to this time, or this long ago.")] = None,
    cluster: Annotated[str | None, typer.Option(help="Only this cluster's.")] = None,
    namespace: Annotated[str | None, typer.Option("--namespace", "-n", help="Only this namespace's.")] = None,
    workload: Annotated[str | None, typer.Option(help="Only this workload's.")] = None,
    as_json: AsJson = False,
    url: ServerUrl = DEFAULT_URL,
    token: ServerToken = None,
    ca_file: CaFile = None,
) -> None:
    """Sum up downtime by workload and model, the times to acknowledge and to recover, and the top causes."""
    from whydown.terminal.reliability import print_reliability

    names = {"cluster": cluster, "namespace": namespace, "workload": workload}
    with talking_to(url, token, ca_file) as client:
        found = client.get("/api/v1/report", names | {"since": moment_or_fail(since), "until": moment_or_fail(until)})
        status = client.get("/api/v1/status")
    (print_json if as_json else print_reliability)(found)
    if unread := status["lines_set_aside"] + (status["lines_pending"] if status["lag_seconds"] > 60 else 0):
        warn(f"{unread:,} of the server's lines are unread, so episodes may be missing")
