import codecs
import csv
import gzip
import html
import io
import json
import random

import pytest

from ingest.errors import BadInput
from ingest.files.saved_files import NotText
from tests.classifier.support import gist, prefixed, scan_bytes
from tests.support.paths import SAMPLES


def entries(text):
    return [{"timestamp": 1_798_178_400_000 + n, "message": line} for n, line in enumerate(text.splitlines())]


def as_csv(rows, delimiter=","):
    out = io.StringIO()
    writer = csv.DictWriter(out, ["timestamp", "message"], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue().encode()


FORMS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no BOM": lambda text: text.encode("utf-16-le"),
    "UTF-16 with no BOM, from a Chinese word": lambda text: ("启动\n" + text).encode("utf-16-le"),
    "UTF-16 with no BOM, from a tick": lambda text: ("[✓] ok\n" + text).encode("utf-16-be"),
    "UTF-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-16 with colours": lambda text: prefixed("\x1b[1;31m", text).encode("utf-16-be"),
    "UTF-16, damaged": lambda text: ("a\ud800b\n" + text).encode("utf-16", "surrogatepass"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "UTF-32 with no BOM": lambda text: text.encode("utf-32-be"),
    "stray bytes": lambda text: b"caf\xe9 \xff\n" + text.encode(),
    "a stray NUL": lambda text: b"\0hello\n" + text.encode(),
    "truncated by a second writer": lambda text: b"hello\n" + b"\0" * 5000 + b"\n" + text.encode(),
    "truncated in place": lambda text: b"\0" * 5000 + b"\n" + text.encode(),
    "gzip in two members": lambda text: gzip.compress(text.encode()[:99]) + gzip.compress(text.encode()[99:]),
    "colours": lambda text: prefixed("\x1b[1;31m", text).replace("\n", "\x1b[0m\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "indented": lambda text: prefixed("    ", text).encode(),
    "HTML": lambda text: html.escape(text).encode(),
    "curly quotes": lambda text: text.replace("'", "\u2019").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "CSV": lambda text: as_csv(entries(text)),
    "CSV with semicolons": lambda text: as_csv(entries(text), ";"),
    "CSV, newest first": lambda text: as_csv(entries(text)[::-1]),
    "JSON": lambda text: json.dumps({"events": entries(text)}, indent=2).encode(),
    "JSON, newest first": lambda text: json.dumps(entries(text)[::-1]).encode(),
    "newest first": lambda text: "\n".join(text.splitlines()[::-1]).encode(),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "name", ["triton_two_models_failing", "uvicorn_import_error_3_starts", "torchserve_port_in_use"]
)
def test_a_file_as_people_save_it_gives_the_incidents_of_the_clean_one(name, form):
    text = (SAMPLES / "servers" / f"{name}.log").read_text()
    assert gist(scan_bytes(FORMS[form](text))) == gist(scan_bytes(text.encode())) != []


@pytest.mark.parametrize(
    "data", [random.Random(1).randbytes(4096), b"PK\x03\x04abc", b"\x7fELF\x02\x01", b"\1\0\0\0" * 99], ids=len
)
def test_a_binary_file_is_refused(data):
    with pytest.raises(NotText, match="not a text log"):
        scan_bytes(data)


def test_a_gzip_file_that_is_cut_short_is_refused():
    with pytest.raises(BadInput, match="cut short"):
        scan_bytes(gzip.compress(b"a line\n" * 100)[:-10])


def test_html_entities_are_undone_but_a_urls_parameters_are_not():
    (incident,) = scan_bytes(b"RuntimeError: &lt;job&gt; &#039;a&#039; broke at /run?a=1&copy=1&region;")
    assert incident.evidence[-1].text == "RuntimeError: <job> 'a' broke at /run?a=1&copy=1&region;"


def test_an_empty_file_gives_nothing():
    assert scan_bytes(b"") == []


def test_pods_as_json_are_read_inside_a_code_fence_and_with_their_keys_in_any_order():
    data = (SAMPLES / "kubernetes" / "kubectl-get-pods.json").read_bytes()
    reordered = json.dumps(dict(reversed(json.loads(data).items()))).encode()
    assert gist(scan_bytes(b"```json\n" + reordered + b"\n```\n")) == gist(scan_bytes(data)) != []
