id: model.config-invalid
summary: The model's configuration is invalid
title: "The model's configuration is invalid at '{{ field }}'"
depth: 72
meaning: >-
  The server rejected the model's configuration (config.pbtxt, an archive's manifest, model-settings.json or
  config.json): it does not parse, lacks a required field, or disagrees with the model's real inputs and outputs.
docs: https://github.com/triton-inference-server/server/blob/main/docs/user_guide/model_configuration.md
signatures:
  # Triton and TensorFlow Serving: syntax.
  - match: 'Error parsing text-format (?:nvidia\.)?(?:inference\w*\.ModelConfig|tensorflow\.serving\.\w+)(?:: (?P<line>\d+):\d+)?'
    facts: {kind: syntax}
    depth: 78
    any_level: true
  - match: 'failed to read text proto from (?P<path>[\w./:@+=-]*\w)|Invalid protobuf file: '''
    facts: {kind: syntax}
    depth: 60
  # Triton: the configuration against the model.
  - match: but the model configuration specifies|the model expects data-type|configuration expects (?:\d+ inputs|datatype|model provides)|for the model to support batching the shape should have|model does not support batching while non-zero max_batch_size|configuration specified max-batch \d+ but|unexpected inference (?:input|output) '[^']+', allowed (?:in|out)puts are|configuration specified sequence control|model tensor configurations are contradicting|unexpected datatype \S+ for inference (?:input|output)|configuration shape .{1,80} (?:doesn't|does not) match|does not follow (?:the )?naming convention|model configuration specified invalid shape for
    facts: {kind: tensors}
  - match: in ensemble \S+, (?:ensemble tensor|input|multiple outputs|step of model) |allows maximum batch size \d+, but it contains model|for ensemble '?[\w.-]+' is not used|is unused in ensemble|circular dependency between ensembles|ensemble scheduling (?:cannot|must) be set|should not be specified for ensemble|in step \d+ of ensemble|is not written to for ensemble|must specify 'step' for ensemble
    facts: {kind: ensemble}
  - match: 'directory name must equal model name'
    facts: {kind: name, field: name}
  - match: Could not determine backend for model|must specify '(?:platform' or ')?backend' for|unexpected 'platform' and 'backend' pair|unexpected platform type
    facts: {kind: backend, field: backend}
  - match: (?:model (?:input|output|configuration)|ensemble \S+) (?:'?[\w.-]+'? )?must specify '(?P<field>\w+)'|dimension must be integer >= 1|has different size for dims and reshape|cannot have empty reshape|'max_batch_size' must be non-negative|batching preferred (?:batch )?size must be|sequence batching (?:control|must|specifies) |has kind KIND_(?:CPU|MODEL) but specifies one or more GPUs|model input NHWC/NCHW require 3 dims|Response Cache does not currently support model|unknown Execution Accelerator|Invalid config override|must be configured to use decoupled|using decoupled mode\s+can generate any number of responses|Cannot find parameter with name|autofill failed for model|only supports? (?:KIND_)?GPU (?:device|instance)|must be KIND_GPU
  - match: default priority level must be in range|priority queue policy must have priority level in range|Queue policy can not have DELAY as timeout action|sequence batching minimum slot utilization must be in range|batch input data type must be TYPE_INT32
  # TorchServe, KServe and MLServer.
  - match: 'InvalidModelException|Failed to parse model config yaml file|Invalid model config in mar|Missing Model entry in manifest file|InvalidSnapshotException'
    facts: {kind: archive}
    depth: 62
  - match: 'More than one model file is detected|validation errors? for ModelSettings|Could not find meta graph def matching supplied tags'
  # Language models.
  - match: 'default chat template is no longer allowed|tokenizer\.chat_template is not set|Cannot use chat template functions because|Template error: template not found|has no HF chat template and no custom chat encoder'
    facts: {kind: chat, field: chat_template}
  - match: 'Quantization method specified in the model config \(\S+\) does not match|Cannot find the config file for (?:awq|gptq|\w+)'
    facts: {kind: quantization, field: quantization_config}
    depth: 68
  - match: Failed to parse `(?P<path>[\w/]*config[\w]*\.json)`|Found conflicts between 'rope_type|Could not determine model type for|No model architectures are specified|json\.exception\.out_of_range\.403\] key '\w+' not found
    facts: {kind: json}
    depth: 62
  - match: 'Both encoder and decoder model paths are empty|(?:gpt_model_path|tokenizer_dir|engine_dir) (?:is not specified|must be specified)|\$\{(?:triton_max_batch_size|decoupled_mode|engine_dir|tokenizer_dir|tokenizer_type|batching_strategy|max_queue_\w+|logits_datatype)\}|Invalid gpt_model_type'
    depth: 68
    unless: 'will (?:use|be set)'
  - match: 'unexpected configuration maximum batch size|instance group \S+ of model \S+ (?:has kind|specifies|must)(?! KIND_GPU but no GPUs| invalid or unsupported gpu)'
    depth: 62
  - match: 'the supplied chat template is not supported|chat template parsing error'
    facts: {kind: chat, field: chat_template}
    unless: 'falling back'
