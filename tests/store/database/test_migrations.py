import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from store.database import schema
from store.database.tables import metadata
from tests.support.paths import ROOT
from tests.support.records import NOON, traceback
from tests.support.sites import run_whydown

REVISIONS = [script.revision for script in ScriptDirectory(ROOT / "migrations").walk_revisions()]


@pytest.fixture
def database_url(new_database):
    with new_database(empty=True) as url:
        yield url


def test_the_migrations_add_up_to_the_tables(site_after_upgrade):
    site = site_after_upgrade()
    site.send("a line, so that there is a partition")
    with site.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts=schema.migration_options())
        assert compare_metadata(context, metadata) == []


@pytest.fixture
def site_after_upgrade(engine, open_site):
    def upgrade_and_open():
        schema.upgrade(engine)
        return open_site()

    return upgrade_and_open


@pytest.mark.parametrize("revision", REVISIONS)
def test_what_an_earlier_revision_stored_opens_whole(engine, site_after_upgrade, revision):
    schema.upgrade(engine, "0001")
    with engine.begin() as connection:
        connection.connection.execute((Path(__file__).parent / "stored_by_0001.sql").read_text())
    schema.upgrade(engine, revision)
    site = site_after_upgrade()
    (stored,) = site.get("incidents")["incidents"]
    assert (stored["count"], stored["status"], stored["facts"]["module"]) == (2, "acknowledged", "cv2")
    assert site.get(f"incidents/{stored['id']}/history")["history"][-1]["detail"] == "rebuilding"
    assert [rule["namespace"] for rule in site.get("mute-rules")["rules"]] == ["dev"]
    assert [line["text"] for line in site.lines()][1:] == traceback().splitlines() * 3
    assert site.send(traceback(), start=NOON + 100)["duplicates"] == 6
    site.send(traceback(), start=NOON + 200)
    assert [(each["id"], each["count"], each["status"]) for each in site.incidents()] == [
        (stored["id"], 4, "acknowledged")
    ]
    assert len(site.get(f"incidents/{stored['id']}/failures")["failures"]) == 4


def test_replicas_that_start_together_migrate_once(engine, database_url):
    with ThreadPoolExecutor() as pool:
        done = list(pool.map(lambda _: run_whydown("migrate", "--database-url", database_url), range(3)))
    assert [each.returncode for each in done] == [0, 0, 0], done
    with engine.connect() as connection:
        assert connection.scalars(sa.text("SELECT * FROM alembic_version")).all() == REVISIONS[:1]


def test_older_code_refuses_a_newer_schema(engine, database_url):
    schema.upgrade(engine)
    with engine.begin() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    done = run_whydown("serve", "--port", "0", "--database-url", database_url, timeout=60)
    assert (done.returncode, "newer than this whydown" in done.stderr) == (2, True)


def test_the_alembic_command_works(engine, database_url):
    command = [sys.executable, "-m", "alembic", "upgrade", "head"]
    subprocess.run(command, cwd=ROOT, env={**os.environ, "WHYDOWN_DATABASE_URL": database_url}, check=True)
    with engine.connect() as connection:
        assert schema.is_current(connection)
