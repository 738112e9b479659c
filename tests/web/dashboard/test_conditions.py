"""The pages lead with whether it is down."""

import re

from classifier.classifier import Classifier
from tests.support.objects import pod, tell
from tests.support.outages import come_back, crash_loop
from tests.support.paths import SAMPLES
from tests.support.records import traceback
from tests.web.dashboard.support import BROWSER, page, titles, words
from tests.whydown.alerts.support import EXPIRED


def headlines(markup):
    return [words(each) for each in re.findall(r'<span class="condition [^>]*>(.*?)</span>', markup)]


def test_the_samples_show_each_condition_in_the_order_to_read_them_and_it_is_a_filter(site, samples):
    down, group, degraded, undecided, recovered = headlines(page(site, "/"))
    assert (down, group) == ("Down for 50 min: 2 of 2 pods failing", "Degraded in all 3 workloads")
    assert degraded == "Degraded: 4 of 108 requests failed"
    assert undecided == "1 request failed"
    assert recovered.startswith("Recovered at ")
    for condition, count in {"down": 1, "degraded": 2, "unknown": 2, "recovered": 1, "gone": 0}.items():
        assert len(titles(page(site, f"/?condition={condition}"))) == count, condition
    page(site, "/?condition=poorly", 400)


def test_an_incident_and_its_report_lead_with_the_pods_that_are_ready(site):
    crash_loop(site)
    tell(site, pod())
    (incident,) = site.incidents()
    (headline,) = headlines(page(site, f"/incidents/{incident['id']}"))
    assert headline == "Down for 12 min: 0 of 1 pod ready"
    assert f"\n\n- **Condition:** {headline}\n" in site.http.get(f"/incidents/{incident['id']}/markdown").text


def test_a_recovered_incident_does_not_advise_undoing_the_rollout(site):
    come_back(site, 900, pod="vision-6486568f56-aaaaa", labels={"pod-template-hash": "6486568f56"})
    new = {"pod": "vision-7d9c5b8f44-bbbbb", "labels": {"pod-template-hash": "7d9c5b8f44"}}
    crash_loop(site, **new)
    (incident,) = site.incidents()
    assert "Only the newest revision fails" in page(site, f"/incidents/{incident['id']}")
    come_back(site, **new)
    site.settle()
    assert "Only the newest revision fails" not in page(site, f"/incidents/{incident['id']}")


def test_a_group_takes_its_worst_members_condition_however_the_list_is_sorted(site):
    crash_loop(site, EXPIRED, pod="down-0")
    crash_loop(site, EXPIRED, (700, 600, 500, 400), pod="mended-0")
    come_back(site, pod="mended-0")
    assert len({each["group"] for each in site.incidents()}) == 1
    for sort in ("attention", "count"):
        assert headlines(page(site, f"/?sort={sort}")) == ["Down for 12 min in 1 of 2 workloads: 1 pod failing"]


def test_a_recovered_workload_does_not_look_failing_nor_a_muted_one_healthy(site):
    crash_loop(site, pod="mended-0")
    come_back(site, pod="mended-0")
    crash_loop(site, pod="muted-0")
    come_back(site, pod="healthy-0")
    site.patch(site.incidents(workload="muted")[0], status="muted")
    found = [(each["workload"], each["condition"]) for each in site.get("workloads")["workloads"]]
    assert found == [("muted", "down"), ("mended", "recovered"), ("healthy", None)]
    muted, mended, healthy = re.findall(r'<td class="whole">(.*?)</td>', page(site, "/workloads"), re.DOTALL)
    assert words(muted) == "Down for 12 min: 1 pod failing Critical 1 muted" and "good" not in muted
    assert words(mended).startswith("Recovered at ") and "critical" not in mended.lower()
    assert words(healthy) == "No open incidents"


def test_a_workload_that_could_not_be_grouped_says_so(open_site, signatures):
    class Broken(Classifier):
        def cases(self, courses, life):
            raise RuntimeError("a fault in grouping")

    site = open_site(Broken(signatures.catalog))
    site.send(traceback(), start=None)
    site.settle()
    text = words(page(site, "/workloads"))
    assert "Could not be grouped" in text and "No open incidents" not in text
    assert site.get("workloads")["workloads"][0]["ungrouped"]


def test_diagnose_tells_what_it_saw_on_the_page_and_in_the_api(site):
    def diagnose(log):
        markup = site.http.post("/diagnose", files={"log": (None, log)}, headers=BROWSER).text
        return markup, site.http.post("/api/v1/diagnose", content=log).json()

    starting = "\n".join((SAMPLES / "servers" / "triton_healthy.log").read_text().splitlines()[:5]) + " <i>odd</i>\n"
    markup, found = diagnose(starting)
    assert "Started, never became ready." in words(markup) and "<i>" not in markup
    assert found["seen"][0]["last_step"].endswith("<i>odd</i>") and found["seen"][0]["last_step"] in words(markup)

    markup, found = diagnose((SAMPLES / "kubernetes" / "kubectl-get-pods.txt").read_text())
    assert found["pending_pods"][0]["command"] == "kubectl describe pod llm-gpu-bf69b8ccf-v9cqm"
    assert "llm-gpu-bf69b8ccf-v9cqm is Pending" in words(markup) and "Down: 1 pod failing" in headlines(markup)
