"""`whydown serve` and `whydown worker`"""

import os
import threading
from pathlib import Path
from typing import Annotated

import typer

from whydown.cli.common import CausesDir, classifier_or_fail
from whydown.cli.database import DatabaseUrl, DataDir, database_or_fail, settings_or_fail
from whydown.signals import set_on_signal


def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")] = None,
    port: Annotated[int | None, typer.Option(show_default="8400")] = None,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
    forward_port: Annotated[int | None, typer.Option(help="Also take the Fluent forward protocol here.")] = None,
    tls_cert: Annotated[Path | None, typer.Option(metavar="FILE", help="A certificate chain, in PEM.")] = None,
    tls_key: Annotated[Path | None, typer.Option(metavar="FILE", help="Its private key.")] = None,
    worker: Annotated[
        bool | None, typer.Option("--worker/--no-worker", help="Whether to classify too.", show_default="worker")
    ] = None,
    causes: CausesDir = None,
) -> None:
    """Take logs in, and serve the dashboard and the REST API."""
    from whydown.alerts import check_alert_settings
    from whydown.service import server
    from whydown.service.own_log import start_logging

    settings = settings_or_fail(
        host=host,
        port=port,
        data_dir=data_dir,
        database_url=database_url,
        forward_port=forward_port,
        tls_cert=tls_cert,
        tls_key=tls_key,
        worker=worker,
        causes_dir=causes,
    )
    start_logging(settings)
    with database_or_fail(settings) as engine:
        check_alert_settings(settings)
        server.serve(settings, engine, classifier_or_fail(settings.causes_dir))


def worker(
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
    causes: CausesDir = None,
    with_parent: Annotated[bool, typer.Option(hidden=True)] = False,
) -> None:
    """Classify, alert and apply retention, for servers that run with --no-worker."""
    stop = threading.Event()
    set_on_signal(stop)
    if with_parent:
        os.nice(5)  # The server comes first, as shippers wait for it. A late worker's batches are larger, so cheaper.
        threading.Thread(target=_stop_at_end_of_input, args=(stop,), daemon=True).start()

    from whydown.service.duties import work
    from whydown.service.own_log import start_logging

    settings = settings_or_fail(data_dir=data_dir, database_url=database_url, causes_dir=causes)
    start_logging(settings)
    with database_or_fail(settings) as engine:
        work(settings, engine, classifier_or_fail(settings.causes_dir), stop)


def _stop_at_end_of_input(stop: threading.Event) -> None:
    os.read(0, 1)
    stop.set()
