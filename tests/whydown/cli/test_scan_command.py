import gzip
import json

import pytest
from typer.testing import CliRunner

from bench.load import expected_of, make_pods
from classifier.scan import Scan
from ingest.files.text import read_log
from ingest.prepare import Preparer
from tests.classifier.support import traceback
from tests.support.paths import SAMPLES
from whydown.cli import app
from whydown.scanning.files import identify_file, scan_paths

CRASH = traceback("ModuleNotFoundError: No module named 'cv2'", at_start=True)


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, ["scan", *map(str, arguments)], input=stdin)


def incidents(result):
    return json.loads(result.stdout)["incidents"]


def test_a_folder_is_read_with_its_gzipped_logs_and_without_its_binary_files(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "vision.LOG.1.gz").write_bytes(gzip.compress(CRASH.encode()))
    (tmp_path / "vision.log").write_text(CRASH)
    (tmp_path / "graph.png").write_bytes(b"\x89PNG\r\n")
    result = run("--json", tmp_path)
    assert result.exit_code == 0
    assert [(each["workload"], each["count"]) for each in incidents(result)] == [("vision", 2)]
    assert "graph.png: this is not a text log" in result.stderr


@pytest.mark.parametrize("arguments", [["-"], []])
def test_standard_input_is_read(arguments):
    (incident,) = incidents(run("--json", *arguments, stdin=CRASH))
    assert (incident["evidence"][0]["source"], incident["evidence"][0]["line"]) == ("stdin", 6)


@pytest.mark.parametrize(
    ("log", "arguments", "code"),
    [
        (CRASH, [], 0),
        (CRASH, ["--fail-on", "critical"], 1),
        ("ERROR lease lost\n", ["--fail-on", "error"], 0),
        ("ERROR lease lost\n", ["--fail-on", "warning"], 1),
        ("\x7fELF\x02", [], 2),
    ],
    ids=["crash", "crash, asked", "warning", "warning, asked", "binary"],
)
def test_the_exit_code_is_1_only_when_asked_for_and_2_on_an_error(log, arguments, code):
    assert run(*arguments, "-", stdin=log).exit_code == code


def test_a_missing_file_is_an_error_and_the_others_are_still_read(tmp_path):
    result = run("--json", tmp_path / "gone.log", "-", stdin=CRASH)
    assert (result.exit_code, len(incidents(result))) == (2, 1)
    assert "gone.log: No such file" in result.stderr


def test_the_report_gives_the_cause_the_evidence_and_a_fix_that_can_be_copied():
    report = run("-", stdin=CRASH).stdout
    assert all(part in report for part in ("CRITICAL", "deps.module-missing", "stdin:6", "No module named 'cv2'"))
    assert "\npython -m pip install opencv-python-headless\n" in report
    assert " \n" not in report


def test_the_report_of_an_unknown_failure_shows_where_in_the_code_it_happened():
    assert "/app/model.py:40 in predict" in run("-", stdin=traceback("KeyError: 'a'")).stdout


def test_a_healthy_log_says_so():
    assert run(SAMPLES / "servers" / "triton_healthy.log").stdout.startswith("No incidents in ")


def test_a_logs_control_characters_do_not_reach_the_terminal():
    assert "\x1b" not in run("-", stdin="ERROR bad \x1b]0;title\x07 [bold]input\n").stdout


def test_a_silent_crash_loop_comes_before_another_workloads_lesser_trouble(tmp_path):
    start = (
        "I0301 10:0{0}:00.000001 1 p.cc:1] Pinned memory pool is created at 0x1\nI0301 10:0{0}:09.0 1 m.cc:1] step\n"
    )
    (tmp_path / "ranker.log").write_text("".join(map(start.format, range(4))))
    (tmp_path / "saver.log").write_text(traceback("OSError: [Errno 28] No space left on device"))
    assert [each["workload"] for each in incidents(run("--json", tmp_path))] == ["ranker", "saver"]


