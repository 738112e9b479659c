id: request.not-allowed
summary: A request asks for what this server has turned off, or cannot do now
depth: 60
impact: client
meaning: >-
  The request is well formed, but the server was not started with the feature that it needs, its model has no such
  task, or a load, unload or other change conflicts with its present state.
docs: https://docs.vllm.ai/en/latest/cli/serve/
docs_by:
  triton: https://github.com/triton-inference-server/server/blob/main/docs/user_guide/model_management.md
  torchserve: https://docs.pytorch.org/serve/management_api.html
signatures:
  # Triton
  - match: 'explicit model load / unload is not allowed|registration is not allowed if model control mode'
    facts: {flag: --model-control-mode=explicit}
  - match: 'HTTP end point doesn.t support models with decoupled|ModelInfer RPC doesn.t support models with decoupled'
    facts: {problem: decoupled}
  # TorchServe
  - match: 'ConflictStatusException: '
  # vLLM, SGLang, llama.cpp and Ollama
  - match: '(?:The|This) (?:model|server) does not support (?:the )?(?:[\w ]{1,30} API|embeddings|reranking)|\b(?:image|audio) input is not supported|does not support `(?:rerank|embed|classify)`'
  - match: 'tool.choice.{0,30} requires --(?:tool-call-parser|enable-auto-tool-choice)'
    unless: '--enable-auto-tool-choice requires'
  - match: '\S+"? do(?:es)? not support (?:tools|thinking|generate|chat|insert)"?\s*$'
    depth: 55
details:
  - '(?<![\w-])(?P<flag>--[a-z][\w-]+)'
remedy: |
  {% if problem == 'decoupled' -%}
  The model streams its answers. Call `/v2/models/{{ model or 'MODEL' }}/generate_stream`, or gRPC's `stream_infer`.
  {%- else -%}
  If callers should be able to do this, restart the server with {% if flag %}`{{ flag }}`{% else %}the setting that the message names{% endif %}, or serve a model
  that has this task. If the message is about the server's state, wait for the change that is under way, or undo it.

  Otherwise fix the caller: sending the same request again will not help.
  {%- endif %}
examples:
  - log: 'ValueError: "auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'
    facts: {flag: --enable-auto-tool-choice}
  - log: "InferenceServerException: [503] explicit model load / unload is not allowed if polling is enabled"
    facts: {flag: --model-control-mode=explicit}
  - log: "InferenceServerException: [501] HTTP end point doesn't support models with decoupled transaction policy"
    facts: {problem: decoupled}
  - "org.pytorch.serve.http.ConflictStatusException: Model version 1.0 is already registered for model ranker"
  - log: "ERROR This server does not support embeddings. Start it with `--embeddings`"
    facts: {flag: --embeddings}
  - "ollama._types.ResponseError: registry.example.com/library/tiny:latest does not support tools"
near_misses:
  - "WARNING The model does not support Transcriptions API, so its route is left out"
