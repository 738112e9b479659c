"""The structs in a database decode as they were written. `encodings.json` holds format 1's bytes for `VALUES`."""

import json

import msgspec
import pytest

from classifier.records import STORED, Ending, Evidence, Failures, Frame, Link, Mark, Role, Sample, Sources, Tally
from ingest.chunk import Basis, Origin, Run
from tests.promises.released.support import HERE, differences

ENCODINGS = json.loads((HERE / "format_1" / "encodings.json").read_text())

# No field has its default, so one that is no longer found shows.
FRAME = Frame(file="/app/handler.py", line=12, function="handle")
EVIDENCE = Evidence(text="KeyError: 'café'", time=1_773_489_601_000_000, source="vision.log", line=88)
LINK = Link(text="KeyError: 'user'", frames=[FRAME])
SAMPLE = Sample(
    cause="deps.module-missing",
    depth=80,
    time=1_773_489_602_000_000,
    position=(1_773_489_600_000_000, 4096, 7),
    evidence=[EVIDENCE],
    message="No module named 'cv2'",
    grouped_by="the cause",
    facts={"module": "cv2"},
    symptoms=["Backend worker process died."],
    chain=[LINK],
    model="detector",
    runtime="torchserve",
    from_kubernetes=True,
    routine=True,
    has_stack=True,
    until="ready",
)
VALUES = {
    "Run": Run(cluster="edge", namespace="ml", pod="vision-0", container="server", instance="c0ffee"),
    "Origin": Origin(
        workload="vision",
        basis=Basis.OWNER,
        source="vision.log",
        node="node-1",
        image="vision:1",
        pod_uid="uid-1",
        revision="6486568f56",
        kind="deployment",
        labels=(("app", "vision"),),
    ),
    "Frame": FRAME,
    "Evidence": EVIDENCE,
    "Link": LINK,
    "Sample": SAMPLE,
    "Tally": Tally(
        fingerprint="1:9f2c41d07be35a10",
        role=Role.ECHO,
        bucket=985_272,
        sample=SAMPLE,
        count=6,
        fatal=2,
        first=1_773_489_603_000_000,
        last=1_773_489_604_000_000,
        seen=1_773_489_605_000_000,
        collected={"denied": ["list secrets", "watch secrets"]},
    ),
    "Mark": Mark(
        kind="starts",
        position=(1_773_489_600_000_000, 512, 3),
        time=1_773_489_606_000_000,
        runtime="uvicorn",
        facts={"model": "detector"},
        banner="Started server process",
        last_step=EVIDENCE,
        after_failure=True,
        received=1_773_489_607_000_000,
    ),
    "Ending": Ending(position=(1_773_489_600_000_000, 8192, 9), line=EVIDENCE),
    "Sources": Sources(tallies=[(41, "1:9f2c41d07be35a10", 2)], unlogged=[(42, 1_773_489_608_000_000, (5, 6, 7))]),
}
LISTS = {
    "Role": (list[Role], [Role.FAILURE, Role.ECHO, Role.TENTATIVE]),
    "Basis": (list[Basis], [Basis.NAME, Basis.OWNER, Basis.OVERRIDE]),
    "Failures": (Failures, [(7, 1_773_489_609_000_000, 3)]),
}


@pytest.mark.parametrize("name", ENCODINGS)
def test_a_released_encoding_decodes_to_its_values(name):
    kind, expected = LISTS.get(name) or (type(VALUES[name]), VALUES[name])
    assert msgspec.msgpack.decode(bytes.fromhex(ENCODINGS[name]), type=kind) == expected


@pytest.mark.parametrize("name", sorted(ENCODINGS.keys() - LISTS.keys()))
def test_a_released_struct_keeps_every_stored_field(name):
    """This still fails if a field is dropped from both its struct and `VALUES`."""
    kind, stored = type(VALUES[name]), bytes.fromhex(ENCODINGS[name])
    assert kind in STORED
    again = msgspec.msgpack.encode(msgspec.msgpack.decode(stored, type=kind))
    # A named tuple is stored as a list, which a new field makes longer.
    assert not list(differences(*map(msgspec.msgpack.decode, (stored, again)), name, lists_may_grow=True))
