import io

import msgspec

from classifier.classifier import Classifier
from classifier.scan import Scan
from ingest.chunk import Origin, Run
from ingest.collectors.fluent_bit import read_batch
from ingest.collectors.kubernetes import read_object
from ingest.files.text import read_log
from ingest.prepare import Preparer
from tests.classifier.support import NOW, catalog
from tests.support.records import NOON, records


def log(text, when, pod, **options):
    return records(text, start=NOON + when + 0.25, pod=pod, **options)


def scan_of(*said):
    """Takes files' texts, a collector's batches and Kubernetes's objects."""
    scan = Scan(Classifier(catalog()), Preparer())
    for each in said:
        if isinstance(each, str):
            chunks = read_log(io.BytesIO(each.encode()), Run(), Origin("app"), NOW)
        elif isinstance(each, list):
            chunks = read_batch(msgspec.json.encode(each), tag="", cluster="default", received=NOW)
        else:
            chunks = read_object(each, "default", NOW)
        for chunk in chunks:
            scan.add(chunk)
    return scan


def incidents_of(*said, baseline=None):
    scan = scan_of(*said)
    scan.baseline = baseline and scan_of(baseline).as_baseline()
    return msgspec.json.decode(msgspec.json.encode([found.incident for found in scan.cases()]))
