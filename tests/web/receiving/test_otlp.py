import gzip
import json
import zlib

import pytest
from google.protobuf.json_format import ParseDict
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest, ExportLogsServiceResponse

from tests.support.records import POD, traceback
from tests.web.receiving.support import SOURCES, assert_has_the_incident, logged, replay, texts

NOON = 1_773_489_600 * 10**9
PROTOBUF, JSON = "application/x-protobuf", "application/json"
UID = "b2a4c6d8-1e3f-4a5b-8c7d-9e0f1a2b3c4d"


def value(plain):
    if isinstance(plain, dict):
        return {"kvlistValue": {"values": pairs(plain)}}
    return {"intValue": str(plain)} if isinstance(plain, int) else {"stringValue": plain}


def pairs(attributes):
    return [{"key": key, "value": value(plain)} for key, plain in attributes.items()]


def record(body, attributes=None, **fields):
    return {"timeUnixNano": str(NOON), "body": value(body), "attributes": pairs(attributes or {}), **fields}


def request_of(resource, records):
    return {"resourceLogs": [{"resource": {"attributes": pairs(resource)}, "scopeLogs": [{"logRecords": records}]}]}


@pytest.fixture(params=[PROTOBUF, JSON])
def export(request):
    def post(site, resource, *records, **parameters):
        document = request_of(resource, list(records))
        body = json.dumps(document).encode()
        if request.param == PROTOBUF:
            body = ParseDict(document, ExportLogsServiceRequest()).SerializeToString()
        headers = {"Content-Type": request.param, "Content-Encoding": "gzip"}
        reply = site.http.post("/v1/logs", content=gzip.compress(body), headers=headers, params=parameters)
        assert (reply.status_code, reply.headers["content-type"]) == (200, request.param), reply.text
        parsed = ExportLogsServiceResponse()
        return ParseDict(reply.json(), parsed) if request.param == JSON else parsed.FromString(reply.content)

    return post


@pytest.mark.parametrize("encoding", ["zlib", "deflate"])
def test_both_of_the_collectors_names_for_zlib_are_read(site, encoding):
    body = zlib.compress(json.dumps(request_of({}, [record("hello")])).encode())
    headers = {"Content-Type": JSON, "Content-Encoding": encoding}
    replies = [site.http.post("/v1/logs", content=each, headers=headers) for each in (body[:-3], body + body, body)]
    assert [reply.status_code for reply in replies] == [400, 400, 200]
    assert texts(site) == ["hello"]


@pytest.mark.parametrize("name", ["otlp-default.api", "otlp-default.trainer-run0", "otlp-bodykey.trainer-run0"])
def test_a_capture_is_stored_once_as_it_was_logged(site, name):
    source = SOURCES[name.partition(".")[2]]
    for _ in range(2):
        reply = replay(site, name, "/v1/logs")
        assert (reply.status_code, reply.content) == (200, b"")
    # Fluent Bit cuts a line at a NUL.
    assert texts(site) == [text.replace("nul \ufffd byte", "nul ") for *_, text in logged(source)]
    if "bodykey" in name:
        assert [(line["pod"], line["stream"]) for line in site.lines()] == [
            (source.pod, s) for _, s, _ in logged(source)
        ]
    assert_has_the_incident(site, source if "bodykey" in name else source._replace(workload="unknown_service"))


def test_attributes_name_the_run_and_its_workload(site, export):
    pod = {"k8s.namespace.name": "ml", "k8s.container.name": "server", "service.name": "ignored"}
    export(
        site, pod | {"k8s.pod.name": "a", "k8s.replicaset.name": "x", "k8s.deployment.name": "gpt-2"}, record("owner")
    )
    export(site, pod | {"k8s.pod.name": "b", "k8s.job.name": "x", "k8s.cronjob.name": "nightly"}, record("cron"))
    export(site, pod | {"k8s.pod.name": "c", "k8s.pod.labels.whydown.io/workload": "mine"}, record("label"))
    path = {"log.file.path": f"/var/log/pods/ml_{POD}_{UID}/server/0.log", "log.iostream": "stderr"}
    export(site, {"k8s.cluster.name": "east"}, record("path", path))
    export(site, {"k8s.cluster.name": "east", "service.name": "ranker"}, record("service"), cluster="west")
    site.settle()
    keys = ("cluster", "namespace", "workload", "pod", "container", "stream")
    assert {line["text"]: tuple(line[key] for key in keys) for line in site.lines()} == {
        "owner": ("default", "ml", "gpt-2", "a", "server", None),
        "cron": ("default", "ml", "nightly", "b", "server", None),
        "label": ("default", "ml", "mine", "c", "server", None),
        "path": ("east", "ml", "vision", POD, "server", "stderr"),
        "service": ("west", None, "ranker", None, None, None),
    }


