"""What the runtime files make of each server's own lines, as its source formats them."""

import io
import json
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from classifier.classifier import Classifier
from classifier.scan import Scan
from classifier.starts.traffic import REQUESTS
from ingest.chunk import Origin, Run
from ingest.files.text import read_log
from tests.classifier.support import NOW, catalog, scan, scan_bytes
from tests.support.paths import SAMPLES

EXIT, STALLED, HUNG = "process.silent-exit", "server.start-stalled", "server.hung"
VLLM = "(APIServer pid=7) INFO 03-02 10:00:00 [launcher.py:40] "
ENGINE = "(EngineCore pid=61) INFO 03-02 10:00:00 [core.py:90] "
SGLANG = "[2026-03-02 10:00:00] "
TGI = "2026-03-02T10:00:00.120044Z  INFO "
LLAMA = "0.00.120.044 I "
OLLAMA = "time=2026-03-02T10:00:00.120Z level={} source={}.go:120 msg={}"
BENTO = "2026-03-02T10:00:00+0000 [INFO] "
TORCHSERVE = "2026-03-02T10:00:00,120 [INFO ] "
GUNICORN = "[2026-03-02 10:00:00 +0000] [1] [INFO] "
GIN = '[GIN] 2026/03/02 - 10:00:00 | {} |  1.54s |       10.0.0.4 | {:8} "{}"'
# Probes keep failing, which shows that time passes and the collector lives.
PROBE = 'INFO:     10.0.0.1:40100 - "GET /health HTTP/1.1" 503 Service Unavailable'


def tgi_launcher(message):
    record = {"timestamp": "2026-03-02T10:00:00.120044Z", "level": "INFO", "fields": {"message": message}}
    return json.dumps(record | {"target": "text_generation_launcher"}, separators=(",", ":"))


def tgi_router(message, target="text_generation_router::server"):
    record = {"timestamp": "2026-03-02T10:00:00.120044Z", "level": "INFO", "message": message, "target": target}
    return json.dumps(record | {"filename": "router/src/server.rs", "line_number": 210}, separators=(",", ":"))