def test_a_long_log_gives_the_same_on_several_cores(tmp_path, signatures):
    pods, path = make_pods(4), tmp_path / "long.log"
    path.write_text("".join(f"{line}\n" for pod in pods for _, line in pod.lines(30_000, failing=0.05)))
    alone = Scan(signatures, Preparer())
    with path.open("rb") as file:
        for chunk in read_log(file, *identify_file(path), received=int(path.stat().st_mtime * 1e6)):
            alone.add(chunk)
    incidents = scan_paths([path], signatures, Preparer()).incidents
    assert incidents == [found.incident for found in alone.cases()]
    assert sorted(incident.count for incident in incidents) == sorted(expected_of(pods).values())


def test_the_report_leads_with_the_condition_and_does_not_count_up_to_today():
    life = "[2021-03-14 12:{0:02}:00 +0000] [1] [INFO] Starting gunicorn 23.0.0\n"
    life += "[2021-03-14 12:{0:02}:01 +0000] [7] [ERROR] Exception in worker process\n"
    report = run("-", stdin="".join(life.format(minute) + CRASH for minute in (0, 4, 12))).stdout
    assert report.splitlines()[3] == "Down for 12 min"


def test_with_no_incident_it_tells_what_it_saw():
    path = SAMPLES / "servers" / "torchserve_healthy.log"
    told = "Started, ready after 8 s, 112 requests answered, stopped in order"
    assert f"torchserve_healthy (torchserve): {told}." in run(path).stdout
    (seen,) = json.loads(run("--json", path).stdout)["seen"]
    assert (seen["summary"], seen["requests_answered"], seen["stopped"]) == (told, 112, True)
    assert "No line is known as a server's start" in run("-", stdin="hello\n").stdout


def test_several_starts_are_one_line():
    life = "[2026-03-14 1{0}:00:00 +0000] [1] [INFO] Starting gunicorn 23.0.0\n"
    life += "[2026-03-14 1{0}:00:3{0} +0000] [7] [INFO] Application startup complete.\n"
    life += "[2026-03-14 1{0}:30:00 +0000] [1] [INFO] Handling signal: term\n"
    report = run("-", stdin="".join(map(life.format, range(5)))).stdout
    assert "Started 5 times, ready each time (last after 34 s), stopped in order." in report
    assert len(report.splitlines()) == 2


def test_of_many_workloads_the_one_that_never_became_ready_comes_first_with_its_last_step(tmp_path):
    lines = (SAMPLES / "servers" / "triton_healthy.log").read_text().splitlines(keepends=True)
    for name in "abcdefghijklmn":
        (tmp_path / f"{name}.log").write_text("".join(lines))
    (tmp_path / "z.log").write_text("".join(lines[:5]).rstrip() + " [bold]odd\x07\n")
    report = run(tmp_path).stdout.splitlines()
    assert report[1] == "  z (triton): Started, never became ready."
    assert report[2].startswith("    Its last step: ") and "[bold]odd" in report[2] and "\x07" not in report[2]
    assert (len(report), report[-1]) == (13, "  And 5 more workloads. --json gives them all.")


def test_a_pending_pod_is_named_with_what_to_fetch_next_whatever_else_fails():
    table = (SAMPLES / "kubernetes" / "kubectl-get-pods.txt").read_text()
    alone = "".join(line for line in table.splitlines(keepends=True) if "NAME" in line or "Pending" in line)
    for text, first_words in ((table, "4 incidents"), (alone, "No incidents")):
        report = run("-", stdin=text).stdout
        assert report.startswith(first_words) and "llm-gpu-bf69b8ccf-v9cqm is Pending" in report
        assert "\nkubectl describe pod llm-gpu-bf69b8ccf-v9cqm | whydown scan\n" in report


def test_a_pending_pods_command_has_its_namespace():
    table = "NAMESPACE   NAME    READY   STATUS              RESTARTS   AGE\n"
    table += "ml          llm-0   0/1     ContainerCreating   0          83s\n"
    (pod,) = json.loads(run("--json", "-", stdin=table).stdout)["pending_pods"]
    assert (pod["status"], pod["command"]) == ("ContainerCreating", "kubectl describe pod -n ml llm-0")
