import pytest
from prometheus_client.parser import text_string_to_metric_families

from classifier.reading import read
from store.worker import queue
from tests.support.records import NOON, traceback


def metrics(site):
    families = text_string_to_metric_families(site.http.get("/metrics").text)
    return {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}


def test_lines_are_pending_until_the_incidents_reflect_them(site):
    site.send(traceback())
    assert site.get("status").items() >= {"lines_stored": 6, "lines_pending": 6, "incidents": {}}.items()
    site.settle()
    assert site.get("status").items() >= {"lines_stored": 6, "lines_pending": 0, "incidents": {"open": 1}}.items()


def test_metrics_count_lines_refusals_and_open_incidents(site):
    for _ in range(2):
        site.send(traceback())
    site.http.post("/api/v1/ingest/fluent-bit", content=b"{nonsense")
    (incident,) = site.incidents()
    found = metrics(site)
    assert (found["whydown_lines_total", "stored"], found["whydown_lines_total", "duplicate"]) == (6, 6)
    assert (found["whydown_refusals_total", "bad_request"], found["whydown_lag_seconds",]) == (1, 0)
    assert found["whydown_open_incidents", "deps.module-missing", incident["severity"]] == 1
    (refusal,) = site.get("status")["turned_away"]
    assert (refusal["reason"], refusal["count"], refusal["unit"]) == ("bad_request", 1, "requests")


def test_rules_drop_lines_and_count_them(open_site):
    site = open_site(include="namespace=ml-*; label:team=ai", exclude="container=istio-*")
    site.send("kept", namespace="ml-prod")
    site.send("kept", namespace="shop", labels={"team": "ai"})
    assert site.send("a\nb", namespace="shop", pod="cart-0")["dropped"] == 2
    site.send("sidecar", namespace="ml-prod", container="istio-proxy")
    site.send("own", namespace="ml-prod", pod="whydown-0", labels={"whydown.io/exclude": "true"})
    assert [line["text"] for line in site.lines()] == ["kept", "kept"]
    dropped = {each["workload"]: each["count"] for each in site.get("status")["turned_away"]}
    assert dropped == {"cart": 2, "vision": 1, "whydown": 1}


def test_a_pattern_names_a_workload(open_site):
    site = open_site(workloads="namespace=ml,pod=shard* => llm")
    for pod in ("shard-a", "shardb", "other"):
        site.send(traceback(), pod=pod)
    assert {each["workload"]: each["count"] for each in site.incidents()} == {"llm": 2, "other": 1}


def test_a_quota_stops_one_workload_on_every_replica(open_site):
    site = open_site(daily_quota="1KB")
    assert [site.send("x" * 600, start=NOON + number)["dropped"] for number in range(3)] == [0, 0, 1]
    assert site.send("small", pod="other-0")["dropped"] == 0
    replica = open_site(daily_quota="1KB")
    replica.get("status")
    assert replica.send("more", start=NOON + 9)["dropped"] == 1
    assert {each["reason"] for each in site.get("status")["turned_away"]} == {"over_quota"}


@pytest.mark.parametrize("where", ["classifier.reading.read.diagnose", "store.worker.batch.ending_of"])
def test_a_chunk_that_makes_the_classifier_raise_is_set_aside(site, monkeypatch, where):
    from classifier.reading.ending import ending_of

    real = read.diagnose if where.endswith("diagnose") else ending_of

    def fragile(*arguments):
        if "POISON" in repr(arguments[0]):
            raise RuntimeError("a bug")
        return real(*arguments)

    monkeypatch.setattr(where, fragile)
    site.send("ERROR POISON")
    site.send(traceback(), start=NOON + 1)
    site.send(traceback(), pod="other-0")
    assert len(site.incidents(cause="deps.module-missing")) == 2
    assert site.get("status").items() >= {"lines_stored": 13, "lines_pending": 0, "lines_set_aside": 1}.items()
    assert {each["workload"]: each["lines_set_aside"] for each in site.get("workloads")["workloads"]}["vision"] == 1


def test_a_noisy_workload_does_not_hold_up_a_quiet_one(site, monkeypatch):
    monkeypatch.setattr(queue, "BATCH_BYTES", 24_000)
    for number in range(20):
        site.send(["chatter " * 20] * 50, pod="noisy-0", start=NOON + number)
    site.send(traceback())
    site.worker.step()
    assert site.get("status")["lines_pending"] > 500
    assert len(site.get("incidents")["incidents"]) == 1


@pytest.mark.parametrize("stamp", [-1, 0, 1, 1e30, 253402300799, "0000-00-00", None, [], 4e9])
def test_an_absurd_time_does_no_harm(site, stamp):
    batch = [{"date": stamp, "log": line} for line in traceback().splitlines()]
    assert site.http.post("/api/v1/ingest/fluent-bit", json=batch).json()["stored"] == 6
    assert [incident["count"] for incident in site.incidents()] == [1]
    assert len(site.lines()) == 6


def test_diagnose_stores_nothing(site):
    reply = site.http.post("/api/v1/diagnose", content=traceback().encode("utf-16")).json()
    assert [(each["cause"]["id"], each["evidence"][0]["line"]) for each in reply["incidents"]] == [
        ("deps.module-missing", 6)
    ]
    assert site.get("status")["lines_stored"] == 0
    assert "image" in site.http.post("/api/v1/diagnose", content=b"\x89PNG\r\n").json()["detail"]


def test_a_mistyped_cluster_parameter_is_refused(site):
    assert "clustr" in site.http.post("/api/v1/ingest/fluent-bit?clustr=east", json=[]).json()["detail"]


def test_the_catalog_is_listed(site):
    causes = {cause["id"]: cause for cause in site.get("causes")["causes"]}
    assert causes.keys() == site.services.classifier.catalog.causes.keys()
    assert all(cause["remedy"] and cause["meaning"] for cause in causes.values())


def test_openapi_types_every_reply(site):
    document = site.http.get("/openapi.json").json()
    site.send(traceback())
    assert document["components"]["schemas"]["StoredIncident"]["properties"].keys() == site.incidents()[0].keys()
    for path, operations in document["paths"].items():
        for operation in operations.values():
            content = operation["responses"].get("200", {}).get("content", {})
            assert not path.startswith("/api/") or all("$ref" in each["schema"] for each in content.values()), path