# A banner, a line of the load, the step that it shows, and the line that says the server is ready.
LIVES = {
    "vllm 0.6": (
        "INFO 03-02 10:00:00 api_server.py:528] vLLM API server version 0.6.3",
        "INFO 03-02 10:00:00 weight_utils.py:243] Using model weights format ['*.safetensors']",
        "downloading the model",
        "INFO 03-02 10:00:00 launcher.py:19] Available routes are:",
    ),
    "vllm with a logo": (
        f"{VLLM}\n{VLLM}       █     █     █▄   ▄█\n{VLLM} ▄▄ ▄█ █     █     █ ▀▄▀ █  version 0.23.0",
        ENGINE + "Dynamo bytecode transform time: 8.12 s",
        "compiling",
        "(APIServer pid=7) INFO:     Application startup complete.",
    ),
    "vllm in json": (
        '{"levelname": "INFO", "message": "vLLM server version 0.35.0, serving model acme/chat"}',
        '{"levelname": "INFO", "message": "vLLM is using nccl==2.27.5"}',
        "connecting its ranks",
        '{"levelname": "INFO", "message": "vLLM gRPC server started on 0.0.0.0:50051"}',
    ),
    "sglang 0.4": (
        SGLANG + "server_args=ServerArgs(model_path='acme/chat', nnodes=1, node_rank=0)",
        "[2026-03-02 10:00:00 TP0] Capture cuda graph begin. This can take up to several minutes. avail mem=9.10 GB",
        "warming up",
        SGLANG + "The server is fired up and ready to roll!",
    ),
    "sglang 1.0, second node": (
        SGLANG + "server_args={'model_path': 'acme/chat', 'nnodes': 2, 'node_rank': 1}",
        "[2026-03-02 10:00:00 ATTN_CP0 TP8] Load weight begin. avail mem=78.20 GB",
        "loading weights",
        SGLANG + "Dummy health check server started in background thread at 0.0.0.0:30000",
    ),
    "tgi": (
        TGI + 'text_generation_launcher: Args {\n    model_id: "acme/chat",\n}',
        TGI + "text_generation_launcher: Download: [2/4] -- ETA: 0:01:10",
        "downloading the model",
        TGI + "text_generation_router::server: router/src/server.rs:2402: Connected",
    ),
    "tgi in json": (
        tgi_launcher('Args {\n    model_id: "acme/chat",\n    revision: None,\n}'),
        tgi_router("Warming up model", "text_generation_router_v3"),
        "warming up",
        tgi_router("Connected"),
    ),
    "tei": (
        TGI + 'text_embeddings_router: router/src/main.rs:175: Args { model_id: "acm*/**bed", revision: None }',
        TGI + "text_embeddings_router: router/src/lib.rs:230: Starting model backend",
        "loading weights",
        TGI + "text_embeddings_router::http::server: router/src/http/server.rs:1852: Ready",
    ),
    "tei in json": (
        tgi_router('Args { model_id: "acm*/**bed", revision: None }', "text_embeddings_router"),
        tgi_router("Downloading `model.safetensors`", "text_embeddings_backend"),
        "downloading the model",
        tgi_router("Ready", "text_embeddings_router::http::server"),
    ),
    "llama.cpp of 2025": (
        "main: HTTP server is listening, hostname: 0.0.0.0, port: 8080, http threads: 7\nmain: loading model",
        "common_init_from_params: warming up the model with an empty run - please wait ... (--no-warmup to disable)",
        "warming up",
        "main: server is listening on http://0.0.0.0:8080 - starting the main loop",
    ),
    "llama.cpp": (
        LLAMA + "srv  llama_server: initializing ...",
        LLAMA + "srv    load_model: loading model '/models/chat.gguf'",
        "loading weights",
        LLAMA + "srv  server_run_i: model loaded",
    ),
    "triton": (
        "I0302 10:00:00.120044 1 pinned_memory_manager.cc:277] \"Pinned memory pool is created at '0x7f00'\"",
        'I0302 10:00:00.120044 1 model_lifecycle.cc:472] "loading: ranker:1"',
        "loading weights",
        'I0302 10:00:00.120044 1 sagemaker_server.cc:293] "Started Sagemaker HTTPService at 0.0.0.0:8080"',
    ),
    "torchserve with no debug lines": (
        "Torchserve version: 0.12.0",
        TORCHSERVE + "W-9000-ranker_1.0-stdout MODEL_LOG - model_name: ranker, batchSize: 1",
        "loading weights",
        TORCHSERVE + "W-9000-ranker_1.0 TS_METRICS - WorkerLoadTime.Milliseconds:7852.0|#WorkerName:W-9000-ranker_1.0",
    ),
}


def timeline(*entries, minutes=1):
    """Gives a container's log, with its entries this far apart."""
    times = (datetime(2026, 3, 2, 10, tzinfo=UTC) + timedelta(minutes=n * minutes) for n in range(len(entries)))
    return "".join(
        f"{time:%Y-%m-%dT%H:%M:%S}.000000000Z stdout F {line}\n"
        for time, entry in zip(times, entries, strict=True)
        for line in entry.split("\n")
    )


def causes(*entries, minutes=1):
    return [incident.cause.id for incident in scan(timeline(*entries, minutes=minutes))]


def starts_in(data):
    reader = Scan(Classifier(catalog()))
    for chunk in read_log(io.BytesIO(data), Run(), Origin("app"), NOW):
        reader.add(chunk)
    return [start for life in reader.lives() for start in life.starts]


def requests_in(data):
    beats = [beat for start in starts_in(data) for beat in start.beats if beat.kind in REQUESTS]
    return sum((Counter({beat.kind: beat.count}) for beat in beats), Counter())


@pytest.mark.parametrize("server", [name for name in LIVES if "torchserve" not in name])
def test_a_server_that_dies_while_loading_and_starts_again_exited_silently(server):
    banner, loading, _, ready = LIVES[server]
    [incident] = scan(timeline(banner, loading, banner, loading, ready))
    assert (incident.cause.id, incident.count, incident.facts["was_ready"]) == (EXIT, 1, "no")


@pytest.mark.parametrize("server", LIVES)
def test_a_start_that_falls_silent_is_stalled_at_its_step(server):
    banner, loading, step, _ = LIVES[server]
    [incident] = scan(timeline(banner, loading, PROBE, PROBE, PROBE, minutes=5))
    assert (incident.cause.id, incident.facts["step"]) == (STALLED, step)


