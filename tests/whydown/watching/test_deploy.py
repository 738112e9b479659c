import base64
import fnmatch
import json
import os
import re
import subprocess
import tomllib

import pytest

from store.access.tokens import digest_of
from tests.support.programs import need
from tests.whydown.watching.chart import CHART, EVERYTHING, ROOT, helm, render
from tests.whydown.watching.control_plane import run
from web.security.given_tokens import GivenTokens
from whydown.settings import Settings

SHIPPED = (ROOT / "deploy" / "fluent-bit.conf").read_text()
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


@pytest.fixture(scope="module")
def everything():
    return render(**EVERYTHING)


def sections(config, name):
    found = re.findall(rf"^\[{name}\]\n((?: .*\n)+)", config, re.MULTILINE)
    return [[line.split(None, 1) for line in each.splitlines() if not line.strip().startswith("#")] for each in found]


def pod_templates(objects):
    return [each["spec"]["template"] for (kind, _), each in objects.items() if kind in ("Deployment", "DaemonSet")]


def secret(objects, name, key):
    return base64.b64decode(objects["Secret", name]["data"][key]).decode()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"server": {"replicas": 2}}, "Several replicas need an external database"),
        ({"worker": {"enabled": True}}, "A separate worker needs"),
        ({"image": {"repository": ""}}, "No image is published"),
        ({"server": {"enabled": False}}, "set server.url"),
        ({"tokens": {"admin": "short"}}, "tokens.admin must have 16"),
        ({"fluentBit": {"bufferLimit": "2Gi"}}, "bufferLimit must be a size"),
        ({"image": {"repository": "a", "tag": 1.1}}, "Put image.tag in quotes"),
        ({"cluster": "a&b"}, "cluster may hold"),
    ],
)
def test_the_chart_refuses_what_cannot_work(values, message):
    done = helm("template", **values)
    assert done.returncode
    assert message in done.stderr


def test_the_charts_settings_and_tokens_are_ones_that_the_server_takes(everything, monkeypatch):
    (server,) = everything["Deployment", "whydown-server"]["spec"]["template"]["spec"]["containers"]
    for variable in server["env"]:
        assert variable["name"].removeprefix("WHYDOWN_").lower() in Settings.model_fields
        monkeypatch.setenv(variable["name"], variable.get("value", ""))
    assert (Settings().keep_logs.days, Settings().max_storage) == (7, 50_000_000_000)
    assert "--no-worker" in server["args"]
    tokens = GivenTokens(secret(everything, "whydown-tokens", "tokens"))
    assert len(tokens) == 3
    assert tokens.find(digest_of(secret(everything, "whydown-tokens", "ingest-token"))).name == "collectors"
    assert "p%40ss" not in str(everything)
    assert everything["ConfigMap", "whydown-causes"]["data"] == EVERYTHING["causes"]


def test_workers_scale_on_the_lag_and_an_upgrade_leaves_their_number_alone(everything):
    scaling = everything["HorizontalPodAutoscaler", "whydown-worker"]["spec"]
    assert "replicas" not in everything["Deployment", scaling["scaleTargetRef"]["name"]]["spec"]
    assert [each["external"] for each in scaling["metrics"]] == [
        {"metric": {"name": "whydown_lag_seconds"}, "target": {"type": "Value", "value": "30"}}
    ]


def test_no_pod_of_the_chart_feeds_its_log_back(everything):
    (excluded,) = re.findall(r"Exclude_Path +(\S+)", SHIPPED)
    assert len(pod_templates(everything)) == 4
    for template in pod_templates(everything):
        assert template["metadata"]["labels"]["whydown.io/exclude"] == "true"
        assert template["spec"]["enableServiceLinks"] is False
        for container in template["spec"]["containers"] + template["spec"].get("initContainers", []):
            path = f"/var/log/pods/ops_pod_{'a' * 32}/{container['name']}/0.log"
            assert any(fnmatch.fnmatch(path, pattern) for pattern in excluded.split(","))


def test_the_chart_grants_only_reading(everything):
    rules = [rule for (kind, _), each in everything.items() if kind.endswith("Role") for rule in each["rules"]]
    assert {verb for rule in rules for verb in rule["verbs"]} == {"get", "list", "watch"}
    assert {name for rule in rules for name in rule["resources"]} == {
        *("pods", "events", "nodes", "namespaces", "replicasets", "controllerrevisions"),
        *("services", "endpointslices"),
    }


def test_the_daemonset_runs_the_shipped_configuration_on_tainted_nodes_with_a_capped_buffer(everything):
    config = everything["ConfigMap", "whydown-fluent-bit"]["data"]["fluent-bit.conf"]
    assert config.startswith(re.sub(r"(total_limit_size +)\S+", r"\g<1>500M", SHIPPED))
    assert dict(sections(config, "OUTPUT")[0])["storage.total_limit_size"] == "500M"
    spec = everything["DaemonSet", "whydown-fluent-bit"]["spec"]["template"]["spec"]
    assert spec["tolerations"] == [{"operator": "Exists"}]
    assert set(re.findall(r"\$\{(\w+)\}", config)) == {variable["name"] for variable in spec["containers"][0]["env"]}


