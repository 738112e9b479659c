"""What fuzzing found. With quadratic patterns, the long lines here would take hours."""

import itertools
import json
import random

import msgpack
import pytest

from ingest.cleaning import CUT_MARK
from ingest.collectors.uploads import Upload, read_upload
from ingest.errors import BadInput, TooLarge
from ingest.limits import MAX_LINE_BYTES, MAX_LINES, MAX_RECORDS, MAX_RUNS, MAX_VALUES
from ingest.masking.masker import Masker
from tests.classifier.support import NOW, catalog
from tests.fuzz import mutation, seeds, targets
from tests.fuzz.targets import decode, diagnose

EVENT = b'{"reason":"a","regarding":{"kind":"Pod"}},'
OTLP = b'{"resourceLogs":[{"scopeLogs":[{"logRecords":[%s{}]}]}]}'


def field(number, content):
    size = bytes(len(content) >> shift & 127 | 128 for shift in (0, 7, 14)) + bytes([len(content) >> 21])
    return bytes([number << 3 | 2]) + size + content


def nils(count):
    return b"\xdd" + count.to_bytes(4) + b"\xc0" * count


CROWDS = {
    "json records": lambda: b'{"log":""}' * (MAX_RECORDS + 1),
    "json values": lambda: b'{"a":[%s0]}' % (b"0," * MAX_VALUES),
    "json lines": lambda: b'{"log":"%s"}' % (b"\\n" * (MAX_LINES + 1)),
    "json runs": lambda: b"".join(b'{"container_id":"%d"}' % n for n in range(MAX_RUNS + 100)),
    "msgpack records": lambda: b"\x80" * (MAX_RECORDS + 1),
    "msgpack values": lambda: b"\x81\xa1a" + nils(MAX_VALUES),
    "forward values": lambda: nils(MAX_VALUES + 1),
    "otlp-json records": lambda: OTLP % (b"{}," * (MAX_RECORDS + 100)),
    "otlp-protobuf values": lambda: field(1, field(2, b"\x12\x00" * (MAX_VALUES // 2))),
    "otlp-protobuf resources": lambda: b"\x0a\x00" * (MAX_RECORDS + 1),
    "kubernetes statements": lambda: b'{"apiVersion":"v1","kind":"List","items":[%s{}]}' % (EVENT * (MAX_RUNS + 1)),
}


@pytest.mark.parametrize("crowd", CROWDS)
def test_a_body_of_too_many_small_things_is_too_large(crowd):
    decoder, things = crowd.split()
    with pytest.raises(TooLarge, match=things):
        decode(decoder, CROWDS[crowd]())


def test_an_upload_of_too_many_lines_or_pods_is_too_large():
    with pytest.raises(TooLarge, match="lines"):
        diagnose(b"\n" * (MAX_LINES + 1))
    with pytest.raises(TooLarge, match="runs"):
        diagnose(b"".join(b"[pod/p%d/app] hello\n" % n for n in range(MAX_RUNS + 1)))


def test_commas_in_a_line_are_not_counted_as_values():
    (chunk,) = decode("json", json.dumps({"log": "," * (MAX_VALUES + 1)}).encode())
    assert len(chunk.text) == MAX_VALUES + 2


def test_maps_that_are_keys_of_maps_do_not_grow_without_bound():
    (chunk,) = decode("msgpack", b"\x81" * 60 + msgpack.packb('"') + b"\xc0" * 60)
    assert len(chunk.text) < 1000


def test_names_in_four_byte_characters_fit_the_indexes(site):
    emoji = [chr(code) for code in range(0x1F300, 0x1F650)]
    cluster, namespace, pod = ("".join(random.Random(seed).choices(emoji, k=253)) for seed in range(3))
    names = {"cluster": cluster, "namespace": namespace, "pod": pod}
    assert site.http.post("/api/v1/ingest/text", params=names, content="KeyError: 1\n").json()["stored"] == 1


def test_a_nul_that_json_spells_out_does_not_reach_an_incident():
    (incident,) = json.loads(diagnose(b'{"level":"error","message":"it\\u0000 broke"}'))
    assert incident["evidence"][0]["text"] == "it\ufffd broke"


@pytest.mark.parametrize(
    "shape",
    [
        b'{"level":"error","name":%s,"error":%s}',
        b'[{"log":%s,"a":%s}]',
        b'{"kind":"","reason":%s,"regarding":{"a":%s}}',
    ],
)
def test_json_that_only_just_fits_the_stack_is_read_or_refused(shape):
    for depth in range(880, 1000):
        try:
            assert isinstance(json.loads(diagnose(shape % ((b"[" * depth + b"]" * depth,) * 2))), list)
        except BadInput as error:
            assert "nested too deeply" in str(error)


def test_a_line_that_is_joined_from_parts_is_cut_too():
    part = b"2026-01-01T00:00:00Z stdout P " + b"a" * (MAX_LINE_BYTES // 2) + b"\n"
    (chunk,) = read_upload(part * 3, Upload(), NOW)
    assert chunk.text[MAX_LINE_BYTES:] == CUT_MARK + b"\n"


@pytest.mark.parametrize(
    ("opening", "unit"),
    [
        ("ERROR ", "\\"),
        ("level=error msg=failed ", "a"),
        ("| m | 1 | UNAVAILABLE: a", " "),
        ('ERROR File "a", line 1 File "b", line 2 ', "Error_A"),
        ("State: Terminated\n Reason: OOMKilled\n Message: a", " "),
        ('Traceback (most recent call last):\n  File "a", line 1, in f\nK', "a"),
    ],
)
def test_a_long_run_of_one_thing_is_read(opening, unit):
    log = f"ERROR CUDA out of memory. Tried to allocate 2 GiB\n{opening}{unit * (500_000 // len(unit))}(@ failed\n"
    assert b"out-of-memory" in diagnose(log.encode())


def test_a_long_line_does_not_switch_a_pattern_off():
    assert catalog().search(r"([\d.]+) ?[KMG]iB free", "9" * 100_000 + " iB free") is None
    assert not catalog().slow_patterns


def test_forward_options_of_the_wrong_kind_are_bad_input():
    with pytest.raises(BadInput, match="not supported"):
        decode("forward", msgpack.packb(["tag", "entries", {"compressed": {"a": 1}, "chunk": [1]}]))


@pytest.mark.parametrize("unit", ["eyJaaaaaaaa-", "cookie:", "token=a", '"'])
def test_a_long_run_of_what_starts_like_a_secret_is_not_masked_whole(unit):
    line = f"kept {unit * (200_000 // len(unit))}( {'aB' * 32}\n"
    assert Masker().mask(line.encode()).startswith(b"kept ")


@pytest.mark.parametrize(
    ("target", "make_seeds", "mutate"),
    [
        (targets.fuzz_decoders, seeds.for_decoders, mutation.mutate_body),
        (targets.fuzz_reader, seeds.for_reader, mutation.mutate_log),
    ],
)
def test_mutated_seeds_raise_nothing_but_bad_input(target, make_seeds, mutate):
    chance = random.Random(1)
    for seed in itertools.islice(itertools.cycle(chance.sample(list(make_seeds()), 100)), 300):
        target(mutate(seed, chance, lambda data: data[: chance.randint(0, len(data))]))
