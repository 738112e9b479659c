"""Real Fluent Bit, Fluentd and the OpenTelemetry SDK. The outputs come from the docs, so that those are tested too."""

import contextlib
import gzip
import os
import re
import shutil
import signal
import ssl
import subprocess
import time
from pathlib import Path

import pytest
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
from opentelemetry.logs import SeverityNumber
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import BatchLogRecordProcessor
from opentelemetry.sdk.resources import Resource

from tests.support.paths import ROOT
from tests.support.programs import need
from tests.support.records import traceback
from tests.support.shippers import UID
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
    config = config.replace("kube.var.log.", f"kube{folder}/var/log/".replace("/", "."))
    shutil.copy(ROOT / "deploy/fluent-bit-parsers.conf", folder)
    metadata = f"Kube_Meta_Preload_Cache_Dir {CAPTURES}/input/meta"
    nowhere = f"Kube_URL http://127.0.0.1:{free_port()}", f"Kube_Token_File {folder}/none", "DNS_Retries 0"
    config = re.sub(r"Name +kubernetes", lambda found: "\n    ".join([found[0], metadata, *nowhere]), config)
    (folder / "fluent-bit.conf").write_text(config.partition("[OUTPUT]")[0] + output if output else config)
    names = {"HOST": "127.0.0.1", "PORT": str(port), "CLUSTER": cluster, "TOKEN": TOKEN}
    env = {"PATH": os.environ["PATH"], **{f"WHYDOWN_{name}": value for name, value in names.items()}}
    with (folder / "fluent-bit.out").open("a") as said:
        process = subprocess.Popen(["fluent-bit", "-c", folder / "fluent-bit.conf"], env=env, stdout=said, stderr=said)
    try:
        yield process
    finally:
        process.kill()
        process.wait()
        print((folder / "fluent-bit.out").read_text()[-3000:])


def pod_log(folder, namespace, pod, container, restarts=0):
    path = folder / f"var/log/pods/{namespace}_{pod}_{UID}/{container}/{restarts}.log"
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def lay_out(folder, *names):
    def place(name):
        source = SOURCES[name]
        return pod_log(folder, source.namespace, source.pod, source.workload, int(name.endswith("run1")))

    return [Path(shutil.copy(SOURCES[name].path, place(name))) for name in names]


@needs_fluent_bit
def test_no_line_is_lost_or_doubled_when_the_kubelet_rotates_with_fluent_bit_up_or_down(server, tmp_path):
    path, written = pod_log(tmp_path, "ml", "rotor-0", "server"), []

    def write():
        with path.open("a") as file:
            for _ in range(50):
                written.append(f"line {len(written)}")
                file.write(f"2026-03-14T10:00:{len(written) / 1000:012.9f}Z stdout F {written[-1]}\n")

    def rotate():
        for older in path.parent.glob("0.log.*[0-9]"):
            older.with_name(f"{older.name}.gz").write_bytes(gzip.compress(older.read_bytes()))
            older.unlink()
        path.rename(f"{path}.20260314-{len(written):06}")
        write()

    def wait_for_all():
        eventually(lambda: set(texts(server, workload="rotor")) >= set(written))

    write()
    with fluent_bit(tmp_path, server.port):
        wait_for_all()
        rotate()
        wait_for_all()
        time.sleep(13)  # By default Fluent Bit would by now have forgotten the rotated file, and read it again.
    write()
    rotate()
    with fluent_bit(tmp_path, server.port) as process:
        wait_for_all()
        for _ in range(2):
            rotate()
            wait_for_all()
        opened = Path(f"/proc/{process.pid}/fd")
        eventually(lambda: not any("(deleted)" in os.path.realpath(each) for each in opened.iterdir()))
    assert texts(server, workload="rotor") == written


@needs_fluent_bit
def test_the_shipped_configuration_stores_every_line_once_through_a_server_kill(serve, tmp_path):
    server = serve(token=TOKEN, WHYDOWN_TOKENS=f"{TOKEN} scopes=admin")
    *_, growing = lay_out(tmp_path, *SOURCES)
    pod_log(tmp_path, "ops", "whydown-0", "whydown").write_text("2026-03-14T09:00:00Z stdout F own line\n")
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


@needs_fluent_bit
def test_fluent_bit_delivers_as_it_would_to_loki(server, tmp_path):
    assert_delivers(tmp_path, server, server.port, "web", documented_output("loki"))


def test_fluentd_delivers_by_its_recipe(site, open_forward, tmp_path):
    need("fluentd")
    (path,) = lay_out(tmp_path, "trainer-run0")
    source = f"""
        <source>
          @type tail
          path {path}
          tag kubernetes.*
          read_from_head true
          <parse>
            @type regexp
            expression /^(?<time>\\S+) (?<stream>\\S+) (?<logtag>\\S+) (?<message>.*)$/
            time_format %Y-%m-%dT%H:%M:%S.%N%z
          </parse>
        </source>
    """
    recipe = (ROOT / "deploy/shippers/fluentd.conf").read_text().replace("/var/log/", f"{tmp_path}/")
    recipe = recipe.replace("host whydown", "host 127.0.0.1").replace("24224", str(open_forward(TOKEN).port))
    (tmp_path / "fluentd.conf").write_text(source + recipe)
    command = ["fluentd", "--no-supervisor", "-c", tmp_path / "fluentd.conf"]
    expected = logged(SOURCES["trainer-run0"])
    with subprocess.Popen(command, env=os.environ | {"WHYDOWN_FORWARD_SHARED_KEY": TOKEN}) as fluentd:
        try:
            eventually(lambda: len(site.lines()) >= len(expected))
        finally:
            fluentd.kill()
    assert [(line["stream"], line["text"]) for line in site.lines()] == [line[1:] for line in expected]
    assert_has_the_incident(site, SOURCES["trainer-run0"], namespace="ml")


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
