"""The messages here are made up, as a future release's would be: only their place is known."""

import re

import pytest

from classifier.catalog.places import areas, phase_signs, programs
from tests.classifier.support import catalog, prefixed, scan

SITE = "/usr/lib/python3.12/site-packages/"
WEB = "starlette/routing.py:app"
START = "vllm/engine/arg_utils.py:create_engine_config"
LOAD = "vllm/v1/worker/gpu_worker.py:load_model"
QUANTIZATION = "vllm/model_executor/layers/quantization/"


def stack(exception, *frames, header=True):
    lines = ["Traceback (most recent call last):"] if header else []
    for number, frame in enumerate(frames, 11):
        file, _, function = frame.rpartition(":")
        lines += [f'  File "{"" if file[0] in "/C" else SITE}{file}", line {number}, in {function}', "    step()"]
    return "\n".join([*lines, exception, ""])


def only(log):
    (incident,) = scan(log)
    return incident


@pytest.mark.parametrize(
    ("exception", "frames", "cause"),
    [
        ("ValueError: A warp depth of 9 is odd", [START, "vllm/config/cache.py:verify"], "server.bad-arguments"),
        ("AssertionError", ["sglang/srt/server_args.py:check_server_args"], "server.bad-arguments"),
        ("ValueError: 5 does not divide by tp_size", [START, "vllm/config/model.py:x"], "model.parallelism-invalid"),
        ("NotImplementedError: Wavy gates", [LOAD, "vllm/model_executor/models/wavy.py:__init__"], "model.unsupported"),
        ("KeyError: 'gate.w3'", [LOAD, "vllm/model_executor/models/wavy.py:load_weights"], "model.weights-mismatch"),
        ("ValueError: The adapter has two tails", [WEB, "vllm/lora/peft_helper.py:check"], "model.adapter-invalid"),
        ("ValueError: A mood must be a word", [WEB, "vllm/sampling_params.py:_verify_args"], "request.input-invalid"),
        ("ValueError: Moods need --enable-moods", [WEB, "vllm/renderers/hf.py:render"], "request.not-allowed"),
        ("ValueError: 3 gates, 4 sizes", ["transformers/configuration_utils.py:__init__"], "model.config-invalid"),
        ("OSError: The gate file was not found", ["transformers/utils/hub.py:cached_files"], "model.files-missing"),
        ("ValueError: Wavy needs gfx999", ["sglang/srt/arg_groups/wavy.py:check"], "gpu.arch-unsupported"),
        ("ValueError: Two waves", ["vllm/model_executor/model_loader/wave_loader.py:__init__"], "server.bad-arguments"),
        ("ValueError: Waves differ", ["sglang/srt/model_loader/waves.py:read"], "model.weights-mismatch"),
        ("ValueError: Gate shape mismatch", ["sglang/srt/layers/quantization/wavy.py:x"], "model.weights-mismatch"),
        ("ValueError: No moods", [WEB, "vllm/v1/engine/async_llm.py:_validate_moods"], "request.input-invalid"),
        ("ValueError: Two waves", [LOAD, "sglang/srt/models/wavy.py:load_weights"], "model.weights-mismatch"),
        ("RuntimeError: No Wave layer found", [LOAD, "vllm/models/wavy.py:__init__"], "model.config-invalid"),
        ("AssertionError: Not enough idle nodes", ["vllm/v1/engine/utils.py:spread"], "ray.placement-unsatisfied"),
        ("ValueError: Unknown wave policy", ["vllm/platforms/cuda.py:choose"], "server.bad-arguments"),
        ("AssertionError: k must be a multiple of 9", ["sglang/srt/layers/quantization/w.py:x"], "model.unsupported"),
        ("ValueError: You must wave first", ["transformers/modeling_utils.py:wave"], "code.option-invalid"),
        ("ValueError: `wave_mode` is odd", ["transformers/image_transforms.py:pad"], "code.option-invalid"),
        ("ValueError: The image is wavy", ["transformers/image_transforms.py:pad"], "request.input-invalid"),
        ("ValueError: `images` are wavy", ["transformers/image_transforms.py:pad"], "request.input-invalid"),
        ("ValueError: Odd wave strategy", ["transformers/image_transforms.py:pad"], "code.option-invalid"),
        ("ValueError: Two images", ["transformers/models/w/processing_w.py:post_process_w"], "code.option-invalid"),
        ("RuntimeError: No naps on a CPU", ["vllm/v1/worker/cpu_worker.py:sleep"], "request.not-allowed"),
        ("ValueError: Speculation is unsupported", [LOAD, "vllm/models/wavy.py:__init__"], "server.bad-arguments"),
        ("ValueError: 9 heads are too many", [LOAD, "vllm/models/wavy/ops/mix.py:__init__"], "model.unsupported"),
        ("ValueError: Moods are over the 9-byte limit", [WEB, "vllm/renderers/hf.py:render"], "request.too-large"),
        ("ValueError: No wave key", [f"{QUANTIZATION}wavy.py:from_config"], "model.config-invalid"),
        ("ValueError: Waves are not supported", [f"{QUANTIZATION}wavy.py:from_config"], "model.unsupported"),
        ("ValueError: Two targets match", [f"{QUANTIZATION}online/wavy.py:pick"], "server.bad-arguments"),
        ("ValueError: Wavy requires an fp8 KV cache", [LOAD, "vllm/models/wavy.py:__init__"], "server.bad-arguments"),
        ("ValueError: Odd waves are not supported", [LOAD, "vllm/models/wavy.py:__init__"], "model.unsupported"),
        ("ValueError: Odd waves are not supported", ["transformers/configuration_utils.py:x"], "model.config-invalid"),
        ("ValueError: Entry 3 is odd", ["sglang/srt/model_loader/expert_pack/w.py:check"], "model.files-corrupt"),
        ("ValueError: This model has no moods", [WEB, "vllm/renderers/hf.py:render"], "request.not-allowed"),
        ("ValueError: No mood in the model config", [WEB, "vllm/renderers/hf.py:render"], "model.config-invalid"),
        ("ValueError: Odd", ["huggingface_hub/inference/_providers/w.py:get_response"], "network.unexpected-response"),
        ("TypeError: A token is a word", ["huggingface_hub/_login.py:login"], "code.option-invalid"),
        ("AssertionError: 3 heads on 4 waves", [LOAD, "vllm/models/wavy.py:__init__"], "model.config-invalid"),
        ("AssertionError: w dtype must be wave8", ["sglang/srt/layers/quantization/w.py:x"], "model.unsupported"),
        ("AssertionError: audio must be wavy", [WEB, "vllm/multimodal/audio.py:read"], "request.input-invalid"),
        ("ValueError: /waves is not a file.", ["sglang/srt/model_loader/waves.py:read"], "model.files-missing"),
        ("AssertionError: wave_rate must be positive", [START, "vllm/v1/core/w.py:__init__"], "server.bad-arguments"),
    ],
)
def test_an_error_in_unknown_words_is_named_by_the_module_that_raised_it(exception, frames, cause):
    whole, pasted = only(stack(exception, *frames)), only(stack(exception, frames[-1], header=False))
    assert (whole.cause.id, whole.cause.by_place) == (pasted.cause.id, pasted.cause.by_place) == (cause, True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Error: Malformed request: POST /v1/models/ranker", "request.input-invalid"),
        (r"Error: open C:\ollama\models\a\data.pkl: The system cannot find the path specified.", "model.files-missing"),
    ],
)
def test_a_models_folder_is_a_model_file_on_any_system_but_a_route_is_none(line, cause):
    assert only(line).cause.id == cause


