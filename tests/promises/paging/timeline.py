"""The server, its worker, its timers and a webhook, on a clock that the test moves. Times are seconds after NOON."""

from datetime import UTC, datetime
from itertools import zip_longest
from types import SimpleNamespace

import msgspec
import sqlalchemy as sa

from classifier.scan import Scan
from ingest.collectors.fluent_bit import read_batch
from ingest.collectors.kubernetes import read_objects
from ingest.prepare import Preparer
from tests.support.records import NOON, POD, records
from tests.whydown.alerts.support import Alerting
from whydown.service.duties import age

COMPARED = (
    *("workload", "fingerprint", "title", "count", "first_seen", "last_seen", "episodes", "pattern", "severity"),
    *("condition", "recovered_at", "impact", "facts"),
)
_CLOCK = """
CREATE TABLE test_clock AS SELECT pg_catalog.now() AS at;
CREATE FUNCTION public.now() RETURNS timestamptz STABLE LANGUAGE sql AS 'SELECT at FROM public.test_clock';
CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz LANGUAGE sql AS 'SELECT at FROM public.test_clock';
"""


def install_clock(engine):
    """The database's is whydown's one clock, so this puts a `now()` that a test can set ahead of Postgres's own."""
    with engine.begin() as connection:
        connection.exec_driver_sql(_CLOCK)
        connection.exec_driver_sql(f"ALTER DATABASE {engine.url.database} SET search_path = public, pg_catalog")
        defaults = "SELECT table_name, column_name FROM information_schema.columns WHERE column_default = 'now()'"
        for table, column in connection.exec_driver_sql(defaults).all():
            connection.exec_driver_sql(f"ALTER TABLE {table} ALTER {column} SET DEFAULT public.now()")
    engine.dispose()


def gist(incidents):
    plain = msgspec.json.decode(msgspec.json.encode(incidents))
    return sorted(
        ({name: each[name] for name in COMPARED} for each in plain),
        key=lambda each: each["fingerprint"] + each["workload"],
    )


class Timeline:
    def __init__(self, site, inbox, folder, monkeypatch):
        self.site, self.inbox, self.now = site, inbox, 0.0
        self.collector_alive = True
        receivers = {"hook": inbox.webhook | {"send_ended": True}}
        self.alerting = Alerting(site, folder / "alerts.yaml", {"receivers": receivers, "wait": "30s"})
        self.chunks = []
        monkeypatch.setattr("web.receiving.intake.time", SimpleNamespace(time_ns=lambda: self._micros * 1000))
        self.jump(0)

    @property
    def _micros(self):
        return round((NOON + self.now) * 1e6)

    def jump(self, seconds):
        """Moves the clock, and runs nothing."""
        self.now += seconds
        with self.site.engine.begin() as connection:
            moment = datetime.fromtimestamp(NOON + self.now, UTC)
            connection.execute(sa.text("UPDATE test_clock SET at = :at"), {"at": moment})

    def log(self, text, *, behind=0, **options):
        """Sends lines that were logged just now, by a clock that may be `behind`."""
        self.jump(1)
        self.post(records(text, start=NOON + self.now - behind - 0.5, **options))

    def post(self, batch, tag=""):
        body = msgspec.json.encode(batch)
        headers = {"X-Fluent-Tag": tag} if tag else {}
        assert self.site.http.post("/api/v1/ingest/fluent-bit", content=body, headers=headers).status_code == 200
        self.chunks += read_batch(body, tag=tag, cluster="default", received=self._micros)

    def tell(self, *objects):
        body = msgspec.json.encode({"apiVersion": "v1", "kind": "List", "items": objects})
        assert self.site.http.post("/api/v1/ingest/kubernetes", content=body).status_code == 200
        self.chunks += read_objects(body, "default", self._micros)

    def wait(self, minutes, *, each=lambda: None, tick=60):
        """Lets time pass. `each` is called at every tick."""
        end = self.now + minutes * 60
        while self.now < end:
            self._run_duties()
            self.jump(min(tick, end - self.now))
            each()
            if self.collector_alive:
                self.post(records("synced", start=NOON + self.now - 0.001, pod="proxy-0", namespace="kube-system"))
        self._run_duties()

    def _run_duties(self):
        self.site.settle()
        age(self.alerting.settings, self.site.engine)
        self.alerting.step()

    def serve(self, minutes, line, pod=POD, **options):
        self.wait(minutes, each=lambda: self.log(line, pod=pod, **options))

    @property
    def messages(self):
        return [(each["event"], each["cause"]) for each in self.inbox.alerts if each["kind"] == "incident"]

    def incidents(self):
        """Gives them all, and checks that `scan` says the same of all that was sent."""
        stored = self.site.incidents()
        scan = Scan(self.site.services.classifier, Preparer())
        for chunk in sorted(self.chunks, key=lambda chunk: chunk.order):
            scan.add(chunk)
        scanned = gist([found.incident for found in scan.cases(scan.lives(self._micros))])
        assert gist(stored) == scanned, [
            (one, other) for one, other in zip_longest(gist(stored), scanned) if one != other
        ]
        return stored

    def state(self):
        return [(each["cause"]["id"], each["severity"], each["condition"], each["status"]) for each in self.incidents()]
