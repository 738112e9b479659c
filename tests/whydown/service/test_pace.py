from store.logs.chunks import Place
from store.worker.queue import BATCH_CHUNKS, Task
from whydown.service.duties import pause_after


def batch(chunks, runs, size=700):
    return [Task(number % runs, Place(0, 0, number), 0, 0, 5, size, b"") for number in range(chunks)]


def test_the_worker_pauses_longer_for_more_runs_but_within_the_promised_latency():
    assert 0 < pause_after([]) < pause_after(batch(100, 100)) < pause_after(batch(1500, 1500)) <= 1.5


def test_the_worker_does_not_pause_while_there_is_a_backlog():
    assert pause_after(batch(BATCH_CHUNKS, 1000)) == pause_after(batch(20, 2, size=2**19)) == 0
