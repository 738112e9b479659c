"""Builds the pods and revisions of rollouts. Times are seconds after `records.NOON`."""

from tests.support.objects import at, ended, pod

ONE, TWO, THREE = "6486568f56", "7d9c5b8f44", "5c8b7d6f99"


def serving(name, created, **options):
    return pod(name, created=created, ready=True, since=created + 10, **options)


def crashing(name, created, died=None, death=(1, "Error"), **options):
    died = created + 5 if died is None else died
    return pod(name, created=created, last=ended(death[0], died, death[1]), restarts=1, since=died, **options)


def owned(found, labels, owner=None):
    """Gives a pod with other labels, and with an owner as its kind and name."""
    references = [{"kind": owner[0], "name": owner[1]}] if owner else []
    return found | {"metadata": found["metadata"] | {"labels": labels, "ownerReferences": references}}


def replica_set(revision, number, created=-900, **metadata):
    name = f"vision-{revision}"
    metadata |= {"name": name, "namespace": "ml", "uid": f"uid-{name}", "creationTimestamp": at(created)}
    metadata |= {"labels": {"pod-template-hash": revision}}
    annotations = {"deployment.kubernetes.io/revision": str(number)}
    return {"apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": metadata | {"annotations": annotations}}


def vllm(version="0.11.0", *, ready=True, more="", **settings):
    """Gives the log of a start."""
    lines = [
        f"[api_server.py:1839] vLLM API server version {version}",
        f"[utils.py:233] non-default args: { ({'model': '/models/fern'} | settings) }",
        "[gpu_model_runner.py:2602] Starting to load model /models/fern...",
        *more.splitlines(),
    ]
    if ready:
        lines += [
            "[default_loader.py:267] Loading weights took 2.67 seconds",
            "[gpu_worker.py:298] Available KV cache memory: 11.20 GiB",
            "[launcher.py:34] Available routes are:",
        ]
    return "".join(f"INFO 03-14 12:00:00 {line}\n" for line in lines)


def changes_of(incident):
    changes = incident["changes"]
    return changes and [(each["what"], each["before"], each["after"]) for each in changes]
