import contextlib
import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import sqlalchemy as sa
from fastapi.testclient import TestClient

from classifier.catalog import load_catalog
from classifier.classifier import Classifier
from store.database import schema
from store.database.connection import StoreError, create_engine
from store.embedded import embedded_postgres
from store.embedded.binaries import find_binaries
from tests.support.programs import need
from tests.support.sites import LocalSite, Server, free_port
from web.app import create_app
from whydown.service.server import build_services
from whydown.service.worker import Worker
from whydown.settings import Settings

# A developer's own settings must not lead a test to their database.
for name in [name for name in os.environ if name.startswith("WHYDOWN_") and name != "WHYDOWN_POSTGRES_BIN"]:
    del os.environ[name]
_numbers = itertools.count()


@pytest.fixture(scope="session")
def postgres_binaries():
    folder = os.environ.get("WHYDOWN_POSTGRES_BIN")
    try:
        return find_binaries(folder=Path(folder) if folder else None)
    except StoreError:
        pytest.skip("Postgres is not installed")


@pytest.fixture(scope="session")
def new_database(postgres_binaries):
    """Gives a context manager for a database's URL. It is migrated, unless `empty`."""
    folder = Path(tempfile.mkdtemp(prefix="whydown-tests-"))
    with embedded_postgres(folder, postgres_binaries) as url:
        template = create_engine(url)
        schema.upgrade(template)
        template.dispose()
        admin = create_engine(url.set(database="postgres")).execution_options(isolation_level="AUTOCOMMIT")
        with admin.connect() as connection:
            connection.execute(sa.text("ALTER SYSTEM SET fsync = off"))
            connection.execute(sa.text("SELECT pg_reload_conf()"))

        @contextlib.contextmanager
        def create(*, empty=False):
            name = f"test_{next(_numbers)}"
            with admin.connect() as connection:
                connection.execute(sa.text(f"CREATE DATABASE {name} TEMPLATE {'template0' if empty else url.database}"))
            try:
                yield url.set(database=name).render_as_string(hide_password=False)
            finally:
                with admin.connect() as connection:
                    connection.execute(sa.text(f"DROP DATABASE {name} WITH (FORCE)"))

        yield create
        admin.dispose()
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def database_url(new_database):
    with new_database() as url:
        yield url


@pytest.fixture
def engine(database_url):
    engine = create_engine(database_url)
    yield engine
    engine.dispose()


@pytest.fixture(scope="session")
def signatures():
    """The classifier, without the second opinion."""
    return Classifier(load_catalog())


@pytest.fixture
def open_site(engine, signatures):
    """Gives a function that takes settings, and starts the application in this process."""
    with contextlib.ExitStack() as stack:

        def start(classifier=signatures, peer="127.0.0.1", **settings):
            services = build_services(Settings(**settings), engine, classifier)
            http = TestClient(create_app(services), "http://localhost", client=(peer, 50000))
            return LocalSite(stack.enter_context(http), services, Worker(engine, classifier))

        yield start


@pytest.fixture
def site(open_site):
    return open_site()


@pytest.fixture
def serve(database_url, tmp_path):
    """Gives a function that takes flags and variables, and starts the real command."""
    servers = []

    def start(*arguments, token=None, **env):
        log = tmp_path / f"server-{len(servers)}.log"
        servers.append(Server(log, {"WHYDOWN_DATABASE_URL": database_url, **env}, arguments, token=token))
        return servers[-1].start()

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="module")
def server(new_database, tmp_path_factory):
    """The real command, shared by a file's tests. Each keeps to names of its own."""
    with new_database() as url:
        port = free_port()
        log = tmp_path_factory.mktemp("server") / "server.log"
        running = Server(log, {"WHYDOWN_DATABASE_URL": url}, ("--forward-port", port)).start()
        running.forward_port = port
        yield running
        running.stop()


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """Gives the paths of a certificate for localhost, and of its key."""
    need("openssl")
    folder = tmp_path_factory.mktemp("tls")
    command = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -keyout key.pem -out cert.pem"
    names = ["-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"]
    subprocess.run([*command.split(), *names], cwd=folder, check=True, capture_output=True)
    return folder / "cert.pem", folder / "key.pem"
