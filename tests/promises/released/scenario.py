"""A morning that leaves a little of everything in the database. A new stored field needs a use here."""

from tests.support.objects import SHM, ended, event, pod
from tests.support.records import NOON, POD, records, traceback
from tests.web.dashboard.support import submit

FAR_OFF = "2200-01-01T00:00:00Z"
STARTED = "INFO:     Started server process [1]\nINFO:     Application startup complete.\n"
ANSWERED = 'INFO:     10.0.0.7:51000 - "POST /predict HTTP/1.1" 200 OK\n'
WORKER = "[INFO ] W-9000-detector_1.0-stdout MODEL_LOG - "
TORCHSERVE_CRASH = (
    "Torchserve version: 0.12.0\n"
    + "".join(f"{WORKER}{line}\n" for line in ["Backend worker process died.", *traceback().splitlines()])
    + "[WARN ] W-9000-detector_1.0 org.pytorch.serve.wlm.BatchAggregator - Load model failed: detector, error: died.\n"
)
CHAINED = (
    traceback("KeyError: 'user'", "look_up")
    + "\nThe above exception was the direct cause of the following exception:\n\n"
    + traceback("LookupError: no such user", "rank")
)
FORBIDDEN = 'User "system:serviceaccount:ml:sync" cannot {} resource "pods" in API group "" at the cluster scope'
NO_HOST = "ERROR ConnectionError: Failed to resolve 'features.example.com' ([Errno -2] Name or service not known)"
UPSTREAM = "[error] 7#7: *1 connect() failed (111: Connection refused) while connecting to upstream"
TRITON_TABLE = "| resnet | 1 | UNAVAILABLE: Internal: no luck |"
RETRY = "WARNING Trying cache.example.com:6379 again: [Errno 111] Connection refused"
PORT_TAKEN = traceback("OSError: [Errno 98] Address already in use")
REJECTED = "Allocate failed due to no healthy devices present; cannot allocate unhealthy devices nvidia.com/gpu"
BANNER = "INFO 03-14 12:00:00 [api_server.py:1] vLLM API server version {}\n"
CACHE = {"namespace": "ml", "name": "cache", "addresses": ["10.96.0.12"], "backends": ["cache"]}
HOUR = 3600


def logs(text, workload, at=0, **options):
    name = POD.replace("vision", workload)
    facts = {"pod_id": f"uid-{name}", "container_image": f"{workload}:1", "labels": {"pod-template-hash": "6486568f56"}}
    sent = records(text, start=NOON + at, step=1, pod=name, **facts, **options)
    return {"url": "/api/v1/ingest/fluent-bit", "json": sent}


def upload(text, workload):
    return {"url": f"/api/v1/ingest/text?namespace=ml&workload={workload}&source={workload}.log", "content": text}


def objects(*items):
    return {"url": "/api/v1/ingest/kubernetes", "json": {"apiVersion": "v1", "kind": "List", "items": items}}


def otlp(text, workload):
    names = {"k8s.namespace.name": "ml", "k8s.pod.name": f"{workload}-0", "k8s.container.name": "server"}
    resource = {"attributes": [{"key": key, "value": {"stringValue": value}} for key, value in names.items()]}
    scope = {"logRecords": [{"timeUnixNano": str(int(NOON) * 10**9), "body": {"stringValue": text}}]}
    return {"url": "/v1/logs?cluster=edge", "json": {"resourceLogs": [{"resource": resource, "scopeLogs": [scope]}]}}


