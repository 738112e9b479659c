import gzip
import io
import random
import tarfile
import zipfile

import cramjam
import pytest

from ingest.errors import BadInput, TooLarge
from ingest.files import bundles
from ingest.files.unread import Unread

FILES = {"ml/vision.log": b"one\n" * 300, "ranker.log": b"two\n"}


def as_tar(files):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return out.getvalue()


def as_zip(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def as_zstd(data):
    return bytes(cramjam.zstd.compress(data))


PACKERS = {
    "zip": as_zip,
    "tar": as_tar,
    "tar.gz": lambda files: gzip.compress(as_tar(files)),
    "tar.zst": lambda files: as_zstd(as_tar(files)),
}


class Pipe(io.BytesIO):
    def seekable(self):
        return False


def contents(data, limit=None, kind=io.BytesIO):
    found = bundles.files_in(kind(data), 1, limit)
    return dict(
        (each.source, each.reason) if isinstance(each, Unread) else (each.name, each.stream.read()) for each in found
    )


@pytest.mark.parametrize("kind", [io.BytesIO, Pipe])
@pytest.mark.parametrize("packer", PACKERS)
def test_a_bundle_gives_its_files_but_not_the_hidden_ones(packer, kind):
    assert contents(PACKERS[packer](FILES | {"./.git/config": b"a", "__MACOSX/a": b"a"}), kind=kind) == FILES


@pytest.mark.parametrize("pack", [bytes, gzip.compress, as_zstd])
def test_a_log_by_itself_has_no_name_and_no_limit(pack):
    assert contents(pack(b"a line\n" * 100), limit=10) == {"": b"a line\n" * 100}


def test_bundles_and_compressed_logs_within_a_bundle_are_read():
    inner = {"node.tar.gz": PACKERS["tar.gz"]({"a.log.gz": gzip.compress(b"a\n")}), "b.zip": as_zip({"b": b"b\n"})}
    assert contents(as_zip(inner)) == {"node.tar.gz/a.log.gz": b"a\n", "b.zip/b": b"b\n"}


def test_packing_within_packing_has_an_end():
    data = b"a\n"
    for _ in range(9):
        data = as_zip({"a": data})
    assert list(contents(data).values()) == ["it is packed too many times over"]


@pytest.mark.parametrize("packer", PACKERS)
def test_a_bundle_past_a_limit_is_refused(packer, monkeypatch):
    with pytest.raises(TooLarge, match="larger than 1 MiB"):
        contents(PACKERS[packer]({"a.gz": gzip.compress(bytes(2**21))}), limit=2**20)
    monkeypatch.setattr(bundles, "MOST_FILES", 1)
    with pytest.raises(TooLarge, match="more than 1 files"):
        contents(PACKERS[packer](FILES))


@pytest.mark.parametrize("packer", PACKERS)
def test_a_bundle_that_is_cut_short_anywhere_is_not_taken_for_whole(packer):
    files = {name: random.Random(1).randbytes(700) for name in "abc"}
    data = PACKERS[packer](files)
    for length in range(512, len(data.rstrip(b"\0")), 64):
        with pytest.raises(BadInput, match="damaged or cut short"):
            contents(data[:length])


def test_a_tar_header_that_claims_to_be_huge_is_not_read_into_memory():
    with pytest.raises(BadInput, match="header has no end"):
        contents(as_tar({"a" * 200_000: b""}))


def test_what_cannot_be_unpacked_safely_is_named():
    assert contents(as_zip({"a": b"a"}, zipfile.ZIP_BZIP2)) == {
        "a": "it is not compressed with deflate; unpack it first"
    }
