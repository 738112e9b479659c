"""The empty dashboard, and the samples."""

import html
import json
import re

import pytest

from classifier.scan import scan_text
from tests.support.paths import ROOT
from tests.web.dashboard.support import BROWSER, page, words
from web.dashboard import samples as sample_logs
from web.dashboard.recipes import fluent_bit_configuration

LABELS = [json.loads(line) for line in (ROOT / "corpus/samples/labels.jsonl").read_text().splitlines()]


def settings_of(configuration):
    return [line.split() for line in configuration.splitlines() if not line.startswith("#") and line.strip()]


def test_the_empty_page_shows_the_shipped_configuration_with_this_address(open_site):
    markup = page(open_site(public_url="http://whydown.ops:8400"), "/")
    shown = html.unescape(re.search(r'id="fluent-bit">.*?<code>(.*?)</code>', markup, re.DOTALL)[1])
    shipped = (ROOT / "deploy/fluent-bit.conf").read_text()
    filled = shipped.replace("${WHYDOWN_HOST}", "whydown.ops").replace("${WHYDOWN_PORT}", "8400")
    assert settings_of(shown) == settings_of(filled)


def test_every_shippers_recipe_is_shown_with_this_address(open_site):
    markup = page(open_site(public_url="https://ops.example.com"), "/setup")
    shown = re.findall(r"<summary>.*?<code>(.*?)</code>", markup.partition("<main")[2], re.DOTALL)
    assert len(shown) == len(list(ROOT.glob("deploy/shippers/*")))
    assert all("ops.example.com" in recipe and "whydown:8400" not in recipe for recipe in shown)


def test_a_path_in_the_address_reaches_fluent_bits_uri():
    uri = "/whydown/api/v1/ingest/fluent-bit?cluster=${WHYDOWN_CLUSTER}"
    assert ["URI", uri] in settings_of(fluent_bit_configuration("https://ops.example.com/whydown"))


def test_an_https_address_turns_tls_on():
    settings = settings_of(fluent_bit_configuration("https://whydown.example.com"))
    assert ["Port", "443"] in settings and ["tls", "On"] in settings and ["tls.verify_hostname", "On"] in settings


@pytest.mark.parametrize("label", LABELS, ids=lambda label: label["file"])
def test_each_sample_gives_what_its_label_says(label, signatures):
    found = scan_text((ROOT / "corpus/samples" / label["file"]).read_text(), signatures.catalog)
    assert [(each.cause.id, each.count) for each in found] == [(e["cause"], e["count"]) for e in label["incidents"]]
    for incident, expected in zip(found, label["incidents"], strict=True):
        assert any(expected["evidence"] in line.text for line in incident.evidence)


def test_the_samples_keep_to_their_namespace_and_loading_them_twice_adds_nothing(site, samples):
    assert {incident["namespace"] for incident in samples.values()} == {sample_logs.NAMESPACE}
    assert site.get("workloads")["collectors"] == []
    stored = site.get("status")["lines_stored"]
    assert "The samples are already loaded." in words(site.http.post("/samples", headers=BROWSER).text)
    assert site.get("status")["lines_stored"] == stored
    assert site.incidents() == list(samples.values())
