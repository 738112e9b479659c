import json
import subprocess
import sys

import msgspec
import pytest

from classifier.classifier import Classifier
from classifier.second_opinion.resemblance import other_wordings
from classifier.second_opinion.training import Lesson, corpus_lessons, is_kept_for_testing, train
from tests.support.records import traceback
from tests.support.sites import run_whydown
from whydown.second_opinion import LazySecondOpinion

NEW_WORDING = "LoadError: not enough free GPU memory (VRAM exhausted) to allocate the adapter"
QUARK = "QuarkError: flux bin overflowed in {}"
CORRECTIONS = [Lesson(QUARK.format(name), "host.disk-full", name) for name in ("alpha", "beta", "gamma")]


@pytest.fixture(scope="module")
def lessons(signatures):
    return list(corpus_lessons(signatures.catalog))


@pytest.fixture(scope="module")
def trained(lessons):
    return train(lessons, CORRECTIONS)


def test_its_wordings_name_causes_that_exist(signatures):
    assert other_wordings().keys() <= {"unknown", *signatures.catalog.causes}


def test_it_is_precise_on_what_had_no_part_in_training_or_in_the_threshold(trained):
    assert trained.sure >= 5
    assert trained.right / trained.sure >= 0.9


def test_what_it_is_tested_on_moves_its_score_but_not_its_threshold(lessons, trained):
    mislabelled = [each._replace(cause="network.dns") if is_kept_for_testing(each) else each for each in lessons]
    other = train(mislabelled, CORRECTIONS)
    assert (other.model.threshold, other.model.slope) == (trained.model.threshold, trained.model.slope)
    assert other.right < trained.right / 2


def test_training_is_reproducible_in_any_order(lessons, trained):
    again = train(lessons[::-1], CORRECTIONS[::-1])
    assert msgspec.json.encode(again.model) == msgspec.json.encode(trained.model)


def test_it_names_what_was_corrected_and_keeps_the_fingerprint(open_site, signatures, trained):
    plain, advised = open_site(), open_site(Classifier(signatures.catalog, trained.model))
    before, after = (
        site.http.post("/api/v1/diagnose", content=traceback(QUARK.format("delta"))).json()["incidents"][0]
        for site in (plain, advised)
    )
    assert (before["cause"]["id"], after["cause"]["id"], after["cause"]["by"]) == ("unknown", "host.disk-full", "model")
    assert after["fingerprint"] == before["fingerprint"]


@pytest.mark.parametrize("says_what_was_taught", [True, False], ids=["current file", "first release's file"])
def test_a_file_names_only_what_corrections_taught(signatures, trained, tmp_path, says_what_was_taught):
    fields = msgspec.to_builtins(trained.model)
    if not says_what_was_taught:
        del fields["taught"]
    (tmp_path / "model.json").write_text(json.dumps(fields))
    opinion = LazySecondOpinion(signatures.catalog, tmp_path / "model.json")
    assert opinion.judge(QUARK.format("delta")).id == "host.disk-full"
    for cause, text in (("gpu.out-of-memory", NEW_WORDING), ("host.disk-full", other_wordings()["host.disk-full"][0])):
        verdict = opinion.judge(text)
        assert (verdict.id, verdict.candidates[0].id) == ("unknown", cause)


def test_with_no_file_it_only_says_what_a_failure_resembles(signatures):
    opinion = LazySecondOpinion(signatures.catalog)
    verdict = opinion.judge(NEW_WORDING)
    assert (verdict.id, verdict.by, verdict.candidates[0].id) == ("unknown", "rule", "gpu.out-of-memory")
    assert opinion.judge("KeyError: 'basket'").candidates == opinion.judge("").candidates == []


def test_a_first_scan_of_an_unknown_failure_trains_nothing():
    command = [sys.executable, "-X", "importtime", "-m", "whydown", "scan", "--json"]
    done = subprocess.run(command, input=traceback(NEW_WORDING), capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["incidents"][0]["cause"]["candidates"]
    assert "sklearn" not in done.stderr and "second_opinion.training" not in done.stderr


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