def test_a_verdict_by_place_is_less_sure_than_a_wording_and_keeps_the_logs_words_as_its_title():
    placed = only(stack("ValueError: A warp depth of 9 is odd", START, "vllm/config/cache.py:verify"))
    worded = only(stack("ModuleNotFoundError: No module named 'warp'", START, "vllm/config/cache.py:verify"))
    assert (worded.cause.id, worded.cause.by_place) == ("deps.module-missing", False)
    assert placed.cause.confidence < worded.cause.confidence
    assert placed.title == "ValueError: A warp depth of 9 is odd"
    assert placed.facts.items() >= {"file": f"{SITE}vllm/config/cache.py", "line": "12", "phase": "starting"}.items()
    assert "refused one" in placed.remedy


def test_a_bug_in_the_users_code_stays_unknown_with_its_file_line_and_phase():
    incident = only(stack("ValueError: No rows to score", WEB, "/app/model.py:score", "numpy/core/numeric.py:dot"))
    assert incident.cause.id == "unknown"
    assert incident.facts == {"file": "/app/model.py", "line": "12", "phase": "serving"}


@pytest.mark.parametrize(
    ("exception", "frames"),
    [
        ("ValueError: No such plan", [START, "vllm/config/model.py:load", "/app/plugin.py:choose"]),
        ("ValueError: No such plan", ["/opt/vllm/config/lib/python3.12/site-packages/plans/pick.py:choose"]),
        ("AttributeError: 'Plan' object has no attribute 'warp'", [START, "vllm/config/model.py:verify"]),
        ("TypeError: 'NoneType' object is not iterable", [START, "vllm/config/model.py:verify"]),
        ("ValueError: No plan, which should not happen", [START, "vllm/config/model.py:verify"]),
        ("ValueError: No such plan", [WEB, "vllm/config/model.py:verify"]),
        ("ValueError: Two moods came back", [WEB, "vllm/entrypoints/moods/serving.py:_collect_moods"]),
        ("ValueError: Failed to score the mood", [WEB, "vllm/entrypoints/moods/serving.py:read"]),
        ("ValueError: Waves must be contiguous", [LOAD, "vllm/model_executor/layers/quantization/wavy.py:pack"]),
        ("ValueError: One peer pointer each", [LOAD, "vllm/models/wavy/ops/mix.py:__init__"]),
        ("RuntimeError: The nap failed", ["vllm/v1/worker/cpu_worker.py:sleep"]),
        ("NotImplementedError: wave not implemented", ["transformers/pipelines/base.py:wave"]),
        ("ValueError: The rows of w1 and w2 differ", [LOAD, f"{QUANTIZATION}utils/wavy.py:pad"]),
        ("AssertionError: The wave group is already initialized, with size 2", ["vllm/distributed/utils.py:join"]),
        ("TypeError: That is no class", [START, "vllm/config/utils.py:describe"]),
        ("RuntimeError: The PP courier failed", ["sglang/srt/distributed/courier.py:wait"]),
        ("RuntimeError: The plan fell over", [LOAD, "vllm/model_executor/models/wavy.py:__init__"]),
    ],
)
def test_what_the_place_does_not_explain_stays_unknown(exception, frames):
    assert only(stack(exception, *frames)).cause.id == "unknown"