@pytest.mark.parametrize("server", LIVES)
def test_a_server_that_is_ready_may_fall_silent(server):
    banner, loading, _, ready = LIVES[server]
    assert causes(banner, loading, ready, PROBE, PROBE, PROBE, minutes=5) == []


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param(GUNICORN + "Starting gunicorn 23.0.0\n" + GUNICORN + "Using worker: sync", id="flask"),
        pytest.param("Torchserve version: 0.12.0\nInitial Models: N/A", id="torchserve with no models"),
        pytest.param(BENTO + '[cli] Starting production HTTP BentoServer from "s:svc" listening on', id="bentoml 1.1"),
        pytest.param(SGLANG + "server_args=ServerArgs(nnodes=2, node_rank=1)", id="sglang 0.4, second node"),
        pytest.param(ENGINE + "Starting to load model acme/chat...", id="a vllm batch job"),
        pytest.param("main: load the model and apply lora adapter, if any", id="llama-cli"),
        pytest.param("== Triton Inference Server ==", id="a shell in triton's image"),
        pytest.param("HTTP server running on http://0.0.0.0:3000", id="not mlserver"),
    ],
)
def test_what_never_says_that_it_is_ready_does_not_stall(lines):
    assert causes(lines, PROBE, PROBE, PROBE, minutes=5) == []


def test_a_load_shows_how_far_its_bar_got():
    bar = "\r".join(f"Loading checkpoint shards: {n * 25:3}%|██▌  | {n}/4 [00:0{n}<00:09]" for n in range(3))
    [incident] = scan(timeline("INFO:     Started server process [1]", bar, PROBE, PROBE, PROBE, minutes=5))
    assert (incident.facts["done"], incident.facts["total"]) == ("2", "4")


@pytest.mark.parametrize(
    ("server", "stop"),
    [
        ("vllm with a logo", VLLM + "[shutdown] API server: shutdown triggered"),
        ("tgi in json", tgi_launcher("Terminating webserver")),
        ("llama.cpp", LLAMA + "srv    operator(): operator(): cleaning up before exit..."),
    ],
)
def test_a_start_after_an_orderly_stop_is_no_exit(server, stop):
    banner, _, _, ready = LIVES[server]
    assert causes(banner, ready, stop, banner, ready) == []


def test_the_llama_servers_that_ollama_runs_are_not_its_starts():
    load = "srv  llama_server: initializing ...\n" + OLLAMA.format("INFO", "sched", '"loaded runners" count=1')
    assert causes(load, load, load) == []


@pytest.mark.parametrize(
    ("death", "replaced"),
    [
        (
            OLLAMA.format("WARN", "server", '"llama runner process no longer running" sys=9 string="signal: killed"'),
            OLLAMA.format("INFO", "server", '"llama runner started in 2.01 seconds"'),
        ),
        (
            OLLAMA.format("WARN", "llama_server", '"llama-server process no longer running" sys=9'),
            OLLAMA.format("INFO", "llama_server", '"llama-server started in 2.01 seconds"'),
        ),
    ],
)
def test_ollama_recovers_when_it_replaces_a_killed_runner(death, replaced):
    [incident] = scan(timeline(OLLAMA.format("INFO", "routes", '"Listening on [::]:11434 (version 0.9.0)"'), death))
    assert (incident.cause.id, incident.condition) == (EXIT, "down")
    [incident] = scan(timeline(death, replaced, GIN.format(200, "POST", "/api/chat")))
    assert (incident.cause.id, incident.condition) == (EXIT, "recovered")


def test_a_bentoml_worker_that_is_initialised_again_was_killed_but_a_slower_one_was_not():
    first, second = (f"{BENTO}[entry_service:Iris:{n}] Service Iris initialized" for n in (1, 2))
    assert causes(first, second) == []
    assert causes(first, second, first) == [EXIT]


def test_a_vllm_process_is_not_one_of_rays():
    assert [each.runtime for each in scan("(APIServer pid=7) ValueError: no such thing\n")] == ["vllm"]
    assert [each.runtime for each in scan("(Trainer pid=7) ValueError: no such thing\n")] == ["ray"]


