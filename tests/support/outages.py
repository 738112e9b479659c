"""A server that has just been crashing, and its recovery."""

import time

from tests.support.records import traceback

STARTED = "INFO:     Started server process [1]\n"
READY = "INFO:     Application startup complete.\n"
GAVE_UP = "ERROR:    Application startup failed. Exiting.\n"


def crash_loop(site, error="ModuleNotFoundError: No module named 'cv2'", seconds_ago=(721, 500, 200), **options):
    for ago in seconds_ago:
        site.send(STARTED + traceback(error) + GAVE_UP, start=time.time() - ago, life=ago, **options)


def come_back(site, seconds_ago=60, **options):
    site.send(STARTED + READY, start=time.time() - seconds_ago, life=seconds_ago, **options)
