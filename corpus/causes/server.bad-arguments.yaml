id: server.bad-arguments
summary: The server's flags or settings are wrong
title: "The server rejects '{{ flag }}'"
depth: 74
meaning: >-
  The server refused its command line, environment or configuration file. Flags are often renamed between releases, so
  this commonly follows a change of image.
docs: https://kubernetes.io/docs/tasks/inject-data-application/define-command-argument-container/
signatures:
  # argparse, click, getopt, clap, Go's flag packages, abseil
  - match: 'unrecognized arguments: (?P<flag>[^\s=]+)'
    facts: {problem: unknown}
  - match: '(?:No such option|unrecognized option|unknown flag|flag provided but not defined|Unknown command line flag):? [''`]?(?P<flag>-*\w[\w.-]*)'
    unless: '\b(?:nvcc|ptxas|gcc|cc1plus|ld|pip3?)\b'
    facts: {problem: unknown}
  - match: 'argument ''(?P<flag>[^''\s]+)'' (?:found|which wasn''t expected)'
    facts: {problem: unknown}
  - match: 'argument (?P<flag>-[\w-]+|[a-z_{][\w,{}-]*)(?:/-[\w-]+)*: (?:invalid \w|expected (?:one|at least|\d)|not allowed with|ignored explicit|Value .{1,200} cannot be converted)'
  - match: 'following (?:arguments are required|required arguments were not provided)|ambiguous option: -|Got unexpected extra argument|option ''--[\w-]+'' requires an argument|a value is required for ''--|Error: Missing (?:option|argument) '''
  - match: 'invalid value (?:[''"][^''"]*[''"] )?for (?:flag )?[''"]?(?P<flag>--?\w[\w-]*)'
  # Kubernetes sets NAME_PORT=tcp://... for every Service in the namespace.
  - match: 'invalid literal for int\(\) with base 10: ''tcp://|_PORT ''tcp://[^'']+'' appears to be a URI|''tcp://[\d.:]+'' is not a valid (?:integer|port)'
    depth: 80
    facts: {problem: service-link}
  # vLLM and SGLang
  - match: '(?:User-specified|Target model''s) (?:max_model_len|context_length) \((?P<asked>\d+)\) is greater than the derived (?:max_model_len|context_length) \((?:\w+=)?(?P<limit>\d+)?'
    with: 'ValueError'
    facts: {problem: context}
  - match: 'max_num_batched_tokens \(\d+\) (?:is smaller than max_model_len|must be greater than or equal to max_num_seqs)|is larger than max_num_batched_tokens \(\d+\)'
    facts: {problem: batch-tokens}
  - match: '--enable-auto-tool-choice requires --tool-call-parser|invalid tool call parser|Chunked prefill cannot be used with|GPU memory utilization must be less than|you should provide the model as a positional argument'
  - match: 'VLLM_USE_V1=1 is not supported with|Invalid value ''[^'']*'' for VLLM_\w+|Invalid attention backend|Too large swap space|The supplied chat template .{1,300} (?:looks like a file path|appears path-like)'
  # TGI and TEI
  - match: 'ArgumentValidation\(|Argument validation error: |`max_(?:batch_prefill_tokens|total_tokens|input_tokens|input_length)`(?:\(\d+\))? must be [<>]=? `max_'
    unless: 'sharded|num_shard'
  # Triton
  - match: 'invalid argument for --[\w-]+|Invalid option value\. Got|--model-repository must be specified|Use of ''--load-model'' requires setting|The server cannot listen to \w+ requests|option format is ''?<|Incompatible flags --'
  # TorchServe
  - match: 'Missing mandatory parameter --model-store|--model-store is required to load|Model store has not been configured|--(?:ts|log|cpp-log)-config file not found|Invalid binding address|Invalid temp directory: |port must differ from the'
  - match: '^Invalid configuration: |Unrecognized VM option|Invalid (?:maximum|initial) heap size'
    depth: 50
  # uvicorn and gunicorn
  - match: 'Error loading ASGI app\. (?:Attribute|Import string|Could not import module)|Failed to find (?:attribute|application object) ''\w+'' in|No application module specified|must pass the application as an import string'
    depth: 60
    facts: {problem: app}
  - match: '__call__\(\) missing 1 required positional argument: ''send'''
    facts: {problem: worker-class}
  - match: 'validation errors? for \w*(?:Settings|VllmConfig|SchedulerConfig|ParallelConfig|CacheConfig|SpeculativeConfig)\b|error: (?:invalid|unknown) argument: (?:-|\S+$)|^Invalid argument: --\w|Enable it with --[\w-]+'
    depth: 46
  - match: 'as env ''\w*TASK''|Task couldn''t be inferenced from|(?:Error|Exception)\b.{0,120}(?:environment|env) var(?:iable)? \W?[A-Z_]{4,}\W? (?:is |was )?(?:not set|required|missing|must be set)|(?:Error|Exception)\b.{0,120}\b(?-i:[A-Z][A-Z_]{3,})\W? (?:environment|env) var(?:iable)? (?:is |was )?(?:not set|required|missing|must be set)|Missing required environment variable'
    depth: 52
  - match: 'Failed to load bento or import service '
    depth: 48
  - match: '^Error: (?:empty argument for --|--[\w-]+ (?:must|requires|cannot|can not|is required)\b)|^invalid value for [\w ]{1,20} option: |^Unexpected argument: '
    depth: 60
  # llama.cpp
  - match: '^error while handling (?:argument|environment variable) "(?P<flag>[\w-]+)"'
  - match: 'V cache quantization requires flash_attn|quantized V cache (?:was requested, but this )?requires'
    facts: {problem: refused}