def test_a_validation_library_raises_on_its_callers_behalf():
    error = "pydantic_core._pydantic_core.ValidationError: 1 validation error for WarpConfig"
    incident = only(stack(error, START, "pydantic/_internal/_dataclasses.py:__init__"))
    assert (incident.cause.id, incident.facts["file"]) == ("server.bad-arguments", f"{SITE}vllm/engine/arg_utils.py")


def test_a_windows_path_is_a_place_too():
    frame = r"C:\venv\Lib\site-packages\transformers\configuration_utils.py:validate"
    assert only(stack("ValueError: 3 gates, 4 sizes", frame)).cause.id == "model.config-invalid"


@pytest.mark.parametrize(
    ("root", "cause"),
    [("KeyError: 'warp'", "server.bad-arguments"), ("NameError: name 'warp' is not defined", "unknown")],
)
def test_a_later_link_says_what_a_failed_lookup_meant_but_does_not_cover_a_bug(root, cause):
    link = "\nDuring handling of the above exception, another exception occurred:\n\n"
    log = (
        stack(root, "vllm/config/cache.py:verify") + link + stack("ValueError: Odd warp", "vllm/config/cache.py:verify")
    )
    assert only(log).cause.id == cause


def test_a_loggers_prefix_is_a_place_only_for_its_own_runtime():
    vllm = only("ERROR 03-02 10:15:01 [serving_chat.py:210] ValueError: A mood must be a word\n")
    other = only("E0302 10:15:01.100000 1 serving_chat.py:210] ValueError: A mood must be a word\n")
    assert (vllm.cause.id, other.cause.id) == ("request.input-invalid", "unknown")
    assert other.facts == {"file": "serving_chat.py", "line": "210"}


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("Poll failed for model directory 'm': a gate needs two sides", "model.config-invalid"),
        ("failed to load 'm' version 1: Invalid argument: a gate needs two sides", "model.config-invalid"),
        ("failed to load 'm' version 1: Invalid argument: ValueError: a gate needs two sides", "unknown"),
        ("failed to load 'm' version 1: Internal: Failed to list objects under waves/", "access.object-store"),
        ("failed to load 'm' version 1: Internal: Failed to create a wave folder", "access.file-permission"),
        ("failed to load 'm' version 1: Internal: the gate fell over", "unknown"),
    ],
)
def test_triton_is_named_by_the_step_that_failed_and_its_status(message, cause):
    incident = only(f'E0302 10:15:01.100000 1 model_lifecycle.cc:654] "{message}"\n')
    assert (incident.cause.id, incident.facts["phase"]) == (cause, "loading")


