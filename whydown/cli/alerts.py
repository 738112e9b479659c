"""`whydown alerts`"""

from pathlib import Path
from typing import Annotated

import typer

from whydown.cli.common import fail
from whydown.cli.database import settings_or_fail
from whydown.terminal.text import warn

app = typer.Typer(help="Try out the receivers of alerts.", no_args_is_help=True)


@app.command("test")
def send_test(
    names: Annotated[list[str] | None, typer.Argument(metavar="[RECEIVER]...", help="All, if none is named.")] = None,
    alerts_file: Annotated[Path | None, typer.Option(metavar="FILE", help="The receivers and routes.")] = None,
) -> None:
    """Check the alert settings, and send a test alert straight to each receiver. Exits with 2 if one fails."""
    import uuid

    from whydown.alerts.describing import describe_test
    from whydown.alerts.loading import load_alerting
    from whydown.alerts.receivers import DeliveryError
    from whydown.settings import SettingsError

    settings = settings_or_fail(alerts_file=alerts_file)
    try:
        _, receivers = load_alerting(settings)
    except SettingsError as error:
        fail(error)
    if not receivers:
        fail("there is no receiver; set WHYDOWN_ALERT_URLS or WHYDOWN_ALERTS_FILE")
    if set(names or ()) - receivers.keys():
        fail(f"there is no such receiver; there are: {', '.join(receivers)}")
    alert, all_sent = describe_test(settings.address), True
    for name in names or receivers:
        try:
            receivers[name].send(str(uuid.uuid4()), [alert])
        except DeliveryError as error:
            warn(f"{name}: {error}")
            all_sent = False
        else:
            print(f"{name}: sent", flush=True)
    if not all_sent:
        raise typer.Exit(2)
