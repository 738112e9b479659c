id: request.model-not-found
summary: A request names a model that is not loaded
title: "Requests name '{{ model }}', which is not loaded"
depth: 64
impact: client
meaning: >-
  The server has no model or version by the name in the request. Either the caller has the name wrong, or the model was
  never registered on this replica, or it failed to load earlier.
docs: https://docs.pytorch.org/serve/management_api.html
signatures:
  # TorchServe. A 404 from a worker's thread is the handler's own answer.
  - match: '"[A-Z]+ /(?:predictions|explanations)/(?P<model>[^/\s?"]+)\S* HTTP/[\d.]+" 404\b'
    thread: 'EventLoopGroup'
    any_level: true
    cue: '" 404'
  - match: 'Model not found: (?P<model>\w[\w.-]*\w)(?![\w./-])'
    with: 'ModelNotFoundException|"code": ?404'
  - match: 'Model version:? \S+ does not exist for model:? (?P<model>[\w.-]+)'
  # Triton
  - match: 'Request for unknown model ?: ''?(?P<model>[\w.-]+)'
    any_level: true
  # vLLM, SGLang and other OpenAI-compatible servers
  - match: 'The model [`''](?P<model>[^`''\s]+)[`''] does not exist'
    unless: 'locally|No such file'
  # KServe, MLServer, TensorFlow Serving, Ray Serve
  - match: 'Model with name (?P<model>\S+) (?:does not exist|is not ready)'
  - match: 'mlserver\.errors\.ModelNotFound'
  - match: 'Servable not found for request: \w+\((?P<model>[\w.-]+)|Could not find any versions of model'
  - match: 'Could not find model with id|Unable to find \S+\. Please ensure that the model exists'
  - match: 'model [''\"]?(?P<model>[\w:./-]+)[''\"]? not found, try pulling it first'
tables:
  listings:
    kserve: curl -s localhost:8080/v1/models
    llama.cpp: curl -s localhost:8080/v1/models
    mlserver: curl -s -X POST -H 'Content-Type:application/json' -d '{}' localhost:8080/v2/repository/index
    ollama: ollama list
    sglang: curl -s localhost:30000/v1/models
    torchserve: curl -s localhost:8081/models
    triton: curl -s -X POST localhost:8000/v2/repository/index
    vllm: curl -s localhost:8000/v1/models
  loading:
    ollama: Run `ollama pull NAME`.
    torchserve: TorchServe needs `--models NAME=FILE.mar`.
    triton: Triton in explicit mode needs `--load-model=NAME`.
remedy: |
  Compare {% if model %}`{{ model }}`{% else %}the name in the request{% endif %} with what the server has loaded:

  ```sh
  {% if runtime in listings -%}
  {{ listings[runtime] }}
  {%- else -%}
  {% for name in ['torchserve', 'triton', 'vllm'] %}{{ listings[name] }}   # {{ name }}{{ '' if loop.last else '\n' }}{% endfor %}
  {%- endif %}
  ```

  1. **It is there under another name or version.** Fix the caller.{% if runtime in ['', 'vllm'] %} vLLM's name is the whole `--model` value unless you
     set `--served-model-name`.{% endif %}
  2. **It failed to load.** Look for an earlier incident from the same start, and fix that.
  3. **Nothing asked for it.** {{ (loading.get(runtime, 'Start the server with it.') if runtime else loading.values() | join(' ')) | replace('NAME', model or 'NAME') }} A model registered through the API exists on that one replica only.
examples:
  - log: '2025-03-02T10:15:01,100 [INFO ] epollEventLoopGroup-3-1 ACCESS_LOG - /10.0.0.7:41000 "POST /predictions/vison HTTP/1.1" 404 1'
    facts: {model: vison}
  - log: "org.pytorch.serve.archive.model.ModelNotFoundException: Model not found: vison"
  - log: "org.pytorch.serve.archive.model.ModelVersionNotFoundException: Model version: 3.0 does not exist for model: vision"
  - log: "tritonclient.utils.InferenceServerException: [400] Request for unknown model: 'vison' is not found"
    facts: {model: vison}
  - log: "openai.NotFoundError: Error code: 404 - {'message': 'The model `chat-8b` does not exist.', 'code': 404}"
    facts: {model: chat-8b}
  - log: "kserve.errors.ModelNotFound: Model with name vison does not exist."
  - log: "mlserver.errors.ModelNotFound: Model vison not found"
  - log: "ERROR Servable not found for request: Latest(vison)"
  - log: 'ERROR Could not find model with id "chat-8b".'
  - log: 'ResponseError: model "tiny" not found, try pulling it first'
near_misses:
  - "org.pytorch.serve.archive.model.ModelNotFoundException: Model not found at: vision.mar"
  - '2025-03-02T10:15:01,100 [INFO ] W-9000-vision_1.0 ACCESS_LOG - /10.0.0.7:41000 "POST /predictions/vision HTTP/1.1" 404 12'
  - '2025-03-02T10:15:01,100 [INFO ] epollEventLoopGroup-3-1 ACCESS_LOG - /10.0.0.7:41000 "GET /favicon.ico HTTP/1.1" 404 0'
