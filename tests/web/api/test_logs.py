import pytest
import sqlalchemy as sa

from tests.support.records import NOON, POD, traceback


@pytest.fixture
def filled(site):
    for batch in (2, 0, 1):
        site.send([f"Line {number}" for number in range(batch * 10, batch * 10 + 10)], start=NOON + batch * 10, step=1)
    site.send("100% of café_au lait", "east", pod="shop-0", namespace="web", container="app", start=NOON + 99)
    return site


def numbers(lines):
    return [int(line["text"].split()[1]) for line in lines]


def test_lines_come_in_log_order_through_any_page_size(filled):
    for limit in (1, 7, 10, 100):
        assert numbers(filled.lines(pod=POD, limit=limit)) == list(range(30))
        assert numbers(filled.lines(pod=POD, limit=limit, order="newest")) == list(range(29, -1, -1))


def test_a_line_says_where_and_when(filled):
    (line,) = filled.lines(cluster="east")
    expected = {"time": "2026-03-14T12:01:39Z", "namespace": "web", "pod": "shop-0", "container": "app"}
    assert line.items() >= {**expected, "stream": "stderr", "workload": "shop"}.items()


@pytest.mark.parametrize(
    ("parameters", "count"),
    [
        ({"namespace": "ml"}, 30),
        ({"workload": "shop"}, 1),
        ({"container": "none"}, 0),
        ({"since": "2026-03-14T12:00:08Z", "until": "2026-03-14T12:00:12Z"}, 5),
        ({"q": "LINE 1"}, 11),
        ({"q": "% of café_"}, 1),
        ({"q": "L%1"}, 0),
    ],
)
def test_filters(filled, parameters, count):
    assert len(filled.lines(**parameters)) == count


def test_the_lines_around_one_cross_batches(filled):
    position = filled.lines(q="Line 10")[0]["position"]
    assert numbers(filled.get("logs", around=position, limit=6)["lines"]) == [7, 8, 9, 10, 11, 12]


def test_the_lines_around_a_silent_death_end_with_its_last_step(site):
    for life in range(2):
        lines = ["== Triton Inference Server ==", "one", "two", "three", "last step"]
        site.send(lines, life=life, start=NOON + 60 * life, step=5)
    (incident,) = site.incidents()
    (failure,) = site.get(f"incidents/{incident['id']}/failures")["failures"]
    assert [line["text"] for line in site.get("logs", around=failure["position"], limit=2)["lines"]] == [
        "three",
        "last step",
    ]


def test_the_views_show_what_the_routes_do(filled):
    filled.send(traceback(), pod="broken-0", start=NOON + 200)
    (incident,) = filled.incidents()
    with filled.engine.connect() as connection:
        lines = connection.execute(sa.text("SELECT * FROM log_lines ORDER BY time")).mappings().all()
        (summary,) = connection.execute(sa.text("SELECT * FROM incident_summary")).mappings()
    names = ("cluster", "namespace", "workload", "pod", "container", "stream", "text")
    assert [[line[name] for name in names] for line in lines] == [
        [line[name] for name in names] for line in filled.lines()
    ]
    assert lines[1]["time"].timestamp() == NOON + 1
    for name in ("id", "title", "severity", "pattern", "status", "count", "workload", "pods", "remedy", "model"):
        assert summary[name] == incident[name]


def test_a_part_that_is_one_progress_bar_stays_one_line(site):
    site.http.post("/api/v1/ingest/text?run=one&offset=90", content=b"\r 0%\r 50%\r100%\n")
    assert len(site.lines()) == 1
