"""Sends batches as Fluent Bit does: several at once, and each until it is acknowledged."""

import gzip
import queue
import random
import threading
from collections import Counter

import httpx

_SENDERS = 6
_RESEND_CHANCE = 0.1


class Shipper:
    def __init__(self, ports, seed):
        self.acknowledged = set()
        self.replies = Counter()
        """By status, or `cut`."""
        self.duplicates = 0
        """Batches that whydown said it already had."""
        self.problems = []
        self._ports, self._waiting = ports, queue.Queue()
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._threads = [threading.Thread(target=self._send, args=(f"{seed} {n}",)) for n in range(_SENDERS)]
        for thread in self._threads:
            thread.start()

    @property
    def backlog(self):
        return self._waiting.unfinished_tasks

    def add(self, batches):
        for batch in batches:
            self._waiting.put(batch)

    def stop(self):
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _send(self, seed):
        rng = random.Random(seed)
        with httpx.Client(timeout=10, trust_env=False, verify=False) as http:
            while not self._stop.is_set():
                try:
                    batch = self._waiting.get(timeout=0.1)
                except queue.Empty:
                    continue
                settled = self._post(http, rng.choice(self._ports), batch)
                # To the back of the queue, so that later lines overtake it.
                if not settled or rng.random() < _RESEND_CHANCE:
                    self._waiting.put(batch)
                self._waiting.task_done()
                self._stop.wait(rng.uniform(0, 0.01 if settled else 0.2))

    def _post(self, http, port, batch):
        """Says whether a shipper would now forget the batch."""
        body = gzip.compress(batch.pod.body(batch.start, batch.stop), 1, mtime=0)
        url, headers = f"http://127.0.0.1:{port}/api/v1/ingest/fluent-bit", {"Content-Encoding": "gzip"}
        try:
            reply = http.post(url, content=body, headers=headers)
        except httpx.TransportError:
            reply = None
        with self._lock:
            self.replies[reply.status_code if reply else "cut"] += 1
            if not reply or reply.status_code in (408, 503):
                return False
            name = f"lines {batch.start} to {batch.stop} of {batch.pod.name}"
            if reply.status_code != 200:
                self.problems.append(f"{name} got a {reply.status_code}: {reply.text}")
                return True
            receipt = reply.json()
            if receipt["stored"] + receipt["duplicates"] != batch.stop - batch.start:
                self.problems.append(f"{name} got the receipt {receipt}")
            # The resend has made up for the loss, so that the audit could not see it.
            if batch in self.acknowledged and receipt["stored"]:
                self.problems.append(f"{name} were acknowledged, and yet new when they were sent again")
            self.duplicates += bool(receipt["duplicates"])
            self.acknowledged.add(batch)
            return True
