import json

import pytest

from ingest.limits import MAX_LINE_BYTES
from tests.whydown.cli.test_scan_command import CRASH, run


def unread(result):
    return [(each["source"].rpartition("/")[2], each["kind"]) for each in json.loads(result.stdout)["unread"]]


@pytest.mark.parametrize("log", ["", "\n \n", "[]", '{"events": []}', "timestamp,message\n"])
def test_empty_input_does_not_pass_a_gate(log):
    result = run("--json", "--fail-on", "critical", "-", stdin=log)
    assert (result.exit_code, unread(result)) == (2, [("", "empty")])
    assert "the input is empty" in result.stderr


def test_empty_input_is_no_error_without_a_gate():
    assert run("-", stdin="").exit_code == 0


def test_a_folder_with_a_file_that_was_skipped_does_not_pass_a_gate(tmp_path):
    (tmp_path / "a.log").write_text("fine\n")
    (tmp_path / "quiet.log").touch()
    assert run("--fail-on", "critical", tmp_path).exit_code == 0
    (tmp_path / "b.log").write_bytes(b"\1\2\3" * 99)
    result = run("--json", "--fail-on", "critical", tmp_path)
    assert (result.exit_code, unread(result)) == (2, [("b.log", "skipped")])
    assert "Not everything was read" in run(tmp_path).stdout
    (tmp_path / "a.log").write_text(CRASH)
    assert run("--fail-on", "critical", tmp_path).exit_code == 1


@pytest.mark.parametrize("length", [MAX_LINE_BYTES + 1, 3 * MAX_LINE_BYTES])
def test_a_line_that_was_cut_does_not_pass_a_gate(length):
    result = run("--json", "--fail-on", "critical", "-", stdin=f"fine\n{'a' * length}\nfine\n")
    assert (result.exit_code, unread(result)) == (2, [("stdin", "cut")])
    assert "line 2 was cut" in result.stderr


def test_the_json_lists_a_missing_file_when_nothing_else_was_read(tmp_path):
    result = run("--json", tmp_path / "gone.log")
    assert (result.exit_code, unread(result)) == (2, [("gone.log", "failed")])