remedy: |
  {% if problem == 'service-link' -%}
  Kubernetes sets `NAME_PORT=tcp://...` for every Service in the namespace, and the server reads one of these as its own
  port (a Service named `vllm` gives `VLLM_PORT`). Rename the Service, or add to the pod's spec:

  ```yaml
  enableServiceLinks: false
  ```

  To confirm: `kubectl get services` shows a Service of that name.
  {%- elif problem == 'context' -%}
  The context length{% if asked %} of {{ asked }}{% endif %} is more than the model's `config.json` allows. Set `--max-model-len` (vLLM) or
  `--context-length` (SGLang) to {{ limit or "the model's own limit" }} or less. Go higher only with the RoPE scaling that the
  model's card gives: overriding the check yields wrong output or CUDA errors.
  {%- elif problem == 'batch-tokens' -%}
  Raise `--max-num-batched-tokens` to the other number in the message, or leave it unset. If that number is
  `max_model_len`, `--enable-chunked-prefill` also works.
  {%- elif problem == 'refused' -%}
  The server checked its settings and refused one: its value is wrong, or it does not go with another setting, this
  model or this hardware. Change or remove the one that the message names. It may come from a flag, an environment
  variable or a configuration file, or be a default that a new release changed.

  If you set nothing of the kind, start with the model alone and add the other settings back one by one.
  {%- elif problem == 'app' -%}
  Give the application as `package.module:variable`, relative to the working directory (or to uvicorn's `--app-dir` or
  gunicorn's `--chdir`). To confirm, run `python -c "from package.module import variable"` there.
  {%- elif problem == 'worker-class' -%}
  gunicorn is running an ASGI application with a WSGI worker. Install `uvicorn-worker` and add
  `--worker-class uvicorn_worker.UvicornWorker`.
  {%- else -%}
  {% if problem == 'unknown' %}Remove or rename{% else %}Correct{% endif %} {% if flag %}`{{ flag }}`{% else %}the setting that the message names{% endif %}.
  {% if here.kubernetes -%}
  Compare what the pod passes with `--help` from the same image:

  ```sh
  kubectl get pod {{ target }} -o jsonpath='{range .spec.containers[*]}{.image} {.command} {.args}{"\n"}{end}'
  ```

  1. The flag or value belongs to another release. Pin the image's tag.
  2. A flag and its value share one item of `args`. Write `"--port=8000"` or two items, never `"--port 8000"`.
  3. `args` repeats a command that the image's entry point already runs.
  {%- else -%}
  Compare the command line with `--help` from the same installation.

  1. The flag or value belongs to another release. Pin the version.
  2. A flag and its value were quoted as one word, or a line's closing backslash is missing.
  3. In a container, the arguments repeat a command that the image's entry point already runs.
  {%- endif %}
  {%- endif %}
examples:
  - log: "api_server.py: error: unrecognized arguments: --max-context 4096"
    facts: {flag: --max-context}
  - log: "tritonserver: unrecognized option '--model-repo-dir=/models'"
    facts: {flag: --model-repo-dir}
  - log: "error: unexpected argument '--max-tokens' found"
  - log: "vllm serve: error: argument --dtype: invalid choice: 'fp16' (choose from 'auto', 'half', 'float16')"
    facts: {flag: --dtype}
  - log: "launch_server.py: error: the following arguments are required: --model-path"
  - log: "error: invalid value 'int4' for '--quantize <QUANTIZE>'"
  - log: "ValueError: invalid literal for int() with base 10: 'tcp://10.96.0.12:8000'"
    facts: {problem: service-link}
  - log: "ValueError: User-specified max_model_len (16384) is greater than the derived max_model_len (max_position_embeddings=4096 or model_max_length=None in model's config.json)."
    facts: {asked: "16384", limit: "4096"}
  - log: "ValueError: max_num_batched_tokens (2048) is smaller than max_model_len (8192)."
  - log: "TypeError: Error: --enable-auto-tool-choice requires --tool-call-parser"
  - log: "NotImplementedError: VLLM_USE_V1=1 is not supported with --kv-cache-dtype."
  - log: 'Error: ArgumentValidation("`max_input_tokens` must be < `max_total_tokens`")'
  - log: "Error: Use of '--load-model' requires setting '--model-control-mode=explicit' as well."
  - log: "Missing mandatory parameter --model-store"
  - log: "Invalid maximum heap size: -Xmx4Gi"
  - log: 'ERROR:    Error loading ASGI app. Attribute "api" not found in module "serve".'
  - log: "TypeError: FastAPI.__call__() missing 1 required positional argument: 'send'"
  - log: 'error: invalid argument: --fast'
  - log: 'ValueError: MODEL_ID environment variable is not set'
  - log: "Error: [serve] `serve` failed: Failed to load bento or import service 'service:Ocr'."
  - "Error: --queue-size must be greater than 0."
  - "invalid value for bool option: maybe"
  - log: "error while handling argument \"--ctx-size\": stoi"
  - log: "llama_init_from_model: V cache quantization requires flash_attn"
near_misses:
  - "nvcc fatal   : unrecognized option '--threads'"
  - "[2025-03-02 10:15:01] Warning: Target model's context_length (8192) is greater than the derived context_length (2048)."
  - "TypeError: predict() got an unexpected keyword argument 'top_k'"
