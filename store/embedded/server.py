"""Starts the embedded Postgres, or joins the one that another command started."""

import contextlib
import fcntl
import json
import os
import pwd
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import psycopg
import sqlalchemy as sa

from store.database.connection import StoreError
from store.embedded.binaries import find_binaries

USER = DATABASE = "whydown"
_PORT = 5432
_OWNER_FILE = "data-dir"
_LONGEST_SOCKET_DIR = 85
_LONGEST_LOG = 10 * 2**20
# Otherwise glibc returns each chunk's buffers to the kernel, and the next chunk pays a fault for every page.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**22), "MALLOC_TRIM_THRESHOLD_": str(2**23)}
_SETTINGS = {
    "listen_addresses": "",
    "port": _PORT,
    "shared_buffers": "256MB",
    "max_wal_size": "2GB",
    "jit": "off",
    # A container's /dev/shm is small, and a process that is killed leaves its segments there.
    "dynamic_shared_memory_type": "mmap",
    "max_parallel_workers_per_gather": 0,
    # A failed statement may hold log lines.
    "log_min_error_statement": "panic",
}


def default_data_dir() -> Path:
    if os.geteuid() == 0:
        return Path("/var/lib/whydown")
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "whydown"


@contextlib.contextmanager
def embedded_postgres(data_dir: Path, binaries: Path | None = None) -> Iterator[sa.URL]:
    """Postgres stops when the last process that is inside this context leaves it, or dies."""
    data_dir = data_dir.expanduser().absolute()
    try:
        data_dir.mkdir(parents=True, exist_ok=True)
        users = (data_dir / "users.lock").open("a")
    except OSError as error:
        raise StoreError(f"the data folder {data_dir} cannot be written: {error.strerror}; choose another") from None
    try:
        fcntl.flock(users, fcntl.LOCK_SH)
        with (data_dir / "start.lock").open("a") as start:
            fcntl.flock(start, fcntl.LOCK_EX)
            socket_dir = _join(data_dir) or _start(data_dir, binaries)
            _create_database(socket_dir, data_dir)
        yield sa.URL.create("postgresql", USER, database=DATABASE, query={"host": socket_dir, "port": str(_PORT)})
    finally:
        _leave(users, data_dir)


def _join(data_dir: Path) -> str | None:
    """Gives the socket's folder if Postgres is running."""
    with contextlib.suppress(OSError):
        socket_dir = (data_dir / "socket-dir").read_text()
        if _is_kept(data_dir):
            return socket_dir
        # Postgres may have outlived its keeper. But a copy of a data folder names the original's socket.
        if data_dir.samefile(Path(socket_dir, _OWNER_FILE).read_text()) and _answers(socket_dir):
            return socket_dir
    return None


def _start(data_dir: Path, binaries: Path | None) -> str:
    cluster = data_dir / "postgres"
    version = cluster / "PG_VERSION"
    programs = find_binaries(int(version.read_text().split(".")[0]) if version.exists() else None, binaries)
    if not version.exists():
        _initialise(cluster, programs)
    socket_dir = _new_socket_dir(data_dir)
    (data_dir / "socket-dir").write_text(socket_dir)
    log = data_dir / "postgres.log"
    with (
        _handed_over(cluster) as (path, options),
        log.open("a" if log.exists() and log.stat().st_size < _LONGEST_LOG else "w") as output,
        (data_dir / "keeper.lock").open("a") as kept,
    ):
        fcntl.flock(kept, fcntl.LOCK_EX)
        settings = {**_SETTINGS, "unix_socket_directories": socket_dir}
        plan = {
            "command": [
                str(programs / "postgres"),
                "-D",
                path,
                *(f"--{key}={value}" for key, value in settings.items()),
            ],
            "options": options,
            "users_lock": str(data_dir / "users.lock"),
            "socket_dir": socket_dir,
        }
        # The keeper inherits the lock, and so holds it for as long as it lives.
        command = [sys.executable, "-I", str(Path(__file__).with_name("keeper.py")), json.dumps(plan)]
        keeper = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            pass_fds=[kept.fileno(), *options["pass_fds"]],
        )
        keeper.returncode = 0  # It outlives this object on purpose.
    return socket_dir


