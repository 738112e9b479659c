"""Puts a topology together: shipper -> proxy -> whydown -> proxy -> (PgBouncer ->) Postgres."""

import os
import subprocess
from dataclasses import dataclass

import httpx

from tests.promises.faults.databases import Database
from tests.promises.faults.postgres import PGBOUNCER, PgBouncer, url_of
from tests.promises.faults.processes import HAS_PROC, children_of, kill
from tests.promises.faults.proxy import Proxy
from tests.support.sites import WHYDOWN, eventually, free_port


@dataclass(frozen=True)
class Topology:
    replicas: int = 1
    pgbouncer: bool = False
    standby: bool = False

    @property
    def lacking(self):
        """Says why it cannot run here, if it cannot."""
        if not HAS_PROC:
            return "the fault harness needs Linux's /proc"
        return "pgbouncer is not installed" if self.pgbouncer and not PGBOUNCER else ""


TOPOLOGIES = {
    "single": Topology(),
    "replicas": Topology(replicas=3),
    "pgbouncer": Topology(pgbouncer=True),
    "failover": Topology(standby=True),
}


class Replica:
    """`whydown serve` with its worker, behind a proxy."""

    def __init__(self, log, database_port):
        self.log, self.port, self.process = log, free_port(), None
        self.proxy = Proxy(self.port)
        self.http = httpx.Client(base_url=f"http://127.0.0.1:{self.port}", timeout=60, trust_env=False)
        # A developer's own settings must not lead it to their database, or their alerts.
        self._env = {name: value for name, value in os.environ.items() if not name.startswith("WHYDOWN_")}
        self._env |= {"WHYDOWN_DATABASE_URL": url_of(database_port), "WHYDOWN_LOG_FORMAT": "json"}

    def revive(self):
        if not self.process or self.process.poll() is not None:
            with self.log.open("a") as output:
                command = [*WHYDOWN, "serve", "--port", str(self.port)]
                self.process = subprocess.Popen(command, env=self._env, stderr=output, cwd=self.log.parent)

    def is_ready(self):
        try:
            return self.http.get("/readyz").is_success
        except httpx.TransportError:
            return False

    def workers(self):
        return children_of(self.process.pid)

    def remove(self):
        if self.process and self.process.poll() is None:
            kill(self.process.pid, *self.workers())
            self.process.wait()
        self.proxy.close()
        self.http.close()


class Rig:
    def __init__(self, stack, topology, binaries, folder):
        self.topology = topology
        self.database = Database(stack, binaries, folder, standby=topology.standby)
        self.database_proxy = self.database.proxy
        if topology.pgbouncer:
            self.pgbouncer = PgBouncer(folder, self.database.primary.port)
            stack.callback(self.pgbouncer.start().kill)
            self.database_proxy.target = self.pgbouncer.port
        self.replicas = [
            Replica(folder / f"whydown-{number}.log", self.database_proxy.port) for number in range(topology.replicas)
        ]
        for replica in self.replicas:
            stack.callback(replica.remove)
        self.wait_for(lambda: all(replica.is_ready() for replica in self.replicas))

    def wait_for(self, check, seconds=180):
        """Meanwhile starts again whatever has ended, as Kubernetes would."""

        def revive_and_check():
            for each in (self.database.primary, *self.replicas):
                each.revive()
            return check()

        return eventually(revive_and_check, seconds)
