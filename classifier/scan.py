"""Takes whole logs through every step, in memory that does not grow with their length."""

import io
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from classifier.catalog import Catalog
from classifier.changes.comparing import Background
from classifier.changes.openings import KeptOpenings, Opening
from classifier.changes.profiles import profiles_of
from classifier.classifier import Classifier
from classifier.incidents.cases import Case, reading_order
from classifier.incidents.incident import Incident
from classifier.incidents.outages import with_outages
from classifier.pod_files import join_files_to_pods
from classifier.reading.reach import MARGIN, margin
from classifier.reading.stretch import Stretch, StretchReading, margin_at_end, margin_at_start
from classifier.reading.summary import RunSummary, best_origins, better_origin
from classifier.records import StartProfile
from classifier.starts.life import Clock, Life
from classifier.starts.traffic import add_beats
from ingest.chunk import Chunk, Origin, Run, Workload, workload_of
from ingest.files.text import read_log
from ingest.files.unread import Unread, cut_lines
from ingest.prepare import Preparer
from ingest.timestamps import HEAD_CHARS, line_time

Delegate = Callable[[Stretch], Callable[[], StretchReading]]
"""Starts reading a stretch elsewhere, and gives a function that waits for the result."""
# The margins are read twice, so a stretch should be long beside them.
_STRETCH_LINES = 30 * MARGIN
_STRETCH_BYTES = 6 * 2**20
_MOST_HELD_BYTES = 48 * 2**20
MOST_UNDER_WAY = 6


@dataclass
class _Progress:
    summary: RunSummary
    before: list[Chunk] = field(default_factory=list)
    waiting: list[Chunk] = field(default_factory=list)
    waiting_lines: int = 0
    waiting_bytes: int = 0

    @property
    def held_bytes(self) -> int:
        return sum(len(chunk.text) for chunk in (*self.before, *self.waiting))


