"""Compares what whydown holds with what was sent. Each check gives its problems in words."""

import json
from collections import Counter

import msgspec

from classifier.catalog import load_catalog
from classifier.classifier import Classifier
from classifier.scan import Scan
from ingest.collectors.fluent_bit import read_batch
from tests.promises.faults.logs import STEP
from tests.support.records import NOON

_AS_SCANNED = ("workload", "fingerprint", "count", "first_seen", "last_seen", "pattern", "severity")
_SCAN_LINES = 20_000


def count_lost_and_extra(postgres, pods):
    lost = extra = 0
    for pod in pods:
        number = f"round((extract(epoch FROM time) - {NOON}) / {STEP})::int"
        stored = Counter(postgres.query(f"SELECT {number}, text FROM log_lines WHERE pod = '{pod.name}'"))
        sent = Counter(enumerate(pod.lines))
        lost, extra = lost + (sent - stored).total(), extra + (stored - sent).total()
    return lost, extra


def check_status(status, pods):
    expected = {"lines_stored": sum(len(pod.lines) for pod in pods), "lines_pending": 0, "lines_set_aside": 0}
    return [f"{name} is {status[name]}, not {value}" for name, value in expected.items() if status[name] != value]


def check_counts(incidents, pods):
    """Against the failures that were written into the logs."""
    written = Counter()
    for pod in pods:
        written.update({(pod.workload, cause): count for cause, count in pod.failures.items()})
    expected = {(*key, count) for key, count in written.items()}
    return _differences([(each["workload"], each["cause"]["id"], each["count"]) for each in incidents], expected)


def check_against_scan(incidents, pods):
    """Against the classifier's reading of each whole log, in order."""
    scan = Scan(Classifier(load_catalog()))
    for pod in pods:
        for start in range(0, len(pod.lines), _SCAN_LINES):
            body = pod.body(start, start + _SCAN_LINES)
            for chunk in read_batch(body, tag="", cluster="default", received=int(NOON * 1e6)):
                scan.add(chunk)
    scanned = json.loads(msgspec.json.encode([found.incident for found in scan.cases()]))
    found, expected = ([tuple(each[name] for name in _AS_SCANNED) for each in side] for side in (incidents, scanned))
    return _differences(found, expected)


def check_own_log(replica):
    """An outage is a warning. An error is a bug."""
    lines = replica.log.read_text().splitlines()
    errors = [line for line in lines if line.startswith("Traceback") or '"level":"error"' in line.replace(" ", "")]
    return [f"{replica.log.name} has: {line[:1000]}" for line in errors]


def _differences(found, expected):
    found, expected = Counter(found), Counter(expected)
    return [
        *(f"an incident is missing: {each}" for each in expected - found),
        *(f"an incident is unexpected: {each}" for each in found - expected),
    ]
