"""Runs the HTTP server and the forward port, and keeps a worker process beside them."""

import asyncio
import contextlib
import logging
import os
import signal
import socket
import ssl
import subprocess
import sys
import threading
from collections.abc import Iterator

import sqlalchemy as sa
import uvicorn
import uvloop

from classifier.classifier import Classifier
from ingest.naming.rules import Rules
from store.access.tokens import list_tokens
from store.database.connection import with_own_connections
from web.app import create_app
from web.prefix import is_own_path, prefix_of
from web.receiving.forward import forward_port
from web.receiving.intake import Intake
from web.security.access import Access, Proxy
from web.security.connections import GuardedProtocol
from web.security.given_tokens import GivenTokens
from web.services import Services
from whydown.environment import masker_from_environment
from whydown.service.duties import start_duty
from whydown.service.listening import addresses_of, listening
from whydown.service.reloading import Reloader
from whydown.settings import Settings, SettingsError
from whydown.tuning import keep_pauses_short

log = logging.getLogger(__name__)
_DRAIN_SECONDS = 20
_IDLE_SECONDS = 75


def build_services(settings: Settings, engine: sa.Engine, classifier: Classifier) -> Services:
    try:
        masker = masker_from_environment(os.environ)
        rules = Rules(settings.include, settings.exclude, settings.workloads)
        given = GivenTokens(settings.tokens, settings.tokens_file)
    except (ValueError, OSError) as error:
        raise SettingsError(str(error)) from None
    proxy = Proxy(settings.proxy_header, settings.proxy_addresses, frozenset(settings.proxy_scopes))
    for_ingest = with_own_connections(engine)
    access = Access(for_ingest, settings.needs_tokens, given, proxy if settings.proxy_header else None)
    intake = Intake(for_ingest, masker, rules, settings.daily_quota)
    return Services(engine, classifier, intake, access, settings.silent_after, settings.public_url.rstrip("/"))


def serve(settings: Settings, engine: sa.Engine, classifier: Classifier) -> None:
    """Returns after SIGTERM or SIGINT, once the requests under way have been answered."""
    if settings.forward_port is not None and settings.needs_tokens and not settings.forward_shared_key:
        raise SettingsError("the forward port needs WHYDOWN_FORWARD_SHARED_KEY wherever the routes need a token")
    services, tls = build_services(settings, engine, classifier), _tls_context(settings)
    checks_host = bool(settings.allowed_hosts) or (settings.on_loopback and not settings.needs_tokens)
    app = create_app(services, checks_host=checks_host, hosts=settings.allowed_hosts)
    if is_own_path(prefix := prefix_of(settings.public_url), app):
        raise SettingsError(f"WHYDOWN_PUBLIC_URL: whydown has a {prefix} of its own; choose a path such as /whydown")
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        # The identity header is trusted by the peer's address, which a forwarded one must not replace.
        proxy_headers=False,
        http=GuardedProtocol,
        ws="none",
        limit_concurrency=8192,
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
        ssl_certfile=settings.tls_cert,
        ssl_keyfile=settings.tls_key,
    )
    with (
        listening(settings.host, settings.port) as listeners,
        _worker_process(settings.worker),
        _reloading(settings, services),
    ):
        keep_pauses_short()
        settings.port = listeners[0].getsockname()[1]
        _warn_about_access(settings, services)
        uvloop.run(_run(uvicorn.Server(config), listeners, settings, services, tls))


async def _run(
    server: uvicorn.Server,
    listeners: list[socket.socket],
    settings: Settings,
    services: Services,
    tls: ssl.SSLContext | None,
) -> None:
    # uvicorn raises the signal again when it has drained, which must not end the process before the rest has.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: setattr(server, "should_exit", True))
    async with contextlib.AsyncExitStack() as stack:
        if settings.forward_port is not None:
            options = {"cluster": settings.forward_cluster, "shared_key": settings.forward_shared_key}
            try:
                forward = forward_port(
                    services.intake, addresses_of(settings.host), settings.forward_port, tls=tls, **options
                )
                await stack.enter_async_context(forward)
            except OSError as error:
                raise SettingsError(f"cannot listen on the forward port {settings.forward_port}: {error}") from None
        log.info("whydown is at %s", settings.address)
        await asyncio.create_task(server.serve(listeners))


def _tls_context(settings: Settings) -> ssl.SSLContext | None:
    if not settings.tls_cert:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(settings.tls_cert, settings.tls_key)
    except OSError as error:
        raise SettingsError(f"{settings.tls_cert} and {settings.tls_key} are no certificate and key: {error}") from None
    return context


def _warn_about_access(settings: Settings, services: Services) -> None:
    if not settings.needs_tokens and not settings.on_loopback:
        log.warning("WHYDOWN_AUTH is off: anyone who reaches %s can read and change everything", settings.host)
    elif settings.needs_tokens and not len(services.access.given) and not settings.proxy_header:
        with services.engine.connect() as connection:
            if not list_tokens(connection):
                log.warning(
                    "Every route needs a token, and there is none. Run: whydown token create NAME --scope admin"
                )


@contextlib.contextmanager
def _reloading(settings: Settings, services: Services) -> Iterator[None]:
    reloader, stop = Reloader(settings.causes_dir, services.classifier), threading.Event()

    def look() -> float:
        pause = reloader.look()
        services.classifier, services.cause_problems = reloader.classifier, reloader.problems
        return pause

    start_duty("Reloading", look, stop)
    try:
        yield
    finally:
        stop.set()


@contextlib.contextmanager
def _worker_process(wanted: bool) -> Iterator[None]:
    """The worker has a process, and so a core, of its own. It ends when its standard input closes."""
    stopping = threading.Event()

    def keep() -> None:
        while not stopping.is_set():
            command = [sys.executable, "-P", "-m", "whydown", "worker", "--with-parent"]
            worker = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
            while worker.poll() is None and not stopping.wait(0.2):
                pass
            try:
                worker.communicate(timeout=_DRAIN_SECONDS)
            except subprocess.TimeoutExpired:
                worker.kill()
            if not stopping.wait(0.5):
                log.warning("The worker ended with status %s, and is started again", worker.returncode)

    keeper = threading.Thread(target=keep, name="worker-keeper")
    if wanted:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        if wanted:
            keeper.join()
