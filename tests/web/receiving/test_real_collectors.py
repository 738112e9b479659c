"""Real Fluent Bit and the OpenTelemetry SDK. The outputs come from the docs, so that those are tested too."""

import contextlib
import os
import re
import shutil
import signal
import ssl
import subprocess
from pathlib import Path

import pytest
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
from opentelemetry.logs import SeverityNumber
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import BatchLogRecordProcessor
from opentelemetry.sdk.resources import Resource

from tests.support.paths import ROOT
from tests.support.records import traceback
from tests.support.sites import eventually, free_port
from tests.web.receiving.support import CAPTURES, SOURCES, assert_has_the_incident, logged, texts

TOKEN = "a-token-for-this-test-0123456789"
needs_fluent_bit = pytest.mark.skipif(not shutil.which("fluent-bit"), reason="fluent-bit is not on PATH")


def documented_output(name):
    return re.search(rf"\[OUTPUT\]\n +Name +{name}\n(?: +.*\n)+", (ROOT / "docs/collectors.md").read_text())[0]


@contextlib.contextmanager
def fluent_bit(folder, port, *, cluster="default", output=None):
    """Runs the shipped configuration on `folder`, with the pods' metadata read from files."""
    (folder / "state").mkdir(exist_ok=True)
    config = (ROOT / "deploy/fluent-bit.conf").read_text()
    config = config.replace("/var/log/", f"{folder}/var/log/").replace("/var/lib/fluent-bit", f"{folder}/state")
    prefix = f"kube{folder}/var/log/containers/".replace("/", ".")
    kubernetes = f"Kube_Tag_Prefix {prefix}", f"Kube_Meta_Preload_Cache_Dir {CAPTURES}/input/meta"
    nowhere = f"Kube_URL http://127.0.0.1:{free_port()}", f"Kube_Token_File {folder}/none", "DNS_Retries 0"
    config = re.sub(r"Name +kubernetes", lambda found: "\n    ".join([found[0], *kubernetes, *nowhere]), config)
    (folder / "fluent-bit.conf").write_text(config.partition("[OUTPUT]")[0] + output if output else config)
    names = {"HOST": "127.0.0.1", "PORT": str(port), "CLUSTER": cluster, "TOKEN": TOKEN}
    env = {"PATH": os.environ["PATH"], **{f"WHYDOWN_{name}": value for name, value in names.items()}}
    with (folder / "fluent-bit.out").open("a") as said:
        process = subprocess.Popen(["fluent-bit", "-c", folder / "fluent-bit.conf"], env=env, stdout=said, stderr=said)
    try:
        yield
    finally:
        process.kill()
        process.wait()
        print((folder / "fluent-bit.out").read_text()[-3000:])


def lay_out(folder, *names):
    containers = folder / "var/log/containers"
    containers.mkdir(parents=True)
    return [Path(shutil.copy(SOURCES[name].path, containers)) for name in names]


@needs_fluent_bit
def test_the_shipped_configuration_stores_every_line_once_through_a_server_kill(serve, tmp_path):
    server = serve(token=TOKEN, WHYDOWN_TOKENS=f"{TOKEN} scopes=admin")
    *_, growing = lay_out(tmp_path, *SOURCES)
    (growing.parent / f"whydown-0_ops_whydown-{'0' * 64}.log").write_text("2026-03-14T09:00:00Z stdout F own line\n")
    written = []

    def write():
        with growing.open("a") as file:
            for line in ["GET /ping 200"] * 10_000 + traceback().splitlines():
                file.write(f"2026-03-14T10:00:{len(written) / 1000:012.9f}Z stderr F {line}\n")
                written.append(line)

    def is_all_stored():
        return server.get("status")["lines_stored"] >= len(written) + sum(
            len(logged(each)) for each in SOURCES.values()
        )

    with fluent_bit(tmp_path, server.port, cluster="east"):
        write()
        eventually(is_all_stored)
        write()
        server.stop(signal.SIGKILL)
        write()
        eventually(lambda: "failed to flush" in (tmp_path / "fluent-bit.out").read_text())
        server.start()
        write()
        eventually(is_all_stored)
    for name in ("api", "web"):
        assert texts(server, cluster="east", workload=name) == [text for *_, text in logged(SOURCES[name])]
        assert_has_the_incident(server, SOURCES[name], workload=name)
    earlier = [text for name in ("trainer-run0", "trainer-run1") for *_, text in logged(SOURCES[name])]
    assert texts(server, workload="trainer") == earlier + written
    assert texts(server, namespace="ops") == []
    incidents = server.incidents(workload="trainer")
    assert {each["cause"]["id"]: each["count"] for each in incidents} == {"deps.module-missing": 4, "unknown": 1}
    assert {node for each in incidents for node in each["nodes"]} == {"node-1"}


def assert_delivers(folder, server, port, name, output):
    source = SOURCES[name]
    names = {"namespace": source.namespace, "workload": source.workload}
    lay_out(folder, name)
    with fluent_bit(folder, port, output=output):
        eventually(lambda: len(server.lines(**names)) >= len(logged(source)), 30)
    stored = [(line["stream"], line["text"]) for line in server.lines(**names)]
    assert stored == [line[1:] for line in logged(source)]
    assert_has_the_incident(server, source, **names)


@needs_fluent_bit
def test_fluent_bit_delivers_over_forward(server, tmp_path):
    plain = re.sub(r" +(?:Shared_Key|tls).*\n", "", documented_output("forward"))
    assert_delivers(tmp_path, server, server.forward_port, "api", plain)
    assert "[error] [output" not in (tmp_path / "fluent-bit.out").read_text()


@needs_fluent_bit
def test_fluent_bit_delivers_over_forward_with_a_shared_key_and_tls(site, open_forward, certificate, tmp_path):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*certificate)
    output = documented_output("forward").replace("${WHYDOWN_FORWARD_SHARED_KEY}", TOKEN)
    assert_delivers(tmp_path, site, open_forward(TOKEN, tls).port, "api", f"{output}    tls.ca_file {certificate[0]}\n")


@needs_fluent_bit
def test_fluent_bit_delivers_over_otlp(server, tmp_path):
    assert_delivers(tmp_path, server, server.port, "trainer-run0", documented_output("opentelemetry"))


def test_the_opentelemetry_sdk_delivers_exceptions(server):
    provider = LoggerProvider(Resource({"service.name": "ranker", "k8s.cluster.name": "lab"}))
    exporter = OTLPLogExporter(f"{server.url}/v1/logs", compression=Compression.Gzip)
    provider.add_log_record_processor(BatchLogRecordProcessor(exporter))
    logger = provider.get_logger("ranker")
    for _ in range(3):
        logger.emit(body="loading the model", severity_number=SeverityNumber.INFO)
        try:
            __import__("absent_tokenizer")
        except ImportError as error:
            logger.emit(body="the model did not load", severity_number=SeverityNumber.ERROR, exception=error)
    provider.shutdown()
    (incident,) = server.incidents(cluster="lab")
    assert (incident["workload"], incident["count"], incident["facts"]["module"]) == ("ranker", 3, "absent_tokenizer")
    assert texts(server, cluster="lab")[:2] == ["INFO loading the model", "ERROR the model did not load"]
