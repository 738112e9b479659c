import json

import pytest

from tests.classifier.support import traceback
from tests.ingest.files.test_bundles import PACKERS
from tests.support import objects
from tests.support.paths import SAMPLES
from tests.whydown.cli.test_scan_command import CRASH, incidents, run
from tests.whydown.cli.test_scan_unread import unread

POD = "llm-crashloop-847bf88558-s2bpw"
DESCRIBE = (SAMPLES / "kubernetes" / "kubectl-describe-pod-crashloop.txt").read_text()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return [folder / name for name in files]


def places(result):
    return sorted((each["namespace"] or "", each["workload"], each["cause"]["id"]) for each in incidents(result))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "name", ["crash.log", f"logs/{POD}-previous.log", f"{POD}/server/0.txt", "a/llm-crashloop.log"]
)
def test_a_describe_and_a_log_are_one_incident(tmp_path, name, order):
    (incident,) = incidents(run("--json", *write(tmp_path, {"describe.txt": DESCRIBE, name: CRASH})[::order]))
    assert (incident["cause"]["id"], incident["namespace"], incident["pods"]) == (
        "deps.module-missing",
        "inference",
        [POD],
    )
    assert incident["evidence"][-1]["source"] == str(tmp_path / name)


def test_an_exception_that_ends_an_undated_log_is_why_its_pod_died(tmp_path):
    log = traceback("OSError: [Errno 28] No space left on device")
    write(tmp_path, {"describe.txt": DESCRIBE, "log.txt": log})
    assert [each[2] for each in places(run("--json", tmp_path))] == ["host.disk-full"]
    write(tmp_path, {"log.txt": log + "Carrying on\n"})
    assert [each[2] for each in places(run("--json", tmp_path))] == ["host.disk-full", "k8s.crash-loop"]


@pytest.mark.parametrize("names", [["vision.log", "ranker.log"], ["vision-6486568f56-xrcg2.log"], ["other/vision.log"]])
def test_a_log_that_may_be_anothers_stays_apart(tmp_path, names):
    write(tmp_path, {"describe.txt": DESCRIBE, **dict.fromkeys(names, CRASH)})
    assert {("", "vision", "deps.module-missing"), ("inference", "llm-crashloop", "k8s.crash-loop")} <= set(
        places(run("--json", tmp_path))
    )


def test_logs_with_no_name_of_their_own_are_named_by_their_folders(tmp_path):
    write(tmp_path, {"vision/logs/current.log": CRASH, "ranker/logs.txt": CRASH, "output.log": CRASH})
    assert [each[1] for each in places(run("--json", tmp_path))] == ["output", "ranker", "vision"]


def pod_list(namespace):
    pod = objects.pod("llm-0", last=objects.ended(1, 20), restarts=3)
    pod["metadata"] |= {"namespace": namespace, "uid": namespace}
    del pod["kind"], pod["apiVersion"]
    return json.dumps({"kind": "PodList", "apiVersion": "v1", "items": [pod]}, indent=4) + "\n"


def section(namespace, log):
    marker = f"logs for container server of pod {namespace}/llm-0 ====\n"
    return f"==== START {marker}{log}==== END {marker}"


DUMP = {
    "nodes.json": json.dumps({"kind": "NodeList", "apiVersion": "v1", "items": []}, indent=4) + "\n",
    "ml/pods.json": pod_list("ml"),
    "ml/llm-0/logs.txt": section("ml", CRASH),
    "test/pods.json": pod_list("test"),
    "test/llm-0/logs.txt": section("test", "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 3.00 GiB"),
}
IN_THE_DUMP = [("ml", "llm", "deps.module-missing"), ("test", "llm", "gpu.out-of-memory")]


def test_a_dump_keeps_its_pods_apart_as_a_folder_and_as_one_stream(tmp_path):
    write(tmp_path, DUMP)
    assert places(run("--json", tmp_path)) == IN_THE_DUMP
    stream = "".join(DUMP.values())
    result = run("--json", stdin=stream)
    assert places(result) == IN_THE_DUMP
    for line in (each["evidence"][-1] for each in incidents(result)):
        assert stream.splitlines()[line["line"] - 1].startswith(line["text"])


@pytest.mark.parametrize("packer", PACKERS)
def test_a_bundle_gives_what_its_folder_does(packer, tmp_path):
    files = {name: text.encode() for name, text in DUMP.items()} | {"graph.png": b"\x89PNG\r\n"}
    (path := tmp_path / f"bundle.{packer}").write_bytes(PACKERS[packer](files))
    result = run("--json", path)
    assert (places(result), unread(result), result.exit_code) == (IN_THE_DUMP, [("graph.png", "skipped")], 0)
    assert f"{path}/ml/llm-0/logs.txt" in result.stdout
    assert places(run("--json", stdin=path.read_bytes())) == IN_THE_DUMP


def test_a_log_that_kubectl_could_not_fetch_is_unread_unless_there_never_was_one():
    errors = (
        "the server rejected our request for an unknown reason",
        "an error on the server has prevented the request",
    )
    result = run("--json", stdin="".join(section("ml", f"Request log error: {error}\n") for error in errors))
    assert (places(result), unread(result)) == ([], [("stdin", "skipped")])


def test_namesakes_are_told_apart_by_the_namespace_in_the_path(tmp_path):
    write(
        tmp_path,
        {"pods/ml.json": pod_list("ml"), "pods/test.json": pod_list("test"), "pods/logs/test/llm-0/server.log": CRASH},
    )
    assert places(run("--json", tmp_path)) == [("ml", "llm", "k8s.crash-loop"), ("test", "llm", "deps.module-missing")]


def test_the_api_reads_a_bundle_as_scan_does(site):
    bundle = PACKERS["zip"]({name: text.encode() for name, text in DUMP.items()})
    found = site.http.post("/api/v1/diagnose", content=bundle).json()["incidents"]
    assert sorted((each["namespace"], each["workload"], each["cause"]["id"]) for each in found) == IN_THE_DUMP
