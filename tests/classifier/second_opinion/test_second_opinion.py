import json
import subprocess
import sys

import msgspec
import pytest
import yaml

from classifier.catalog.loading import CORPUS
from classifier.classifier import Classifier
from classifier.second_opinion.training import PRECISION, corpus_lessons, train
from tests.support.records import traceback
from tests.support.sites import run_whydown

NEW_WORDING = traceback("LoadError: not enough free GPU memory (VRAM exhausted) to allocate the adapter")


@pytest.fixture(scope="module")
def lessons(signatures):
    return list(corpus_lessons(signatures.catalog))


@pytest.fixture(scope="module")
def trained(lessons):
    return train(lessons)


def test_its_wordings_name_causes_that_exist(signatures):
    assert yaml.safe_load((CORPUS / "other_wordings.yaml").read_text()).keys() <= {
        "unknown",
        *signatures.catalog.causes,
    }


def test_it_is_precise_on_what_was_held_out(trained):
    assert trained.named > 20
    assert trained.right / trained.named >= PRECISION <= trained.model.threshold


def test_training_is_reproducible_in_any_order(lessons, trained):
    assert msgspec.json.encode(train(lessons[::-1]).model) == msgspec.json.encode(trained.model)


def test_it_names_a_new_wording_and_keeps_the_fingerprint(open_site, signatures, trained):
    plain, advised = open_site(), open_site(Classifier(signatures.catalog, trained.model))
    before, after = (
        site.http.post("/api/v1/diagnose", content=NEW_WORDING).json()["incidents"][0] for site in (plain, advised)
    )
    assert (before["cause"]["id"], after["cause"]["id"], after["cause"]["by"]) == (
        "unknown",
        "gpu.out-of-memory",
        "model",
    )
    assert after["fingerprint"] == before["fingerprint"]


def test_in_doubt_it_offers_candidates_and_otherwise_nothing(trained):
    doubtful = trained.model.judge("the GPU is not ready")
    assert doubtful.id == "unknown"
    assert 1 <= len(doubtful.candidates) <= 3
    assert trained.model.judge("KeyError: 'basket'").candidates == []


def test_a_log_that_signatures_explain_does_not_pay_for_scikit_learn():
    command = [sys.executable, "-X", "importtime", "-m", "whydown", "scan"]
    done = subprocess.run(command, input=traceback(), capture_output=True, text=True, check=True)
    assert "sklearn" not in done.stderr


def test_the_command_learns_from_corrections(site, database_url, tmp_path):
    for name in ("alpha", "beta", "gamma"):
        site.send(traceback(f"QuarkError: flux bin overflowed in {name}"), pod=f"{name}-0")
    for incident in site.incidents():
        site.patch(incident, cause="host.disk-full")
    file = tmp_path / "model.json"
    assert "3 corrections" in run_whydown("train", file, "--database-url", database_url).stdout
    log = traceback("QuarkError: flux bin overflowed in delta")
    done = run_whydown("scan", "--json", input=log, env={"WHYDOWN_SECOND_OPINION": str(file)})
    assert json.loads(done.stdout)["incidents"][0]["cause"]["id"] == "host.disk-full"
    file.write_bytes(b"\x80\x04a pickle")
    assert "is not a file from" in run_whydown("scan", input=log, env={"WHYDOWN_SECOND_OPINION": str(file)}).stderr
