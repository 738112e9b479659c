"""Every cause's remedy, for each of its examples, wherever the log is from."""

import io
import re
from functools import cache

import pytest
import yaml

from classifier.catalog import load_catalog
from classifier.catalog.fitting import fitting
from classifier.catalog.templates import inert, render
from classifier.classifier import Classifier
from classifier.incidents.explain import template_values
from classifier.incidents.here import Here
from classifier.scan import Scan, scan_text
from ingest.chunk import Origin, Run
from ingest.files.text import read_log
from tests.classifier.support import NOW, catalog, prefixed, scan, traceback

CAUSES = sorted(catalog().causes)
KUBERNETES_OWN = ("k8s.", "access.kubernetes-rbac", "gpu.node-unhealthy")
SIGN_OF_KUBERNETES = re.compile(
    r"(?i:kube|k8s|\bpods?\b|serviceaccount)|\.svc\b|ServingRuntime|InferenceService|tcp://|Container \S+ (?:term|spec)"
    r"|^Warning  \w+  "  # an event, as `kubectl describe` prints it
)
TORCHSERVE = "2024-05-14T09:00:10,000 [INFO ] W-9000-fern_1.0-stdout MODEL_LOG - "
WRAPPER = "(APIServer pid=7) RuntimeError: Engine core initialization failed. See root cause above.\n"
READY = "INFO:     Application startup complete.\nINFO:     Uvicorn running on http://0.0.0.0:8000\n"
START = "INFO:     Started server process [1]\n"


def in_a_pod(log):
    scanning = Scan(Classifier(catalog()))
    run = Run(namespace="ml", pod="vision-0", container="server")
    for chunk in read_log(io.BytesIO(log.encode()), run, Origin("vision"), NOW):
        scanning.add(chunk)
    return scanning.cases()[0].incident


@cache
def examples(cause_id):
    logs = [each if isinstance(each, str) else each.log for each in catalog().causes[cause_id].examples]
    return [(log, scan_text(log, catalog())[0]) for log in logs]


def remedies(cause_id, platform, runtime="", crashed=False):
    cause = catalog().causes[cause_id]
    for facts in [{}, *(incident.facts for _, incident in examples(cause_id))]:
        values = template_values(cause, facts, {"runtime": runtime})
        yield render(cause.remedy, values | {"here": Here(platform, values, crashed=crashed)})


@pytest.mark.parametrize("cause_id", [each for each in CAUSES if not each.startswith(KUBERNETES_OWN)])
def test_a_log_with_no_sign_of_kubernetes_gets_no_kubectl_manifest_or_link(cause_id):
    for log, incident in examples(cause_id):
        if not SIGN_OF_KUBERNETES.search(log):
            assert not re.search("kubectl|```yaml|://kubernetes.io", f"{incident.remedy} {incident.docs}"), log
    assert "kubectl" not in next(remedies(cause_id, "other")) + next(remedies(cause_id, "docker"))


@pytest.mark.parametrize("cause_id", CAUSES)
def test_no_remedy_enters_a_crashed_container(cause_id):
    for platform in ("kubernetes", "docker"):
        assert not any(
            re.search("(?:kubectl|docker) exec", each) for each in remedies(cause_id, platform, crashed=True)
        )


@pytest.mark.parametrize("cause_id", CAUSES)
def test_a_remedy_is_well_formed_on_every_platform_and_runtime(cause_id):
    for platform in fitting().platforms:
        for runtime in ("", "a-later-one", *fitting().runtimes):
            for remedy in set(remedies(cause_id, platform, runtime)):
                assert remedy and remedy.count("```") == len(re.findall(r"(?m)^ *```\w*$", remedy))
                assert remedy.count("```") % 2 == 0
    for remedy in remedies(cause_id, "kubernetes"):
        for block in re.findall(r"(?ms)^ *```yaml\n(.*?)^ *```", remedy):
            assert list(yaml.safe_load_all(block))


@pytest.mark.parametrize("cause_id", CAUSES)
def test_a_cause_in_torchserves_log_links_to_no_other_server(cause_id):
    for log, _ in examples(cause_id):
        for incident in scan_text(prefixed(TORCHSERVE, log), catalog()):
            if incident.runtime == "torchserve":
                assert not re.search(r"\b(?:vllm|triton|kserve|sglang)", incident.docs or "")


def test_links_and_help_are_for_runtimes_and_platforms_that_exist():
    names = {runtime.name for runtime in catalog().runtimes}
    assert fitting().runtimes.keys() <= names
    assert {key for cause in catalog().causes.values() for key in cause.docs_by} <= {*names, *fitting().platforms}


def test_a_check_runs_in_a_live_pod_and_in_a_copy_of_a_crashed_one():
    error = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB."
    request = f"{READY}ERROR:    Exception in ASGI application\n{traceback(error)}"
    assert "kubectl exec -n ml vision-0 -- nvidia-smi" in in_a_pod(START + request).remedy
    crashed = in_a_pod(START + traceback(error, at_start=True)).remedy
    assert "kubectl debug -n ml vision-0 -it --copy-to=whydown-debug --container=server -- nvidia-smi" in crashed
    assert "kubectl delete pod -n ml whydown-debug" in crashed


