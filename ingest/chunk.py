"""Runs and chunks: what every input is turned into."""

import hashlib
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import msgspec

from ingest.flaws import Flaw
from ingest.timestamps import horizon

DEFAULT_CLUSTER = "default"
NODE_PREFIX = "node/"
STDOUT, STDERR, NO_STREAM = b"oe-"
STREAM_NAMES = {STDOUT: "stdout", STDERR: "stderr"}


class Run(msgspec.Struct, frozen=True, cache_hash=True):
    """One life of one container. What is not known is empty."""

    cluster: str = DEFAULT_CLUSTER
    namespace: str = ""
    pod: str = ""
    container: str = ""
    instance: str = ""
    """The container's id, or whatever else tells this run from the pod's others."""

    @property
    def identity(self) -> bytes:
        """What stored ids and digests were made from. It stays as it is, whatever fields a run gains."""
        return msgspec.msgpack.encode(
            {
                "cluster": self.cluster,
                "namespace": self.namespace,
                "pod": self.pod,
                "container": self.container,
                "instance": self.instance,
            }
        )

    @property
    def key(self) -> int:
        """The run's id in a database, which every replica can work out without asking."""
        return int.from_bytes(hashlib.sha256(self.identity).digest()[:8]) >> 1


class Basis(IntEnum):
    """How a workload's name was learnt. A higher basis corrects a lower one."""

    NAME = 0
    OWNER = 1
    OVERRIDE = 2


class Origin(msgspec.Struct, frozen=True, cache_hash=True):
    """What is known about a run besides its identity."""

    workload: str
    basis: Basis = Basis.NAME
    source: str = ""
    """The file that it was read from."""
    node: str = ""
    image: str = ""
    pod_uid: str = ""
    revision: str = ""
    kind: str = ""
    """The kind of its pod's top owner, such as `deployment`, if that has revisions."""
    labels: tuple[tuple[str, str], ...] = ()
    controller: str = ""
    """Names the pods that are revisions of each other. A workload may have several sets, as a predictor's and a
    transformer's. Format 1 left it out, and set `kind` only where it is the workload's name."""


class Chunk(msgspec.Struct):
    """Consecutive lines of one run, as they arrived together. Times are microseconds since 1970, or 0."""

    run: Run
    origin: Origin
    text: bytes
    """Valid UTF-8 with no NUL. Every line ends with a newline."""
    count: int
    order: tuple[int, int]
    """Sorts a run's chunks: the collector's first stamp, then the offset."""
    received: int
    stamps: Sequence[int] = ()
    """The collector's time for each line, if it gave any."""
    streams: bytes = b""
    """One byte a line, if known."""
    numbers: Sequence[int] = ()
    """Each line's number in its file."""
    digest: bytes = b""
    """A hash that is equal for a chunk and its resend, so that the resend is not stored."""
    dated: int = 0
    """The time that its log had reached by its end, if the log has a date with a year."""
    anchors: Sequence[int] = ()
    """The same for each line, if they are far apart."""
    flaws: tuple[Flaw, ...] = ()

    def near(self, index: int) -> int:
        """Gives the time from which a line's missing year is worked out."""
        return horizon((self.anchors[index] if self.anchors else 0) or self.dated, self.received)


class Workload(NamedTuple):
    cluster: str
    namespace: str
    name: str


def workload_of(run: Run, origin: Origin) -> Workload:
    """A node is a workload too, and belongs to no namespace."""
    return Workload(run.cluster, "" if origin.workload.startswith(NODE_PREFIX) else run.namespace, origin.workload)


def digest_of(run: Run, *parts: bytes) -> bytes:
    digest = hashlib.sha256(run.identity)
    for part in parts:
        digest.update(len(part).to_bytes(8))
        digest.update(part)
    return digest.digest()[:16]
