import random

import pytest

from classifier.lines.sift import Sifted, Window
from classifier.reading.ending import ending_of
from ingest.chunk import Chunk, Origin, Run
from ingest.masking.masker import Masker
from tests.classifier.support import NOW, catalog
from tests.support.paths import SAMPLES


def chunk_of(lines):
    return Chunk(Run(), Origin("app"), "".join(f"{line}\n" for line in lines).encode(), len(lines), (0, 0), NOW)


@pytest.mark.parametrize("seed", range(10))
def test_hits_and_lines_are_right_wherever_the_pages_end(seed):
    rng = random.Random(seed)
    kinds = ("", "served", "é" * 3000, "fatal error", "x" * 9000 + " error", "error " + "x" * 4090)
    lines = rng.choices(kinds, (30, 60, 2, 6, 1, 1), k=1500)
    cut = rng.randrange(1, len(lines))
    window = Window([Sifted(chunk_of(part), catalog()) for part in (lines[:cut], lines[cut:])])
    assert window.hits(0, len(lines)) == [index for index, line in enumerate(lines) if "error" in line]
    for index in rng.sample(range(len(lines)), len(lines)):
        assert window.line(index) == lines[index]


@pytest.mark.parametrize("first", ["plain", "\x1b[31mcoloured\x1b[0m", "no\u00a0break"])
def test_every_line_that_is_given_out_is_masked(first):
    chunk = chunk_of([first, *(f"request {number} password=hunter2hunter2" for number in range(500))])
    window = Window([Sifted(chunk, catalog(), Masker())])
    assert {window.line(index).rpartition(" ")[2] for index in range(1, 501)} == {"password=[masked]"}
    assert ending_of(chunk, catalog(), Masker()).line.text == "request 499 password=[masked]"


@pytest.mark.parametrize("name", ["torchserve", "uvicorn", "gunicorn"])
def test_nothing_is_sifted_out_of_a_healthy_servers_requests(name):
    """A cue such as `fault`, which `default` holds, would have every such line read, at a tenth of the speed."""
    recorded = (SAMPLES / f"servers/{name}_healthy.log").read_text().splitlines()
    answers = [index for index, line in enumerate(recorded) if '"POST /predict' in line]
    lines = recorded[answers[0] : answers[-1]]
    assert len(lines) > 50 and [lines[index] for index in Sifted(chunk_of(lines), catalog()).hits] == []


def test_nor_out_of_other_everyday_lines():
    lines = [
        "INFO POST https://features.example.com/v1/get type=application/json http_status:200 status_code=200",
        "INFO starting batch 12 for the default version",
    ]
    assert Sifted(chunk_of(lines), catalog()).hits == []
