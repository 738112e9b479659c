"""Says whether an incident still hurts, and whom."""

from typing import NamedTuple

from classifier.catalog import Cause
from classifier.incidents.incident import Condition, Impact
from classifier.incidents.recovery import is_of_one_model, mended, own_successes, recovery_of
from classifier.records import EPISODE_GAP, LASTING, EpisodeRecord, Moment, Victim
from classifier.starts.life import LONGEST_BACK_OFF, Life, Wait
from classifier.starts.stalls import HUNG
from ingest.timestamps import MINUTE

_ENOUGH_REQUESTS = 5
_LAST_MINUTES = 4 * MINUTE
# A dead container is reported unready well within this time.
_PROBE_LAG = 2 * MINUTE


class Health(NamedTuple):
    condition: Condition | None
    recovered_at: int
    failing: list[Victim]
    """Those that are still there, and have not been seen to work."""


def health_of(episode: EpisodeRecord, life: Life) -> Health:
    if episode.recovered_at:
        return Health("recovered", episode.recovered_at, [])
    if recovery := recovery_of(episode, life):
        return Health("recovered", recovery.at, [])
    unmended = [victim for victim in episode.victims if not mended(victim, episode, life)]
    failing = [victim for victim in unmended if life.pods.readiness(victim.pod) != "going"]
    if _is_gone(unmended, life):
        return Health("gone", 0, [])
    return Health(_while_failing(episode, unmended, life), 0, failing)


def _is_gone(victims: list[Victim], life: Life) -> bool:
    """Their pods were deleted and left none. A pod that comes well after that is a new beginning."""
    if not all(life.pods.is_deleted(victim.pod) for victim in victims):
        return False
    emptied = max((life.pods.going_since(victim.pod) or 0 for victim in victims), default=0)
    left = life.pods.with_readiness("ready", "unready")
    return not left & life.pods.with_readiness("ready", "unready", time=emptied + LASTING)


def served_nothing(episode: EpisodeRecord) -> bool:
    return episode.requests.failed >= _ENOUGH_REQUESTS and not episode.requests.answered


def _has_stopped_serving(episode: EpisodeRecord, life: Life) -> bool:
    """Whatever it answered at first, every request of the episode's last few minutes has failed."""
    stop = (episode.end // MINUTE + 1) * MINUTE
    minutes = range(max(episode.start // MINUTE * MINUTE, stop - _LAST_MINUTES), stop)
    lately = life.requests_in(minutes if episode.end else range(0), {victim.container for victim in episode.victims})
    return lately.failed >= _ENOUGH_REQUESTS and not lately.answered


def was_refused(episode: EpisodeRecord) -> bool:
    """No request failed, and about as many got a 4xx as there were errors: those were the callers' mistakes."""
    is_halted = any(victim.halted for victim in episode.victims)
    return (
        not is_halted and not episode.requests.failed and episode.count <= episode.requests.refused <= 2 * episode.count
    )


def others_serve(victims: list[Victim], life: Life, time: int) -> bool:
    """Says whether some pod besides the victims' was serving at a time."""
    others = life.present(time) - {victim.pod for victim in victims}
    return bool(time) and any(life.serves(pod, victims[0].container, time) for pod in others)


def impact_of(episode: EpisodeRecord, health: Health, cause: Cause | None, life: Life, *, alone: bool) -> Impact:
    """Unless it is `alone`, other incidents failed requests in the same minutes, and it claims one for each failure."""
    impact, requests = Impact(), episode.requests
    if total := requests.answered + requests.refused + requests.failed:
        is_callers = (
            (cause and cause.impact == "client") or (episode.excused and not requests.failed) or was_refused(episode)
        )
        impact.requests_total = total
        failed = requests.refused if is_callers else requests.failed
        impact.requests_failed = failed if alone and not is_callers else min(failed, episode.count)
    is_live = health.condition not in ("recovered", "gone")
    ready, present = life.pods.with_readiness("ready"), life.pods.with_readiness("ready", "unready")
    if present:
        impact.pods_ready = len(ready)
    if is_live and present:
        failing = {victim.pod for victim in health.failing} - {""}
        impact.pods_failing, impact.pods_total = len(failing), len(present | failing)
    elif failing := {victim.pod for victim in health.failing or episode.victims} - {""}:
        impact.pods_failing, impact.pods_total = len(failing), max(len(failing), episode.pods_total)
    return impact


def _while_failing(episode: EpisodeRecord, victims: list[Victim], life: Life) -> Condition | None:
    if others_serve(victims, life, life.latest):
        return "degraded"
    if all(victim.halted for victim in victims):
        return "degraded" if any(_lives_on(victim, episode, life) for victim in victims) else "down"
    fails_all = served_nothing(episode) or _has_stopped_serving(episode, life)
    since = max(episode.start, episode.end - (_LAST_MINUTES - MINUTE if fails_all else EPISODE_GAP))
    if any(_served_since(since, victim, episode, life) for victim in victims):
        return "degraded"
    if fails_all or episode.requests.failed >= max(_ENOUGH_REQUESTS, episode.count):
        return "down"
    return "degraded" if any(life.pods.readiness(victim.pod) == "ready" for victim in victims) else None


def _lives_on(victim: Victim, episode: EpisodeRecord, life: Life) -> bool:
    """What died was only a part of the server: it has answered since, or Kubernetes goes on finding it ready."""
    if life.is_sidecar(victim.pod, victim.container, max(episode.start, victim.last.time - LONGEST_BACK_OFF)):
        return True
    readiness = life.pods.readiness(victim.pod)
    if readiness != "unready" and next(own_successes(victim, episode, life).after(victim.last), None):
        return True
    if readiness != "ready" or is_of_one_model(victim, episode) or episode.lead.sample.cause == HUNG:
        return False
    sure_from = victim.last.time + _PROBE_LAG
    if life.clock.now < sure_from:
        life.waits.append(Wait(victim.pod, sure_from, sure_from - life.clock.now))
    return life.clock.now >= sure_from


def _served_since(since: int, victim: Victim, episode: EpisodeRecord, life: Life) -> bool:
    successes = life.signs("success", victim.pod, victim.container)
    first_failure = Moment(since, victim.last.run, episode.lead.sample.position)
    return next(successes.after(first_failure), None) is not None
