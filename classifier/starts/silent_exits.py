"""Finds the servers that started again without having said why they ended."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from classifier.catalog import Catalog
from classifier.failures import fingerprint_v1
from classifier.failures.depth import (
    is_exception_or_cause,
)
from classifier.failures.facts import complete_facts
from classifier.lines.unwrap import strip_wrappers
from classifier.reading.summary import RunSummary
from classifier.records import EPISODE_GAP, Evidence, Mark, Role, Sample, Tally
from ingest.timestamps import MINUTE, SECOND

CAUSE = "process.silent-exit"
# Two banners closer than this are one start, printed by two processes or two handlers.
_SHORTEST_LIFE = 3 * SECOND


@dataclass
class _Death:
    summary: RunSummary
    life: list[Mark]
    """Its start, and what followed."""
    last_step: Evidence
    noticed: int = 0
    """When the next start arrived."""

    @property
    def uptime(self) -> int:
        return self.last_step.time - self.life[0].time if self.life[0].time and self.last_step.time else 0


def silent_exits(summaries: Sequence[RunSummary], catalog: Catalog) -> Iterator[tuple[RunSummary, Tally]]:
    deaths = [death for summary in summaries for death in _within_run(summary)] + list(
        _between_runs(summaries, catalog)
    )
    deaths = [death for death in deaths if not any(mark.kind == "stops" for mark in death.life)]
    uptimes = [death.uptime for death in deaths if death.uptime]
    usual = median(uptimes) if uptimes else 0
    regular = len(uptimes) > 1 and sum(abs(up - usual) <= 0.15 * usual for up in uptimes) >= 0.8 * len(uptimes)
    for death in deaths:
        yield death.summary, _tally(death, regular, catalog)


def lives_of(summary: RunSummary) -> list[list[Mark]]:
    lives: list[list[Mark]] = []
    for mark in sorted(summary.marks, key=lambda mark: mark.position):
        start = lives[-1][0] if lives else None
        repeated = start and mark.time and start.time and abs(mark.time - start.time) < _SHORTEST_LIFE
        if mark.kind == "starts" and (not start or (mark.banner == start.banner and not repeated)):
            lives.append([mark])
        elif lives:
            lives[-1].append(mark)
    return lives


def _within_run(summary: RunSummary) -> Iterator[_Death]:
    for life, following in pairwise(lives_of(summary)):
        restart = following[0]
        if restart.last_step and not restart.after_failure:
            yield _Death(summary, life, restart.last_step, restart.received)


def _between_runs(summaries: Sequence[RunSummary], catalog: Catalog) -> Iterator[_Death]:
    containers: defaultdict[tuple[str, ...], list[RunSummary]] = defaultdict(list)
    for summary in summaries:
        run = summary.run
        # Only a container id shows that two logs are two lives, and not one pasted twice.
        if (
            run.pod
            and not summary.from_kubernetes
            and " " not in run.instance
            and summary.ending
            and summary.ending.line.time
        ):
            containers[run.pod, summary.origin.pod_uid, run.container].append(summary)
    for runs in containers.values():
        for summary in sorted(runs, key=lambda summary: summary.ending.line.time if summary.ending else 0)[:-1]:
            assert summary.ending
            last = summary.ending.line
            explained = any(
                tally.role is Role.FAILURE
                and last.time - tally.last <= (MINUTE if tally.fatal else 5 * SECOND)
                and (tally.fatal or is_exception_or_cause(tally.sample.depth))
                for tally in summary.tallies.values()
            )
            if not explained and (lives := lives_of(summary)):
                text = strip_wrappers(0, last.text, catalog).text
                yield _Death(summary, lives[-1], Evidence(text, last.time, last.source, last.line))


def _tally(death: _Death, regular: bool, catalog: Catalog) -> Tally:
    models = {
        kind: {mark.facts.get("model") for mark in death.life if mark.kind == kind} for kind in ("loading", "loaded")
    }
    found = {
        "last_step": death.last_step.text[:200],
        "loading": ", ".join(sorted(filter(None, models["loading"] - models["loaded"]))),
        "uptime": str(round(death.uptime / SECOND)) if death.uptime else "",
        "same_uptime": "yes" if regular else "",
        "was_ready": "yes" if any(mark.kind == "ready" for mark in death.life) else "no",
    }
    cause, time = catalog.causes[CAUSE], death.last_step.time
    sample = Sample(
        CAUSE,
        cause.depth,
        time,
        death.life[0].position,
        [death.last_step],
        grouped_by="the cause: each time, the server started again without having logged an error or a shutdown",
        facts=complete_facts(CAUSE, tuple(item for item in found.items() if item[1]), "", catalog),
        runtime=death.life[0].runtime,
    )
    fingerprint = fingerprint_v1.of_cause(CAUSE, "", dict.fromkeys(cause.group_by, ""))
    seen = min(filter(None, (time, death.noticed)), default=0)
    return Tally(fingerprint, Role.FAILURE, time // EPISODE_GAP, sample, 1, 1, first=time, last=time, seen=seen)
