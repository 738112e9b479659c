"""The loops of the worker process: classifying, ageing, retention, alerts and reloading."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

import sqlalchemy as sa

from classifier.classifier import Classifier
from store.database.connection import OUTAGES, reason
from store.incidents import ageing
from store.retention import Policy, apply_retention
from store.worker.queue import TURNS, Task, fullness
from whydown.alerts import alerting_from
from whydown.service.reloading import Follower, Reloader
from whydown.settings import Settings

log = logging.getLogger(__name__)
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.25, 1.5
_PAUSE_FOR_EACH_RUN = 0.0015
_AGEING_SECONDS = 5.0
_RETENTION_SECONDS = 600.0
_LAST_ROUNDS_SECONDS = 8.0

Duty = Callable[[], float]
"""Does one round, and gives the seconds until the next."""


def work(settings: Settings, engine: sa.Engine, classifier: Classifier, stop: threading.Event) -> None:
    reloader = Reloader(settings.causes_dir, classifier)
    follower = Follower(engine, reloader)

    def retain() -> float:
        policy = Policy(settings.keep_logs, settings.keep_incidents, settings.max_storage)
        apply_retention(engine, policy, reloader.classifier)
        return _RETENTION_SECONDS

    def classify() -> float:
        worker = follower.worker()
        pause = pause_after(worker.step())
        return 0 if worker.review_due() else pause

    duties: dict[str, Callable[[], float]] = {
        "Ageing": partial(age, settings, engine),
        "Retention": retain,
        "Alerting": alerting_from(settings, engine),
        "Reloading": reloader.look,
        "Reclassifying": follower.reclassify_one,
    }
    for name, duty in duties.items():
        start_duty(name, duty, stop)
    _repeat("Classifying", classify, stop)
    # What is left stays in the queue for the next worker.
    deadline = time.monotonic() + _LAST_ROUNDS_SECONDS
    try:
        while time.monotonic() < deadline and follower.worker().step():
            pass
    except OUTAGES as error:
        log.warning("The queue could not be emptied: %s", reason(error))


def age(settings: Settings, engine: sa.Engine) -> float:
    with engine.begin() as connection:
        ageing.end_mutes(connection)
        if settings.recovered_after is not None:
            ageing.resolve_recovered(connection, settings.recovered_after)
        if settings.resolve_after:
            ageing.resolve_quiet(connection, settings.resolve_after, settings.silent_after)
    return _AGEING_SECONDS


def pause_after(batch: list[Task]) -> float:
    """Much of a batch's cost is for each run, so the more runs there are, the longer their chunks may gather."""
    if fullness(batch) >= 1 / TURNS:
        return 0
    return min(_SHORTEST_PAUSE + _PAUSE_FOR_EACH_RUN * len({task.run_id for task in batch}), _LONGEST_PAUSE)


def start_duty(name: str, duty: Duty, stop: threading.Event) -> None:
    threading.Thread(target=_repeat, args=(name, duty, stop), name=name, daemon=True).start()


def _repeat(name: str, duty: Duty, stop: threading.Event) -> None:
    pause, trouble = 0.0, ""
    while not stop.wait(pause):
        try:
            pause = duty()
        except OUTAGES as error:
            if reason(error) != trouble:
                log.warning("%s waits for the database: %s", name, reason(error))
            pause, trouble = 1, reason(error)
        except Exception:
            log.exception("%s failed, and will be tried again", name)
            pause = 10
        else:
            if trouble:
                log.info("%s goes on", name)
            trouble = ""
