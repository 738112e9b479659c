id: server.worker-timeout
summary: A worker did not answer in time
depth: 46
meaning: >-
  The server waited for a worker or its engine, gave up, and usually killed it. The worker was either slow (loading,
  compiling, a large request, too little CPU) or stuck. A guess about memory in the lines that follow is boilerplate.
docs: https://docs.vllm.ai/en/latest/usage/troubleshooting/
signatures:
  - match: 'Backend worker did not respond in given time'
    facts: {server: torchserve}
  - match: 'Backend worker startup time out|Worker did not load the model within|Worker failed to initialize within'
    facts: {server: torchserve, phase: start}
  - match: 'WORKER TIMEOUT \(pid'
    facts: {server: gunicorn}
  - match: 'Engine iteration timed out|RPC call to \w+ timed out|RayChannelTimeoutError'
    facts: {server: vllm}
  - match: 'TimeoutError'
    with: 'async_llm_engine\.py.{1,40}run_engine_loop|shm_broadcast\.py.{1,40}(?:acquire_read|dequeue)'
    depth: 44
    facts: {server: vllm}
  - match: 'Timed out waiting for (?:new )?engines? (?:core process|to send)|Did not receive response from front-end process within'
    facts: {server: vllm, phase: start}
  # These three also follow the engine's death.
  - match: 'Health check timed out after (?P<seconds>[\d.]+)s \(engine ranks'
    depth: 28
    facts: {server: vllm}
  - match: 'No heartbeat received from MQLLMEngine|Server didn''t reply within \d+ ?ms'
    depth: 28
    facts: {server: vllm}
  - match: 'Server couldn''t get a response from detokenizer'
    depth: 28
    facts: {server: sglang}
  - match: 'Watchdog timeout \(self\.watchdog_timeout=(?P<seconds>\d+)'
    facts: {server: sglang}
  - match: 'Didn''t receive health check response for replica'
    any_level: true
    facts: {server: ray}
  - match: 'Request (?:\S+ )?timed out after (?P<seconds>[\d.]+)s'
    with: 'proxy|\bserve\b'
    facts: {server: ray}
  - match: 'StatusCode\.DEADLINE_EXCEEDED\] Deadline Exceeded|Timed out waiting for notification'
    facts: {server: caller}
  - match: 'invocation timed out while waiting for a response from container|ray\.exceptions\.GetTimeoutError'
    facts: {server: caller}
  # Ollama says nothing of a runner that gives no answer, but a caller's timeout ends the request on the whole minute.
  # It ranks as a failed request, so a single one is a warning.
  - match: '\| 500 \| +\d{1,2}m0s \|[^|]*\| POST +"/(?:api/(?:chat|generate|embed\w*)|v1/)'
    cue: 'm0s |'
    depth: 9
    facts: {server: ollama}
  - match: '^Backend worker did not receive connection in: '
    any_level: true
    depth: 32
  - match: 'Timed out waiting for runner to be ready'
    any_level: true
  # BentoML's own limit on a request's time
  - match: 'method=POST,path=[^)]*\) \(status=504\b'
    cue: '(status=504'
    any_level: true
    depth: 9
  # SGLang's watchdog dumps the stacks before it says that it timed out.
  - match: '^Pyspy dump for PID \d'
    depth: 22
tables:
  settings:
    ollama: "Ollama: the caller's own timeout, which ended the request. `ollama ps` shows whether the model runs on the CPU, and `ollama stop MODEL` ends a stuck runner."
    torchserve: "TorchServe: `responseTimeout` and, for loading, `startupTimeout` in the model's config, or `default_response_timeout` and `default_startup_timeout` in `config.properties` (120 s each). Before 0.12 the response timeout also covers loading."
    gunicorn: "gunicorn: `--timeout 300` (default 30 s). In older releases it also covers loading the model. With uvicorn workers, a blocking call in an `async def` route stops the heartbeat: make the route a plain `def`."
    vllm: "vLLM: `VLLM_EXECUTE_MODEL_TIMEOUT_SECONDS` for a step, `VLLM_ENGINE_READY_TIMEOUT_S` for start-up (300 s and 600 s by default). Older releases use `RAY_CGRAPH_get_timeout` on Ray, and `VLLM_ENGINE_ITERATION_TIMEOUT_S` in the V0 engine."
    sglang: "SGLang: `--watchdog-timeout 1200` (default 300 s)."
    ray: "Ray Serve: `health_check_timeout_s` on the deployment, `request_timeout_s` in `http_options`. A blocking call in an `async def` method also stalls health checks."
    caller: "gRPC callers: the call's deadline (`client_timeout` in tritonclient)."
