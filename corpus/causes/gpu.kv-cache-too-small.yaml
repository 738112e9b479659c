id: gpu.kv-cache-too-small
summary: Too little GPU memory is left for the KV cache
title: "The KV cache cannot hold a context of {{ context }} tokens"
depth: 82
impact: down
meaning: >-
  The weights fit, but what is left of the engine's share of the GPU cannot cache the configured context or batch.
  Engines default to the model's longest context, which is often far more than a service needs.
docs: https://docs.vllm.ai/en/latest/configuration/conserving_memory/
signatures:
  - match: 'larger than the maximum number of tokens that can be stored in (?:the )?KV cache(?: \((?P<fits>\d+)\))?'
  - match: 'KV cache is needed, which is larger than|To serve at least one request with the model\S* max seq len'
  - match: 'No available memory for the cache blocks|Cannot auto-fit max_model_len'
  - match: 'exceeds available Mamba cache blocks \((?P<sequences>\d+)\)'
  - match: 'Not enough memory\. Please try to increase --mem-fraction-static|Loaded weights leave no GPU memory for the KV cache'
  - match: 'Prefill out of memory\. Try to lower|Decode out of memory\. Try to lower|alloc_req_slots runs out of memory'
    depth: 72
  - match: 'Not enough memory to handle `?max_total_tokens=(?P<context>\d+)'
  - match: 'Out of available cache blocks|Aborted due to the lack of CPU swap space|failed to allocate buffer for kv cache'
    depth: 72
  - match: 'must be large enough to process at least 1 sequence|No free blocks (?:left|found)|KV cache is (?:full|too small)|Out of memory! No free blocks'
    depth: 72
details:
  - 'max seq len \((?P<context>\d+)\)'
  - 'estimated maximum model length is (?P<fits>\d+)'
  - '(?<![\d.])(?P<needed>[\d.]+ GiB) KV cache is needed'
  - 'available KV cache memory \((?P<available>[\d.]+ GiB)'
tables:
  ask_for_less:
    sglang: lower `--context-length` or `--max-running-requests`
    tgi: lower `--max-total-tokens` and `--max-batch-prefill-tokens`
  give_more:
    vllm: remove a `--gpu-memory-utilization` that you set, as recent releases take all that is free without it (1.0 on CUDA and ROCm). Only where the log shows 0.9 or 0.92, the default of older releases and other devices, set it to 0.95
    sglang: raise `--mem-fraction-static`
    tgi: remove a `--cuda-memory-fraction` that you set, as the default is all of it
remedy: |
  {% if needed and available %}The cache needs {{ needed }} and has {{ available }}. {% endif %}Try these in order:

  {% if sequences -%}
  1. Run fewer sequences at once: `--max-num-seqs {{ sequences }}`.
  {%- elif runtime in ask_for_less -%}
  1. Ask for less: {{ ask_for_less[runtime] }}.
  {%- else -%}
  1. Shorten the context: `--max-model-len {{ fits or 8192 }}`{% if fits %} is the most that fits now{% else %}, or the least that your requests need{% endif %}. Recent vLLM also takes `auto`, the most that fits.
  {%- endif %}
  2. If nothing else uses the GPU, give the engine more of it: {{ give_more.get(runtime) or 'in SGLang, ' ~ give_more.sglang ~ '; in vLLM, ' ~ give_more.vllm }}.
  3. Make room: an FP8 cache (`--kv-cache-dtype {{ 'fp8_e4m3fn' if runtime == 'tgi' else 'fp8_e4m3' }}`), a quantized model, or more GPUs.

  To confirm: the next start logs the cache's size in tokens, which must be at least the context length.
examples:
  - log: 'ValueError: The model''s max seq len (32768) is larger than the maximum number of tokens that can be stored in KV cache (14448). Try increasing `gpu_memory_utilization`.'
    facts: {context: '32768', fits: '14448'}
  - log: 'ValueError: To serve at least one request with the model''s max seq len (65536), (8.00 GiB KV cache is needed, which is larger than the available KV cache memory (3.25 GiB). Based on the available memory, the estimated maximum model length is 26624.'
    facts: {context: '65536', fits: '26624', needed: 8.00 GiB, available: 3.25 GiB}
  - log: 'ValueError: No available memory for the cache blocks. Try increasing `gpu_memory_utilization` when initializing the engine.'
  - log: 'ValueError: max_num_seqs (512) exceeds available Mamba cache blocks (190).'
    facts: {sequences: '190'}
  - log: 'RuntimeError: Not enough memory. Please try to increase --mem-fraction-static.'
  - log: 'RuntimeError: Decode out of memory. Try to lower your batch size.'
  - log: 'ERROR Not enough memory to handle `max_total_tokens=32768`'
  - log: 'AssertionError: Out of available cache blocks: asked 512, only 96 free blocks'
  - log: '[TensorRT-LLM][ERROR] Assertion failed: maxTokensInPagedKvCache (128) must be large enough to process at least 1 sequence to completion'
near_misses:
  - 'INFO 03-02 10:15:01 [gpu_worker.py:276] Available KV cache memory: 12.40 GiB'
  - 'WARNING 03-02 10:15:01 scheduler.py:1057] Sequence group 12 is preempted by PreemptionMode.RECOMPUTE mode because there is not enough KV cache space.'
