"""What the servers in the timelines log."""

from tests.support.records import traceback

START = "INFO:     Started server process [1]\n"
READY = "INFO:     Application startup complete.\n"
CRASH = traceback().replace("in serve", "in <module>")
MISSING = "deps.module-missing"
VLLM = "INFO 03-14 12:00:00 [api_server.py:1839] vLLM API server version 0.11.0\n"
VLLM_READY = "INFO 03-14 12:00:00 [launcher.py:34] Available routes are:\n" + READY
NO_BLOCK = "INFO 03-14 12:00:00 [shm_broadcast.py:466] No available shared memory broadcast block found in 60 seconds."


def request(status=200, path="POST /v1/predict"):
    return f'INFO:     10.0.0.7:51234 - "{path} HTTP/1.1" {status}\n'


def shard(number):
    return f"Loading safetensors checkpoint shards:  {number * 100 // 30}% Completed | {number}/30 [00:20<03:00]"


def statistics(tokens, running):
    return (
        "INFO 03-14 12:00:00 [loggers.py:127] Engine 000: Avg prompt throughput: 0.0 tokens/s, "
        f"Avg generation throughput: {tokens:.1f} tokens/s, Running: {running} reqs, Waiting: 0 reqs"
    )


def torchserve(text, thread="W-9000-fern_1.0-stdout MODEL_LOG", level="INFO "):
    return "".join(f"2026-03-14T12:00:00,000 [{level}] {thread} - {line}\n" for line in text.splitlines())


TORCHSERVE = "Torchserve version: 0.12.0\n"
LOADED = torchserve(
    "W-9000-fern_1.0 State change WORKER_STARTED -> WORKER_MODEL_LOADED",
    "W-9000-fern_1.0 org.pytorch.serve.wlm.WorkerThread",
    "DEBUG",
)
PREDICTED = torchserve('/10.0.0.7:40112 "POST /predictions/fern HTTP/1.1" 200 31', "W-9000-fern_1.0 ACCESS_LOG")