def test_each_restart_is_a_run_of_its_own(site, export):
    for restarts in (0, 1, 1):
        export(site, {"k8s.pod.name": POD, "k8s.pod.uid": UID, "k8s.container.restart_count": restarts}, record("up"))
    assert texts(site) == ["up", "up"]


def test_severity_and_exceptions_are_written_as_a_logger_would(site, export):
    stack = {"exception.type": "ModuleNotFoundError", "exception.stacktrace": traceback()}
    export(
        site,
        {"service.name": "vision"},
        record("loading", severityNumber=9),
        record("12:00 WARNING says so itself", severityNumber=13),
        record("slow", severityText="warn"),
        record({"msg": "fields", "n": 0}, severityNumber=9),
        record("load failed", stack, severityNumber=17),
        record("ignored", {"exception.type": "Skip", "exception.message": "no matter"}, severityNumber=5),
    )
    assert texts(site) == [
        *("INFO loading", "12:00 WARNING says so itself", "WARN slow", '{"level": "INFO", "msg": "fields", "n": 0}'),
        *("ERROR load failed", *traceback().splitlines(), "DEBUG ignored", "Skip: no matter"),
    ]
    causes = [
        (each["cause"]["id"], each["count"], each["first_seen"]) for each in site.incidents(cause="deps.module-missing")
    ]
    assert causes == [("deps.module-missing", 1, "2026-03-14T12:00:00Z")]


def test_an_event_in_a_body_is_read_as_one(site, export):
    subject = {"kind": "Pod", "namespace": "ml", "name": POD}
    event = {"reason": "BackOff", "type": "Warning", "message": "Back-off restarting failed container", "count": 2}
    export(site, {}, record({"type": "ADDED", "object": event | {"involvedObject": subject}}))
    assert [(each["workload"], each["cause"]["id"]) for each in site.incidents()] == [("vision", "k8s.crash-loop")]


def test_dropped_lines_are_a_partial_success(open_site, export):
    site = open_site(exclude="namespace=noise")
    assert not export(site, {"k8s.namespace.name": "ml"}, record("a")).HasField("partial_success")
    assert "dropped" in export(site, {"k8s.namespace.name": "noise"}, record("b")).partial_success.error_message
    assert texts(site) == ["a"]


def test_odd_json_records_do_not_fail_their_batch(site):
    odd = [
        {"body": "bare", "timeUnixNano": "soon", "observedTimeUnixNano": NOON, "attributes": 3, "traceId": "5b8e" * 8},
        {"body": {"bytesValue": "aGn/"}, "severityNumber": "SEVERITY_NUMBER_WARN", "attributes": [None, {"key": 1}]},
        {"body": {"arrayValue": {"values": [{"boolValue": True}, {"intValue": "-4"}]}}},
        "words",
    ]
    assert site.http.post("/v1/logs", json=request_of({}, odd)).json() == {}
    assert texts(site) == ["bare", "WARN hi\ufffd", "[true, -4]", "words"]


def test_a_refusal_is_a_status_in_the_encoding_of_the_request(open_site):
    site = open_site()
    reply = site.http.post("/v1/logs", content=b"\x0a\xff", headers={"Content-Type": PROTOBUF})
    assert (reply.status_code, reply.headers["content-type"]) == (400, PROTOBUF)
    assert "not OTLP protobuf" in Status.FromString(reply.content).message
    for body, cause in [
        ("{", "not valid JSON"),
        ('{"resourceSpans": []}', "resourceLogs"),
        ("[" * 10**5, "too deeply"),
    ]:
        reply = site.http.post("/v1/logs", content=body, headers={"Content-Type": JSON})
        assert (reply.status_code, cause in reply.json()["message"]) == (400, True)
    with site.services.intake.budget.share() as other:
        other.resize(2**30)
        reply = site.http.post("/v1/logs", json={})
    assert (reply.status_code, reply.headers["retry-after"]) == (503, "2")
    assert dict(site.services.intake.refusals) == {"bad_request": 4, "unavailable": 1}
    reply = open_site(auth="required").http.post("/v1/logs", content=b"", headers={"Content-Type": PROTOBUF})
    assert (reply.status_code, "token" in Status.FromString(reply.content).message) == (401, True)
