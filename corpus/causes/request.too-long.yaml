id: request.too-long
summary: A prompt exceeds the model's context length
title: "A prompt exceeds the limit of {{ limit }} tokens"
depth: 76
impact: client
meaning: >-
  The prompt, together with the tokens that the caller asked to generate, is longer than the server allows. The limit is
  the model's own context length or a lower one set at start-up.
docs: https://docs.vllm.ai/en/latest/configuration/engine_args/
docs_by:
  tgi: https://huggingface.co/docs/text-generation-inference/reference/launcher
signatures:
  # vLLM and other OpenAI-compatible servers
  - match: 'maximum context length is (?P<limit>\d+) tokens'
  - match: 'is longer than the maximum model length of (?P<limit>\d+)'
  - match: 'Input prompt \((?P<tokens>\d+) tokens\)(?: \+ lookahead slots \(\d+\))? is too long and exceeds (?:limit of (?P<limit>\d+)|the capacity)'
    any_level: true
  - match: 'Prompt length of (?P<tokens>\d+) is longer than|is too long to fit into the model|model''s context length is only (?P<limit>\d+)'
  - match: 'max_tokens must be at least 1, got -\d+|''max_completion_tokens'' is too large|context_length_exceeded|ContextWindowExceededError'
    depth: 73
  # SGLang
  - match: 'is longer than the model''s context length \((?P<limit>\d+)'
  - match: 'exceeds the model''s maximum context length of (?P<limit>\d+)'
  - match: 'Input length \((?P<tokens>\d+)(?: tokens)?\) exceeds (?:the |model''s )?maximum (?:allowed|context) length \((?P<limit>\d+)'
  - match: 'Multimodal prompt is too long after expanding'
  - match: 'prompt has (?P<tokens>\d+) tokens, which does not fit the context length on this server \(at most (?P<limit>\d+)'
  - match: 'Input of (?P<tokens>\d+) tokens exceeds the embedding input budget of (?P<limit>\d+)'
  # TGI and TEI
  - match: '`inputs` tokens \+ `max_new_tokens` must be <= (?P<limit>\d+)'
  - match: '`inputs` must have less than (?P<limit>\d+) tokens\. Given: (?P<tokens>\d+)'
  - match: '`inputs` must have less than \d+ characters|`max_new_tokens` must be <= \d+\. Given'
  # TensorRT-LLM, llama.cpp
  - match: 'Prompt length \((?P<tokens>\d+)\) exceeds maximum input length \((?P<limit>\d+)\)'
  - match: 'should not exceed max_(?:seq_len|num_tokens|input_len)|exceeds the (?:available )?context size|Requested tokens \(\d+\) exceed context window|input length exceeds the context length'
  # An encoder that was given more positions than it has embeddings for.
  - match: 'size of (?:the )?tensor (?:a )?\((?P<tokens>\d+)\) must match the (?:existing size|size of tensor b) \((?P<limit>512|514|77)\) at non-singleton dimension 1'
    with: 'modeling_(?:\w*bert\w*|electra|mpnet|clip)\.py'
  - match: 'prompt is too long|(?:sequence|prompt|input|context) length .{0,40}(?:exceeds?|is (?:longer|greater) than) (?:the )?(?:model.s )?max|Input length of input_ids is \d+, but `max_length` is set'
    depth: 58
  # Ollama cuts the prompt, and answers as if nothing were amiss.
  - match: '^truncating input prompt'
    facts: {server: ollama}
    any_level: true
  - match: 'input (?:\((?P<tokens>\d+) tokens\) )?is too large to process\.(?: increase the physical batch size \(current batch size: (?P<limit>\d+))?'
details:
  - 'you requested (?P<tokens>\d+) tokens'
  - 'request has (?P<tokens>\d+) input tokens'
  - 'prompt \((?:total )?length (?P<tokens>\d+)\)'
  - 'The input \((?P<tokens>\d+) tokens\)'
  - 'request \((?P<tokens>\d+) tokens\) exceeds the available context size \((?P<limit>\d+)'
tables:
  settings:
    vllm: "vLLM: `--max-model-len SIZE`. To truncate instead, send `truncate_prompt_tokens`. `/v1/models` shows the limit."
    sglang: "SGLang: `--context-length SIZE`. To truncate instead, `--allow-auto-truncate`. `/v1/models` shows the limit."
    tgi: "TGI: `--max-input-tokens` and `--max-total-tokens`. To truncate instead, send `truncate`. `/info` shows the limit."
    tei: "TEI: the limit is the model's. To truncate, `--auto-truncate`, which recent releases turn on by default."
    tensorrt-llm: "TensorRT-LLM: a higher `--max_seq_len` and `--max_input_len`, with which an engine must be rebuilt."
    llama.cpp: "llama.cpp: `--ctx-size SIZE`, times `--parallel` if you set that, as the slots then divide it. If the message names the physical batch size, `--batch-size SIZE --ubatch-size SIZE`."
    ollama: "Ollama: `OLLAMA_CONTEXT_LENGTH=SIZE` for the server, or `num_ctx` in the request or the Modelfile, which overrides it. Ollama cuts the prompt and answers without an error."
    other: "Your own handler: `tokenizer(text, truncation=True)`."