def test_a_cluster_can_feed_a_server_elsewhere():
    server = {"enabled": False, "url": "https://whydown.example/ops/"}
    objects = render(server=server, cluster="eu", tokens={"ingest": "x" * 16}, fluentBit={"enabled": True})
    watcher, shipper = (
        {variable["name"]: variable.get("value") for variable in template["spec"]["containers"][0]["env"]}
        for template in reversed(pod_templates(objects))
    )
    assert (watcher["WHYDOWN_URL"], watcher["WHYDOWN_CLUSTER"]) == ("https://whydown.example/ops", "eu")
    assert (shipper["WHYDOWN_HOST"], shipper["WHYDOWN_PORT"]) == ("whydown.example", "443")
    output = dict(sections(objects["ConfigMap", "whydown-fluent-bit"]["data"]["fluent-bit.conf"], "OUTPUT")[0])
    assert (output["tls"], output["tls.verify_hostname"]) == ("On", "On")
    assert output["URI"].startswith("/ops/api/v1/")


def test_fluent_bit_finds_its_parsers_and_the_files_of_nodes_that_run_docker(everything):
    (parsers,) = re.findall(r"Parsers_File +(\S+)", SHIPPED)
    assert everything["ConfigMap", "whydown-fluent-bit"]["data"][parsers] == (ROOT / "deploy" / parsers).read_text()
    spec = everything["DaemonSet", "whydown-fluent-bit"]["spec"]["template"]["spec"]
    docker = "/var/lib/docker/containers"
    assert {"name": "docker", "hostPath": {"path": docker}} in spec["volumes"]
    assert {"name": "docker", "mountPath": docker, "readOnly": True} in spec["containers"][0]["volumeMounts"]


def test_a_tag_and_a_cluster_that_yaml_takes_for_numbers_stay_as_written():
    objects = render(image={"repository": "whydown", "tag": 20261226}, cluster=12345678)
    (watcher,) = objects["Deployment", "whydown-watcher"]["spec"]["template"]["spec"]["containers"]
    assert watcher["image"] == "whydown:20261226"
    assert {"name": "WHYDOWN_CLUSTER", "value": "12345678"} in watcher["env"]


def test_the_charts_own_collectors_pass_the_allowed_hosts(serve):
    objects = render(settings={"WHYDOWN_ALLOWED_HOSTS": "ops.example.com"})
    env = {
        variable["name"]: variable.get("value")
        for template in pod_templates(objects)
        for variable in template["spec"]["containers"][0]["env"]
    }
    server = serve(WHYDOWN_ALLOWED_HOSTS=env["WHYDOWN_ALLOWED_HOSTS"])
    hosts = (env["WHYDOWN_URL"].removeprefix("http://"), "ops.example.com", "other.example.com")
    replies = [server.http.post("/api/v1/ingest/fluent-bit", json=[], headers={"Host": host}) for host in hosts]
    assert [reply.status_code for reply in replies] == [200, 200, 403]


def test_compose_buffers_and_ships_as_the_shipped_configuration_does():
    config = (ROOT / "deploy" / "compose" / "fluent-bit.conf").read_text()
    for name in ("SERVICE", "OUTPUT"):
        assert sections(config, name) == sections(re.sub(r" +Parsers_File.*\n", "", SHIPPED), name) != []


def test_compose_accepts_its_file_and_asks_for_the_secrets():
    need("docker-compose")
    command = ["docker-compose", f"--env-file={os.devnull}", f"--file={ROOT}/deploy/compose.yaml", "config"]
    assert "set it in deploy/.env" in subprocess.run(command, capture_output=True, text=True).stderr
    secrets = ["POSTGRES_PASSWORD=p@ss", f"ADMIN_TOKEN={'a' * 16}", f"INGEST_TOKEN={'i' * 16}"]
    services = json.loads(run("env", *secrets, *command, "--format=json").stdout)["services"]
    tokens = GivenTokens(services["whydown"]["environment"]["WHYDOWN_TOKENS"])
    assert tokens.find(digest_of(services["fluent-bit"]["environment"]["WHYDOWN_TOKEN"])).name == "collectors"
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", [])} == {"127.0.0.1"}


def test_the_image_is_built_from_every_package_and_the_chart_names_its_version():
    kept = {line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")}
    packages = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    links = [path for package in packages for path in (ROOT / package).rglob("*") if path.is_symlink()]
    assert {*packages, *(str(link.resolve().relative_to(ROOT.resolve())) for link in links)} <= kept
    assert f'appVersion: "{PROJECT["project"]["version"]}"' in (CHART / "Chart.yaml").read_text()
