"""`whydown diagnose`, which is also `kubectl whydown`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whydown.cli.common import AsJson, CausesDir, classifier_or_fail, fail
from whydown.cli.verdict import FailOn, conclude
from whydown.terminal.text import printable
from whydown.tuning import tune_process

if TYPE_CHECKING:
    from whydown.diagnosing.live import LiveDiagnosis


def diagnose(
    target: Annotated[
        list[str] | None,
        typer.Argument(metavar="[POD | KIND/NAME]", help="Such as deploy/vision. With none, the whole namespace."),
    ] = None,
    namespace: Annotated[
        str, typer.Option("--namespace", "-n", metavar="NAME", show_default="the context's", help="Where to look.")
    ] = "",
    all_namespaces: Annotated[
        bool, typer.Option("--all-namespaces", "-A", help="Look at whatever is unhealthy, anywhere.")
    ] = False,
    tail: Annotated[
        int, typer.Option(metavar="LINES", help="How many of each log's last lines to read, or -1 for all.")
    ] = 5000,
    kubeconfig: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default kubectl's, or in a pod its service account.")
    ] = None,
    context: Annotated[str | None, typer.Option(metavar="NAME", help="The kubeconfig's context.")] = None,
    as_json: AsJson = False,
    fail_on: FailOn = None,
    causes: CausesDir = None,
) -> None:
    """Say why a pod or a workload is down, from its state, Events and logs. Only reads, and needs no server."""
    words = "/".join(target or ())  # As for kubectl, `deploy vision` is `deploy/vision`.
    if words.count("/") > 1:
        fail("name one pod or workload, or none for the whole namespace")
    if tail < 1 and tail != -1:
        fail("--tail: must be 1 or more, or -1 for all")
    if kubeconfig and not kubeconfig.is_file():
        fail(f"--kubeconfig: {kubeconfig} is not a file")

    from whydown.diagnosing.live import Question, diagnose_cluster
    from whydown.environment import preparer_from_environment
    from whydown.watching.api import ApiError

    classifier = classifier_or_fail(causes)
    try:
        preparer = preparer_from_environment(os.environ)
    except ValueError as error:
        fail(error)
    question = Question(words, namespace, all_namespaces, kubeconfig, context, tail if tail > 0 else None)
    try:
        diagnosis = diagnose_cluster(question, classifier, preparer)
    except ApiError as error:
        fail(error)
    if not as_json:
        print(printable(_heading(diagnosis, words)), flush=True)
    conclude(diagnosis, as_json=as_json, fail_on=fail_on)


def kubectl_plugin() -> None:
    """kubectl runs any program called `kubectl-NAME` that is on the PATH as `kubectl NAME`."""
    tune_process()
    plugin = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    plugin.command()(diagnose)
    plugin(sys.argv[2:] if sys.argv[1:2] == ["diagnose"] else sys.argv[1:], prog_name="kubectl whydown")


def _heading(diagnosis: "LiveDiagnosis", target: str) -> str:
    from classifier.incidents.wording import plural

    place = f"namespace {diagnosis.namespace}" if diagnosis.namespace else "all namespaces"
    parts = filter(None, [target, place, diagnosis.context and f"context {diagnosis.context}"])
    return f"Looked at {', '.join(parts)}: {plural(diagnosis.pods, 'pod')}, {diagnosis.unhealthy_pods:,} unhealthy."
