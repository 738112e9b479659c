"""The file shipper in this process, so that a test can rotate files at exact moments."""

import contextlib
import gzip
import os
import shutil
import threading

import pytest

from tests.support.sites import eventually
from tests.web.receiving.support import SOURCES, logged, texts
from whydown.client import Client, ServerError
from whydown.shipping import files, log_file
from whydown.shipping.files import FileShipper
from whydown.shipping.ledger import Ledger
from whydown.shipping.sender import Sender


class Host:
    """A folder of logs, whose lines go to a namespace of their own."""

    def __init__(self, server, folder):
        self.server, self.folder, self.namespace = server, folder / "logs", folder.name
        self.folder.mkdir()
        self.log, self.written = self.folder / "app.log", []

    def write(self, count=3, path=None):
        lines = [f"line {len(self.written) + number}" for number in range(count)]
        self.written += lines
        with (path or self.log).open("a") as file:
            file.writelines(f"{line}\n" for line in lines)

    def pack(self, path, name):
        (self.folder / name).write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()

    def sender(self):
        return Sender(Client(self.server.url), {"namespace": self.namespace}, 1)

    def ship(self, path=None, sender=None, follow=False):
        with contextlib.closing(Ledger(self.folder.parent / "state")) as ledger:
            shipper = FileShipper([path or self.folder], ledger, sender or self.sender(), follow=follow)
            shipper.run()
        return not shipper.failed

    @contextlib.contextmanager
    def following(self, path=None):
        sender = self.sender()
        thread = threading.Thread(target=self.ship, args=(path, sender, True))
        thread.start()
        try:
            yield
        finally:
            sender.stop.set()
            thread.join()

    def stored(self):
        return texts(self.server, namespace=self.namespace)

    def has_each_line_once(self):
        return sorted(self.stored()) == sorted(self.written)


