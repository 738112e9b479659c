"""Renders and installs the Helm chart."""

import json
import subprocess

import yaml

from tests.support.paths import ROOT
from tests.support.programs import need

CHART = ROOT / "deploy" / "helm" / "whydown"
EVERYTHING = {
    "database": {"url": "postgresql://whydown:p%40ss@db.example/whydown"},
    "server": {"replicas": 3},
    "worker": {"enabled": True, "autoscaling": {"enabled": True}},
    "fluentBit": {"enabled": True, "kernelLog": True, "bufferLimit": "500M"},
    "settings": {"WHYDOWN_KEEP_LOGS": "7d", "WHYDOWN_MAX_STORAGE": 50_000_000_000},
    "causes": {"acme.licence.yaml": "id: acme.licence\ntitle: '{{ seat }}'\n"},
    "alerts": {"file": "routes: []\n"},
    "tokens": {"more": ["0123456789abcdef scopes=read name=grafana"]},
}


def helm(*arguments, **values):
    need("helm")
    given = json.dumps({"image": {"repository": "registry.example/whydown"}, **values})
    command = ["helm", *map(str, arguments), "whydown", CHART, "--values=-"]
    return subprocess.run(command, input=given, capture_output=True, text=True)


def render(**values):
    """Gives each object by its kind and name."""
    done = helm("template", "--namespace=ops", **values)
    assert done.returncode == 0, done.stderr
    return {(each["kind"], each["metadata"]["name"]): each for each in yaml.safe_load_all(done.stdout) if each}


def install(kube, namespace, **values):
    done = helm("upgrade", "--install", f"--kubeconfig={kube.admin}", f"--namespace={namespace}", **values)
    assert done.returncode == 0, done.stderr
    return done
