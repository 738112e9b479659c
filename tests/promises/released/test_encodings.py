"""The structs in a database decode as they were written. Each `encodings.json` holds bytes for `VALUES`."""

import json

import msgspec
import pytest
from msgspec.structs import replace

from classifier.records import (
    STORED,
    Beat,
    Course,
    Ending,
    EpisodeRecord,
    Evidence,
    Failures,
    Frame,
    Lead,
    Link,
    Mark,
    Moment,
    PodProfile,
    Profiles,
    Requests,
    Role,
    Sample,
    Sources,
    StartProfile,
    Tally,
    Victim,
)
from ingest.chunk import Basis, Origin, Run
from tests.promises.released.support import RELEASES, differences

ENCODINGS = {
    (release.name, name): bytes.fromhex(encoded)
    for release in RELEASES
    for name, encoded in json.loads((release / "encodings.json").read_text()).items()
}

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
FORMAT_1 = {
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

# Format 2's structs are those that are new, or have new fields.
TIME = 1_773_489_610_000_000
ORIGIN = replace(FORMAT_1["Origin"], controller="vision-predictor")
MOMENT = Moment(time=TIME, run=43, position=(TIME, 64, 2))
LEAD = Lead(
    run=FORMAT_1["Run"],
    origin=ORIGIN,
    sample=replace(SAMPLE, advice="Install opencv-python."),
    rank=(1, 80),
    facts={"module": "cv2"},
    symptoms=["Load model failed"],
    runtime="torchserve",
    model="detector",
)
EPISODE = EpisodeRecord(
    start=TIME + 1,
    end=TIME + 2,
    count=9,
    lead=LEAD,
    victims=[Victim(pod="vision-0", container="server", last=MOMENT, halted=True, deaths=3)],
    crashes=4,
    excused=5,
    idle=6,
    lasted=7,
    has_stack=True,
    collected={"denied": ["list secrets"]},
    requests=Requests(answered=162, refused=2, failed=48, untimed=True),
    requests_around=(Requests(answered=10), Requests(failed=11)),
    pods_total=8,
    others_served=True,
    over_at=TIME + 3,
    recovered_at=TIME + 4,
)
POD = PodProfile(
    name="vision-0",
    origin=ORIGIN,
    created=TIME + 5,
    first_ready=TIME + 6,
    last_ready=TIME + 7,
    until=TIME + 8,
    setups=[("server", "image=vision:1")],
)
START = StartProfile(
    pod="vision-0",
    container="server",
    origin=ORIGIN,
    began=MOMENT,
    banner=(TIME, 64, 2),
    stop=(TIME, 128, 3),
    restart=(TIME, 256, 4),
    is_first=True,
    worked=True,
    until=TIME + 9,
    heard=985_272,
    steps=["loading weights"],
)
FORMAT_2 = {
    "Tally": replace(FORMAT_1["Tally"], excused=3, last_position=(TIME, 32, 1), received=TIME + 10, lasted=24),
    "Ending": replace(FORMAT_1["Ending"], progress=EVIDENCE, progress_position=(TIME, 16, 5), latest=TIME + 11),
    "Beat": Beat(
        kind="answered",
        count=12,
        first=TIME + 12,
        last=TIME + 13,
        first_position=(TIME, 1, 6),
        position=(TIME, 2, 7),
        line=EVIDENCE,
    ),
    "Course": Course(
        latest=EPISODE,
        episodes=[(TIME + 1, TIME + 2, 9)],
        first=TIME + 14,
        count=13,
        crashes=14,
        confirmed=True,
        names={"pods": ["vision-0"]},
        half_hours={985_272: 13},
        seen=TIME + 15,
    ),
    "Profiles": Profiles(pods=[POD], starts=[START], numbers={"6486568f56": (TIME + 16, 2)}),
}
VALUES = {"format_1": FORMAT_1, "format_2": FORMAT_2}


@pytest.mark.parametrize(("release", "name"), ENCODINGS)
def test_a_released_encoding_decodes_to_its_values(release, name):
    kind, expected = LISTS.get(name) or (type(VALUES[release][name]), VALUES[release][name])
    assert msgspec.msgpack.decode(ENCODINGS[release, name], type=kind) == expected


@pytest.mark.parametrize(("release", "name"), [key for key in ENCODINGS if key[1] not in LISTS])
def test_a_released_struct_keeps_every_stored_field(release, name):
    """This still fails if a field is dropped from both its struct and `VALUES`."""
    kind, stored = type(VALUES[release][name]), ENCODINGS[release, name]
    assert kind in STORED
    again = msgspec.msgpack.encode(msgspec.msgpack.decode(stored, type=kind))
    # A named tuple is stored as a list, which a new field makes longer.
    assert not list(differences(*map(msgspec.msgpack.decode, (stored, again)), name, lists_may_grow=True))
