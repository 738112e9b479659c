"""What is fuzzed, and what must hold for any input. Needs no atheris, so that tests can replay a finding."""

import contextlib
import io
import re
from collections.abc import Callable, Iterable
from functools import cache

import msgspec

from classifier.classifier import Classifier
from classifier.scan import Scan
from ingest import timestamps
from ingest.chunk import Chunk, Origin, Run
from ingest.cleaning import CUT_MARK
from ingest.collectors import fluent_bit, forward, kubernetes, loki, otlp
from ingest.collectors.pieces import join_pieces
from ingest.collectors.uploads import Upload, read_upload
from ingest.compression import decompress
from ingest.errors import BadInput
from ingest.files.bundles import File, files_in
from ingest.files.text import read_log, with_digest
from ingest.limits import MAX_BODY_BYTES, MAX_LINE_BYTES
from ingest.naming.nodes import attribute_to_node
from ingest.prepare import Preparer
from tests.classifier.support import NOW, catalog

_STRETCHED = re.compile(rb"<<<(.{1,40}?)>>>", re.DOTALL)
_STRETCHED_BYTES = 2**17
_preparer = cache(Preparer)


def _forward(body: bytes) -> Iterable[Chunk]:
    framer = forward.Framer()
    for part in (body[: len(body) // 2], body[len(body) // 2 :]):
        framer.feed(part)
        while messages := framer.take():
            forward.pong(messages[0], b"nonce", "key")
            for batch in forward.read_messages(messages):
                yield from batch.chunks("default", NOW)


def _fluent_bit(encoding: str) -> Callable[[bytes], Iterable[Chunk]]:
    return lambda body: fluent_bit.read_batch(decompress(body, encoding), tag="kube", cluster="default", received=NOW)


def _census(body: bytes) -> Iterable[Chunk]:
    timestamps.from_datetime(kubernetes.read_census(body).time)
    return []


DECODERS: dict[str, Callable[[bytes], Iterable[Chunk]]] = {
    "json": _fluent_bit(""),
    "msgpack": _fluent_bit(""),
    **{encoding: _fluent_bit(encoding) for encoding in ("gzip", "zstd", "snappy")},
    "forward": _forward,
    "otlp-protobuf": lambda body: otlp.read_logs(body, is_json=False, cluster="", received=NOW),
    "otlp-json": lambda body: otlp.read_logs(body, is_json=True, cluster="", received=NOW),
    "kubernetes": lambda body: kubernetes.read_objects(body, "default", NOW),
    "census": _census,
    "deflate": _fluent_bit("deflate"),
    "loki-protobuf": lambda body: loki.read_push(body, is_json=False, cluster="", received=NOW),
    "loki-json": lambda body: loki.read_push(body, is_json=True, cluster="", received=NOW),
}


def decode(decoder: str, body: bytes) -> list[Chunk]:
    """Does what intake does before it commits."""
    chunks = join_pieces(list(DECODERS[decoder](body)))
    for chunk in chunks:
        chunk.text = _preparer().masker.mask(chunk.text)
        attribute_to_node(chunk)
        assert_storable(chunk)
    return chunks


def diagnose(log: bytes) -> bytes:
    """Gives the incidents as JSON."""
    scan = Scan(Classifier(catalog()), _preparer())
    for chunk in read_upload(log, Upload(), NOW):
        assert_storable(chunk)
        scan.add(chunk)
    incidents = msgspec.json.encode([found.incident for found in scan.cases()])
    assert b"\\u0000" not in incidents.replace(b"\\\\", b""), "Postgres cannot hold a NUL"
    assert not catalog().slow_patterns, "one line switched a pattern off for every workload"
    return incidents


def assert_storable(chunk: Chunk) -> None:
    text = chunk.text.decode()
    assert "\0" not in text and text.endswith("\n")
    assert text.count("\n") == chunk.count < 2**31
    # Masking may lengthen a line.
    assert len(text) < MAX_LINE_BYTES or max(map(len, text.split("\n"))) <= 2 * MAX_LINE_BYTES + len(CUT_MARK)
    assert {len(chunk.stamps), len(chunk.streams), len(chunk.numbers)} <= {0, chunk.count}
    assert all(timestamps.plausible(stamp) == stamp for stamp in chunk.stamps)
    assert all(0 <= number < 2**63 for number in (*chunk.order, *chunk.numbers, chunk.run.key))
    names = [*msgspec.structs.astuple(chunk.run), *msgspec.structs.astuple(chunk.origin), *sum(chunk.origin.labels, ())]
    assert not any(b"\0" in name.encode() for name in names if isinstance(name, str))
    run = chunk.run
    for key in ((run.cluster, run.namespace, chunk.origin.workload), (run.cluster, run.namespace, run.pod)):
        assert len("".join(key).encode()) < 2600, "too long for an index"
    assert len(chunk.digest) == 16


def fuzz_decoders(data: bytes) -> None:
    """The first byte picks the decoder."""
    with contextlib.suppress(BadInput):
        decode(decoder_of(data), data[1:])


def fuzz_loki(data: bytes) -> None:
    """As `fuzz_decoders`, on Loki's two alone."""
    if decoder_of(data).startswith("loki"):
        fuzz_decoders(data)


def fuzz_reader(data: bytes) -> None:
    """`<<<text>>>` stands for a long run of that text, so that a small input can hold a long line."""
    with contextlib.suppress(BadInput):
        diagnose(_STRETCHED.sub(lambda found: found[1] * (_STRETCHED_BYTES // len(found[1])), data, count=1))


def fuzz_files(data: bytes) -> None:
    """Archives, and exports that are streamed, without the classifier, which would take most of the time."""
    with contextlib.suppress(BadInput):
        for member in files_in(io.BytesIO(data), NOW, MAX_BODY_BYTES):
            if isinstance(member, File):
                with contextlib.suppress(BadInput):
                    for chunk in read_log(member.stream, Run(), Origin("a"), NOW, limit=MAX_BODY_BYTES):
                        assert_storable(with_digest(chunk))


def decoder_of(data: bytes) -> str:
    return list(DECODERS)[data[0] % len(DECODERS) if data else 0]
