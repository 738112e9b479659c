import psycopg
import pytest
import sqlalchemy as sa

from store.database.connection import OUTAGES, cursor_of


def test_a_connection_that_is_stuck_in_a_pipeline_is_replaced_without_an_error_in_the_log(engine, caplog):
    with pytest.raises(OUTAGES), engine.begin() as connection:
        cursor_of(connection).execute("SELECT 1").connection.pgconn.enter_pipeline_mode()
        raise psycopg.OperationalError("cannot exit pipeline mode while busy")
    with engine.connect() as connection:
        assert connection.scalar(sa.text("SELECT 1")) == 1
    assert [record.getMessage() for record in caplog.records if record.levelname == "ERROR"] == []
