"""The versions and settings that are read from each server's first lines."""

import re

import pytest

from classifier.changes.banners import banner_traits
from classifier.changes.knowledge import knowledge
from tests.classifier.changes.support import incidents_of, scan_of
from tests.classifier.support import catalog
from tests.support.paths import SAMPLES
from tests.support.records import traceback
from tests.support.rollouts import changes_of, vllm

CRASH = traceback("ValueError: no good").replace("in serve", "in <module>")
TGI = """\
2026-03-14T12:00:00.000000Z  INFO text_generation_launcher: Args {
    model_id: "acme/fern",
    revision: Some(
        "v2",
    ),
    num_shard: None,
    hostname: "fern-0",
}
2026-03-14T12:00:09.000000Z  INFO text_generation_router::server: router/src/server.rs:2346: Connected
"""
SGLANG = "[2026-03-14 12:00:00] server_args=ServerArgs(model_path='acme/fern', tp_size=2, random_seed=7, lora=[1, 2])\n"
NVIDIA = "NVIDIA Release 24.10 (build 1)\n  Using CUDA 12.6 driver version 560.1.3 with kernel driver version {}.\n"


def traits_in(text):
    """Gives those of its last start."""
    known = scan_of(text).as_baseline()
    start = known.profiles.starts[-1]
    groups = banner_traits(known.opening_of(start), is_first=start.is_first).values()
    return {what: value for group in reversed(groups) for what, value in group.values.items()}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("servers-2/vllm_healthy", {"vLLM version": "0.11.0", "max_model_len": "1024", "model revision": "None"}),
        ("servers-2/vllm_healthy", {"model architecture": "LlamaForCausalLM", "served_model_name": "['chat']"}),
        ("servers-2/ollama_healthy", {"Ollama version": "0.24.0", "OLLAMA_NUM_PARALLEL": "1", "quantization": "F16"}),
        ("servers-2/llamacpp_healthy", {"model": "/models/smollm2-135m-f16.gguf", "context size": "1024"}),
        ("servers-2/bentoml_healthy", {"BentoML service": "service:Iris"}),
        ("servers-2/kserve_healthy", {"workers": "1"}),
        ("servers/torchserve_healthy", {"TorchServe version": "0.12.0", "Python version": "3.11.7"}),
        ("servers/torchserve_healthy", {"Default workers per model": "2", "model": "classifier=classifier.mar"}),
        ("servers/triton_healthy", {"Triton version": "2.51.0", "model_control_mode": "MODE_NONE"}),
        ("servers/triton_old_healthy", {"Triton version": "2.42.0"}),
        ("servers/gunicorn_healthy", {"gunicorn version": "27.0.1", "worker class": "uvicorn_worker.UvicornWorker"}),
    ],
)
def test_a_recorded_server_tells_its_versions_and_settings(name, expected):
    assert expected.items() <= traits_in((SAMPLES / f"{name}.log").read_text()).items()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TGI, {"model": "acme/fern", "model revision": "v2", "num_shard": "None"}),
        (SGLANG, {"model": "acme/fern", "tp_size": "2", "lora": "[1, 2]"}),
        ("Successfully installed numpy-2.1.0 torch-2.8.0\n", {"numpy version": "2.1.0", "torch version": "2.8.0"}),
    ],
)
def test_what_differs_between_any_two_starts_is_left_out(text, expected):
    assert traits_in(text) == expected


@pytest.mark.parametrize("name", ["servers/triton_stub_killed", "servers-2/vllm_hang", "servers-2/llamacpp_sigkill"])
def test_two_recordings_of_one_setup_show_no_change(name):
    healthy = SAMPLES / f"{name.partition('_')[0]}_healthy.log"
    failing, good = traits_in((SAMPLES / f"{name}.log").read_text()), traits_in(healthy.read_text())
    assert len(failing.keys() & good.keys()) > 2
    assert {what for what in failing.keys() & good.keys() if failing[what] != good[what]} == set()


def test_what_an_image_prints_before_the_banner_belongs_to_the_start_that_follows():
    stop = "INFO 03-14 12:00:00 [launcher.py:99] Shutting down FastAPI HTTP server.\n"
    good, bad = NVIDIA.format("535.2.1") + vllm() + stop, NVIDIA.format("570.8.6") + vllm(ready=False) + CRASH
    (incident,) = incidents_of(good + bad.replace(" 12:00:", " 12:05:"))
    assert changes_of(incident) == [("driver version", "535.2.1", "570.8.6")]


def test_a_secret_in_a_banner_is_masked_before_it_is_compared():
    (incident,) = incidents_of(vllm(ready=False, api_key="ZQXnew12345") + CRASH, baseline=vllm())
    assert changes_of(incident) == [("api_key", None, "[masked]")]


def test_each_suspect_is_that_of_some_cause():
    for prefix, pattern in knowledge().suspects.items():
        assert any(cause.startswith(prefix) for cause in catalog().causes), prefix
        re.compile(pattern)