details:
  - 'has no field named \\?"(?P<field>\w+)'
  - 'for field \\?"(?P<field>\w+)'
  - ", tensor '(?P<field>[^']+)': "
  - "unexpected inference (?:input|output) '(?P<field>[^']+)'"
  - 'failed to read text proto from (?P<path>[\w./:@+=-]*\w)'
remedy: |
  {% set file = path or 'config.pbtxt' -%}
  {% if kind == 'syntax' -%}
  Correct `{{ file }}`{% if line %} at or just before line {{ line }}{% endif %}. {% if field %}`{{ field }}` is misspelt, in the wrong block, has a wrong value, or is newer than this server.{% else %}Look for an unclosed bracket, a missing quote, or a `${...}` placeholder that was never filled in.{% endif %}
  {%- elif kind == 'tensors' -%}
  Make the names, `data_type` and `dims` in `config.pbtxt` match the model{% if field %}, starting with `{{ field }}`{% endif %}. With `max_batch_size` above 0, leave the batch dimension out of `dims`; the model's first dimension must then be dynamic. Otherwise set `max_batch_size: 0` and give whole shapes.

  To see what an ONNX or TensorRT model has, load it with no `config.pbtxt` and read `/v2/models/{{ model or 'MODEL' }}/config`.
  {%- elif kind == 'ensemble' -%}
  Correct the ensemble's `config.pbtxt`. In each step's `input_map` and `output_map`, `key` is the step model's own tensor and `value` the ensemble's name for it. Types and shapes must agree at both ends, and no step may have a smaller `max_batch_size` than the ensemble.
  {%- elif kind == 'name' -%}
  Remove `name` from `config.pbtxt`, or make it equal to the folder's name.
  {%- elif kind == 'backend' -%}
  Set `backend` in `config.pbtxt` (`"onnxruntime"`, `"tensorrt"`, `"pytorch"`, `"python"`), and remove a `platform` that disagrees. If the name in the message is not a model, `--model-repository` is one level off or holds a stray folder.
  {%- elif kind == 'archive' -%}
  Correct the archive's model-config YAML, and build it again with `torch-model-archiver --model-name NAME --version 1.0 ...` so that it has a valid `MAR-INF/MANIFEST.json`. If the message is about a snapshot, start with `--ncs`.
  {%- elif kind == 'chat' -%}
  The tokenizer has no chat template. Serve the model's instruct variant, supply a template (vLLM and SGLang: `--chat-template FILE`; llama.cpp: `--chat-template-file FILE`), or call `/v1/completions` instead.
  {%- elif kind == 'quantization' -%}
  Remove `--quantization`, so that the checkpoint's `config.json` decides. The flag does not make an AWQ or GPTQ model out of other weights.
  {%- elif kind == 'json' -%}
  Restore `{{ path or 'config.json' }}` from the model's source. If it is unchanged, it was written for another version of this server.
  {%- else -%}
  Correct {% if field %}`{{ field }}`{% else %}the setting that the message names{% endif %} in the model's configuration; compare it with the last version that loaded.
  {%- endif %}

  To confirm, load the model again: the server reports one error at a time.