remedy: |
  Have the caller shorten the prompt or ask for fewer new tokens, so that the two together
  fit{% if limit %} in {{ limit }}{% endif %}.{% if tokens %} This request needed {{ tokens }}.{% endif %}

  If the model supports more (`max_position_embeddings` in its `config.json`), raise the server's limit instead. That
  takes more memory.

  {#- The next multiple of 1024 that leaves room for an answer. #}
  {% set size = ((tokens | int + 256) // 1024 + 1) * 1024 if tokens else 'N' %}
  {% for name, setting in settings.items() if name == (server or (runtime if runtime in settings else name)) -%}
  - {{ setting | replace('SIZE', size) }}
  {% endfor %}
examples:
  - log: "srv    send_error: task id = 0, error: request (391 tokens) exceeds the available context size (256 tokens), try increasing it"
    facts: {limit: "256", tokens: "391"}
  - log: "ValueError: This model's maximum context length is 4096 tokens. However, you requested 5200 tokens (4688 in the messages, 512 in the completion)."
    facts: {limit: "4096", tokens: "5200"}
  - log: "ValueError: The decoder prompt (length 9100) is longer than the maximum model length of 8192."
    facts: {limit: "8192", tokens: "9100"}
  - log: "WARNING 03-02 10:15:01 scheduler.py:700] Input prompt (5000 tokens) is too long and exceeds limit of 4096"
  - log: "ValueError: The prompt (total length 6000) is too long to fit into the model (context length 4096)."
  - log: "ValueError: max_tokens must be at least 1, got -310."
  - log: "ValueError: The input (9100 tokens) is longer than the model's context length (8192 tokens)."
  - log: "ValueError: Requested token count exceeds the model's maximum context length of 8192 tokens."
  - log: "ERROR Input length (9100 tokens) exceeds the maximum allowed length (8186 tokens). Use a shorter input or enable --allow-auto-truncate."
  - log: "ERROR Multimodal prompt is too long after expanding multimodal tokens."
  - log: "2025-03-02T10:15:01.100000Z ERROR text_generation_router::infer: Input validation error: `inputs` tokens + `max_new_tokens` must be <= 2048. Given: 1900 `inputs` tokens and 400 `max_new_tokens`"
    facts: {limit: "2048"}
  - log: "ERROR Input validation error: `inputs` must have less than 512 tokens. Given: 731"
  - log: "ERROR Input validation error: `max_new_tokens` must be <= 1024. Given: 4000"
  - log: "[TensorRT-LLM][ERROR] Prompt length (3000) exceeds maximum input length (1024)."
  - log: "ValueError: Requested tokens (900) exceed context window of 512"
  - log: |
      Traceback (most recent call last):
        File "/venv/lib/python3.11/site-packages/transformers/models/bert/modeling_bert.py", line 217, in forward
          embeddings += position_embeddings
      RuntimeError: The size of tensor a (700) must match the size of tensor b (512) at non-singleton dimension 1
  - log: 'ValueError: Sequence length 9000 exceeds the maximum sequence length 4096'
  - log: "ValueError: the prompt has 9100 tokens, which does not fit the context length on this server (at most 8191 prompt tokens)"
    facts: {limit: "8191", tokens: "9100"}
  - log: "ValueError: Input of 700 tokens exceeds the embedding input budget of 512 tokens with truncate=NONE."
    facts: {limit: "512", tokens: "700"}
  - log: "time=2026-03-02T10:00:00.000Z level=WARN source=runner.go:129 msg=\"truncating input prompt\" limit=4096 prompt=9100 keep=4 new=4096"
  - log: "0.11.606.017 E srv    send_error: task id = 4, error: input (151 tokens) is too large to process. increase the physical batch size (current batch size: 64)"
near_misses:
  - "ValueError: The model's max seq len (32768) is larger than the maximum number of tokens that can be stored in KV cache (9000)."
  - "Token indices sequence length is longer than the specified maximum sequence length for this model (700 > 512). Running this sequence through the model will result in indexing errors"
  - "RuntimeError: The size of tensor a (700) must match the size of tensor b (512) at non-singleton dimension 1"
