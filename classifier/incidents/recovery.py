"""Says whether what failed in an episode was seen to work again. Silence is no evidence."""

from typing import NamedTuple

from classifier.records import EPISODE_GAP, EpisodeRecord, Victim
from classifier.starts.life import LONGEST_BACK_OFF, Life
from classifier.starts.signs import Sign, Signs
from classifier.starts.stalls import HUNG, STALLED
from ingest.timestamps import SECOND

_USUAL_GAPS = 3
_LONGEST_PROOF = _USUAL_GAPS * EPISODE_GAP
# Answers that were already on their way may be logged just after a death.
_IN_FLIGHT = 2 * SECOND


class Recovery(NamedTuple):
    """Its times are 0 where the lines have none."""

    at: int
    """When it first worked."""
    proven: int
    """When it had worked for long enough."""


def recovery_of(episode: EpisodeRecord, life: Life) -> Recovery | None:
    found = []
    for victim in sorted(episode.victims, key=lambda victim: -victim.last.time):
        if not (recovery := mended(victim, episode, life)):
            return None
        found.append(recovery)
    return Recovery(max(each.at for each in found), max(each.proven for each in found))


def mended(victim: Victim, episode: EpisodeRecord, life: Life) -> Recovery | None:
    readiness = life.pods.readiness(victim.pod)
    if readiness == "unready" and not any(time > victim.last.time for time in life.pods.times(victim.pod, "ready")):
        return None  # Whatever its log says, it gets no requests.
    found = [_ready_again(victim, episode, life), _went_on_serving(victim, episode, life)]
    if readiness == "going":
        found += [_removed(victim, life), _succeeded_since(victim, life)]
    elif not readiness:
        found += [_initialised(victim, life), *_replaced(victim, episode, life)]
    return min(filter(None, found), key=lambda recovery: (not recovery.at, recovery.proven), default=None)


def is_of_one_model(victim: Victim, episode: EpisodeRecord) -> bool:
    """A server may be ready, and answer requests, while one of its models is dead."""
    return victim.halted and bool(episode.lead.sample.model)


def own_successes(victim: Victim, episode: EpisodeRecord, life: Life) -> Signs:
    """A hung server still logs 200 for a stream that it opens, so only its engine's word counts."""
    if is_of_one_model(victim, episode):
        return Signs()
    return life.signs("moving" if episode.lead.sample.cause == HUNG else "success", victim.pod, victim.container)


def _ready_again(victim: Victim, episode: EpisodeRecord, life: Life) -> Recovery | None:
    model = episode.lead.sample.model
    for sign in life.signs("ready", victim.pod, victim.container).after(victim.last):
        if sign.model and model and sign.model != model:
            continue
        if sign.model or not is_of_one_model(victim, episode) or _began_after(sign, victim):
            return Recovery(sign.moment.time, sign.moment.time)
    return None


def _went_on_serving(victim: Victim, episode: EpisodeRecord, life: Life) -> Recovery | None:
    if episode.lead.sample.cause == HUNG:
        return _served_for(0, own_successes(victim, episode, life), victim)
    if episode.count > 1 and not episode.start:
        return None  # With no times, there is no usual gap.
    needed = max(_USUAL_GAPS * _usual_gap(episode), _IN_FLIGHT * victim.halted)
    return _served_for(needed, own_successes(victim, episode, life), victim)


def _removed(victim: Victim, life: Life) -> Recovery | None:
    """The pod is going, and another is ready."""
    removed = max(life.pods.going_since(victim.pod) or 0, victim.last.time)
    if life.pods.with_readiness("ready", time=removed):
        return Recovery(removed, removed)
    times = (time for pod in life.pods.names for time in life.pods.times(pod, "ready") if time >= removed)
    return Recovery(ready, ready) if (ready := min(times, default=0)) else None


def _succeeded_since(victim: Victim, life: Life) -> Recovery | None:
    """A Job's pod is never ready for long, but a later one may do its work."""
    marks = (mark for pod in life.pods.names if pod != victim.pod for mark in life.pods.marks(pod))
    done = min((mark.time for mark in marks if "succeeded" in mark.facts and mark.time > victim.last.time), default=0)
    return Recovery(done, done) if done and victim.last.time else None


def _initialised(victim: Victim, life: Life) -> Recovery | None:
    """An init container ran again, and after its last line a server in the pod began and became ready."""
    own = [start for start in life.starts_by_pod.get(victim.pod, ()) if start.summary.run.container == victim.container]
    last = max(own, key=lambda start: start.summary.latest, default=None)
    if not last or last.is_server or not victim.last.time or last.began.time <= victim.last.time:
        return None
    ready = life.signs("ready", victim.pod).after(victim.last)
    time = next((sign.moment.time for sign in ready if sign.since and sign.since.time >= last.summary.latest), 0)
    return Recovery(time, time) if time else None


def _replaced(victim: Victim, episode: EpisodeRecord, life: Life) -> list[Recovery | None]:
    """With no word from Kubernetes, a pod that has not tried again may be gone, and then the others count."""
    if next(life.signs("began", victim.pod, victim.container).after(victim.last), None):
        return []
    # A pod that failed with it, and has started again, stands in only for itself.
    failed = {each.pod for each in episode.victims}
    others = (sign for sign in life.signs("ready", None, victim.container).after(victim.last) if sign.pod not in failed)
    successor = next((sign.moment.time for sign in others if _began_after(sign, victim)), 0)
    found = [Recovery(successor, successor) if successor else None]
    # One that still logs is still there. One that does not may be backing off.
    is_silent = life.last_lines.get(victim.pod, 0) <= victim.last.time + LONGEST_BACK_OFF
    if victim.pod and victim.last.time and is_silent and episode.lead.sample.cause not in (HUNG, STALLED):
        needed = max(_USUAL_GAPS * _usual_gap(episode), 2 * LONGEST_BACK_OFF)
        found.append(_served_for(needed, life.signs("success", None, victim.container), victim))
    return found


def _served_for(needed: int, successes: Signs, victim: Victim) -> Recovery | None:
    first = next(successes.after(victim.last), None)
    if not first:
        return None
    if not needed or not first.moment.time or not victim.last.time:
        # With no times, only a lone failure can be seen to be over.
        return Recovery(first.moment.time, first.moment.time) if needed <= _IN_FLIGHT else None
    if not (proof := successes.first_from(victim.last.time + needed)):
        return None
    # A success that a long silence followed was not the beginning of this.
    since = successes.first_from(max(first.moment.time, proof.moment.time - _LONGEST_PROOF)) or proof
    return Recovery(since.moment.time, proof.moment.time)


def _began_after(ready: Sign, victim: Victim) -> bool:
    return ready.since is not None and ready.since.is_after(victim.last)


def _usual_gap(episode: EpisodeRecord) -> int:
    """Pods that fail together are one occasion, so the gap is that of one pod."""
    occasions = episode.count / len(episode.victims)
    return int((episode.end - episode.start) / max(1, occasions - 1)) if occasions > 1 else 0
