# For each program: which of its source files are on which path, and how it prints an error there.
#
# A path's `files` are patterns for FILE:FUNCTION. An error belongs to the first path that has it, and to none if it is
# in `skip`. `callers` are the frames above the one that raised it, where they are in its language.
# A form prints an error that is `raised` (as a `python` or
# `java` stack, or by a template) or `logged`. The first that fits the error's `files` and `path` is used.
vllm:
  skip: 'benchmark|collect_env|run_batch|/cli/openai|/dev/|/rl/'
  paths:
    configuration:
      files: 'vllm/(?:config/|engine/arg_utils|envs\.py|.*cli_args\.py|utils/argparse_utils)'
      callers: [vllm/entrypoints/cli/main.py:main, vllm/engine/arg_utils.py:create_engine_config]
    start-up:
      files: 'vllm/(?:platforms/|entrypoints/(?:launchers|cli|common/startup)|v1/executor/|v1/engine/(?:utils|core|core_client)\.py|v1/worker/(?:gpu_|cpu_)?worker(?:_base)?\.py|v1/core/kv_cache_|distributed/(?:parallel_state|utils)\.py|v1/attention/(?:selector|backends/registry))'
      callers: [vllm/v1/engine/core.py:run_engine_core, vllm/v1/engine/core.py:__init__]
    loading:
      files: 'vllm/(?:model_executor/model_loader/|transformers_utils/(?!processors/)|tokenizers/registry|lora/\w+\.py|model_executor/layers/quantization/\S+:(?!apply|forward)|(?:model_executor/)?models/\S+:(?:__init__|\w*load_\w*weights?)$)'
      callers: [vllm/v1/engine/core.py:run_engine_core, vllm/v1/worker/gpu_worker.py:load_model]
    request:
      files: 'vllm/(?:entrypoints/\w+/|renderers/|multimodal/(?:media/|parse|utils|processing/)|(?:sampling|pooling)_params|v1/engine/(?:input_processor|async_llm)|v1/structured_output/)\S*:(?!__init__)'
      callers: [starlette/routing.py:app, vllm/entrypoints/openai/chat_completion/api_router.py:create_chat_completion]
  forms:
    - {raised: python, prefix: '(APIServer pid=1) ', logged: 'ERROR 03-02 10:15:01 [{name}:{line}] {message}'}
sglang:
  skip: 'ci_weight_validation'
  paths:
    configuration:
      files: 'sglang/srt/(?:server_args|arg_groups/|environ\.py|configs/(?:model|load|device)_config)'
      callers: [sglang/launch_server.py:<module>, sglang/srt/server_args.py:prepare_server_args]
    start-up:
      files: 'sglang/srt/(?:entrypoints/(?:engine|ssl_utils|warmups?)\.py|parser/template_manager|platforms/|distributed/\w+\.py|managers/(?:data_parallel_controller|tp_worker)|managers/scheduler\.py:(?:__init__|_?init_)|model_executor/(?:model_runner\.py|pool_configurator|model_runner_components/(?!weight_)))'
      callers: [sglang/srt/managers/scheduler.py:run_scheduler_process, sglang/srt/managers/scheduler.py:__init__]
    loading:
      files: 'sglang/srt/(?:model_loader/|hf_transformers/|lora/\w+\.py|layers/quantization/\S+:(?!apply|forward)|models/\S+:(?:__init__|\w*load_\w*weights?)$)'
      callers: [sglang/srt/managers/scheduler.py:run_scheduler_process, sglang/srt/model_executor/model_runner.py:load_model]
    request:
      files: 'sglang/srt/(?:entrypoints/(?:\w+/|http_server\.py)|managers/(?:io_struct|tokenizer_manager)|sampling/sampling_params|multimodal/processors/|parser/)\S*:(?!__init__|_?init_)'
      callers: [starlette/routing.py:app, sglang/srt/entrypoints/openai/serving_base.py:handle_request]
  forms:
    # Its lines name no file.
    - {raised: python, logged: '[2026-03-02 10:15:01 TP0] {message}'}
transformers:
  skip: '/modular_|/convert_|:_?(?:save|push_to_hub|register|train)'
  paths:
    configuration:
      files: 'transformers/(?:configuration_utils|modeling_rope_utils|generation/configuration_utils|utils/quantization_config|models/(?!auto/)\w+/configuration_)'
      callers: &loads [/app/serve.py:<module>, transformers/models/auto/auto_factory.py:from_pretrained]
    start-up:
      files: 'transformers/(?:utils/(?:import_utils|versions)|pipelines/__init__|pipelines/\w+\.py:(?:__init__|load_model)|quantizers/\w+\.py:validate_environment)'
      callers: [/app/serve.py:<module>, transformers/pipelines/__init__.py:pipeline]
    loading:
      files: 'transformers/(?:modeling_utils|core_model_loading|dynamic_module_utils|modeling_gguf|utils/(?:hub|loading_report)|quantizers/|models/auto/|\w+\.py:\w*(?:from_pretrained|_dict$)|models/\w+/(?:modeling|tokenization)_\w+\.py:__init__)'
      callers: *loads
    request:
      files: 'transformers/(?:generation/(?:utils|logits_process|stopping_criteria)|pipelines/|(?:tokenization|image|audio|video|processing|feature_extraction)_\w+\.py|models/\w+/(?:modeling_\w+\.py:(?:forward|generate)|(?:image_)?processing_\w+\.py:(?!__init__)))'
      callers: [starlette/routing.py:app, /app/serve.py:predict]
  forms:
    - {raised: python, logged: '[ERROR|{name}:{line}] 2026-03-02 10:15:01,100 >> {message}'}
