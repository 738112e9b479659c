from urllib.parse import quote

import psycopg
import pytest
import sqlalchemy as sa

from store.database.connection import OUTAGES, StoreError, create_engine, cursor_of
from tests.support.sites import run_whydown


def test_a_connection_that_is_stuck_in_a_pipeline_is_replaced_without_an_error_in_the_log(engine, caplog):
    with pytest.raises(OUTAGES), engine.begin() as connection:
        cursor_of(connection).execute("SELECT 1").connection.pgconn.enter_pipeline_mode()
        raise psycopg.OperationalError("cannot exit pipeline mode while busy")
    with engine.connect() as connection:
        assert connection.scalar(sa.text("SELECT 1")) == 1
    assert [record.getMessage() for record in caplog.records if record.levelname == "ERROR"] == []


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://{user}@{folder}/{name}",
        "postgres://{user}:p%40ss@%2Fnowhere:5433,{folder}:5432/{name}?target_session_attrs=read-write",
        "postgresql+psycopg://{user}@%2Fnowhere,{folder}/{name}",
        "postgresql://{user}:p%40s,s@/{name}?host={folder}",
        "host={host} user={user} dbname={name}",
    ],
)
def test_the_urls_that_libpq_takes_connect(engine, form):
    host, name = engine.url.query["host"], engine.url.database
    other = create_engine(form.format(user=engine.url.username, host=host, folder=quote(host, safe=""), name=name))
    with other.connect() as connection:
        settings = connection.execute(sa.text("SELECT current_database(), current_setting('application_name')")).one()
    other.dispose()
    assert settings == (name, "whydown")


def test_a_url_that_cannot_be_read_is_not_quoted():
    with pytest.raises(StoreError, match="not of the form") as raised:
        create_engine("postgresql://app:hunter2%zz@a,b/whydown")
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("right", ["CREATE", "ALL"])
def test_a_role_with_no_right_to_the_schema_is_told_what_to_grant(new_database, right):
    with new_database(empty=True) as url:
        admin, role = create_engine(url), f"lacks_{right.lower()}"
        env = {"WHYDOWN_DATABASE_URL": admin.url.set(drivername="postgresql", username=role).render_as_string(False)}
        with admin.begin() as connection:
            connection.exec_driver_sql(f"CREATE ROLE {role} LOGIN; REVOKE {right} ON SCHEMA public FROM PUBLIC")
        refused = run_whydown("migrate", env=env)
        assert refused.returncode == 2 and "GRANT USAGE, CREATE ON SCHEMA public" in " ".join(refused.stderr.split())
        with admin.begin() as connection:
            connection.exec_driver_sql(f"GRANT USAGE, CREATE ON SCHEMA public TO {role}")
        admin.dispose()
        assert run_whydown("migrate", env=env).returncode == 0
