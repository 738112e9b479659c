"""What each page says."""

import gzip
import html
import re
from datetime import timedelta

import sqlalchemy as sa

from classifier.classifier import Classifier
from classifier.incidents.incident import Candidate, Verdict
from tests.support.records import NOON, records, traceback
from tests.web.dashboard.support import BROWSER, missing, next_page, page, submit, titles, words


def test_the_list_puts_the_worst_first_folds_a_group_and_tucks_warnings_away(site, samples):
    listed = page(site, "/")
    assert titles(listed)[0] == "Python module 'onnxruntime' is not installed"
    assert titles(listed).count("The token for features.example.com has expired") == 1
    assert "3 workloads host features.example.com access.token-expired 48 failures 3 pods" in words(listed)
    assert "Critical Crash loop New samples/vision model classifier" in words(listed)
    assert "1 warning tucked away" in words(listed) and "8192" not in words(listed)
    lines, failures = site.get("status")["lines_stored"], sum(each["count"] for each in samples.values())
    assert f"{lines:,} lines → {failures} failures → 9 incidents" in words(listed)
    assert f"{failures - samples['chat']['count']} failures in 1 d" in words(listed)

    for query, count in {
        "severity=all": 7,
        "severity=warning": 1,
        "q=onnxruntime&namespace=&range=": 1,
        "pattern=retry_storm": 2,
        "cause=unknown": 1,
        "model=classifier": 1,
        "node=sample-node-3": 1,
        "range=1h": 0,
        "range=24h": 6,
        "until=2001-01-01T00:00": 0,
        "status=resolved": 0,
        f"group={samples['ranker']['group']}": 3,
    }.items():
        assert len(titles(page(site, f"/?{query}"))) == count, query
    assert titles(page(site, "/?sort=count"))[0].startswith("Kubernetes RBAC")


def test_paging_gives_each_incident_once_and_a_longer_page_takes_no_more_queries(site):
    def queries_for(path):
        statements = []
        sa.event.listen(site.engine, "before_cursor_execute", note := lambda *call: statements.append(call[2]))
        page(site, path)
        sa.event.remove(site.engine, "before_cursor_execute", note)
        return len(statements)

    site.send("".join(missing(f"module{n}") for n in range(60)))
    site.settle()
    first = page(site, "/?sort=first_seen")
    second = page(site, next_page(first))
    assert len(set(titles(first) + titles(second))) == 60 and len(titles(second)) == 10 and not next_page(second)
    assert queries_for("/") == queries_for("/?q=module42")


def test_a_list_that_was_just_seen_is_not_shown_to_another_scope_or_after_a_change(site):
    site.send(missing("first"), namespace="one")
    site.send(missing("second"), namespace="two", pod="other-0")
    first, _ = sorted(site.incidents(), key=lambda incident: incident["namespace"])
    assert len(titles(page(site, "/"))) == 2
    token = site.http.post("/api/v1/tokens", json={"name": "two", "scopes": ["read"], "namespaces": ["two"]}).json()
    limited = site.http.get("/", headers={"Authorization": f"Bearer {token['token']}"}).text
    assert titles(limited) == ["Python module 'second' is not installed"]
    site.patch(first, status="resolved")
    assert titles(page(site, "/")) == titles(limited)


def test_an_incident_shows_its_rollout_its_restarts_and_its_stack(site, samples):
    text = words(page(site, f"/incidents/{samples['speech']['id']}"))
    for expected in (
        "kubectl rollout undo -n samples deployment/speech",
        "Last good image registry.example.com/speech:1.8.2",
        "2 of 2 pods failing",
        "1 episode 26 restarts",
        "16 library frames",
        "Nodes sample-node-1 sample-node-2",
        samples["speech"]["grouped_by"],
    ):
        assert expected in text
    storm = words(page(site, f"/incidents/{samples['gpu-scheduler']['id']}"))
    assert "Rate 8.1 an hour Period One every 7 min 22 s" in storm
    assert "Who system:serviceaccount:samples:gpu-scheduler Was denied list nodes list persistentvolumeclaims" in storm
    assert "Raised features.FeatureError" in words(page(site, f"/incidents/{samples['ranker']['id']}"))


