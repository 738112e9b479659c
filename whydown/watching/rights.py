"""Explains the watcher's own 403."""

import re

import yaml

from whydown.watching.api import REVISION_KINDS, Source

VERBS = ("list", "watch")
_GROUP = "rbac.authorization.k8s.io"


def explain_refusal(source: Source, message: str) -> str:
    """Each resource has a role of its own, so that applying one explanation never undoes another."""
    kind = "Role" if source.namespace else "ClusterRole"
    name = f"whydown-watch-{source.resource}"
    metadata = {"name": name} | ({"namespace": source.namespace} if source.namespace else {})
    rule = {"apiGroups": [source.group], "resources": [source.resource], "verbs": list(VERBS)}
    role = {"apiVersion": f"{_GROUP}/v1", "kind": kind, "metadata": metadata, "rules": [rule]}
    binding = {
        "apiVersion": f"{_GROUP}/v1",
        "kind": f"{kind}Binding",
        "metadata": metadata,
        "roleRef": {"apiGroup": _GROUP, "kind": kind, "name": name},
        "subjects": [_subject(message)],
    }
    if 'User "system:anonymous"' in message:
        return f"Kubernetes refuses to show {source}, as the kubeconfig's user has no credentials: {message}"
    otherwise = f" (or do without it: {flag})" if (flag := _flag_to_do_without(source)) else ""
    documents = yaml.safe_dump_all([role, binding], sort_keys=False, explicit_start=True, explicit_end=True)
    return (
        f"Kubernetes refuses to show {source}: {message}\n"
        f"Apply this {kind}{otherwise}. The watcher keeps trying, and needs no restart.\n{documents}"
    )


def _flag_to_do_without(source: Source) -> str:
    if source.resource in REVISION_KINDS:
        return "--no-revisions"
    if source.resource == "nodes":
        return "--no-nodes"
    return "" if source.namespace else "--namespace"


def _subject(message: str) -> dict[str, str]:
    user = found[1] if (found := re.search(r'User "([^"]+)"', message)) else "USER"
    if account := re.fullmatch(r"system:serviceaccount:([^:]+):([^:]+)", user):
        return {"kind": "ServiceAccount", "name": account[2], "namespace": account[1]}
    return {"kind": "User", "apiGroup": _GROUP, "name": user}
