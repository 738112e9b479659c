import csv
import io
import json

import pytest

from ingest.chunk import Origin, Run
from ingest.errors import BadInput, TooLarge
from ingest.files import newest_first, saved_files
from ingest.files.text import read_log
from ingest.limits import MAX_LINE_BYTES
from tests.classifier.support import NOW, gist, scan_bytes, traceback

LINES = [
    ("INFO", "Loading model détecteur, from store"),
    *(("ERROR", line) for line in traceback("ModuleNotFoundError: No module named 'cv2'").splitlines()),
    *[("INFO", "Serving a batch")] * 3,
    ("ERROR", 'thumbnail cache "a", the first, is stale'),
]
ROWS = [(f"2026-03-04T09:{26 + 5 * (n > 6)}:{n:02}Z", *line) for n, line in enumerate(LINES)]
NAMES = ("timestamp", "level", "message")
RECORDS = [dict(zip(NAMES, row, strict=True)) for row in ROWS]


def as_csv(names=NAMES, rows=ROWS, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([names, *rows])
    return out.getvalue()


def read(data, **options):
    return read_log(io.BytesIO(data.encode()), Run(), Origin("app"), NOW, **options)


def lines_of(data):
    return b"".join(chunk.text for chunk in read(data)).decode().splitlines()


EXPORTS = {
    "upper-case names": as_csv(["TIMESTAMP", "LEVEL", "MESSAGE"]),
    "padded names": as_csv([" timestamp ", " level ", " message "]),
    "names in words": as_csv(["Time (UTC)", "Log Level", "Log Message"]),
    "severity": as_csv(["@timestamp", "Severity", "@message"]),
    "a sep row": "sep=;\r\n" + as_csv(delimiter=";"),
    "title rows": "Log report,,\n,,\n\nExported: today,,\n" + as_csv(),
    "spaces after commas": "\n".join(", ".join(row) for row in [NAMES, *ROWS]),
    "spaces before quotes": as_csv(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "tabs": as_csv(delimiter="\t"),
    "bars": as_csv(delimiter="|"),
    "the message first": as_csv(NAMES[::-1], [row[::-1] for row in ROWS]),
    "empty rows and columns": as_csv([*NAMES, "", ""], [each for row in ROWS for each in ([*row, "", ""], [""] * 5)]),
    "two pages": as_csv(rows=ROWS[:4]) + as_csv(rows=ROWS[4:]),
    "newest first": as_csv(rows=ROWS[::-1]),
    "a compact list": json.dumps(RECORDS, separators=(",", ":")),
    "capitalised keys": json.dumps([{name.title(): value for name, value in each.items()} for each in RECORDS]),
    "as jq prints records": "\n".join(json.dumps(each, indent=2) for each in RECORDS),
    "below a comment": "// saved on Friday\n" + json.dumps({"events": RECORDS}, indent=2),
    "pages": "\n".join(json.dumps({"events": page, "next": "a"}) for page in (RECORDS[:4], RECORDS[4:])),
    "Elasticsearch": json.dumps({"took": 3, "hits": {"total": {}, "hits": [{"_source": each} for each in RECORDS]}}),
    "Datadog": json.dumps({"data": [{"id": "a", "attributes": each} for each in RECORDS]}),
    "Insights": json.dumps({"results": [[{"field": f"@{k}", "value": v} for k, v in r.items()] for r in RECORDS]}),
}


@pytest.mark.parametrize("form", EXPORTS)
def test_an_export_keeps_its_levels_however_it_was_saved(form):
    found = scan_bytes(EXPORTS[form].encode())
    assert sorted((each.cause.id, each.count) for each in found) == [("deps.module-missing", 1), ("unknown", 1)]
    assert gist(found) == gist(scan_bytes("".join(json.dumps(each) + "\n" for each in RECORDS).encode()))


@pytest.mark.parametrize("form", EXPORTS)
def test_it_does_not_matter_where_a_read_ends(form, monkeypatch):
    whole = lines_of(EXPORTS[form])
    for size in range(250, 290):
        monkeypatch.setattr(saved_files, "CHUNK_BYTES", size)
        assert lines_of(EXPORTS[form]) == whole


def test_lokis_answer_is_read_oldest_first():
    values = [[f"{1_772_616_410 + n}000000000", f"line {n}"] for n in (2, 1, 0)]
    answer = {"status": "success", "data": {"resultType": "streams", "result": [{"stream": {}, "values": values}]}}
    assert lines_of(json.dumps(answer)) == [f"2026-03-04T09:26:5{n}Z line {n}" for n in range(3)]


def test_a_compact_export_that_is_longer_than_any_line_is_read_to_its_end():
    rows = [{"message": "fine " * 2000}] * (3 * MAX_LINE_BYTES // 10_000) + [{"message": "CUDA out of memory"}]
    chunks = list(read(json.dumps(rows), limit=2**26))
    assert sum(chunk.count for chunk in chunks) == chunks[-1].numbers[-1] == len(rows)
    assert chunks[-1].text.endswith(b"\nCUDA out of memory\n")


def test_a_log_of_indented_records_may_end_in_the_middle_of_one():
    last = '{\n  "level": "error",\n  "message": "sec'
    text = b"".join(chunk.text for chunk in read(json.dumps({"message": "first"}, indent=2) + f"\n{last}"))
    assert text.decode() == f"first\n{last}\n"


def test_an_export_that_is_cut_short_gives_what_it_has_and_then_says_so():
    chunks = read(json.dumps([{"log": "first"}, {"log": "second"}])[:-6])
    assert [next(chunks).text, next(chunks).text] == [b"first\n", b'{"log": "sec\n']
    with pytest.raises(BadInput, match="cut short at line 1: unterminated string"):
        next(chunks)


@pytest.mark.parametrize(
    "log",
    [
        '{\n  "port": 80\n}\nERROR it broke',
        '{"event": "loaded", "data": [1, 2]}\n{"event": "next"}',
        '{"message": "loaded", "results": [{"text": "a"}]}\n{"message": "next"}',
        '["INFO", "loaded"]\n["INFO", "next"]',
        "Loading\ncolumns, text\nDone",
    ],
)
def test_a_plain_log_that_starts_like_an_export_stays_as_it_is(log):
    assert lines_of(log) == log.splitlines()


def test_an_export_with_no_message_in_any_row_is_refused():
    with pytest.raises(BadInput, match="every row's message is empty"):
        lines_of(as_csv(rows=[(time, level, "") for time, level, _ in ROWS]))


def test_lines_that_are_no_rows_are_kept_with_their_numbers():
    stack = traceback("KeyError: 1")
    (chunk,) = read(f"A title\ntime,message\n2026-03-04 09:00:00,it broke\n{stack}")
    assert chunk.text.decode() == f"A title\n2026-03-04T09:00:00Z it broke\n{stack}"
    assert list(chunk.numbers) == [1, *range(3, 10)]


def test_a_quote_that_is_never_closed_loses_no_line():
    assert len(lines_of('pod,message\na,"oops\n' + f"a,{'x' * 10_000}\n" * 1000)) == 1001


def test_an_export_that_grows_without_bound_is_refused():
    with pytest.raises(TooLarge, match="come to more than 2 MiB"):
        list(read(f"level,message,{'n' * 4000}\n" + "a,b,c\n" * 1000, limit=2**20))


def entries(count):
    return [[f"2026-03-04 09:{n // 60:02}:{n % 60:02} entry {n}", *[f"  more of {n}"] * (n % 50)] for n in range(count)]


def test_a_newest_first_log_keeps_each_entrys_lines_in_order_across_blocks(monkeypatch):
    monkeypatch.setattr(saved_files, "CHUNK_BYTES", 200)
    log = "\n".join(line for entry in entries(103)[::-1] for line in entry)
    assert lines_of(log) == [line for entry in entries(103) for line in entry]


def test_a_long_newest_first_export_is_turned_round_whole():
    rows = [{"time": 1_772_616_410 + n, "log": f"{n} {'x' * 1000}"} for n in range(3000)]
    assert [int(line.split()[1]) for line in lines_of(json.dumps(rows[::-1]))] == list(range(3000))


def test_a_newest_first_log_too_long_to_hold_is_refused(monkeypatch):
    monkeypatch.setattr(newest_first, "MAX_HELD_BYTES", 100)
    with pytest.raises(TooLarge, match="save it oldest first"):
        lines_of("\n".join(entry[0] for entry in entries(500)[::-1]))
