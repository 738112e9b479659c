# Which area of areas.yaml each part of a program belongs to. docs/places.md describes the keys.
# The user's own code has no area, and its errors stay unknown.
helpers: '(?x) (?:^|/)(?:pydantic|pydantic_core|pydantic_settings|msgspec|yaml|jinja2|packaging)/
  | /python[\d.]+/(?:json/|enum|argparse|dataclasses|typing|contextlib|functools) | ^<string>:
  | (?:^|/)(?:huggingface_hub/utils/_deprecation|transformers/utils/deprecation)
  | :(?:java|jdk|sun|com\.google\.gson|org\.yaml)[./]'
loggers:
  # glog, vLLM and the Hugging Face libraries
  - '(?P<file>\w[\w./-]*\.(?:py|cc|cpp|h|go)):(?P<line>\d{1,9})\]'
  - ' (?P<file>org\.pytorch\.serve\.[\w.]+) - '
programs:
  vllm:
    runtime: vllm
    raised_in:
      model-config: 'vllm/(?:transformers_utils/(?:configs?\b|model_arch)|config/(?:model_arch|speculative\.py:(?:hf_config|_validate_\w+_dspark)))'
      settings: 'vllm/(?:config\b(?!/utils\.py:(?!_?update))|model_executor/model_loader/\w+_loader\.py:__init__|engine/arg_utils|envs\.py|\S*cli_args\.py|utils/argparse_utils|entrypoints/(?:cli|launchers)/|v1/executor/vllm_net_devices|\S+:(?:verify_and_update_\w*config|check_and_update_config|validate_parsed_serve_args))'
      platform: 'vllm/(?:platforms/|v1/attention/(?:selector|backends/\S+:__init__)|attention/(?:selector|backends/\S+:__init__))'
      adapter: 'vllm/lora/\w+\.py'
      kv-transfer: 'vllm/distributed/kv_transfer/'
      ranks: 'vllm/distributed/(?:parallel_state|utils)\.py'
      weight-fitting: 'vllm/(?:model_executor/)?(?:models|layers)/\S+:\w*(?:load_\w*weights?|weight_loader|load_module|load_param)\w*$'
      weights: 'vllm/model_executor/(?:model_loader/|parameter\.py)'
      quantization-config: 'vllm/model_executor/layers/quantization/\S+:\w*(?:from|raw)_config$'
      online-quantization: 'vllm/model_executor/layers/quantization/online/\S+:(?!apply|forward|_pad)'
      quantization-helpers: 'vllm/model_executor/layers/quantization/utils/\S+:(?!apply|forward)'
      quantization: 'vllm/model_executor/(?:layers/quantization|kernels|layers/fused_moe/oracle)/\S+:(?!apply|forward)'
      kernel: 'vllm/(?:model_executor/)?(?:models|layers)/\S*(?:kernels?|ops|cute_?dsl|specialized_\w+)[/_]\S+:__init__$'
      model-building: 'vllm/(?:model_executor/)?(?:models|layers)/\S+:(?:__init__|__post_init__|get_rope|_?resolve_\w+|inspect_model_cls)$'
      model-files: 'vllm/(?:transformers_utils/(?!processors/)|tokenizers/registry|tokenizers/\S+:from_pretrained)'
      answer: 'vllm/renderers/fingerprint|vllm/entrypoints/\S+:_?(?:post_?process|collect_|append_output|emit_|make_response|build_response|create_\w*logprobs|parse_\w*(?:output|tool_call))'
      request: 'vllm/(?:entrypoints/(?:\w+/|chat_utils|llm\.py|renderer|utils)|renderers/|inputs/|multimodal/(?:media/|parse|utils|processing|image|audio|video)|transformers_utils/processors/|(?:sampling|pooling)_params|v1/engine/(?:input_)?processor|v1/engine/async_llm\.py:(?:add_request|generate|encode|_?validate)|v1/structured_output/|tokenizers/)'
      control: 'vllm/v1/(?:engine|executor|worker)/\S+:_?(?:sleep|wake_up|discard|profile|(?:pause|resume|release)_\w+|\w*weight_(?:update|transfer)\w*|update_weights|\w*elastic_ep)$'
      engine: 'vllm/(?:v1/)?(?:engine|executor|worker|core|spec_decode)/'
    logged_by:
      request: '(?:serving(?:_\w+)?|chat_utils|protocol|sampling_params|input_processor)\.py'
      kv-transfer: '(?:nixl|mooncake|moriio|p2p_nccl)\w*\.py'
  sglang:
    raised_in:
      settings: 'sglang/srt/(?:server_args|arg_groups/|environ\.py|configs/(?:model|load|device)_config|entrypoints/ssl_utils|parser/template_manager)'
      model-config: 'sglang/srt/(?:configs/|\S*hf_transformers/mistral_utils|parser/chat_parsing/response_templates)'
      platform: 'sglang/srt/(?:platforms/|layers/attention/(?:attention_registry|\S+:__init__))'
      adapter: 'sglang/srt/lora/(?!layers)\w+\.py'
      kv-transfer: 'sglang/srt/disaggregation/\S*conn\.py'
      ranks: 'sglang/srt/distributed/\w+\.py'
      weight-fitting: 'sglang/srt/(?:models|layers)/\S+:\w*(?:load_\w*weights?|weight_loader)\w*$'
      weight-pack: 'sglang/srt/model_loader/expert_pack/'
      weights: 'sglang/srt/(?:model_loader/|layers/parameter\.py)'
      quantization-config: 'sglang/srt/layers/quantization/\S+:\w*from_config$'
      quantization: 'sglang/srt/layers/quantization/\S+:(?!apply|forward|\w*(?:gemm|matmul)_)'
      model-building: 'sglang/srt/(?:models|layers)/\S+:(?:__init__|__post_init__|get_rope)$'
      model-files: 'sglang/srt/(?:utils/)?hf_transformers'
      answer: 'sglang/srt/(?:parser/chat_parsing/\w+_parser|(?:entrypoints|managers|multimodal)/\S+:_?(?:post_?process|process_\w*(?:tool_calls|results)|build_\w*response))'
      request: 'sglang/srt/(?:entrypoints/(?:\w+/|http_server\.py)|openai_api/|managers/(?:io_struct|tokenizer_manager)|sampling/sampling_params|multimodal/processors/|parser/|constrained/)'
      engine: 'sglang/srt/(?:entrypoints/|managers/|model_executor/|speculative/|mem_cache/)'
  mooncake:
    logged_by:
      kv-transfer: '(?:(?:tcp|rdma|nvlink)_transport|transfer_(?:engine|metadata)\w*|rdma_(?:endpoint|context))\.cpp'
  transformers:
    raised_in:
      packages: 'transformers/(?:utils/(?:import_utils|versions)|dependency_versions_check)'
      load-options: 'transformers/(?:utils/quantization_config|quantizers/\w+\.py:(?:validate_environment|update_dtype|__init__|_process_model)|pipelines/__init__|pipelines/\w+\.py:(?:__init__|load_model)|generation/configuration_utils|integrations/accelerate)'
      model-definition: 'transformers/(?:configuration_utils|modeling_rope_utils|models/(?!auto/)\w+/(?:configuration_|modeling_\w+\.py:__init__))'
      quantization: 'transformers/(?:quantizers/|modeling_gguf)'
      weights: 'transformers/(?:core_model_loading|utils/loading_report|modeling_utils\.py:\w*(?:load_|state_dict))'
      model-files: 'transformers/(?:utils/hub|dynamic_module_utils|models/auto/|modeling_utils\.py:\w*checkpoint_files|(?!modeling_)\w+\.py:\w*(?:from_pretrained|get_\w+_dict)$|models/\w+/tokenization_\w+\.py:__init__|models/\w+/(?!modeling_)\w+\.py:\w*from_pretrained|\w+\.py:\w*dynamic_module)'
      model-options: 'transformers/modeling_utils'
      call-options: 'transformers/(?:\S+:post_process_|generation/(?:logits_process|stopping_criteria)\.py:__init__)'
      preprocessing: 'transformers/(?:generation/(?:utils|logits_process|stopping_criteria)|pipelines/|utils/chat_template_utils|(?:tokenization|image|audio|video|processing|feature_extraction)_\w+\.py|models/\w+/(?:(?:image_|video_)?processing|feature_extraction|tokenization)_\w+\.py)'
      model-running: 'transformers/models/\w+/modeling_'
  huggingface_hub:
    raised_in:
      model-config: 'huggingface_hub/dataclasses'
      model-name: 'huggingface_hub/utils/_validators'
      call-options: 'huggingface_hub/(?:utils/_(?:hf_uris|parsing)|hf_file_system\.py:(?!\w*raise)|serialization/\S+:(?:parse_size|_dump|_load_content))'
      settings: 'huggingface_hub/constants'
      hub-login: 'huggingface_hub/(?:_login|_oidc|utils/_(?:auth|headers))'
      inference-answer: 'huggingface_hub/inference/\S+:get_response'
      inference-client: 'huggingface_hub/inference/\S+:(?!prepare_request|filter_none)'
      model-files: 'huggingface_hub/(?:file_download|_snapshot_download|hub_mixin|hf_file_system|hf_api|serialization/|utils/_(?:http|errors|xet|safetensors|cache_manager))'
  # Triton passes an error up as a status. What prints it tells which part failed.
  triton:
    reported_as:
      model-repository: 'Poll failed for model directory '''
      model-load: 'failed to load (?:model )?''[^'']+''(?: version \d+)?[:,] |when creating modelInstanceState: |(?:^|\| )UNAVAILABLE: (?:Invalid argument|Not found|Unsupported|Unavailable|Internal)'
      triton-start: 'error: creating server: '
      triton-request: 'InferenceServerException: \[|Infer failed: '
    logged_by:
      model-repository: '(?:model_repository_manager|model_config_utils)\.cc'
  torchserve:
    raised_in:
      settings: '(?:ConfigManager|Connector|MetricSpecification|MetricConfiguration|TokenAuthorization|PluginsManager)\.java:org\.pytorch|ts/(?:metrics/metric_cache_yaml|arg_parser)'
      model-archive: '\w+\.java:org\.pytorch\.serve\.(?:archive\.|ensemble\.(?:Dag|WorkFlow\w*)\.|wlm\.Model(?:Manager|VersionedRefs)\.|workflow\.WorkflowManager)'
      worker-launch: '(?:WorkerLifeCycle|EnvironmentUtils)\.java:org\.pytorch|ts/model_service_worker'
      torchserve-request: '\w+\.java:org\.pytorch\.serve\.(?:http\.|grpcimpl\.|workflow\.api|util\.(?:Api|Netty)Utils)'
      handler-loading: 'ts/(?:model_loader|utils/util|handler_utils/|torch_handler/\S+:(?:initialize|_load|_?get))'
      request: 'ts/(?:service\.py:retrieve_data|torch_handler/\S+:preprocess)'
    logged_by:
      settings: 'org\.pytorch\.serve\.(?:util\.(?:ConfigManager|TokenAuthorization)|metrics\.MetricCache)$'
      torchserve-frontend: 'org\.pytorch\.serve\.'
  tensorrt_llm:
    raised_in:
      settings: 'tensorrt_llm/(?:llmapi/llm_args|commands/serve|mapping)\.py'
      quantization: 'tensorrt_llm/quantization/'
      weight-fitting: 'tensorrt_llm/\S+:\w*load_weights?\w*$'
      model-building: 'tensorrt_llm/(?:_torch/)?models/\S+:(?:__init__|from_config|from_hugging_face)$'
      request: 'tensorrt_llm/(?:serve/(?:openai_protocol|chat_utils)|sampling_params|inputs/|llmapi/llm\.py:_check_arguments)'
  # These print no stack either, and name the step that failed.
  llama.cpp:
    reported_as:
      gguf-load: 'error loading model(?: \w+)?: |gguf_init\w*: |clip_init: |\bsplit GGUF '
      llama-request: 'got exception: |send_error: '
  ollama:
    reported_as:
      model-pull: 'pull model manifest: '
  tfserving:
    reported_as:
      servable-load: 'Loading servable: .* failed: |Servable: .* load failure: |servable\(s\) did not become available|FileSystemStoragePathSource encountered'
  tei:
    reported_as:
      backend-start: 'Could not start (?:\w+ )?backend: '
  tgi:
    raised_in:
      weights: 'text_generation_server/utils/weights'
      model-files: 'text_generation_server/utils/hub'
      adapter: 'text_generation_server/(?:adapters/|utils/(?:adapter|peft))'
      settings: 'text_generation_server/cli\.py'
      model-building: 'text_(?:generation|embeddings)_server/(?:models|layers)/\S+:(?:__init__|get_model|load|static)$'
  dynamo:
    raised_in:
      settings: 'dynamo/\w+/(?:\w*args\.py|main\.py:parse_args)'
  ray_serve:
    raised_in:
      settings: 'ray/(?:serve/(?:config|schema|_private/config)|llm/_internal/serve/\S*(?:llm_config|server_models)|_(?:private|common)/ray_option_utils|_private/runtime_env/validation)\.py'
  kserve:
    raised_in:
      model-files: 'kserve(?:_storage|/storage)/'
      request: 'kserve/protocol/(?:infer_type|dataplane\.py:decode)'
  mlserver:
    raised_in:
      model-config: 'mlserver/(?:settings|repository/)'
      request: 'mlserver/codecs/\S+:\w*decode'
  bentoml:
    raised_in:
      settings: 'bentoml/_internal/configuration/'
      model-files: 'bentoml/_internal/(?:store|models/model)\.py'
      request: '_bentoml_impl/serde\.py:(?:parse_request|deserialize)|bentoml/_internal/io_descriptors/\S+:from_(?:http_request|proto)'
  diffusers:
    raised_in:
      model-files: 'diffusers/(?:pipelines/pipeline_loading_utils|utils/hub_utils)'
      adapter: 'diffusers/loaders/(?:lora_|peft)'
      request: 'diffusers/(?:pipelines/\S+:check_inputs|image_processor)'
  peft:
    raised_in:
      adapter: 'peft/(?:config|peft_model\.py:(?:from_pretrained|load_adapter|set_adapter)|tuners/\S+:(?:inject_adapter|_create_new_module)|utils/save_and_load)'
  # Last, as it takes in any installed package, servers that are often run from a source tree, and any error with no stack.
  others:
    raised_in:
      elsewhere: '(?<!/)\w[\w.-]*/|(?:sglang/(?:srt|lang|multimodal_gen)|vllm/(?:v1|engine|entrypoints|model_executor|distributed|worker|attention|compilation|utils)|vllm_\w+|tensorrt_llm|text_(?:generation|embeddings)_server|nim_llm_sdk|nimlib|dynamo/(?:vllm|sglang|trtllm|frontend|sdk)|huggingfaceserver|sklearnserver|kserve/kserve|lmcache|flashinfer|aiter)/|[\w.+-]*\.(?:c|cc|cpp|cu|h|rs|go|so[.\d]*):|:'
    reported_as:
      elsewhere: ''