remedy: |
  Find out whether the worker is slow or stuck. While it {{ 'starts' if phase == 'start' else 'handles a request' }}, take its
  stack twice{{ ', in the ' ~ here.unit ~ ' once it runs again' if here.crashed else '' }} (needs `py-spy` and the `SYS_PTRACE` capability):

  ```sh
  {{ '' if here.crashed else here.exec }}py-spy dump --pid WORKER_PID
  ```

  **If the stack moves, it is slow.** Check for CPU throttling and for downloads at start-up, then allow more
  time{% if seconds %} than {{ seconds }} s{% endif %}:

  {% for name, setting in settings.items() if name == (server or (runtime if runtime in settings else name)) -%}
  - {{ setting }}
  {% endfor %}
  **If it stays put, it is stuck**, and more time will not help. Suspect a network call with no timeout, then a lock,
  then, with several GPUs, a hung collective (rerun with `NCCL_DEBUG=INFO`).
examples:
  - log: "org.pytorch.serve.wlm.WorkerInitializationException: Backend worker did not respond in given time"
    facts: {server: torchserve}
  - log: "org.pytorch.serve.wlm.WorkerInitializationException: Backend worker startup time out."
    facts: {phase: start}
  - log: "[2025-03-02 10:15:01 +0000] [1] [CRITICAL] WORKER TIMEOUT (pid:14)"
  - log: "ERROR 03-02 10:15:01 async_llm_engine.py:600] Engine iteration timed out. This should never happen!"
  - log: "TimeoutError: RPC call to execute_model timed out."
  - log: |
      Traceback (most recent call last):
        File "/venv/lib/python3.11/site-packages/vllm/engine/async_llm_engine.py", line 500, in run_engine_loop
          has_requests_in_progress = await asyncio.wait_for(
      asyncio.exceptions.TimeoutError
  - log: "TimeoutError: Timed out waiting for engine core processes to start."
  - log: "ERROR 03-02 10:15:01 client.py:250] TimeoutError('No heartbeat received from MQLLMEngine')"
  - log: "[2025-03-02 10:15:01] Health check failed. Server couldn't get a response from detokenizer for last 20 seconds."
  - log: "[2025-03-02 10:15:01 TP0] Watchdog timeout (self.watchdog_timeout=300)"
    facts: {seconds: "300"}
  - log: "WARNING Didn't receive health check response for replica Replica(id='a1', deployment='Ranker') after 30.0s, marking it unhealthy."
  - log: "ERROR proxy 10.0.0.7: Request timed out after 60.0s."
  - log: "tritonclient.utils.InferenceServerException: [StatusCode.DEADLINE_EXCEEDED] Deadline Exceeded"
  - log: 'ModelError: Your invocation timed out while waiting for a response from container primary.'
  - log: "TimeoutError: Timed out waiting for new engine core processes to start. Waited 600s (configured by VLLM_ENGINE_READY_TIMEOUT_S)."
    facts: {server: vllm, phase: start}
  - log: "ERROR Health check timed out after 30s (engine ranks: [0])"
    facts: {server: vllm, seconds: "30"}
  - log: '[GIN] 2025/03/02 - 10:15:01 | 500 |          2m0s |       10.0.0.7 | POST     "/api/chat"'
    facts: {server: ollama}
  - log: "2026-03-02T10:15:01,100 [INFO ] W-9000-m_1.0-stdout MODEL_LOG - Backend worker did not receive connection in: 30"
  - log: "[WARNING] [api_server:1] Timed out waiting for runner to be ready"
  - log: "[INFO] [entry_service:Iris:1] 10.0.0.8:5000 (scheme=http,method=POST,path=/predict,type=application/json,length=9) (status=504,type=application/json,length=56) 2001.698ms"
  - log: "[2026-03-02 10:15:01] Pyspy dump for PID 499:"
near_misses:
  - '[GIN] 2025/03/02 - 10:15:01 | 500 |         1m32s |       10.0.0.7 | POST     "/api/chat"'
  - "2025-03-02T10:15:01,100 [DEBUG] W-9000-vision_1.0 org.pytorch.serve.wlm.WorkerThread - Backend worker monitoring thread interrupted or backend worker process died., responseTimeout:120sec"
  - "I0302 10:15:01.100000 1 server.cc:340] Timeout 30: Found 0 live models and 0 in-flight non-inference requests"
  - "[E ProcessGroupNCCL.cpp:563] [Rank 1] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=9, OpType=ALLREDUCE)"