huggingface_hub:
  # A model server logs in, downloads and reads files. It does not write to the hub.
  skip: ':\w*(?:save|export|upload|commit|create|delete|split)'
  paths:
    configuration:
      files: 'huggingface_hub/(?:dataclasses|constants|utils/_(?:validators|hf_uris|parsing))\.py'
      callers: &downloads [/app/serve.py:<module>, transformers/modeling_utils.py:from_pretrained]
    start-up:
      files: 'huggingface_hub/(?:_login|utils/_(?:auth|headers|runtime))\.py'
      callers: [/app/serve.py:<module>]
    loading:
      files: 'huggingface_hub/(?:file_download|_snapshot_download|hub_mixin|hf_file_system|serialization/|utils/_(?:http|xet|safetensors|cache_manager)|hf_api\.py:\w*(?:_info|list_repo|safetensors|auth_check|whoami))'
      callers: *downloads
    request:
      files: 'huggingface_hub/inference/(?:_client|_common|_providers/)'
      callers: [starlette/routing.py:app, /app/serve.py:predict]
  forms:
    - {raised: python, logged: 'ERROR:{module}:{message}'}
# Give it the checkouts of triton-inference-server's core, server and python_backend, under those names.
triton:
  skip: '/test/|simple\.cc|multi_server|memory_alloc\.cc|_stub\.cc:TRITON'
  paths:
    configuration:
      files: 'core/src/(?:model_config_utils|backend_config|ensemble_scheduler/ensemble_utils)'
    start-up:
      files: 'server/src/(?:command_line_parser|main)\.cc|core/src/(?:server|pinned_memory_manager|cuda_memory_manager)\.cc'
    loading:
      files: 'core/src/(?:model_repository_manager/|backend_model|backend_manager|shared_library|filesystem/|repo_agent|model\.cc:Init)|python_backend/src/(?:stub_launcher|pb_env)'
    request:
      files: 'core/src/(?:infer_request|dynamic_batch_scheduler|scheduler_utils|sequence_batch_scheduler/\S+:Enqueue)|server/src/(?:http_server|grpc/(?:infer_handler|grpc_utils)|classification)\.cc'
  forms:
    - files: 'command_line_parser'
      raised: '{message}{newline}Usage: tritonserver [options]'
    - path: configuration
      raised: 'E0302 10:15:01.100000 1 model_repository_manager.cc:1460] "Poll failed for model directory ''m'': {message}"'
    - path: start-up
      raised: 'error: creating server: {status} - {message}'
    - path: loading
      raised: 'E0302 10:15:01.100000 1 model_lifecycle.cc:654] "failed to load ''m'' version 1: {status}: {message}"'
    # The server does not log a request that it refuses. Its caller does.
    - path: request
      raised: 'tritonclient.utils.InferenceServerException: [StatusCode.{grpc}] {message}'
    - logged: 'E0302 10:15:01.100000 1 {name}:{line}] "{message}"'
# Give it the checkout's frontend/ and ts/.
torchserve:
  skip: '/tests?/|/unit_tests/|/plugins/'
  paths:
    configuration:
      files: '/(?:ConfigManager|Connector|ModelConfig|Manifest|MetricSpecification|MetricCache|TokenAuthorization)\.java|ts/metrics/metric_cache_yaml'
      callers: [org/pytorch/serve/ModelServer.java:main]
    start-up:
      files: '/(?:ModelServer|WorkerLifeCycle|PluginsManager|EnvironmentUtils)\.java|/snapshot/|ts/model_service_worker'
      callers: [org/pytorch/serve/ModelServer.java:main, org/pytorch/serve/ModelServer.java:startAndWait]
    loading:
      files: '/archive/|/(?:ModelManager|ModelVersionedRefs|WorkflowManager|Dag|WorkFlow)\.java|ts/(?:model_loader|utils/util|handler_utils/)|ts/torch_handler/\S+:(?:initialize|_load|_get)'
      callers: [org/pytorch/serve/ModelServer.java:initModelStore, ts/model_service_worker.py:load_model]
    request:
      files: '/(?:http|grpcimpl|job)/|/(?:ApiUtils|NettyUtils|CodecUtils|DagExecutor|\w*Batch\w+|\w*WorkerThread)\.java|ts/(?:service|protocol/|torch_handler/)'
      callers: [org/pytorch/serve/http/HttpRequestHandler.java:channelRead0, ts/service.py:predict]
  forms:
    - files: '\.java'
      raised: java
      logged: '2026-03-02T10:15:01,100 [ERROR] main {module} - {message}'
    - raised: python
      prefix: '2026-03-02T10:15:01,100 [INFO ] W-9000-m_1.0-stdout MODEL_LOG - '
      logged: '{message}'
