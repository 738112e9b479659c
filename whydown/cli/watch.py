"""`whydown watch`"""

import logging
import os
import re
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from whydown.cli.common import comma_separated, fail
from whydown.cli.remote import DEFAULT_URL, CaFile, ClusterName, ServerToken, ServerUrl, client_or_fail
from whydown.signals import set_on_signal

_NO_CLIENT = (
    "`watch` needs the Kubernetes client, which is an optional extra. In whydown's source folder, run "
    "`pip install '.[kubernetes]'` or `uv sync --extra kubernetes`. The image has it already."
)


def watch(
    url: ServerUrl = DEFAULT_URL,
    token: ServerToken = None,
    ca_file: CaFile = None,
    cluster: ClusterName = None,
    namespace: Annotated[
        list[str] | None,
        typer.Option("--namespace", "-n", metavar="NAME", help="Repeat it, or use commas.", show_default="all"),
    ] = None,
    nodes: Annotated[bool, typer.Option(help="Whether to follow nodes, which takes a ClusterRole.")] = True,
    revisions: Annotated[
        bool, typer.Option(help="Whether to follow ReplicaSets and ControllerRevisions, for the number in an undo.")
    ] = True,
    arguments: Annotated[
        bool, typer.Option("--arguments", help="Also send containers' commands and arguments, masked.")
    ] = False,
    kubeconfig: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default kubectl's, or in a pod its service account.")
    ] = None,
    context: Annotated[str | None, typer.Option(metavar="NAME", help="The kubeconfig's context.")] = None,
) -> None:
    """Follow a cluster's pods, nodes and Events, and send what they say to a server."""
    namespaces = comma_separated(namespace)
    for name in namespaces:
        if not re.fullmatch(r"[a-z0-9-]{1,63}", name):
            fail(f"--namespace: {name!r} is not a namespace's name")
    if kubeconfig and not kubeconfig.is_file():
        fail(f"--kubeconfig: {kubeconfig} is not a file")
    if not find_spec("kubernetes"):
        fail(_NO_CLIENT)
    stop = threading.Event()
    set_on_signal(stop)
    # Plain text, so that the YAML in an explanation can be copied.
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("whydown").setLevel(logging.INFO)

    from whydown.client import ServerError
    from whydown.environment import masker_from_environment
    from whydown.watching.api import Api, ApiError
    from whydown.watching.selection import Selection
    from whydown.watching.watcher import sources_of, watch_cluster

    try:
        selection = Selection(arguments=masker_from_environment(os.environ) if arguments else None)
    except ValueError as error:
        fail(error)
    server = client_or_fail(url, token, ca_file)
    sources = sources_of(namespaces, nodes=nodes, revisions=revisions)
    try:
        watch_cluster(lambda: Api(kubeconfig, context), sources, selection, server, cluster, stop)
    except ApiError as error:
        fail(error)
    except ServerError as error:
        advice = ". --token needs the ingest scope, for the cluster and for all that is watched"
        fail(f"{error}{advice if error.status in (401, 403) else ''}")