@pytest.fixture
def host(server, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_POLL_SECONDS", 0.02)
    return Host(server, tmp_path)


def rename(host, name):
    host.log.rename(host.folder / name)


def copy_and_truncate(host, name):
    shutil.copy(host.log, host.folder / name)
    os.truncate(host.log, 0)


def pack(host, name):
    host.pack(host.log, f"{name}.gz")


@pytest.mark.parametrize("rotate", [rename, copy_and_truncate, pack])
@pytest.mark.parametrize("names_the_file", [False, True])
def test_rotations_while_it_is_down_lose_and_double_nothing(host, rotate, names_the_file):
    path = host.log if names_the_file else host.folder
    host.write()
    host.ship(path)
    for name in ("app.log.1", "app.14-Mar.log"):
        host.write()
        rotate(host, name)
    host.write(20)
    host.ship(path)
    assert host.has_each_line_once()
    if rotate is not pack:
        host.pack(host.folder / "app.log.1", "app.log.2.gz")
    assert host.ship(path)
    assert host.has_each_line_once()
    assert {line["workload"] for line in host.server.lines(namespace=host.namespace)} == {"app"}


@pytest.mark.parametrize("rotate", [rename, copy_and_truncate, pack])
def test_rotations_while_following_lose_and_double_nothing(host, rotate):
    host.write()
    with host.following(host.log):
        for number in range(4):
            eventually(host.has_each_line_once, 10)
            host.write()
            rotate(host, f"app.log-2026031{number}")
            host.write()
        eventually(host.has_each_line_once, 10)
    host.ship()
    assert host.has_each_line_once()


def test_a_copy_that_is_shorter_than_what_was_sent_is_not_sent_again(host):
    host.write()
    host.ship()
    shutil.copy(host.log, host.folder / "app.log.1")
    host.write()
    host.ship()
    os.truncate(host.log, 0)
    host.write()
    host.ship()
    assert host.has_each_line_once()


def test_a_file_that_is_deleted_while_open_is_read_to_its_end(host):
    host.write()
    with host.following(), host.log.open("a") as writer:
        eventually(host.has_each_line_once, 10)
        host.write()
        writer.write("last words")
        writer.flush()
        host.written.append("last words")
        host.log.unlink()
        eventually(host.has_each_line_once, 10)


def test_files_that_start_alike_are_different_logs(host):
    for name in ("rank.0.log", "rank.1.log", "app.log"):
        (host.folder / name).write_text("starting\n")
    host.ship()
    rename(host, "app.log.1")
    host.log.write_text("starting\n")
    host.ship()
    assert host.stored() == ["starting"] * 4


def test_a_short_log_that_starts_like_a_sent_one_is_no_copy(host):
    host.log.write_text("starting\n")
    host.ship()
    host.write(20)
    host.ship()
    (host.folder / "app.log.1").write_text("starting\nit failed\n")
    host.ship()
    assert sorted(host.stored()) == sorted([*host.written, "starting", "starting", "it failed"])


def test_a_file_replaced_by_a_longer_version_adds_only_the_rest(host):
    host.write()
    host.ship()
    shutil.copy(host.log, host.folder / ".new")
    host.write(path=host.folder / ".new")
    (host.folder / ".new").replace(host.log)
    host.ship()
    assert host.stored() == host.written


def test_archives_from_before_a_file_was_named_stay_behind(host):
    (old := host.folder / "app.log.1").write_text("old\n")
    os.utime(old, (1, 1))
    host.write()
    host.ship(host.log)
    assert host.stored() == host.written


@pytest.mark.parametrize("was_stored", [False, True])
def test_a_part_with_no_acknowledgement_is_sent_again_as_it_was(host, was_stored):
    class Cut(Sender):
        def send(self, part):
            if was_stored:
                super().send(part)
            raise ServerError("the connection broke")

    host.write()
    with pytest.raises(ServerError):
        host.ship(sender=Cut(**vars(host.sender())))
    host.write()
    host.ship()
    assert host.stored() == host.written


def test_half_a_line_waits_for_its_end_until_the_file_is_quiet(host):
    host.log.write_text("one\ntw")
    with host.following(), host.log.open("a") as writer:
        eventually(host.stored, 10)
        print("o\nthree", end="", file=writer, flush=True)
        eventually(lambda: host.stored() == ["one", "two"], 10)
        os.utime(host.log, (1, 1))
        eventually(lambda: len(host.stored()) == 3, 10)
        print("\nfour", file=writer, flush=True)
        eventually(lambda: len(host.stored()) > 3, 10)
    assert host.stored() == ["one", "two", "three", "four"]


def test_files_are_read_however_they_were_saved(host, monkeypatch):
    monkeypatch.setattr(log_file, "PART_BYTES", 64)
    # In UTF-16 these two characters hold a newline's bytes between them.
    lines = ["plain café", "", "\u0a41\u4e00\u0a41 日本語 🚀" * 9, *map(str, range(100, 125)), "no newline"]
    text = "\r\n".join(lines)
    saved = {name: text.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32")}
    for number, body in enumerate([*saved.values(), b"\0" * 300 + saved["utf-8"]]):
        (host.folder / f"{number}th.log").write_bytes(body)
    (host.folder / "6th.log.gz").write_bytes(gzip.compress(("\ufeff" + text).encode("utf-16-be")))
    assert host.ship()
    for number in range(7):
        assert texts(host.server, namespace=host.namespace, workload=f"{number}th") == lines


def test_a_kubelet_file_names_its_pod_and_its_split_line_stays_whole(host, monkeypatch):
    source = SOURCES["api"]
    monkeypatch.setattr(log_file, "PART_BYTES", source.path.read_bytes().index(b"partial two"))
    shutil.copy(source.path, host.folder)
    host.ship()
    stored = texts(host.server, namespace=host.namespace, pod=source.pod, container="api", workload="api")
    assert [line.split(" ", 3)[3] for line in stored] == [text for *_, text in logged(source)]


def test_a_damaged_archive_is_reported_and_the_rest_is_sent(host, capsys):
    (host.folder / "old.log.gz").write_bytes(gzip.compress(b"lost\n" * 100)[:-12])
    (host.folder / "core").write_bytes(b"\x7fELF\x02\x01")
    host.write()
    assert not host.ship()
    said = capsys.readouterr().err
    assert ("old.log.gz: the gzip data is damaged" in said, "core: this is not a text log" in said) == (True, True)
    assert host.stored() == host.written
