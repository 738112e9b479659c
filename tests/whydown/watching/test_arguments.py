"""Arguments leave the cluster only if the user says so, and masked."""

import json

import pytest

from ingest.masking.masker import Masker
from tests.classifier.changes.support import incidents_of
from tests.support.rollouts import ONE, TWO, changes_of, crashing, serving
from whydown.watching.arguments import masked_arguments
from whydown.watching.selection import Selection

OPTED_IN = Selection(arguments=Masker())


@pytest.mark.parametrize(
    "words",
    [
        ["--api-key", "ZQX"],
        ["--api-key", "first", "ZQX"],
        ["--hf-token=ZQX"],
        ["-password", "two ZQX"],
        ["env", "MODE=some ZQX", "serve"],
        ["sh", "-c", "export MODE='some ZQX'\nlower=ZQX exec serve"],
        ["--store", "postgres://app:ZQX@db/x"],
        ["serve", "hf_ZQX" + "a" * 31],
    ],
)
def test_secrets_and_the_values_of_variables_are_masked(words):
    masked = masked_arguments({"args": [*words, "--port", "80"]}, Masker())
    assert "ZQX" not in masked
    assert masked.endswith(" --port 80")


def test_ordinary_flags_stay():
    words = ["vllm", "serve", "--max-num-batched-tokens=4096", "--tokenizer", "acme/fern", "--kv-cache-dtype", "fp8"]
    assert masked_arguments({"command": words[:2], "args": words[2:]}, Masker()) == " ".join(words)


def test_a_changed_flag_shows_only_for_whoever_opted_in():
    good = serving(f"vision-{ONE}-b2c4d", -900, container={"args": ["--port", "80", "--workers", "2"]})
    bad = crashing(f"vision-{TWO}-b2c4d", 0, container={"args": ["--port", "80", "--workers", "9"]})
    assert "--workers" not in json.dumps(Selection().choose("pods", bad))
    assert incidents_of(good, bad)[0]["changes"] == []
    (incident,) = incidents_of(*(OPTED_IN.choose("pods", each) for each in (good, bad)))
    assert changes_of(incident) == [("arguments", "--workers 2", "--workers 9")]


def test_words_of_failure_in_a_healthy_pods_setup_are_no_failure():
    script = r"serve || echo 'ERROR CUDA out of memory\nTraceback (most recent call last):\nKeyError: 1' | tee"
    container = {"args": ["sh", "-c", script], "env": [{"name": "OOMKilled"}]}
    assert incidents_of(OPTED_IN.choose("pods", serving("llm-0", 0, container=container))) == []