examples:
  - log: '[libprotobuf ERROR /src/google/protobuf/text_format.cc:337] Error parsing text-format inference.ModelConfig: 3:14: Message type "inference.ModelConfig" has no field named "max_batchsize".'
    facts: {field: max_batchsize, line: "3"}
  - log: 'E0302 10:15:01.000100 1 model_repository_manager.cc:1460] "Poll failed for model directory ''ranker'': failed to read text proto from /models/ranker/config.pbtxt"'
  - log: 'E0302 10:15:01.000100 1 model_lifecycle.cc:642] "failed to load ''ner'' version 1: Invalid argument: model ''ner'', tensor ''logits'': the model expects 2 dimensions (shape [-1,9]) but the model configuration specifies 3 dimensions (shape [-1,1,9])"'
    facts: {field: logits}
  - log: 'E0302 10:15:01.000100 1 model_repository_manager.cc:579] Invalid argument: in ensemble pipeline, ensemble tensor ids: inconsistent data type: TYPE_INT32 is inferred from model tokenizer while TYPE_INT64 is inferred from model encoder'
  - log: "E0302 10:15:01.000100 1 model_repository_manager.cc:1460] Poll failed for model directory 'ner': unexpected directory name 'ner' for model 'ner_v2', directory name must equal model name"
  - log: "E0302 10:15:01.000100 1 model_repository_manager.cc:1460] Poll failed for model directory '1': Invalid model name: Could not determine backend for model '1' with no backend in model configuration. Expected model name of the form 'model.<backend_name>'."
  - log: "E0302 10:15:01.000100 1 model_repository_manager.cc:1460] Poll failed for model directory 'ner': model output must specify 'data_type' for ner"
    facts: {field: data_type}
  - log: 'org.pytorch.serve.archive.model.InvalidModelException: Model version is not defined.'
  - log: "RuntimeError: More than one model file is detected, Only one is allowed within model_dir: ['a.joblib', 'b.joblib']"
  - log: 'ValueError: As of transformers v4.44, default chat template is no longer allowed, so you must provide a chat template if the tokenizer does not define one.'
  - log: 'ValueError: Quantization method specified in the model config (gptq) does not match the quantization method specified in the `quantization` argument (awq).'
  - log: 'Error: Failed to parse `config.json`'
  - log: '[TensorRT-LLM][ERROR] Assertion failed: Both encoder and decoder model paths are empty'
  - log: 'E0301 10:00:00.000001 1 m.cc:1] unexpected configuration maximum batch size 8 for ranker'
  - log: "ValueError: This model has no HF chat template and no custom chat encoder; cannot encode chat messages with AcmeTokenizer."
    facts: {kind: chat}
  - log: "E0302 10:15:01.000100 1 model_repository_manager.cc:1460] Poll failed for model directory 'ranker': must specify 'step' for ensemble 'ranker'"
    facts: {kind: ensemble}
  - log: "E0302 10:15:01.000100 1 model_repository_manager.cc:1460] Poll failed for model directory 'ranker': default priority level must be in range [1, 2] for ranker"
  - log: "error: the supplied chat template is not supported: {% for m in messages %}"
near_misses:
  - 'I0302 10:15:01.000100 1 model_config_utils.cc:681] Server side auto-completed config: name: "ner"'
  - "W0302 10:15:01.000100 1 onnxruntime.cc:813] autofilled max_batch_size to 4 for model 'ner' since batching is supported but no max_batch_size is specified in model configuration."
  - "E0302 10:15:01.000100 1 http_server.cc:3400] unexpected shape for input 'ids' for model 'ner'. Expected [-1,128], got [1,64]"