def test_a_java_stack_is_named_by_its_first_frame_outside_the_jdk():
    log = (
        'java.lang.NumberFormatException: For input string: "many"\n'
        "\tat java.lang.Integer.parseInt(Integer.java:668)\n"
        "\tat org.pytorch.serve.util.ConfigManager.getIntProperty(ConfigManager.java:90)\n"
    )
    assert only(log).cause.id == "server.bad-arguments"


def test_a_place_neither_merges_incidents_nor_lowers_their_severity():
    one = stack("ValueError: A mood must be a word", WEB, "vllm/sampling_params.py:_verify_args")
    other = stack("ValueError: A tone must be low", WEB, "vllm/renderers/hf.py:render")
    incidents = scan(prefixed("2026-03-02T10:00:00Z ", one) + prefixed("2026-03-02T10:05:00Z ", other))
    assert [(each.cause.id, each.severity) for each in incidents] == [("request.input-invalid", "error")] * 2


def test_every_rule_names_a_cause_and_every_pattern_compiles():
    rules = [*areas().everywhere, *areas().anywhere, *(rule for rules in areas().areas.values() for rule in rules)]
    assert {rule.cause for rule in rules} <= {"unknown", *catalog().causes}
    mappings = [
        mapping
        for program in programs().programs.values()
        for mapping in (program.raised_in, program.logged_by, program.reported_as)
    ]
    assert {area for mapping in mappings for area in mapping} == areas().areas.keys()
    patterns = [pattern for rule in rules for pattern in (rule.raises, rule.says, rule.about, rule.unless)]
    assert not [pattern for pattern in patterns if re.search(r"(?<!\?P)<[a-z-]+>", pattern)], "no such word"
    patterns += [pattern for sign in phase_signs() for pattern in (sign.frames, sign.says)]
    for pattern in (*patterns, *(pattern for mapping in mappings for pattern in mapping.values())):
        re.compile(pattern)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("a cold start conflicts with --warp-depth", "server.bad-arguments"),
        ("unknown attention backend 'wavy'", "server.bad-arguments"),
        ("/srv/wavy/head.safetensors could not be found", "model.files-missing"),
        ("the tokenizer file is malformed", "model.files-corrupt"),
        ("tensor gate.w3 is missing from the checkpoint", "model.weights-mismatch"),
        ("wavy activation is not supported", "model.unsupported"),
        ("wavy kernels need sm_90", "gpu.arch-unsupported"),
        ("Vulkan1 has insufficient free memory", "gpu.out-of-memory"),
        ("failed to allocate a pinned buffer for CUDA", "host.out-of-memory"),
        ("the KV connector failed to reach its peer", "network.kv-transfer-failed"),
        ("the coupon is not supported", "unknown"),
        ("customer 7 could not be found", "unknown"),
        ("the order must be positive", "unknown"),
        ("the invoice is malformed", "unknown"),
    ],
)
def test_a_kind_of_complaint_about_model_serving_is_named_in_any_program_but_the_users_own(message, cause):
    error = f"RuntimeError: {message}"
    for log in (f"Error: {message}\n", stack(error, "wavy/engine.py:run"), stack(error, "/src/lmcache/a.py:run")):
        verdict = only(log).cause
        assert (verdict.id, verdict.by_place) == (cause, cause != "unknown")
    assert only(stack(error, "/app/model.py:score")).cause.id == "unknown"


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("0.00.101.000 E llama_model_load: error loading model: unknown gate: wavy", "model.unsupported"),
        ("srv    send_error: task id = 3, error: a mood must be a word", "request.input-invalid"),
        ("Error: pull model manifest: no such tag", "model.files-missing"),
        ("Error: Could not create backend\n\nCaused by:\n    the weights file is not found", "model.files-missing"),
        ("/src/ggml.c:12: GGML_ASSERT(gates == 3) failed", "process.native-crash"),
        ("terminate called after throwing an instance of 'wavy::Odd'\n  what():  odd", "process.native-crash"),
        ("terminate called after throwing an instance of 'wavy::Odd'\n  what():  needs sm_90", "gpu.arch-unsupported"),
    ],
)
def test_a_native_server_is_named_by_the_step_that_failed(log, cause):
    assert only(f"{log}\n").cause.id == cause