def test_a_refused_pull_is_mended_by_whoever_pulls():
    refusal = "pull access denied for acme/asr, repository does not exist: authentication required"
    (docker,) = scan(f"docker: Error response from daemon: {refusal}")
    assert "docker login" in docker.remedy and "kubectl" not in docker.remedy and "docker.com" in docker.docs
    assert "imagePullSecrets" in in_a_pod(f"Error response from daemon: {refusal}").remedy


def test_a_saved_log_that_names_a_service_gets_kubectl():
    (incident,) = scan("ERROR dial tcp: lookup redis.cache.svc.cluster.local: no such host")
    assert "kubectl get pods -n kube-system" in incident.remedy


def test_a_wrapper_alone_says_which_lines_to_fetch():
    (pasted,) = scan(WRAPPER)
    assert "`(EngineCore`" in pasted.remedy and "kubectl" not in pasted.remedy
    assert "kubectl logs -n ml vision-0 -c server --previous" in in_a_pod(WRAPPER).remedy


@pytest.mark.parametrize(
    ("message", "advice"),
    [
        ("The pool is off. Try setting `--pool-size=4`. It was 0.", "Try setting --pool-size=4."),
        ("No decoder.\nPlease run `pip install ear[audio]>=2.1`", "Please run pip install 'ear[audio]>=2.1'."),
        ("No lock. To go on, set LOCK=0 (not advised).", "To go on, set LOCK=0 not advised."),
        ("No. Please run `$(reboot)` <b>now</b> [here](http://x.example)", "Please run … … …."),
        ("The pool is off. Please report this issue.", None),
        ("Update failed for the pool", None),
    ],
)
def test_the_programs_own_advice_is_kept_as_inert_text(message, advice):
    (incident,) = scan(traceback(f"PoolError: {message}"))
    assert re.findall("own advice: `(.*)`", incident.remedy) == ([advice] if advice else [])


def test_a_known_cause_keeps_the_advice_too():
    (incident,) = scan(traceback("RuntimeError: CUDA out of memory. Consider a smaller --tile-size."))
    assert incident.cause.id == "gpu.out-of-memory" and "Consider a smaller --tile-size" in incident.remedy


@pytest.mark.parametrize(
    ("error", "package"),
    [
        (
            "ImportError: cannot import name 'x' from 'google.protobuf' (/v/site-packages/google/protobuf/a.py)",
            "protobuf",
        ),
        (
            "ImportError: cannot import name 'x' from 'google.api_core' (/v/site-packages/google/a.py)",
            "google-api-core",
        ),
        ("ImportError: cannot import name 'x' from 'sklearn.utils' (/v/site-packages/sklearn/a.py)", "scikit-learn"),
        ("ModuleNotFoundError: No module named 'google.generativeai'", "google-generativeai"),
        ("ModuleNotFoundError: No module named 'google.cloud.logging'", "google-cloud-logging"),
        ("ModuleNotFoundError: No module named 'google'", "protobuf"),
    ],
)
def test_a_package_has_the_name_that_pip_knows(error, package):
    (incident,) = scan(traceback(error))
    assert incident.facts["package"] == package and package in incident.remedy


@pytest.mark.parametrize(("url", "port"), [("http://db/", "80"), ("https://db/", "443"), ("http://db:81/", "81")])
def test_a_check_uses_the_port_that_was_called(url, port):
    (incident,) = scan(traceback(f'botocore.exceptions.ConnectTimeoutError: Connect timeout on endpoint URL: "{url}"'))
    assert f"('db', {port})" in incident.remedy


def test_a_startup_probe_asks_the_port_that_the_failed_one_did():
    failed = 'Liveness probe failed: Get "http://10.0.0.7:9123/health": context deadline exceeded\n'
    assert "port: 9123" in in_a_pod(failed * 5).remedy


@pytest.mark.parametrize("path", [r"C:\Temp\my model\.cache\a.json", r"\\files\models\a", r"C:\\Temp\\a", r"..\..\a"])
def test_a_windows_path_keeps_its_backslashes(path):
    assert inert(path) == path


@pytest.mark.parametrize("text", ["a\\", "a\\\\", "a\\ b", 'a\\"', "a\\\n", "a\\$(", "a\\`", "a\\."])
def test_a_backslash_that_could_escape_something_is_dropped(text):
    assert "\\" not in inert(text)


def test_a_cause_of_your_own_keeps_its_commands_and_link(tmp_path):
    cause = {"id": "own.jam", "summary": "Jam", "depth": 80, "meaning": "-", "signatures": [{"match": "feeder jam"}]}
    cause |= {"docs": "https://kubernetes.io/docs/", "remedy": "kubectl exec {{ target }} -- unjam"}
    (tmp_path / "own.jam.yaml").write_text(yaml.safe_dump(cause))
    (incident,) = scan_text("ERROR feeder jam", load_catalog(tmp_path))
    assert (incident.remedy, incident.docs) == ("kubectl exec POD -- unjam", cause["docs"])
