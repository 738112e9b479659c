import signal
import stat
from pathlib import Path

import pytest
import sqlalchemy as sa

from store.database.connection import StoreError, create_engine
from store.embedded import embedded_postgres
from tests.support.records import traceback
from tests.support.sites import Server, eventually, run_whydown

pytestmark = pytest.mark.usefixtures("postgres_binaries")


def test_it_works_under_a_long_private_path_with_spaces_and_opens_nothing(tmp_path, postgres_binaries):
    private = tmp_path / "my files"
    private.mkdir(mode=0o700)
    with embedded_postgres(private / ("long " * 30), postgres_binaries) as url:
        engine = create_engine(url)
        with engine.connect() as connection:
            assert connection.scalar(sa.text("SHOW listen_addresses")) == ""
        engine.dispose()
        assert stat.S_IMODE(Path(url.query["host"]).stat().st_mode) == 0o700
    assert stat.S_IMODE(private.stat().st_mode) == 0o700


def test_it_is_shared_stops_with_a_killed_parent_and_keeps_its_data(tmp_path):
    data = tmp_path / "data"
    server = Server(tmp_path / "server.log", {}, ["--data-dir", data]).start()
    try:
        server.send(traceback())
        assert run_whydown("token", "create", "ci", "--scope", "read", "--data-dir", data).stdout.startswith("wd_")
        assert [token["name"] for token in server.get("tokens")["tokens"]] == ["ci"]
        server.stop(signal.SIGKILL)
        eventually(lambda: not (data / "postgres" / "postmaster.pid").exists())
        assert len(server.start().incidents()) == 1
    finally:
        assert server.stop() == 0
    assert not (data / "postgres" / "postmaster.pid").exists()


def test_data_of_another_major_version_gets_the_command_that_mends_it(tmp_path):
    (tmp_path / "postgres").mkdir()
    (tmp_path / "postgres" / "PG_VERSION").write_text("99\n")
    with pytest.raises(StoreError, match="apt install postgresql-99"), embedded_postgres(tmp_path):
        pass


def test_no_binaries_gets_the_command_that_mends_it(tmp_path):
    with pytest.raises(StoreError, match="conda install"), embedded_postgres(tmp_path, binaries=tmp_path):
        pass
