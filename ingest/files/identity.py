"""Names the run and the workload of a saved log by its path."""

import re

from ingest.chunk import DEFAULT_CLUSTER, Origin, Run
from ingest.cleaning import clean_name
from ingest.files.subjects import name_of_file
from ingest.naming.workloads import run_of_path, workload_of_name

FILE_PREFIX = "file "
"""Starts the instance of a run that only its file names."""
_SAYS_NOTHING = re.compile(r"(?i)(?:logs?|current|prev(?:ious)?|std(?:out|err)|output|\d+|[-_.])*+")


def identify(source: str, full_path: str, cluster: str = DEFAULT_CLUSTER, *, below: str = "") -> tuple[Run, Origin]:
    """`below` is its path within the folder or bundle that it was found in. There, `vision/logs.txt` is vision's."""
    run = run_of_path(full_path, cluster)
    # A rotated file has its run's name and a suffix, and is read apart from it.
    if run and full_path.endswith(".log"):
        return run, Origin(workload_of_name(run.pod), source=source)
    if run:
        run = Run(cluster, run.namespace, run.pod, run.container, FILE_PREFIX + source)
        return run, Origin(workload_of_name(run.pod), source=source)
    names = [name_of_file(source), *reversed(below.split("/")[:-1])]
    name = clean_name(next((name for name in names if not is_generic(name)), names[0]))
    return Run(cluster, instance=FILE_PREFIX + source), Origin(_without_pod_suffix(name) or "upload", source=source)


def is_generic(name: str) -> bool:
    return bool(_SAYS_NOTHING.fullmatch(name))


def _without_pod_suffix(name: str) -> str:
    """Logs saved under their pods' names belong together, but `run-1` and `run-2` may not."""
    return name if name.rpartition("-")[2].isdecimal() else workload_of_name(name)
