"""The lines that explain an incident can be reached, and found again."""

import html
import re

import pytest

from tests.support import objects
from tests.support.records import NOON, POD
from tests.web.dashboard.support import missing, page, words


def lines_of(markup):
    return [words(text) for text in re.findall(r'<span class="text">(.*?)</span>\s*</div>', markup, re.DOTALL)]


def button(markup, name):
    found = re.search(rf'href="([^"]*)">{name}</a>', markup)
    return html.unescape(found[1]) if found else None


def incident_page(site):
    (incident,) = site.incidents()
    return incident["id"], page(site, f"/incidents/{incident['id']}")


def test_an_oom_kill_shows_the_last_lines_with_what_kubernetes_said_among_them(site):
    site.send("reading shard 1\nreading shard 2", start=NOON, step=2)
    site.send("reading shard 3", start=NOON + 5.7)
    site.send("a sidecar's line", start=NOON + 3, container="proxy")
    site.send("reading shard 1 again", start=NOON + 20, life=1)
    pulled = objects.event("Pulled", "image is present", 1, kind="Normal")
    objects.tell(site, objects.pod(last=objects.ended(137, 5, "OOMKilled"), restarts=1, since=20, ready=True), pulled)
    shown = lines_of(incident_page(site)[1])
    order = ["shard 1", "image is present", "shard 2", "shard 3", "OOMKilled", "shard 1 again"]
    places = [next(index for index, line in enumerate(shown) if text in line) for text in order]
    assert places == sorted(places) and "sidecar" not in " ".join(shown)
    assert shown[places[4]].startswith("Kubernetes") and "Incident" in shown[places[4]]


def test_a_pod_that_never_logged_shows_what_kubernetes_said(site):
    objects.tell(site, objects.event("Failed", 'Failed to pull image "vision:2": manifest unknown', 1))
    assert "manifest unknown" in lines_of(incident_page(site)[1])[0]


def test_the_line_before_a_silent_exit_is_marked(site):
    start = "INFO:     Started server process [1]\nINFO:     Waiting for application startup.\nreading the weights"
    for life in range(2):
        site.send(start, start=NOON + 30 * life, life=life)
    (marked,) = [line for line in lines_of(incident_page(site)[1]) if "Last line before the failure" in line]
    assert marked.startswith("reading the weights")


def test_earlier_and_later_show_each_line_of_a_crash_loop_once_and_keep_the_way_back(site):
    for life in range(3):
        steps = "".join(f"life {life} step {step}\n" for step in range(400))
        site.send(steps + missing("cv2"), start=NOON + 60 * life, life=life)
        objects.tell(site, objects.event("Pulled", f"pull {life}", 60 * life + 30, kind="Normal", count=life + 1))
    incident_id, markup = incident_page(site)
    markup, pages = page(site, button(markup, "Open in Logs")), []
    while True:
        pages.insert(0, lines_of(markup))
        assert f'href="/incidents/{incident_id}#log"' in markup
        if not (earlier := button(markup, "Earlier")):
            break
        markup = page(site, earlier)
    backwards = [line for lines in pages for line in lines]
    assert [line for line in backwards if " step " in line] == [
        f"life {life} step {step}" for life in range(3) for step in range(400)
    ]
    assert sum("pull " in line for line in backwards) == 3
    forwards = lines_of(markup)
    while later := button(markup, "Later"):
        forwards += lines_of(markup := page(site, later))
    assert forwards == backwards


def test_a_search_from_an_incident_stays_with_its_pod(site, open_page):
    site.send("warming up\n" + missing("cv2"))
    site.send("warming up", pod="speech-0")
    incident_id, _ = incident_page(site)
    tab = open_page(f"/incidents/{incident_id}")
    tab.get_by_role("link", name="Open in Logs").click()
    tab.get_by_role("searchbox").fill("warming")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    assert tab.locator(".line").count() == 1 and POD in tab.locator(".source").inner_text()
    assert tab.get_by_role("link", name=f"Back to incident {incident_id}").is_visible()


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("q=ml/vision", ["plain", "CUDA out of memory", "Ошибка загрузки", "100%_done"]),
        ("workload=ml/speech", ["memory of CUDA is out"]),
        ("workload=+speech+", ["memory of CUDA is out"]),
        ("q=gpu-7", ["memory of CUDA is out"]),
        ("q=ml/vision+cuda", ["CUDA out of memory"]),
        ("q=%22cuda+out+of%22", ["CUDA out of memory"]),
        ("q=ошибка", ["Ошибка загрузки"]),
        ("q=0%25_d", ["100%_done"]),
        ("q=p_ain", []),
    ],
)
def test_search_finds_what_is_on_the_screen(site, query, found):
    site.send(["plain", "\x1b[31mCUDA\x1b[0m out of memory", "Ошибка загрузки", "100%_done"])
    site.send("memory of CUDA is out", pod="speech-0", host="gpu-7")
    markup = page(site, f"/logs?{query}").replace("<mark>", "").replace("</mark>", "")
    assert lines_of(markup) == found


def test_a_hit_deep_in_a_long_line_is_shown(site):
    site.send("x" * 9000 + " needle " + "y" * 9000)
    assert "<mark>needle</mark>" in page(site, "/logs?q=needle")
