id: server.overloaded
summary: The server's queue is full and it refuses requests
depth: 70
meaning: >-
  Requests arrive faster than the workers finish them, so the queue reached its limit and the server turns new ones away.
  The same happens under light traffic when the workers are stuck or none is running.
docs: https://docs.pytorch.org/serve/performance_guide.html
signatures:
  # TorchServe. A 503 from a worker's thread is a failure in the handler.
  - match: '"[A-Z]+ /(?:predictions|explanations)/(?P<model>[^/\s?"]+)\S* HTTP/[\d.]+" 503\b'
    thread: 'EventLoopGroup'
    any_level: true
    facts: {server: torchserve}
    cue: '" 503'
  - match: '"POST /v[12]/models/(?P<model>[^/\s:?"]+)(?::predict|/infer) HTTP/[\d.]+" 503\b'
    thread: 'EventLoopGroup'
    any_level: true
    facts: {server: torchserve}
    cue: '" 503'
  - match: 'has no worker to serve inference request'
    facts: {server: torchserve}
  - match: 'Exceeds maximum queue size'
    any_level: true
    facts: {server: triton}
  - match: 'Request timeout expired'
    facts: {server: triton}
  - match: 'Model is overloaded|no permits available'
    facts: {server: tgi}
  - match: 'engine is currently busy and cannot accept new requests|engine has reached its prefill token backlog limit'
    facts: {server: vllm}
  - match: 'The request queue is full'
    facts: {server: sglang}
  - match: 'Request dropped due to backpressure'
    any_level: true
    facts: {server: ray}
  - match: '^Exceeded concurrency limit'
    any_level: true
    facts: {server: uvicorn}
  - match: 'pending request queue full'
    facts: {server: knative}
  - match: 'batch scheduling queue (?:to which this task was submitted )?is full|Concurrent RPC limit exceeded|maximum pending requests exceeded'
  - match: 'Service Busy|server (?:is )?(?:too )?busy|server is overloaded|\bqueue is full|too many (?:pending|concurrent|queued) requests|BackPressureError|Max(?:imum)? (?:queue|pending requests?) (?:size )?(?:exceeded|reached)'
    depth: 60
    unless: 'Either the server is overloaded|span|otel|opentelemetry|telemetry|dropping (?:event|metric|log)'
  # Ollama and BentoML answer so only when their queue is full.
  - match: '\| 503 \|[^|]*\|[^|]*\| POST +"/api/(?:chat|generate|embed\w*)"|method=POST,path=[^)]*\) \(status=503\b'
    any_level: true
    depth: 9
  - match: 'method=POST,path=[^)]*\) \(status=429\b'
    cue: '(status=429'
    any_level: true
    depth: 9
  - match: 'Failed to (?:schedule|route) request after \d+ attempts'
    any_level: true
    depth: 40
    facts: {server: ray}
tables:
  settings:
    torchserve: "TorchServe: raise `minWorkers` and `batchSize` in the model's config. The queue is `job_queue_size` in `config.properties` (default 100)."
    triton: "Triton: raise `instance_group.count` in `config.pbtxt`. The queue is `max_queue_size` and `default_timeout_microseconds` under `dynamic_batching.default_queue_policy`."
    tgi: "TGI and TEI: raise `--max-concurrent-requests`."
    vllm: "vLLM: raise `--max-num-seqs`. The queue is `--max-num-queued-reqs`, which also counts running requests, and `--max-num-queued-tokens`."
    sglang: "SGLang: raise `--max-running-requests`. The queue is `--max-queued-requests`."
    ray: "Ray Serve: raise `num_replicas` or `max_ongoing_requests`. The queue is `max_queued_requests`."
    ollama: "Ollama: raise `OLLAMA_NUM_PARALLEL`. The queue is `OLLAMA_MAX_QUEUE`."
    llama.cpp: "llama.cpp: raise `--parallel`, and `--ctx-size` with it."
    uvicorn: "uvicorn: raise `--workers` or `--limit-concurrency`, which also counts idle connections."
    knative: "KServe on Knative: raise `minReplicas`, `maxReplicas` or `containerConcurrency`."
remedy: |
  First check that {% if model %}`{{ model }}`{% else %}the model{% endif %} answers any requests at all. If none succeeds,
  its workers are stuck or dead: look for an earlier incident.
  {%- if server == 'torchserve' %} `curl -s localhost:8081/models/{{ model or 'MODEL' }}` shows the workers and the queue.{% endif %}

  Otherwise add replicas{% if here.kubernetes %}:

  ```sh
  kubectl scale {% if namespace %}-n {{ namespace }} {% endif %}deployment/{{ workload or 'NAME' }} --replicas=N
  ```
  {%- else %}.{% endif %}

  Or, if the GPU has room, let each replica do more:

  {% for name, setting in settings.items() if name == (server or (runtime if runtime in settings else name)) -%}
  - {{ setting }}
  {% endfor %}
  A longer queue helps only with short bursts. Callers should retry with back-off.
examples:
  - log: '[INFO] [entry_service:Iris:1] 10.0.0.8:5000 (scheme=http,method=POST,path=/predict,type=application/json,length=9) (status=429,type=application/json,length=29) 0.4ms'
  - log: '2025-03-02T10:15:01,100 [INFO ] epollEventLoopGroup-3-1 ACCESS_LOG - /10.0.0.7:41000 "POST /predictions/vision HTTP/1.1" 503 1'
    facts: {model: vision, server: torchserve}
  - log: '2025-03-02T10:15:01,100 [INFO ] nioEventLoopGroup-3-1 ACCESS_LOG - /10.0.0.7:41000 "POST /v1/models/vision:predict HTTP/1.1" 503 1'
  - log: 'ERROR Model "vision" has no worker to serve inference request. Please use scale workers API to add workers.'
  - log: "tritonclient.utils.InferenceServerException: [StatusCode.UNAVAILABLE] Exceeds maximum queue size"
  - log: "tritonclient.utils.InferenceServerException: [StatusCode.UNAVAILABLE] Request timeout expired"
  - log: "2025-03-02T10:15:01.100000Z ERROR text_generation_router::infer: no permits available"
  - log: "ERROR The request queue is full."
  - log: "WARNING Request dropped due to backpressure (num_queued_requests=20, max_queued_requests=20)."
  - log: "WARNING:  Exceeded concurrency limit."
  - log: "ERROR pending request queue full"
  - log: "ERROR The batch scheduling queue to which this task was submitted is full"
  - log: 'bentoml.exceptions.ServiceUnavailable: Service Busy'
  - log: "vllm.exceptions.QueueOverflowError: The engine is currently busy and cannot accept new requests."
    facts: {server: vllm}
  - log: "vllm.exceptions.MaxQueuedTokensError: The engine has reached its prefill token backlog limit."
    facts: {server: vllm}
  - log: "[GIN] 2026/03/02 - 10:15:01 | 503 |    1.2ms |       10.0.0.8 | POST     \"/api/generate\""
  - log: 'WARNING 2026-03-02 10:15:01,120 proxy 10.0.0.4 -- Failed to schedule request after 50 attempts over 47.3s. Retrying.'
near_misses:
  - 'The server was unable to complete your request. Either the server is overloaded or there is an error in the application.'
  - '2025-03-02T10:15:01,100 [INFO ] W-9000-vision_1.0 ACCESS_LOG - /10.0.0.7:41000 "POST /predictions/vision HTTP/1.1" 503 40'
  - '2025-03-02T10:15:01,100 [INFO ] epollEventLoopGroup-3-1 ACCESS_LOG - /10.0.0.7:41000 "GET /ping HTTP/1.1" 503 0'