def test_the_log_around_any_failure_can_be_reached(site):
    site.send("".join(f"request {n}\n{missing('cv2')}" + "ok\n" * 40 for n in range(25)), step=1)
    (incident,) = site.incidents()
    newest = page(site, f"/incidents/{incident['id']}")
    assert "request 24" in newest and "request 0" not in newest
    older = page(site, html.unescape(re.search(r'href="([^"]*)#log">Older', newest)[1]))
    oldest = page(site, html.unescape(re.findall(r'href="(/incidents/[^"]*around=[^"]*)#log"', older)[-1]))
    assert "request 0" in oldest and "request 24" not in oldest


def test_an_incident_says_how_its_cause_was_resolved_elsewhere_and_before(site):
    site.send(missing("cv2"), pod="old-0")
    (old,) = site.incidents()
    submit(site, "/triage", ids=old["id"], action="resolve", note="Rebuilt with opencv.")
    site.send(missing("torch"), pod="new-0")
    (new,) = site.incidents(workload="new")
    how = "Resolved by local user just now Rebuilt with opencv."
    assert how in words(page(site, f"/incidents/{new['id']}"))
    site.send(missing("cv2"), pod="old-0", start=None)
    site.settle()
    again = words(page(site, f"/incidents/{old['id']}"))
    assert "Regressed" in again and f"This incident, earlier {how}" in again


def test_a_second_opinion_is_shown_as_a_guess(open_site, signatures):
    class Guesser:
        def judge(self, text):
            return Verdict("network.dns", "model", 0.72, [Candidate("network.tls", 0.11)])

    site = open_site(Classifier(signatures.catalog, Guesser()))
    site.send(traceback("OddError: the peer is nowhere"))
    (incident,) = site.incidents()
    text = words(page(site, f"/incidents/{incident['id']}"))
    assert "This is a guess, 72% sure" in text and "Fix, if the guess is right" in text
    assert f"Other guesses: {signatures.catalog.causes['network.tls'].summary} 11%" in text
    assert "Guess" in words(page(site, "/"))


def test_an_incident_points_to_its_failing_node(site):
    xid = "NVRM: Xid (PCI:0000:3b:00): 79, pid=1, GPU has fallen off the bus."
    site.http.post("/api/v1/ingest/text?workload=node/node-1", content=xid)
    site.send(traceback("RuntimeError: No CUDA GPUs are available"))
    (incident,) = site.incidents(workload="vision")
    assert "Its node may be to blame. node/node-1" in words(page(site, f"/incidents/{incident['id']}"))


def test_odd_times_still_give_pages(site):
    site.http.post("/api/v1/ingest/text", content=missing("cv2"))
    for number, start in enumerate([0, 1, NOON, NOON + 40 * 365 * 86400]):
        site.send(missing("cv2"), start=start, namespace=f"own-{number}")
        site.send(missing("cv2"), start=start, namespace="together", life=number)
    for incident in site.incidents():
        assert "cv2" in page(site, f"/incidents/{incident['id']}")
    assert len(titles(page(site, "/"))) == 6
    for query in ("since=1970-01-01T00:00", "until=1970-01-01T00:00&range=30d", "since=8999-01-01T00:00"):
        page(site, f"/?{query}"), page(site, f"/logs?{query}")


def test_logs_are_filtered_marked_and_paged_downwards(site):
    site.send([f"tick {n}" for n in range(400)], step=1)
    site.send(missing("cv2"), pod="other-0", start=NOON + 1000)
    (incident,) = site.incidents()
    latest = page(site, "/logs?workload=vision")
    assert re.findall(r"tick (\d+)", latest) == [str(n) for n in range(100, 400)]
    assert re.findall(r"tick (\d+)", page(site, next_page(latest))) == [str(n) for n in range(100)]
    minute = page(site, "/logs?since=2026-03-14T12:01:00&until=2026-03-14T12:01:02")
    assert re.findall(r"tick (\d+)", minute) == ["60", "61", "62"]
    found = page(site, "/logs?pod=other-0&q=no+MODULE")
    assert "<mark>No</mark> <mark>module</mark>" in found and f'href="/incidents/{incident["id"]}"' in found
    assert "No line matches" in page(site, "/logs?q=absent")