class Scan:
    """Give it each run's chunks in order."""

    def __init__(
        self,
        classifier: Classifier,
        preparer: Preparer | None = None,
        delegate: Delegate | None = None,
        *,
        live_at: int = 0,
    ) -> None:
        """`live_at` is when the logs were fetched from their containers, which have been silent since their ends."""
        self._live_at = live_at
        self._classifier = classifier
        self._preparer = preparer
        self._masker = preparer.masker if preparer else None
        self._delegate = delegate
        self._runs: dict[Run, _Progress] = {}
        self._unfinished: dict[Run, _Progress] = {}
        self._under_way: deque[tuple[RunSummary, Stretch, Callable[[], StretchReading]]] = deque()
        self._digests: set[bytes] = set()
        self._is_blank = True
        self._unread: list[Unread] = []
        self._openings = KeptOpenings(self._masker)
        self._read_as: dict[int, int] = {}
        self._bytes_since_check = 0
        self.lines = 0
        self.baseline: Background | None = None
        """Failures are compared with this, if it is set, and not with their workloads' last healthy starts."""

    def add(self, chunk: Chunk) -> None:
        if chunk.digest:
            if chunk.digest in self._digests:
                return
            self._digests.add(chunk.digest)
        self._unread += cut_lines(chunk)
        self._is_blank = self._is_blank and chunk.text.isspace()
        if self._preparer:
            self._preparer.assign(chunk)
        progress = self._unfinished[chunk.run] = self._runs.setdefault(
            chunk.run, _Progress(RunSummary(chunk.run, chunk.origin))
        )
        progress.waiting.append(chunk)
        progress.summary.origin = better_origin(progress.summary.origin, chunk.origin)
        progress.summary.began = progress.summary.began or (chunk.stamps[0] if chunk.stamps else 0)
        if progress.summary.is_container and not (progress.summary.began or progress.summary.opened):
            first_line = chunk.text[: 4 * HEAD_CHARS].partition(b"\n")[0].decode(errors="ignore")
            progress.summary.opened = line_time(first_line, chunk.near(0))
        progress.waiting_lines += chunk.count
        progress.waiting_bytes += len(chunk.text)
        self.lines += chunk.count
        if progress.waiting_lines >= _STRETCH_LINES or progress.waiting_bytes >= _STRETCH_BYTES:
            self._read_all_but_a_margin(progress)
        self._bytes_since_check += len(chunk.text)
        if self._bytes_since_check >= _MOST_HELD_BYTES // 4:
            self._bytes_since_check = 0
            self._make_room()

    def leave_unread(self, unread: Unread) -> None:
        self._unread.append(unread)

    def unread(self) -> list[Unread]:
        is_empty = self._is_blank and not self._unread
        return [Unread("", "empty", "the input is empty, so nothing was checked")] if is_empty else self._unread

    def end_of_file(self) -> None:
        for run in list(self._unfinished):
            self._finish(run)

    def lives(self, now: int | None = None) -> list[Life]:
        """Gives each workload's. Unless it is given, `now` is the time of the last line."""
        self.end_of_file()
        summaries = [progress.summary for progress in self._runs.values()]
        origins = best_origins((summary.run, summary.origin) for summary in summaries)
        for summary in summaries:
            summary.origin = origins[summary.run]
        join_files_to_pods(summaries)
        self._read_as = {each.summary.run.key: run.key for run, each in self._runs.items() if each.summary.run != run}
        collectors: defaultdict[tuple[str, str], int] = defaultdict(int)
        stamped = [summary for summary in summaries if summary.began and not summary.from_kubernetes]
        for summary in stamped:
            key = summary.run.cluster, summary.origin.node
            collectors[key] = max(collectors[key], summary.latest)
        for summary in stamped:
            summary.watched = self._live_at or collectors[summary.run.cluster, summary.origin.node]
        workloads: defaultdict[Workload, list[RunSummary]] = defaultdict(list)
        for summary in summaries:
            workloads[workload_of(summary.run, summary.origin)].append(summary)
        now = now or self._live_at or max((summary.latest for summary in summaries), default=0)
        clock = Clock(now, self._classifier.stalled_after)
        return [Life(own, clock) for own in workloads.values()]

    def cases(self, lives: list[Life] | None = None) -> list[Case]:
        """Gives the one to read first at the top."""
        lives = self.lives() if lives is None else lives
        grouped = (self._classifier.classify(life, self._opening_of, self.baseline) for life in lives)
        ranked = [(reading_order(found, alone=len(cases) == 1), found) for cases in grouped for found in cases]
        in_order = [found for _, found in sorted(ranked, key=lambda pair: pair[0])]
        return with_outages(in_order, self._classifier.catalog)

    def as_baseline(self) -> Background:
        summaries = [summary for life in self.lives() for summary in life.summaries]
        return Background(profiles_of(Life(summaries, Clock(0))), self._opening_of)

    def _opening_of(self, start: StartProfile) -> Opening | None:
        """Openings are kept under the run that a log was read as, before it was given to its pod."""
        run = self._read_as.get(start.began.run, start.began.run)
        return self._openings(replace(start, began=replace(start.began, run=run)))

    def _make_room(self) -> None:
        """Many runs, or very long lines, hold too much even as margins. Then the earliest runs are ended here."""
        if sum(progress.held_bytes for progress in self._unfinished.values()) <= _MOST_HELD_BYTES:
            return
        for progress in self._unfinished.values():
            self._read_all_but_a_margin(progress)
        held = sum(progress.held_bytes for progress in self._unfinished.values())
        for run, progress in list(self._unfinished.items()):
            if held > _MOST_HELD_BYTES:
                held -= progress.held_bytes
                self._finish(run)

    def _finish(self, run: Run) -> None:
        progress = self._unfinished.pop(run)
        stretch = Stretch(progress.before, progress.waiting, [])
        read = stretch.read(self._classifier.catalog, self._masker)
        self._collect(0)
        self._note(progress.summary, stretch, read)
        progress.before, progress.waiting, progress.waiting_lines, progress.waiting_bytes = [], [], 0, 0

    def _read_all_but_a_margin(self, progress: _Progress) -> None:
        stop = len(progress.waiting) - len(margin(reversed(progress.waiting)))
        wanted, after = progress.waiting[:stop], progress.waiting[stop:]
        progress.waiting_bytes = 0
        if not wanted:
            return
        stretch = Stretch(progress.before, wanted, margin_at_start(after))
        progress.before, progress.waiting = margin_at_end(progress.before + wanted), after
        progress.waiting_lines = sum(chunk.count for chunk in after)
        if self._delegate:
            self._under_way.append((progress.summary, stretch, self._delegate(stretch)))
            is_large = sum(len(chunk.text) for part in stretch for chunk in part) > 2 * _STRETCH_BYTES
            self._collect(0 if is_large else MOST_UNDER_WAY)
        else:
            self._note(progress.summary, stretch, stretch.read(self._classifier.catalog, self._masker))

    def _collect(self, leave: int) -> None:
        while len(self._under_way) > leave:
            summary, stretch, result = self._under_way.popleft()
            self._note(summary, stretch, result())

    def _note(self, summary: RunSummary, stretch: Stretch, read: StretchReading) -> None:
        summary.ending = read.ending.following(summary.ending) if read.ending else summary.ending
        add_beats(summary.traffic, read.beats)
        for reading in read.readings:
            summary.add(reading)
        if not summary.from_kubernetes:
            self._openings.keep(summary.run, stretch, read)


def scan_text(text: str, catalog: Catalog, *, now: int = 1_780_000_000_000_000) -> list[Incident]:
    """Scans an example as it stands: nothing is masked, and only signatures name causes."""
    scan = Scan(Classifier(catalog))
    for chunk in read_log(io.BytesIO(text.encode()), Run(), Origin("log"), now):
        scan.add(chunk)
    return [found.incident for found in scan.cases()]
