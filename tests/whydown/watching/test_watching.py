"""The parts of the watcher that need no cluster."""

import json
import threading

import pytest
from typer.testing import CliRunner

from ingest.collectors.kubernetes import read_object
from tests.support import objects
from tests.support.objects import SHM, event, node, pod, tell
from tests.support.paths import SAMPLES
from tests.support.sites import eventually, run_whydown
from whydown.cli import app
from whydown.watching.outbox import Outbox
from whydown.watching.selection import PLUGIN_RESTART_SECONDS, Selection
from whydown.watching.trimming import trim_event, trim_pod

RECORDED = SAMPLES / "kubernetes"
SECRETIVE = pod(
    container={
        "command": ["hidden"],
        "args": ["--key=hidden"],
        "env": [{"name": "HF_TOKEN", "value": "hidden"}],
        "livenessProbe": {"httpGet": {"path": "/health?key=hidden", "httpHeaders": [{"value": "hidden"}]}},
        "startupProbe": {"exec": {"command": ["hidden"]}},
        "volumeMounts": [*SHM["mount"]["volumeMounts"], {"name": "hidden", "mountPath": "/hidden"}],
    },
    spec={"volumes": [*SHM["volume"]["volumes"], {"name": "hidden", "secret": {"secretName": "hidden"}}]},
)


def test_no_env_value_argument_or_annotation_leaves_the_cluster():
    annotated = SECRETIVE | {"metadata": SECRETIVE["metadata"] | {"annotations": {"note": "hidden"}}}
    assert "hidden" not in json.dumps(trim_pod(annotated))
    said = b"".join(chunk.text for chunk in read_object(trim_pod(annotated), "default", 0))
    assert b"memory_limit=8Gi shm=256Mi image=vision:1 startup_probe=yes probe=http-get /health delay=0s" in said


@pytest.mark.parametrize(("name", "trim"), [("watch-pods", trim_pod), ("watch-events-core-v1", trim_event)])
def test_a_trimmed_object_says_all_that_the_whole_one_does(name, trim):
    changes = map(json.loads, (RECORDED / f"{name}.jsonl").read_text().splitlines())
    whole = [change["object"] for change in changes if change["type"] != "BOOKMARK"]
    assert whole
    for each in whole:
        assert read_object(trim(each), "default", 0) == read_object(each, "default", 0) != []


def test_a_node_with_no_gpu_left_is_reported_once_a_plugin_would_have_restarted():
    now = [0]
    selection = Selection(lambda: now[0])
    assert selection.choose("nodes", node(7))
    for allocatable in (0, 8, 0):
        now[0] += PLUGIN_RESTART_SECONDS
        assert not selection.choose("nodes", node(allocatable))
    now[0] += PLUGIN_RESTART_SECONDS
    assert selection.choose("nodes", node(0))


def test_routine_and_expired_events_are_not_sent():
    choose = Selection().choose
    assert choose("events", event("Killing", "Container server failed liveness probe", 0, kind="Normal"))
    assert not choose("events", event("Pulled", "Successfully pulled image", 0, kind="Normal"))
    assert not choose("events", event("BackOff", "Back-off restarting failed container", 0), deleted=True)


def test_a_full_outbox_makes_the_follower_wait_and_loses_nothing():
    class Server:
        def deliver(self, _path, body, *_):
            counts.extend(item["object"]["count"] for item in json.loads(body)["items"])

    counts, outbox, stop = [], Outbox(most_bytes=2000), threading.Event()

    def follow():
        for count in range(12):
            outbox.add_change("MODIFIED", event("BackOff", "", 0, count=count))
        stop.set()

    threading.Thread(target=follow, daemon=True).start()
    eventually(lambda: outbox.size >= 2000)
    assert not stop.wait(0.1)
    assert outbox.size < 3000
    outbox.send(Server(), None, lambda _: False, stop)
    assert counts == list(range(12))


def census(site, uids, seconds=100, namespace="ml", **options):
    body = {"namespace": namespace, "time": objects.at(seconds), "uids": uids}
    return site.http.post("/api/v1/ingest/kubernetes/census", json=body, **options)


def test_a_census_ends_only_the_missing_pods_that_it_should_have_seen(site):
    tell(site, pod("gone-0"), pod("here-0"), pod("newer-0", created=100), event("Failed", "", 0, about="here-0"))
    assert census(site, [], namespace="other").json()["stored"] == 0
    assert census(site, [], params={"cluster": "other"}).json()["stored"] == 0
    assert [census(site, ["uid-here-0"]).json()["stored"] for _ in range(2)] == [1, 0]
    assert [line["pod"] for line in site.lines(q="deleted")] == ["gone-0"]


def test_a_census_keeps_to_its_tokens_namespaces_and_names_what_is_wrong_with_it(open_site):
    site = open_site(tokens=f"{'a' * 16} scopes=ingest; {'b' * 16} scopes=ingest namespaces=other")
    site.http.headers["Authorization"] = f"Bearer {'a' * 16}"
    tell(site, pod())
    assert "$.uids[0]" in census(site, ["\0"]).json()["detail"]
    site.http.headers["Authorization"] = f"Bearer {'b' * 16}"
    assert census(site, [], namespace="").json() == {"stored": 0, "duplicates": 0, "dropped": 0}


def test_a_missing_client_is_named_with_the_way_to_get_it(monkeypatch):
    monkeypatch.setattr("whydown.cli.watch.find_spec", lambda _: None)
    result = CliRunner().invoke(app, ["watch"])
    assert result.exit_code == 2
    assert "pip install '.[kubernetes]'" in result.output


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (None, [], "is not a file"),
        ("", ["--namespace=a/b"], "is not a namespace's name"),
        ("token: [hidden", [], "not valid YAML"),
        ("just words", [], "no Kubernetes credentials"),
    ],
)
def test_bad_flags_and_kubeconfigs_are_named(tmp_path, text, flags, message):
    if text is not None:
        (tmp_path / "config").write_text(text)
    done = run_whydown("watch", "--kubeconfig", tmp_path / "config", *flags)
    assert done.returncode == 2
    assert message in done.stderr
    assert "hidden" not in done.stderr
