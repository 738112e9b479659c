"""The harness's own Postgres servers, their disks, and PgBouncer. All of them listen on loopback."""

import os
import pwd
import shutil
import signal
import subprocess

import psycopg

from tests.promises.faults.processes import children_of, is_running, kill
from tests.support.sites import eventually, free_port

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
FAST, IMMEDIATE = signal.SIGINT, signal.SIGQUIT
_DISK_SIZE = "4g"
_SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "fsync": "on",
    "synchronous_commit": "on",
    "shared_buffers": "64MB",
    "dynamic_shared_memory_type": "mmap",
    "jit": "off",
    # Little spare WAL, so that a full disk stops the WAL too.
    "min_wal_size": "2MB",
    "max_wal_size": "64MB",
    "wal_retrieve_retry_interval": "100ms",
}


def _owner():
    """Neither Postgres nor PgBouncer runs as root."""
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []} if os.geteuid() == 0 else {}


def _start(command, log):
    with log.open("a") as output:
        return subprocess.Popen(command, stdout=output, stderr=output, cwd="/", env={"LC_ALL": "C"}, **_owner())


def url_of(port):
    return f"postgresql://whydown@127.0.0.1:{port}/postgres?sslmode=disable"


def answers(port):
    try:
        with psycopg.connect(url_of(port), connect_timeout=5) as connection:
            return bool(connection.execute("SELECT 1").fetchone())
    except psycopg.OperationalError:
        return False


class Disk:
    """A tmpfs where mounting is allowed. Elsewhere it is a plain folder, which cannot be filled."""

    def __init__(self, path):
        self.path = path
        path.mkdir()
        command = ["mount", "-t", "tmpfs", "-o", f"size={_DISK_SIZE}", "whydown-faults", path]
        self.can_fill = bool(shutil.which("mount")) and subprocess.run(command, capture_output=True).returncode == 0
        if owner := _owner():
            os.chown(path, owner["user"], owner["group"])

    def fill(self):
        # A size below what is in use is refused, and Postgres is writing.
        eventually(lambda: self._resize(shutil.disk_usage(self.path).used + 2**14))

    def free(self):
        assert self._resize(_DISK_SIZE)

    def remove(self):
        if self.can_fill:
            subprocess.run(["umount", "--lazy", self.path], check=True)
        shutil.rmtree(self.path)

    def _resize(self, size):
        return subprocess.run(["mount", "-o", f"remount,size={size}", self.path], capture_output=True).returncode == 0


class Postgres:
    def __init__(self, binaries, folder, **settings):
        self.port, self.disk, self.process = free_port(), Disk(folder), None
        self._binaries, self._data, self.log = binaries, folder / "data", folder.with_suffix(".log")
        self._settings = {**_SETTINGS, **settings, "port": self.port}

    def initialise(self):
        self._run("initdb", "-U", "whydown", "--auth=trust", "--encoding=UTF8", "--locale=C", "--wal-segsize=1")
        return self.start()

    def follow(self, port):
        """Starts as a standby of the server at `port`."""
        self._run("pg_basebackup", "-d", url_of(port), "--checkpoint=fast", "--write-recovery-conf", "--no-manifest")
        return self.start()

    def start(self):
        def is_up():
            self.revive()
            return answers(self.port)

        eventually(is_up)
        return self

    def revive(self):
        """Starts it unless it runs, as a supervisor would. On a full disk, it gives up by itself."""
        if not self.process or self.process.poll() is not None:
            options = [f"--{name}={value}" for name, value in self._settings.items()]
            self.process = _start([self._binaries / "postgres", "-D", self._data, *options], self.log)

    def stop(self, how):
        if not self.process or self.process.poll() is not None:
            return
        if how == signal.SIGKILL:
            self.process.send_signal(signal.SIGSTOP)  # Or it could start one more child.
            children = children_of(self.process.pid)
            kill(self.process.pid, *children)
            eventually(lambda: not any(map(is_running, children)))
        else:
            self.process.send_signal(how)
        self.process.wait(120)

    def query(self, statement):
        with psycopg.connect(url_of(self.port), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def remove(self):
        self.stop(IMMEDIATE)
        if self.disk.path.exists():
            self.disk.remove()

    def _run(self, program, *arguments):
        status = _start([self._binaries / program, "-D", self._data, *arguments], self.log).wait()
        assert status == 0, self.log.read_text()


class PgBouncer:
    """In transaction mode, with fewer server connections than whydown has clients."""

    def __init__(self, folder, target):
        self.port, self._file = free_port(), folder / "pgbouncer.ini"
        self._file.write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={target} user=whydown\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\nserver_login_retry = 1\n"
        )
        self._file.chmod(0o644)

    def start(self):
        self._process = _start([PGBOUNCER, self._file], self._file.with_suffix(".log"))
        eventually(lambda: answers(self.port))
        return self

    def kill(self):
        self._process.kill()
        self._process.wait()