def test_a_broken_collector_does_not_look_like_a_healthy_cluster(open_site):
    site = open_site()
    site.send("all is well")
    site.settle()
    assert "Nothing needs attention" in page(site, "/") and "No open incidents" in page(site, "/workloads")

    site = open_site(silent_after=timedelta(0))
    site.http.post("/api/v1/ingest/fluent-bit", content=b"{broken")
    workloads = words(page(site, "/workloads"))
    assert "Collector silent" in workloads and "No open incidents" not in workloads
    assert "1 request: bad request" in workloads
    listed = words(page(site, "/"))
    assert "Incidents may be missing: 1 collector fell silent, 1 request refused." in listed
    assert "Nothing needs attention" not in listed


def test_lagging_input_is_shown(site):
    site.http.post("/api/v1/ingest/fluent-bit", json=records("waiting"))
    with site.engine.begin() as connection:
        connection.execute(sa.text("UPDATE queue SET received = received - 600000000"))
    text = words(page(site, "/workloads"))
    assert "classifying is 10 min" in text and "Not read yet 1 waiting" in text


def test_the_catalog_has_counts_and_a_page_for_every_cause(site, samples, signatures):
    assert "access.token-expired 3 3 48" in words(page(site, "/causes"))
    assert "gpu.out-of-memory" not in page(site, "/causes?q=rbac")
    for cause in signatures.catalog.causes.values():
        assert cause.summary in words(page(site, f"/causes/{cause.id}"))


def test_diagnose_takes_text_or_a_file_and_stores_nothing(site):
    def diagnose(status=200, **parts):
        reply = site.http.post("/diagnose", files=parts, headers=BROWSER)
        assert reply.status_code == status
        return words(reply.text)

    long_log = "an ordinary line of a healthy server\n" * 40_000 + missing("cv2")
    assert "1 incident in 40,006 lines" in diagnose(log=(None, long_log))
    assert "opencv-python-headless" in diagnose(
        log=(None, ""), file=("a.log.gz", gzip.compress(missing("cv2").encode()))
    )
    assert "No incidents in 1 line" in diagnose(log=(None, "fine"))
    assert "The log is empty" in diagnose(400, log=(None, " "))
    assert "takes a form" in submit(site, "/diagnose", 400, log="x").text
    assert site.get("status")["lines_stored"] == 0


def test_the_reference_lists_every_route(site):
    text = words(page(site, "/docs"))
    for path, operations in site.http.get("/openapi.json").json()["paths"].items():
        assert all(f"{method.upper()} {path} " in text for method in operations)


def test_an_error_is_a_page_that_names_its_cause(site):
    for path, status, says in [
        ("/incidents/7", 404, "There is no incident with this id."),
        ("/nowhere", 404, "Nothing is here"),
        ("/?sort=loudest", 400, "'attention', 'last_seen'"),
        ("/logs?cursor=x", 400, "The cursor was not given out"),
        ("/logs?q=%00", 400, "Q: String should match"),
    ]:
        assert says in words(page(site, path, status))


def test_the_timeline_counts_restarts_inside_one_log(site):
    life = "[2026-03-14 12:{0:02}:00 +0000] [1] [INFO] Starting gunicorn 23.0.0\n"
    life += "[2026-03-14 12:{0:02}:20 +0000] [7] [INFO] Loading the weights\n"
    site.http.post("/api/v1/ingest/text?pod=slow-0", content="".join(life.format(minute) for minute in range(4)))
    (incident,) = site.incidents()
    assert "1 episode 3 restarts" in words(page(site, f"/incidents/{incident['id']}"))
