import json
import socket
import ssl
import subprocess

import httpx
import pytest
import sqlalchemy as sa

from tests.support.records import records, traceback
from tests.support.sites import WHYDOWN, eventually, run_whydown
from tests.whydown.cli.support import OWN_CAUSE


def test_sigterm_lets_an_upload_finish_and_empties_the_queue(serve, engine):
    server = serve()
    server.send(traceback())
    server.settle()
    body = traceback("OSError: at the last moment", "late").encode()
    with socket.create_connection(("127.0.0.1", server.port)) as upload:
        head = f"POST /api/v1/ingest/text HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n"
        upload.sendall(head.encode() + b"Expect: 100-continue\r\n\r\n")
        assert b" 100 " in upload.recv(1000)
        server.process.terminate()
        eventually(lambda: socket.socket().connect_ex(("127.0.0.1", server.port)))
        upload.sendall(body)
        assert b" 200 " in upload.recv(1000)
    assert server.process.wait(60) == 0
    with engine.connect() as connection:
        assert connection.scalar(sa.text("SELECT count(*) FROM incident_summary")) == 2
    assert {json.loads(line)["level"] for line in server.log.read_text().splitlines()} == {"info"}


def test_ingest_and_classification_run_apart_and_outlast_an_outage(serve, engine, database_url):
    server = serve("--no-worker")
    server.send(traceback())
    assert server.get("status")["lines_pending"] == 6
    with subprocess.Popen([*WHYDOWN, "worker", "--database-url", database_url]) as worker:
        try:
            assert len(server.incidents()) == 1
            admin = sa.create_engine(engine.url.set(database="postgres"), poolclass=sa.NullPool)
            name, batch = engine.url.database, records(traceback(), pod="other-0")
            with admin.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
                connection.execute(sa.text(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false"))
                connection.execute(
                    sa.text(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'")
                )
                assert server.http.post("/api/v1/ingest/fluent-bit", json=batch).status_code == 503
                assert [server.http.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
                assert "whydown_database_up 0" in server.http.get("/metrics").text
                connection.execute(sa.text(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true"))
            assert server.http.post("/api/v1/ingest/fluent-bit", json=batch).status_code == 200
            assert len(server.incidents()) == 2
        finally:
            worker.terminate()
    assert worker.returncode == 0


def test_tokens_from_the_command_work_over_tls(serve, database_url, certificate):
    chain, key = certificate
    server = serve("--tls-cert", chain, "--tls-key", key, "--no-worker", WHYDOWN_AUTH="required")
    env = {"WHYDOWN_DATABASE_URL": database_url}
    token = run_whydown("token", "create", "grafana", "--scope", "read", "--namespace", "ml", env=env).stdout.strip()

    def status():
        url, headers = f"https://127.0.0.1:{server.port}/api/v1/status", {"Authorization": f"Bearer {token}"}
        return httpx.get(
            url, headers=headers, verify=ssl.create_default_context(cafile=chain), trust_env=False
        ).status_code

    assert status() == 200
    run_whydown("token", "revoke", "grafana", env=env, check=True)
    assert status() == 401
    assert run_whydown("token", "list", env=env).stdout.split()[-6:] == ["1", "grafana", "read", "all", "ml", "revoked"]


def test_reclassify_keeps_ids_and_triage(site, database_url, tmp_path):
    site.send(traceback("ValueError: the widget is upside down") * 3 + traceback("ValueError: something else"), step=10)
    (before,) = site.incidents()
    site.patch(before, status="acknowledged")
    (tmp_path / "widget.yaml").write_text(OWN_CAUSE)
    run_whydown("reclassify", "--causes", tmp_path, "--database-url", database_url, check=True)
    found = {
        each["cause"]["id"]: (each["id"] == before["id"], each["status"], each["count"]) for each in site.incidents()
    }
    assert found == {"shop.upside-down": (True, "acknowledged", 3), "unknown": (False, "open", 1)}


@pytest.mark.parametrize(
    ("env", "words"),
    [
        ({"WHYDOWN_KEEP_LOGS": "a while"}, "WHYDOWN_KEEP_LOGS: must be a length of time"),
        ({"WHYDOWN_DATABASE_URL": "mysql://localhost/logs"}, "must be Postgres"),
        ({"WHYDOWN_EXCLUDE": "colour=red"}, "'colour=red' is not NAME=PATTERN"),
        ({"WHYDOWN_TOKENS": "short scopes=read"}, "shorter than 16"),
        ({"WHYDOWN_AUTH": "required", "WHYDOWN_FORWARD_PORT": "0"}, "WHYDOWN_FORWARD_SHARED_KEY"),
    ],
)
def test_a_bad_setting_is_named(database_url, env, words):
    done = run_whydown("serve", "--port", "0", env={"WHYDOWN_DATABASE_URL": database_url, **env}, timeout=60)
    assert (done.returncode, words in done.stderr, "Traceback" in done.stderr) == (2, True, False), done.stderr
