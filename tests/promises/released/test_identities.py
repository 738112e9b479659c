"""Run ids, digests and fingerprints stay as format 1 made them, or a resend is stored again and incidents split."""

import json

import pytest

from classifier.failures import fingerprint_v1
from classifier.records import Frame
from ingest.chunk import Run
from ingest.collectors.fluent_bit import read_batch
from ingest.collectors.forward import read_messages
from ingest.collectors.kubernetes import read_objects
from ingest.collectors.otlp import read_logs
from ingest.collectors.uploads import Upload, read_upload
from tests.promises.released.support import HERE

RELEASED = json.loads((HERE / "format_1" / "identities.json").read_text())
RECEIVED = 1_773_489_700_000_000
READERS = {
    "fluent-bit": lambda body, **options: read_batch(body, received=RECEIVED, **options),
    "forward": lambda body, cluster: next(iter(read_messages([body]))).chunks(cluster, RECEIVED),
    "text": lambda body, **options: read_upload(body, Upload(**options), RECEIVED),
    "kubernetes": lambda body, cluster: read_objects(body, cluster, RECEIVED),
    "otlp": lambda body, **options: read_logs(body, received=RECEIVED, **options),
}
FINGERPRINTS = {
    "cause": fingerprint_v1.of_cause,
    "message": fingerprint_v1.of_message,
    "stack": lambda error, model, frames: fingerprint_v1.of_stack(error, model, [Frame(*each) for each in frames]),
}


@pytest.mark.parametrize("case", RELEASED["runs"])
def test_a_run_keeps_its_id(case):
    assert Run(**case["run"]).key == case["id"]


@pytest.mark.parametrize("case", RELEASED["bodies"], ids=lambda case: case["name"])
def test_a_body_keeps_its_run_ids_and_digests(case):
    body = bytes.fromhex(case["hex"]) if "hex" in case else case["text"].encode()
    chunks = READERS[case["reader"]](body, **case["options"])
    found = [[chunk.run.key, chunk.digest.hex()] for chunk in chunks]
    # An object may come to say more than it did.
    assert [each for each in case["chunks"] if each not in found] == []


@pytest.mark.parametrize("case", RELEASED["fingerprints"], ids=lambda case: case["fingerprint"])
def test_a_failure_keeps_its_fingerprint(case):
    assert FINGERPRINTS[case["of"]](*case["arguments"]) == case["fingerprint"]
