"""The database of a trial: one Postgres, or a primary with a synchronous standby."""

import itertools
import signal

from tests.promises.faults.postgres import Postgres
from tests.promises.faults.proxy import Proxy
from tests.support.sites import eventually


class Database:
    """Clients connect through `proxy`, which leads to whichever server is the primary. `stack` cleans up."""

    def __init__(self, stack, binaries, folder, *, standby=False):
        self._stack, self._binaries, self._folder, self._numbers = stack, binaries, folder, itertools.count()
        self._settings = {"synchronous_standby_names": "*", "wal_keep_size": "256MB"} if standby else {}
        self.primary = self._new_server().initialise()
        self.proxy = self._new_proxy()
        if standby:
            self._replication = self._new_proxy()
            self._add_standby()

    def cut_off_standby(self):
        self._replication.target = None
        self._replication.cut()

    def waiting_commits(self):
        """Gives the backends whose commit is done on the primary, and waits for the standby."""
        return [pid for (pid,) in self.primary.query("SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep'")]

    def fail_over(self):
        """The primary is lost for good, with whatever it had not sent."""
        self.primary.stop(signal.SIGKILL)
        self.primary.remove()
        self.primary = self._standby
        self.primary.query("SELECT pg_promote()")
        self.proxy.target = self.primary.port
        self._add_standby()

    def _add_standby(self):
        self._replication.target = self.primary.port
        self._standby = self._new_server().follow(self._replication.port)
        eventually(lambda: self.primary.query("SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'"))

    def _new_server(self):
        server = Postgres(self._binaries, self._folder / f"postgres-{next(self._numbers)}", **self._settings)
        self._stack.callback(server.remove)
        return server

    def _new_proxy(self):
        proxy = Proxy(self.primary.port)
        self._stack.callback(proxy.close)
        return proxy
