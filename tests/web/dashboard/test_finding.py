"""What is on the screen can be searched for, and what a page says of it is so."""

import re
import time
from urllib.parse import quote

import pytest
import sqlalchemy as sa

from classifier.incidents.explain import general_remedy
from tests.support.records import NOON
from tests.web.dashboard.support import missing, page, titles, words
from web.dashboard.markup import to_html

DENIED = 'ERROR pods is forbidden: User "system:serviceaccount:ml:api" cannot list resource "pods" in API group ""'


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("CUDA out of memory", "gpu.out-of-memory"),
        ("OOMKilled", "host.out-of-memory"),
        ("No module named", "deps.module-missing"),
        ("Permission denied", "access.file-permission"),
        ("ImagePullBackOff", "k8s.image-pull"),
        ("OSError: [Errno 98] Address already in use", "server.port-in-use"),
        ("network.dns", "network.dns"),
    ],
)
def test_a_piece_of_an_error_finds_its_cause_first(site, query, cause):
    assert re.search(r'href="/causes/([^"]+)"', page(site, f"/causes?q={quote(query)}"))[1] == cause


def test_words_that_no_cause_has_find_none(site):
    assert "No cause matches" in page(site, "/causes?q=purple+elephants")


@pytest.mark.parametrize(
    "query", ["q=ml/vision", "q=node-1", 'q="no module named"', "q=“module named” vision", "workload=vision%20"]
)
def test_the_list_finds_an_incident_by_what_the_pages_print(site, query):
    site.send(missing("cv2"))
    site.send("ERROR named no module", pod="speech-0", namespace="audio", host="node-2")
    site.settle()
    assert titles(page(site, f"/?severity=all&{query}")) == ["Python module 'cv2' is not installed"]
    assert [each["workload"] for each in site.http.get(f"/api/v1/incidents?{query}").json()["incidents"]] == ["vision"]


def test_a_workload_is_not_green_while_one_of_its_collectors_is_silent(site):
    def health():
        site.settle()
        return words(page(site, "/workloads?q=vision"))

    for number in (1, 2):
        site.send("ok", pod=f"vision-{number}", host=f"node-{number}", start=time.time() - 20 + number)
    assert "No open incidents" in health()
    with site.engine.begin() as connection:
        connection.execute(sa.text("UPDATE collectors SET last_at = now() - interval '1 day' WHERE node = 'node-1'"))
    assert "Collector silent" in health()
    site.send("ok", pod="vision-3", host="node-2", start=time.time() + 50)
    assert "Collector silent" not in health()


def test_a_storm_gives_its_rate_beside_the_count_of_the_same_episode(site):
    site.send([DENIED] * 30, step=10)
    site.send([DENIED] * 11, start=NOON + 7200, step=30)
    (incident,) = site.incidents()
    assert "Failures 11 in 5 min Rate 2 a minute" in words(page(site, f"/incidents/{incident['id']}"))


def test_a_storm_that_was_shipped_in_one_burst_has_no_rate(site):
    site.send([DENIED] * 30, step=0.00001)
    (incident,) = site.incidents()
    text = words(page(site, f"/incidents/{incident['id']}"))
    assert "30 failures at once" in text
    assert "one every" not in text.lower()


def test_only_commands_have_a_copy_button_and_no_flag_can_wrap(signatures):
    markup = to_html("After `failed to map segment`, run `df -h /dev/shm` and raise `--shm-size`.")
    assert [words(each) for each in re.findall(r"<code>((?:(?!<code>).)*)</code><button", markup)] == ["df -h /dev/shm"]
    for cause in signatures.catalog.causes.values():
        inline = re.sub(r"(?s)<pre.*?</pre>", "", to_html(general_remedy(cause)))
        assert not re.search(r"<code>--|[^>]\s--\w[^<]*</code>", inline), cause.id


def test_the_markdown_has_the_rollout(site, samples):
    report = site.http.get(f"/incidents/{samples['speech']['id']}/markdown").text
    assert re.search(r"### Rollout\n\n- `\w+` \(newest\), `\S+`: 2 of 2 pods failed\n- .*speech:1.8.2`: 0 of", report)
