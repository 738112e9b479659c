"""Gives a log that was saved as a plain file to the pod that another file describes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from classifier.reading.summary import RunSummary
from ingest.chunk import NODE_PREFIX, Basis
from ingest.files.identity import FILE_PREFIX, is_generic
from ingest.files.subjects import name_of_file
from ingest.naming.workloads import workload_of_name

_WORD = re.compile(r"[a-z0-9]+")
_MOST_WORDS = 16


class _Owner(NamedTuple):
    namespace: str
    workload: str
    pod: str = ""


def join_files_to_pods(summaries: Sequence[RunSummary]) -> None:
    """Changes the runs in place. A log stays apart unless exactly one pod, or else one workload, fits it."""
    if not (loose := [summary for summary in summaries if _is_loose(summary)]):
        return
    by_pod: defaultdict[str, set[_Owner]] = defaultdict(set)
    by_workload: defaultdict[str, set[_Owner]] = defaultdict(set)
    described: defaultdict[str, set[_Owner]] = defaultdict(set)
    for summary in summaries:
        if summary.run.pod and not summary.origin.workload.startswith(NODE_PREFIX):
            owner = _Owner(summary.run.namespace, summary.origin.workload, summary.run.pod)
            by_pod[owner.pod].add(owner)
            by_workload[owner.workload].add(owner)
            if summary.from_kubernetes or any(tally.sample.from_kubernetes for tally in summary.tallies.values()):
                described[_folder_of(summary)].add(owner)
    names: defaultdict[str, set[str]] = defaultdict(set)
    for summary in loose:
        if not is_generic(summary.origin.workload):
            names[_folder_of(summary)].add(summary.origin.workload)
    for summary in loose:
        path, folder = summary.origin.source, _folder_of(summary)
        is_a_pods = workload_of_name(name := name_of_file(path)) != name
        owners = next((by_pod[name] for name in _names_in(path) if name in by_pod), None)
        if not owners and summary.origin.workload in by_workload:
            owners = {each._replace(pod="") if is_a_pods else each for each in by_workload[summary.origin.workload]}
        # A describe and a log, under any names, with nothing else beside them.
        if not owners and not is_a_pods and len(names[folder]) <= 1 and len(described[folder]) == 1:
            owners = described[folder]
        if chosen := _only_one(owners or (), path):
            summary.run = replace(summary.run, namespace=chosen.namespace, pod=chosen.pod)
            summary.origin = replace(summary.origin, workload=chosen.workload)


def _is_loose(summary: RunSummary) -> bool:
    run, origin = summary.run, summary.origin
    return run.instance == FILE_PREFIX + origin.source and not (run.pod or run.namespace) and origin.basis is Basis.NAME


def _folder_of(summary: RunSummary) -> str:
    return summary.origin.source.rpartition("/")[0]


def _names_in(path: str) -> Iterator[str]:
    """Gives each run of whole words: the file's name first, then its folders' upwards, and the longest first."""
    for part in reversed(path.split("/")):
        words = list(_WORD.finditer(part))[:_MOST_WORDS]
        spans = (part[first.start() : last.end()] for index, first in enumerate(words) for last in words[index:])
        yield from sorted(spans, key=len, reverse=True)


def _only_one(owners: Iterable[_Owner], path: str) -> _Owner | None:
    """Of namesakes, the one counts whose namespace is in the path. Several pods of one workload give the workload."""
    owners = set(owners)
    if len({owner.namespace for owner in owners}) > 1:
        named = set(_names_in(path))
        owners = {owner for owner in owners if owner.namespace in named}
    if len(owners) > 1:
        owners = {owner._replace(pod="") for owner in owners}
    return owners.pop() if len(owners) == 1 else None
