"""Takes from a workload's life the little that is needed to compare its pods and starts, however much later."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from classifier.reading.summary import RunSummary
from classifier.records import HALF_HOUR, PodProfile, Profiles, StartProfile
from classifier.starts.life import Life
from classifier.starts.start import Start


def profiles_of(life: Life) -> Profiles:
    said: defaultdict[tuple[str, str], list[RunSummary]] = defaultdict(list)
    numbers: dict[str, tuple[int, int]] = {}
    for summary in life.summaries:
        if not summary.from_kubernetes or summary.is_event:
            continue
        if summary.run.pod:
            said[summary.run.pod, summary.origin.pod_uid].append(summary)
        for mark in summary.marks if not summary.run.pod else ():
            key = revision_key(summary.origin.controller, summary.origin.revision)
            numbers[key] = max(numbers.get(key, (0, 0)), (mark.time, int(mark.facts.get("number", 0))))
    return Profiles([_pod(own) for own in said.values()], list(_starts(life)), numbers)


def revision_key(controller: str, revision: str) -> str:
    return f"{controller} {revision}"


def merged(known: Profiles, new: Profiles) -> Profiles:
    """`new` may be of only a few hours, so what it does not say stays. It has all the starts of its runs, though."""
    pods = {(pod.name, pod.origin.pod_uid): pod for pod in known.pods}
    for pod in new.pods:
        key = pod.name, pod.origin.pod_uid
        pods[key] = _merged_pod(pods[key], pod) if key in pods else pod
    runs, earlier = {start.began.run for start in new.starts}, {start.key: start for start in known.starts}
    starts = [start for start in known.starts if start.began.run not in runs]
    for start in new.starts:
        old = earlier.get(start.key, start)
        starts.append(replace(start, worked=start.worked or old.worked, until=start.until or old.until))
    numbers = known.numbers | {key: max(known.numbers.get(key, each), each) for key, each in new.numbers.items()}
    return Profiles(list(pods.values()), starts, numbers)


def _merged_pod(old: PodProfile, new: PodProfile) -> PodProfile:
    return PodProfile(
        new.name,
        replace(new.origin, node=new.origin.node or old.origin.node),
        _earliest(old.created, new.created),
        _earliest(old.first_ready, new.first_ready),
        max(old.last_ready, new.last_ready),
        _earliest(old.until, new.until),
        sorted({*old.setups, *new.setups}),
    )


def _pod(statements: list[RunSummary]) -> PodProfile:
    origin = max((each.origin for each in statements), key=lambda origin: (origin.controller, origin.node))
    marks = [(each.run.container, mark) for each in statements for mark in each.marks]
    ready = [mark.time for _, mark in marks if mark.kind == "ready" or "succeeded" in mark.facts]
    return PodProfile(
        statements[0].run.pod,
        replace(origin, labels=(), image=""),
        created=_earliest(*(mark.time for _, mark in marks)),
        first_ready=_earliest(*ready),
        last_ready=max(ready, default=0),
        until=_earliest(*(mark.time for _, mark in marks if mark.kind == "stops")),
        setups=sorted({(container, mark.facts["setup"]) for container, mark in marks if "setup" in mark.facts}),
    )


def _starts(life: Life) -> Iterator[StartProfile]:
    for own in life.starts_by_run.values():
        # What `kubectl describe` prints is read as a log, but is no start's.
        if not any("spec" in mark.facts for mark in own[0].summary.marks):
            yield from (_start(start, is_first=start is own[0]) for start in own)


def _start(start: Start, *, is_first: bool) -> StartProfile:
    summary, stop, restart = start.summary, start.first("stops"), start.restart
    steps = [mark.facts["step"] for mark in start.marks if mark.kind == "steps" and "waiting" not in mark.facts]
    successor = restart.time if restart else start.next_run.began if start.next_run else 0
    return StartProfile(
        summary.run.pod,
        summary.run.container,
        replace(summary.origin, labels=()),
        start.began,
        banner=start.banner.position if start.banner else None,
        stop=stop.position if stop else None,
        restart=restart.position if restart else None,
        is_first=is_first,
        worked=start.was_ready,
        until=_earliest(successor, stop.time if stop else 0),
        heard=summary.latest // HALF_HOUR * HALF_HOUR,
        steps=list(dict.fromkeys(steps)),
    )


def _earliest(*times: int) -> int:
    return min(filter(None, times), default=0)
