import json

import msgspec
import pytest

from tests.classifier.support import evidence, scan_bytes
from tests.support.paths import SAMPLES

LABELS = [
    pytest.param(labels.parent / label["file"], label["incidents"], id=label["file"])
    for labels in sorted(SAMPLES.glob("*/labels.jsonl"))
    for label in map(json.loads, labels.read_text().splitlines())
]


def squeezed(text):
    return "".join(char for char in text if not char.isspace() and char not in "\\\"'")


def fits(label, incident):
    count = label.get("count") or incident.count
    low, high = count if isinstance(count, list) else (count, count)
    shown = msgspec.to_builtins(incident)
    return (
        incident.cause.id in (label["cause"], *label.get("also_ok", ()))
        and low <= incident.count <= high
        and all(shown[key] == label[key] for key in ("pattern", "model") if key in label)
        and all(shown[key].startswith(label[key]) for key in ("first_seen", "last_seen") if key in label)
        and squeezed(label.get("evidence", "")) in squeezed(evidence(incident))
        and all(word in json.dumps(shown) for word in label.get("mentions", ()))
        and all(word in incident.remedy for word in label.get("remedy", ()))
    )


@pytest.mark.parametrize(("path", "labels"), LABELS)
def test_a_recording_gives_exactly_its_labelled_incidents(path, labels):
    incidents = scan_bytes(path.read_bytes())
    assert [label for label in labels if not any(fits(label, incident) for incident in incidents)] == []
    assert len(incidents) == len(labels)