def _initialise(cluster: Path, programs: Path) -> None:
    draft = cluster.with_name("postgres.new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    with _handed_over(draft) as (path, options):
        command = [str(programs / "initdb"), "-D", path, "-U", USER, "--auth=trust", "--encoding=UTF8", "--locale=C"]
        try:
            done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        except PermissionError:
            raise StoreError(f"only root can run {programs}/initdb; install Postgres system-wide") from None
    if done.returncode:
        raise StoreError(f"initdb failed in {draft}: {done.stderr.strip()}")
    draft.rename(cluster)


@contextlib.contextmanager
def _handed_over(folder: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Gives the path by which Postgres reaches its folder, and how to run it: it refuses to run as root."""
    environment = {"PATH": os.defpath, "LC_ALL": "C", **_KEEP_FREED_MEMORY}
    if not (owner := _unprivileged_user()):
        folder.chmod(0o700)  # Kubernetes's fsGroup widens it at each mount.
        yield str(folder), {"pass_fds": [], "cwd": "/", "env": environment}
        return
    if folder.stat().st_uid != owner.pw_uid:
        for path in (folder, *folder.rglob("*")):
            os.chown(path, owner.pw_uid, owner.pw_gid, follow_symlinks=False)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        # Through a descriptor, it gets this folder alone, and root's folders above it stay closed.
        path_for_owner = str(folder) if _is_open_to_all(folder.parent) else f"/proc/self/fd/{descriptor}/."
        identity = {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []}
        yield path_for_owner, {"pass_fds": [descriptor], "cwd": "/", "env": environment, **identity}
    finally:
        os.close(descriptor)


def _unprivileged_user() -> pwd.struct_passwd | None:
    if os.geteuid() != 0:
        return None
    for name in ("whydown", "postgres", "nobody"):
        with contextlib.suppress(KeyError):
            return pwd.getpwnam(name)
    raise StoreError("Postgres does not run as root, and there is no user for it; run: useradd --system whydown")


def _is_open_to_all(folder: Path) -> bool:
    folder = folder.resolve()
    return all(path.stat().st_mode & 0o001 for path in (folder, *folder.parents))


def _new_socket_dir(data_dir: Path) -> str:
    owner = _unprivileged_user()
    inside = data_dir / "socket"
    if re.fullmatch(rf"[\w./-]{{1,{_LONGEST_SOCKET_DIR}}}", str(inside), re.ASCII) and (
        not owner or _is_open_to_all(data_dir)
    ):
        shutil.rmtree(inside, ignore_errors=True)
        inside.mkdir(mode=0o700)
        folder = str(inside)
    else:
        folder = tempfile.mkdtemp(prefix="whydown-", dir="/tmp")
    Path(folder, _OWNER_FILE).write_text(str(data_dir))
    if owner:
        os.chown(folder, owner.pw_uid, owner.pw_gid)
    return folder


def _connect(socket_dir: str) -> psycopg.Connection[Any]:
    return psycopg.connect(host=socket_dir, port=_PORT, user=USER, dbname="postgres", autocommit=True)


def _answers(socket_dir: str) -> bool:
    try:
        _connect(socket_dir).close()
    except psycopg.OperationalError:
        return False
    return True


def _create_database(socket_dir: str, data_dir: Path) -> None:
    started = time.monotonic()
    while not _answers(socket_dir):
        # With a socket it is recovering from a crash, which may take minutes.
        patience = 600 if Path(socket_dir, f".s.PGSQL.{_PORT}").exists() else 15
        if time.monotonic() - started > patience:
            log = (data_dir / "postgres.log").read_text(errors="replace").splitlines()
            raise StoreError("\n  ".join([f"Postgres did not start in {data_dir}. Its log ends:", *log[-4:]]))
        time.sleep(0.05)
    with _connect(socket_dir) as connection:
        if not connection.execute("SELECT FROM pg_database WHERE datname = %s", [DATABASE]).rowcount:
            connection.execute(f"CREATE DATABASE {DATABASE}")


def _is_kept(data_dir: Path) -> bool:
    with (data_dir / "keeper.lock").open("a") as kept:
        return not _try_lock(kept)


def _leave(users: IO[str], data_dir: Path) -> None:
    """The last to leave waits for Postgres to stop, so that the folder can be moved or copied at once."""
    with users:
        was_last = _try_lock(users)
    deadline = time.monotonic() + 10
    while was_last and time.monotonic() < deadline and _is_kept(data_dir):
        time.sleep(0.05)


def _try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
