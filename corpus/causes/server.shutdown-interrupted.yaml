id: server.shutdown-interrupted
summary: The server was stopped from outside and did not shut down cleanly
depth: 41
impact: stop
meaning: >-
  A signal reached the server and cancelled what it was doing. The traceback shows only where the code happened to be; the
  reason lies with whatever sent the signal.
docs: https://kubernetes.io/docs/concepts/workloads/pods/pod-lifecycle/#pod-termination
signatures:
  # vLLM interrupts its own engine ("MQLLMEngine terminated") after any failure.
  - match: '(?<!except )(?<!raise )\bKeyboardInterrupt(?:\s*$|: (?!MQLLMEngine)| During handling)'
  - match: 'asyncio\.(?:exceptions\.)?CancelledError'
    with: 'in lifespan|lifespan/on\.py'
  - match: 'timeout graceful shutdown exceeded'
    facts: {phase: drain}
  # Triton also prints this while giving up after a failed load.
  - match: 'Exit timeout expired\. Exiting immediately'
    depth: 25
    facts: {phase: drain}
  # A native handler that prints a backtrace for any signal, and SGLang when its children are stopped before it is.
  - match: '^Signal Received: 15 \(Terminated\)|Child process unexpectedly failed with (?:an )?exit ?code[= ]-?15\b'
    any_level: true
remedy: |
  {% if here.kubernetes -%}
  Find out what stopped the pod:

  ```sh
  kubectl describe pod {{ target }}   # read Last State and Events
  ```

  1. **A failed liveness or startup probe** (`Unhealthy`, then `Killing`). If the model was still loading, give it time:

     ```yaml
     startupProbe:
       httpGet: {path: {{ here.runtime.health or '/health' }}, port: {{ here.runtime.port or 'PORT' }}}   # as in the liveness probe
       periodSeconds: 10
       failureThreshold: 90
     ```

  2. **A rollout, a scale-down or a node drain.** This is harmless unless requests were lost. If they were, raise
     `terminationGracePeriodSeconds` (default 30) and the server's own limit: uvicorn's `--timeout-graceful-shutdown`,
     gunicorn's `--graceful-timeout`, Triton's `--exit-timeout-secs`.
  3. **An eviction or preemption.** Set the pod's resource requests to what it really uses.
  4. **Ctrl-C or a wrapper script.** A second signal cuts the shutdown short. Start the server with `exec`.
  {%- else -%}
  Find out what sent the signal:

  1. **Ctrl-C or a wrapper script.** A second signal cuts the shutdown short. Start the server with `exec`.
  2. **A supervisor's health check**, such as a liveness probe. If the model was still loading, give it more time.
  3. **A restart or a deployment.** This is harmless unless requests were lost. If they were, allow a longer stop
     (`docker stop -t`, systemd's `TimeoutStopSec`, a pod's `terminationGracePeriodSeconds`) and raise the server's own
     limit: uvicorn's `--timeout-graceful-shutdown`, gunicorn's `--graceful-timeout`, Triton's `--exit-timeout-secs`.
  {%- endif %}
examples:
  - log: |
      Traceback (most recent call last):
        File "/venv/lib/python3.11/site-packages/vllm/entrypoints/openai/api_server.py", line 700, in signal_handler
          raise KeyboardInterrupt("terminated")
      KeyboardInterrupt: terminated
  - log: |
      Traceback (most recent call last):
        File "/app/serve.py", line 30, in load
          time.sleep(1)
      KeyboardInterrupt
  - log: |
      ERROR:    Traceback (most recent call last):
        File "/venv/lib/python3.11/site-packages/starlette/routing.py", line 700, in lifespan
          await receive()
      asyncio.exceptions.CancelledError
  - log: "ERROR:    Cancel 3 running task(s), timeout graceful shutdown exceeded"
  - log: "E0302 10:15:01.100000 1 main.cc:520] failed to stop server: Internal - Exit timeout expired. Exiting immediately."
  - log: "Signal Received: 15 (Terminated)"
  - log: "[2026-03-02 10:00:00] Child process unexpectedly failed with exitcode=15. pid=640"
near_misses:
  - |
    Traceback (most recent call last):
      File "/app/serve.py", line 44, in stream
        await queue.get()
    asyncio.exceptions.CancelledError
  - "INFO:     Shutting down"
  - "KeyboardInterrupt: MQLLMEngine terminated"