READ = [
    logs(TORCHSERVE_CRASH * 2, "vision"),
    logs(STARTED + ANSWERED, "quiet"),
    logs(STARTED + ANSWERED, "quiet", 60, life=1),
    logs(CHAINED + traceback("ZeroDivisionError: division by zero", "scale"), "ranker"),
    logs([f"ERROR {FORBIDDEN.format(verb)}" for verb in ("list", "watch")], "sync"),
    logs(NO_HOST, "search"),
    logs(NO_HOST, "suggest", 30),
    logs(UPSTREAM, "gateway"),
    logs(RETRY, "patient"),
    logs(TRITON_TABLE, "triton"),
    logs(traceback("OSError: [Errno 28] No space left on device"), "scratch", namespace="dev"),
    upload(PORT_TAKEN, "relapse"),
    logs(traceback("TypeError: bad operand").splitlines()[:3], "ranker", 600),
    otlp(traceback("torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"), "llm"),
    upload("2026-03-14 12:00:00 INFO café: password=not-a-real-one\n" + traceback("ValueError: bad row"), "batch"),
    upload(f"2026-03-14 12:00:00 {STARTED}2026-03-14 12:00:30 {ANSWERED}2026-03-14 12:01:00 {STARTED}", "quiet"),
    objects(
        pod(POD.replace("vision", "embedder"), last=ended(137, 20, "OOMKilled"), restarts=1, since=20),
        pod(POD.replace("vision", "healthy"), ready=True, container=SHM["mount"], spec=SHM["volume"]),
        pod(POD.replace("vision", "retired"), deleted=40),
        event("FailedScheduling", "0/3 nodes are available: 3 Insufficient cpu.", 10, about="pending-0", count=3),
        event("Unhealthy", "Readiness probe failed: HTTP probe failed with statuscode: 503", 15, about="slow-0"),
        event("UnexpectedAdmissionError", REJECTED, 5, about="trainer-0"),
    ),
    logs("NVRM: Xid (PCI:0000:3b:00): 79, pid=4242, GPU has fallen off the bus.", "trainer"),
    # Its first episode is long enough ago to be closed.
    *(logs(traceback("IndexError: no such shard"), "nightly", at) for at in (-9 * HOUR, 0)),
    logs(BANNER.format("0.6.3") + STARTED + ANSWERED + "INFO:     Shutting down", "upgraded"),
    logs(BANNER.format("0.7.0") + traceback("AttributeError: no attribute 'rope'"), "upgraded", 90, life=1),
    {"url": "/api/v1/ingest/kubernetes/services", "json": {"services": [CACHE]}},
    logs("INFO serving customer cust-00417", "billing"),
    logs(traceback("PermissionError: [Errno 13] Permission denied: '/data'"), "demo"),
]
# With no time of its own it happened when it arrived, and so after it was resolved.
RELAPSE = [upload(f"Starting again\n{PORT_TAKEN}", "relapse")]
QUEUED = [
    logs(TORCHSERVE_CRASH, "vision", 120, life=1),
    # The rest of a traceback whose start the worker has read.
    logs(traceback("ZeroDivisionError: division by zero", "scale").splitlines()[3:], "ranker", 603),
    logs(ANSWERED, "healthy", 200),
]


def triage(site):
    """Decides something about most incidents. Gives a token that works, and one that was revoked."""

    def call(method, path, **body):
        reply = site.http.request(method, f"/api/v1/{path}", json=body or None)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def of(workload):
        return site.incidents(workload=workload, sort="first_seen")

    call("POST", "purges", text="cust-00417", preview=False)
    call("POST", "purges", cluster="default", namespace="ml", workload="demo", preview=False)
    submit(site, "/triage", action="acknowledge", ids=of("nightly")[0]["id"])  # A page keeps a step, for undoing it.
    site.patch(of("embedder")[0], status="acknowledged", note="Raising the limit")
    site.patch(of("sync")[0], status="muted", muted_until=FAR_OFF)
    site.patch(of("llm")[0], status="muted", muted_until_worse=True)
    site.patch(of("quiet")[0], status="resolved")
    site.patch(of("relapse")[0], status="resolved")
    site.patch(of("batch")[0], dismissed=True)
    site.patch(of("triton")[0], cause="model.files-corrupt")
    kept, *others = of("ranker")
    call("POST", f"incidents/{kept['id']}/merge", ids=[each["id"] for each in others])
    call("PATCH", f"groups/{of('search')[0]['group']}", status="acknowledged")
    rule = {"cluster": "default", "namespace": "dev", "workload": "scratch", "cause": "host.disk-full"}
    call("POST", "mute-rules", **rule, until=FAR_OFF, note="It is scratch space")
    valid = call("POST", "tokens", name="team", scopes=["read"], cluster="default", namespaces=["ml"], days=36_500)
    revoked = call("POST", "tokens", name="leaked", scopes=["read"])
    call("DELETE", f"tokens/{revoked['id']}")
    return {"valid": valid["token"], "revoked": revoked["token"]}
