import zlib

import cramjam
import pytest

from tests.support.records import NOON, POD
from tests.support.shippers import LOKI, Line, loki_json, loki_protobuf, post, promtail
from tests.web.dashboard.support import page, words

TIME = int(NOON) * 10**9 + 123_456_000
JSON = {"Content-Type": "application/json"}


def push(site, labels, line="hello", **parameters):
    body = bytes(cramjam.snappy.compress_raw(loki_protobuf([(labels, [(TIME, line, {})])])))
    assert post(site, (LOKI, body, {}), **parameters).status_code == 204


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({"namespace": "ml", "pod": POD, "container": "server"}, ("ml", POD, "server", "vision")),
        ({"instance": f"ml/{POD}:server", "job": "loki.source.kubernetes.pods"}, ("ml", POD, "server", "vision")),
        ({"namespace_name": "ml", "pod_name": POD, "container_name": "server"}, ("ml", POD, "server", "vision")),
        ({"k8s_namespace_name": "ml", "k8s_pod_name": "a", "k8s_deployment_name": "b"}, ("ml", "a", None, "b")),
        ({"namespace": "ml", "pod": POD, "whydown_io_workload": "eyes"}, ("ml", POD, None, "eyes")),
        ({"compose_service": "api", "container_name": "shop-api-1"}, (None, None, "shop-api-1", "api")),
        ({"job": 'a "quoted", job="b"\\', "filename": "/srv/a.log"}, (None, None, None, 'a "quoted", job="b"\\')),
    ],
)
def test_the_labels_of_stock_configurations_say_whose_line_it_is(site, labels, expected):
    push(site, labels)
    (line,) = site.lines(workload=expected[3])
    assert (line["namespace"], line["pod"], line["container"]) == expected[:3]
    assert line["time"] == "2026-03-14T12:00:00.123456Z"
    assert site.get("status")["turned_away"] == []


def test_the_url_names_the_cluster_before_a_label_does(site):
    push(site, {"job": "a", "cluster": "east"})
    push(site, {"job": "a", "cluster": "east"}, cluster="west")
    assert {line["cluster"] for line in site.lines()} == {"east", "west"}


def test_a_stream_that_names_nobody_is_kept_and_shown(site):
    push(site, {"team": "vision", "tier": "gpu"})
    assert [line["text"] for line in site.lines()] == ["hello"]
    assert "no label names a pod or a service: team, tier" in words(page(site, "/workloads"))


def test_bytes_that_are_not_text_and_odd_entries_do_not_fail_a_batch(site):
    push(site, {"job": "a"}, b"caf\xe9\0")
    body = b'{"streams": [{"stream": {"job": "b"}, "values": [["soon", "x"], ["%d", {"a": 1}]]}]}' % TIME
    assert post(site, (LOKI, body, JSON)).status_code == 204
    assert {line["text"] for line in site.lines()} == {"caf\ufffd\ufffd", '["soon", "x"]', '{"a": 1}'}


def test_deflate_has_no_header_as_loki_reads_it(site):
    body = zlib.compress(loki_json([({"job": "a"}, [(TIME, "hello", {})])]), wbits=-15)
    assert post(site, (LOKI, body, JSON | {"Content-Encoding": "deflate"})).status_code == 204
    assert len(site.lines()) == 1


@pytest.mark.parametrize(
    ("body", "headers", "status", "cause"),
    [
        (b'{"streams": []}', {}, 400, "Content-Type: application/json"),
        (b'{"lines": []}', JSON, 400, "no list named streams"),
        (b'{"streams": [{"entries": []}]}', JSON, 400, "values"),
        (bytes(cramjam.snappy.compress_raw(b"\x0a\x7f")), {}, 400, "not Loki's protobuf"),
        (b"\x81\x80\x80\x20", {}, 413, "64 MiB"),
    ],
)
def test_a_body_that_cannot_be_read_is_refused_with_its_cause_and_counted(site, body, headers, status, cause):
    reply = post(site, (LOKI, body, headers))
    assert reply.status_code == status and cause in reply.json()["detail"]
    assert [each["count"] for each in site.get("status")["turned_away"]] == [1]


def test_a_token_is_needed_and_keeps_to_its_namespaces(serve):
    token = "a-token-for-this-test-0123456789"
    server = serve(WHYDOWN_TOKENS=f"{token} scopes=ingest namespaces=ml")
    statuses = [post(server, promtail([Line(TIME, "hello")])).status_code]
    server.http.auth = ("promtail", token)
    statuses += [post(server, promtail([Line(TIME, "hello", namespace=name)])).status_code for name in ("ml", "shop")]
    assert statuses == [401, 204, 403]
