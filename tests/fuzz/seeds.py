"""Real inputs for the fuzzer to start from."""

import io
import json
import tarfile
import zipfile
from collections.abc import Iterator

import cramjam
import msgpack
from google.protobuf.json_format import MessageToJson
from google.protobuf.message import DecodeError
from opentelemetry.proto.logs.v1.logs_pb2 import LogsData

from ingest.compression import decompress
from tests.classifier.support import NOW, catalog
from tests.fuzz.targets import DECODERS, decoder_of
from tests.support import shippers
from tests.support.paths import SAMPLES

_CAPTURES = SAMPLES / "fluent-bit"


def examples() -> list[bytes]:
    every = [example for cause in catalog().causes.values() for example in (*cause.examples, *cause.near_misses)]
    return [(example if isinstance(example, str) else example.log).encode() for example in every]


def for_reader() -> Iterator[bytes]:
    yield from examples()
    for path in sorted([*SAMPLES.glob("servers/*"), *SAMPLES.glob("kubernetes/*")]):
        lines = path.read_bytes().splitlines(keepends=True)
        yield from (b"".join(part) for part in (lines[:30], lines[-40:]))
    yield from _objects()
    for log in examples()[::20]:
        rows = [{"timestamp": 1_798_000_000 - n, "message": line} for n, line in enumerate(log.decode().splitlines())]
        yield json.dumps(rows).encode()
        yield "\n".join(json.dumps({"level": "error"} | row) for row in rows).encode()
        yield "\n".join(["timestamp,message", *("{timestamp},{message}".format(**row) for row in rows)]).encode()
        yield b"".join(b"2026-01-01T00:00:00.1Z stderr P %s\n" % line for line in log.splitlines())
        yield b"$ kubectl logs -n ml web-0 -c app\n" + log
        yield log.decode().encode("utf-16")
        yield bytes(cramjam.gzip.compress(log))


def for_exports() -> Iterator[bytes]:
    for log in examples()[::30]:
        rows = [{"timestamp": 1_798_000_000 - n, "message": line} for n, line in enumerate(log.decode().splitlines())]
        yield from (
            json.dumps(each, indent=indent).encode() for each in (rows, {"events": rows}) for indent in (None, 1)
        )
        yield "\n".join(map(json.dumps, rows)).encode()
        table = ['{timestamp}; ERROR; "{message}"'.format(**row) for row in rows]
        yield "\r\n".join(["sep=;", "Timestamp; Level; Message", *table]).encode()
    yield from _objects()[::4]


def for_archives() -> Iterator[bytes]:
    files = {"a/pod.log": examples()[0][:300], "b.log.gz": bytes(cramjam.gzip.compress(b"a line\n")), "é" * 60: b""}
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as zipped:
            for name, content in files.items():
                zipped.writestr(name, content)
        yield packed.getvalue()
    for form in (tarfile.GNU_FORMAT, tarfile.PAX_FORMAT):
        with tarfile.open(fileobj=(tar := io.BytesIO()), mode="w", format=form) as tarred:
            for name, content in (files | {"inner.zip": packed.getvalue()}).items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                tarred.addfile(member, io.BytesIO(content))
        yield from (bytes(pack(tar.getvalue())) for pack in (bytes, cramjam.gzip.compress, cramjam.zstd.compress))


def for_decoders() -> Iterator[bytes]:
    return (bytes([list(DECODERS).index(decoder)]) + body for decoder, body in _bodies())


def for_loki() -> Iterator[bytes]:
    return (seed for seed in for_decoders() if decoder_of(seed).startswith("loki"))


def _other_shippers() -> Iterator[tuple[str, bytes]]:
    for log in examples()[::40]:
        lines = [shippers.Line(NOW * 1000 + n, text) for n, text in enumerate(log.decode().splitlines())]
        yield from (
            ("loki-protobuf", decompress(each(lines)[1], "snappy")) for each in (shippers.promtail, shippers.alloy)
        )
        yield "loki-json", decompress(shippers.loki_client(lines)[1], "gzip")
        yield "deflate", shippers.vector(lines)[1]
        yield "json", decompress(shippers.vector(lines)[1], "deflate")
        yield "msgpack", shippers.fluentd(lines)[1]
        yield "msgpack", b"".join(map(msgpack.packb, shippers.docker_records(lines[0], ends=False)))
    for labels in ({"instance": "ml/a-0:b", "cluster": "c"}, {"job": "a", "host": "b"}, {"pod_template_hash": "a"}):
        yield "loki-protobuf", shippers.loki_protobuf([(labels, [(NOW * 1000, "a\nb", {"pod": "a-a-b"})])])
        yield "loki-json", shippers.loki_json([(labels, [(NOW * 1000, "a\nb", {"trace_id": "1"})])])


def _objects() -> list[bytes]:
    return [line for path in sorted(SAMPLES.glob("kubernetes/watch-*")) for line in path.read_bytes().splitlines()[::3]]


def _bodies() -> Iterator[tuple[str, bytes]]:
    yield from _other_shippers()
    for path in sorted(_CAPTURES.glob("*.bin")):
        body = path.read_bytes()
        kinds = ("forward", "otlp", "gzip", "zstd", "snappy", "msgpack", "default")
        kind = next((kind for kind in kinds if kind in path.name), "json")
        if kind == "otlp":
            yield "otlp-protobuf", body
            try:
                logs = LogsData.FromString(body)
            except DecodeError:
                continue  # It holds bytes that are not UTF-8.
            del logs.resource_logs[1:], logs.resource_logs[0].scope_logs[0].log_records[2:]
            yield "otlp-protobuf", logs.SerializeToString()
            yield "otlp-json", MessageToJson(logs, indent=None).encode()
        else:
            yield kind.replace("default", "msgpack"), body
        if body.startswith(b"[{"):
            records = json.loads(body.decode(errors="replace"), strict=False)[:2]
            entries = [[[msgpack.ExtType(0, b"\x6b\x00\x00\x00\x00\x10\x00\x00"), {}], record] for record in records]
            yield "json", json.dumps(records).encode()
            yield "msgpack", b"".join(map(msgpack.packb, entries))
            yield "forward", msgpack.packb(["tag", entries, {"chunk": "id"}]) + msgpack.packb(["tag", *entries[0]])
    yield from (("kubernetes", line) for line in _objects())
    gpus = {"allocatable": {"nvidia.com/gpu": "7"}, "capacity": {"nvidia.com/gpu": "8"}}
    yield "kubernetes", json.dumps({"apiVersion": "v1", "kind": "NodeList", "items": [{"status": gpus}]}).encode()
    yield "census", b'{"namespace":"ml","time":"2026-01-01T00:00:00Z","uids":["a"]}'
    for log in (*examples()[::40], b'password="hunter2" prompt: "hi" Authorization: Bearer abc123 https://a:b@c'):
        yield "json", json.dumps({"log": log.decode(), "container_id": "abc", "container_name": "/web"}).encode()