@pytest.mark.parametrize(
    ("then", "expected"),
    [
        (LLAMA + "srv  params_from_: Chat format: peg-native", [HUNG]),
        (LLAMA + "slot print_timing: id  0 | task 4 | n_gen =    120, tg =  31.20 t/s, tg_3s =  30.90 t/s", [HUNG]),
        (LLAMA + "slot      release: id  0 | task 4 | stop processing: n_tokens = 6, truncated = 0", []),
        ("slot update_slots: id  0 | task 4 | prompt done, n_past = 40, n_tokens = 40", []),
        (GIN.format(500, "POST", "/api/chat"), ["unknown"]),
    ],
    ids=["nothing", "stops generating", "released", "an older release generates in silence", "killed under ollama"],
)
def test_llama_cpp_is_hung_only_while_it_holds_a_task(then, expected):
    launch = LLAMA + "slot launch_slot_: id  0 | task 4 | processing task, is_child = 0"
    assert causes(launch, then, PROBE, PROBE, PROBE, minutes=5) == expected


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ('INFO:     10.0.0.4:40100 - "POST /v1/chat/completions HTTP/1.1" 200 OK', "answered"),
        ('INFO:     10.0.0.4:40100 - "GET /shipping/delivery?id=4 HTTP/1.1" 404 Not Found', "refused"),
        ('10.0.0.4 - - [02/Mar/2026:10:00:00 +0000] "PUT /items/4 HTTP/1.1" 502 17 "-" "curl/8"', "failed"),
        (TORCHSERVE + 'W-9000-a_1.0 ACCESS_LOG - /10.0.0.4:56438 "POST /predictions/a HTTP/1.1" 503 9', "failed"),
        (GIN.format(499, "POST", "/api/chat"), "refused"),
        ("srv  log_server_r: done request: POST /completion 10.0.0.4 200", "answered"),
        (TGI + "generate{}: text_generation_router::server: router/src/server.rs:432: Success", "answered"),
        (tgi_router("Success"), "answered"),
        (
            BENTO + "[api_server:1] 10.0.0.4:5 (scheme=http,method=POST,path=/a,length=3) (status=500,length=3) 2ms",
            "failed",
        ),
        (BENTO + "[runner:a:1] _ (scheme=http,method=POST,path=/a,length=3) (status=500,length=3) 2ms", None),
        *(
            (f'INFO:     10.0.0.4:40100 - "GET {path} HTTP/1.1" 200 OK', None)
            for path in ("/", "/?a=1", "/health_generate", "/v2/health/live", "/metrics", "/v1/models", "/model_info")
        ),
        ('INFO:     10.0.0.4:40100 - "GET /v2/models/iris/ready HTTP/1.1" 400 Bad Request', None),
        (TORCHSERVE + 'pool-2-thread-3 ACCESS_LOG - /10.0.0.4:56460 "GET /ping HTTP/1.1" 200 0', None),
        (GIN.format(200, "GET", "/api/tags"), None),
        (GIN.format(200, "POST", "/api/show"), None),
        ('DEBUG:urllib3.connectionpool:http://store:30000 "POST /features HTTP/1.1" 200 12', None),
        ('INFO:httpx:HTTP Request: POST http://store/features "HTTP/1.1 200 OK"', None),
    ],
)
@pytest.mark.parametrize("wrap", [str, lambda line: json.dumps({"message": line})], ids=["plain", "json"])
def test_a_request_counts_once_and_a_probe_or_an_outbound_call_never(line, kind, wrap):
    assert requests_in(f"{wrap(line)}\n".encode()) == ({kind: 1} if kind else {})


@pytest.mark.parametrize(
    ("name", "runtime", "stopped"),
    [
        ("bentoml", "bentoml", True),
        ("kserve", "kserve", True),
        ("llamacpp", "llama.cpp", True),
        ("mlserver", "mlserver", True),
        ("ollama", "ollama", False),
        ("vllm", "vllm", True),
    ],
)
def test_a_healthy_recording_is_one_start_that_became_ready_and_worked(name, runtime, stopped):
    [start] = starts_in((SAMPLES / f"servers-2/{name}_healthy.log").read_bytes())
    assert (start.banner.runtime, bool(start.first("stops"))) == (runtime, stopped)
    assert start.first("ready")
    assert {beat.kind for beat in start.beats} & {"answered", "working"}
    assert not {beat.kind for beat in start.beats} & {"refused", "failed"}


@pytest.mark.parametrize("name", ["llamacpp_sigkill", "mlserver_worker_sigkill"])
def test_a_recorded_kill_is_recovered_from(name):
    [incident] = scan_bytes((SAMPLES / f"servers-2/{name}.log").read_bytes())
    assert (incident.cause.id, incident.condition) == (EXIT, "recovered")
