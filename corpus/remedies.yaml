# What fits a remedy to where its log is from. docs/causes.md describes what templates see of it.

# A log is from the first platform of which it shows a sign. The commands and notes are templates.
platforms:
  kubernetes:
    signs: '\bkube(?:let|rnetes|ctl|config|-)|\bk8s\b|\.svc\b|\.cluster\.local|system:serviceaccount|\bknative\b|\bServingRuntime|\bInferenceService|_PORT\b.*tcp://'
    # With no sign of any platform, these are still its own.
    causes: [k8s., access.kubernetes-rbac, gpu.node-unhealthy]
    unit: pod
    docs_at: [https://kubernetes.io/]
    running:
      exec: "kubectl exec {{ target }} --"
      logs: "kubectl logs {{ target }}{{ ' -c ' ~ container if container else '' }}"
    crashed:
      exec: "kubectl debug {{ target }} -it --copy-to=whydown-debug --container={{ container or 'CONTAINER' }} --"
      note: >-
        The container has crashed, so `kubectl debug` runs the check in a copy of its pod, which needs the same resources,
        GPUs included. Add `--same-node` to check the node's driver, CPU or disk. Delete the copy afterwards:
        `kubectl delete pod {{ '-n ' ~ namespace ~ ' ' if namespace else '' }}whydown-debug`.
      logs: "kubectl logs {{ target }}{{ ' -c ' ~ container if container else '' }} --previous"
  docker:
    # Many programs mention `docker run` in their advice, wherever they run, so only Docker's own lines count.
    signs: '^(?:docker: |Error response from daemon|Unable to find image .* locally|See .docker run --help)'
    unit: container
    running:
      exec: docker exec CONTAINER
      logs: docker logs CONTAINER
    crashed:
      exec: docker run --rm --entrypoint= IMAGE
      note: >-
        The container has crashed, so the check runs in a new one. Give it the server's own `-v`, `-e`, `--network`
        and `--gpus` options.
      logs: docker logs CONTAINER
  other:
    unit: server
    running: &unplaced
      note: Run the check where the server runs, and in its container or image if it has one.
    crashed: *unplaced

# By the name that incidents give the runtime.
#   port, health   its defaults
#   docs_at        where its documentation is. Another runtime's incident gets no link that begins so.
#   docs           the link that its own incidents get instead
#   earlier        where the real error is, when a log holds only the line that wraps it
runtimes:
  bentoml:
    port: 3000
    health: /readyz
    docs: https://docs.bentoml.com/
    docs_at: [https://docs.bentoml.com/]
  gunicorn:
    port: 8000
    earlier: The traceback is under the first `Exception in worker process`. If there is none, start once with `--preload`.
  kserve:
    port: 8080
    health: /v2/health/ready
    docs: https://kserve.github.io/website/
    docs_at: [https://kserve.github.io/]
    earlier: A failed download is in the log of the `storage-initializer` container.
  llama.cpp:
    port: 8080
    health: /health
    docs: https://github.com/ggml-org/llama.cpp/tree/master/tools/server
    docs_at: [https://github.com/ggml-org/]
    earlier: The reason is in the first line that says `error`, above the last `failed to load model`.
  mlserver:
    port: 8080
    health: /v2/health/ready
    docs: https://github.com/SeldonIO/MLServer
    docs_at: [https://github.com/SeldonIO/]
  ollama:
    port: 11434
    health: /
    docs: https://docs.ollama.com/troubleshooting
    docs_at: [https://docs.ollama.com/, https://github.com/ollama/]
    earlier: The runner's own lines are in the server's log, not in the client's output. `OLLAMA_DEBUG=1` adds more.
  ray:
    port: 8000
    health: /-/healthz
    docs: https://docs.ray.io/en/latest/serve/monitoring.html
    docs_at: [https://docs.ray.io/]
    earlier: Each replica and worker has its own log, under `/tmp/ray/session_latest/logs` on its node.
  sglang:
    port: 30000
    health: /health
    docs: https://github.com/sgl-project/sglang
    docs_at: [https://docs.sglang., https://github.com/sgl-project/]
    earlier: Look for the first `Scheduler hit an exception`, and the last line of the traceback under it.
  tgi:
    port: 80
    health: /health
    docs: https://huggingface.co/docs/text-generation-inference
    docs_at: [https://huggingface.co/docs/text-generation-inference]
    earlier: Look for the traceback under `Error when initializing model` or `Shard complete standard error output`.
  torchserve:
    port: 8080
    health: /ping
    docs: https://docs.pytorch.org/serve/Troubleshooting.html
    docs_at: [https://docs.pytorch.org/serve/]
    earlier: The worker's traceback is in the `MODEL_LOG` lines, which are also kept in `logs/model_log.log`.
  triton:
    port: 8000
    health: /v2/health/ready
    docs: https://docs.nvidia.com/deeplearning/triton-inference-server/user-guide/docs/user_guide/faq.html
    docs_at: [https://docs.nvidia.com/deeplearning/triton-inference-server/, https://github.com/triton-inference-server/]
    earlier: Each model's reason is in its `failed to load` line, and after `UNAVAILABLE` in the table of models.
  uvicorn:
    port: 8000
    earlier: The traceback is just above `Application startup failed`, or under `Exception in ASGI application`.
  vllm:
    port: 8000
    health: /health
    docs: https://docs.vllm.ai/en/latest/usage/troubleshooting/
    docs_at: [https://docs.vllm.ai/]
    earlier: >-
      The engine runs in another process: look for the first traceback in the lines that begin with `(EngineCore` or
      `(Worker`. If they have none, the process was killed, most often for lack of memory.

# The sentences of a failure's message that tell its reader what to do.
advice:
  match: >-
    ^(?:(?:to|if|in\ order\ to|otherwise|alternatively)\b[^,]{0,120},\ )?
    (?:please|try|consider|make\ sure|ensure|did\ you\s(?:mean|forget)|hint:|we\ recommend|it\ is\ recommended
    |you\ (?:can|could|may\ (?:need|want)|might\ (?:need|want)|should|must|need\ to|will\ need)
    |(?:set|use|pass|run|install|reinstall|upgrade|update|increase|decrease|reduce|lower|specify|add|remove|enable|disable)
    \ (?!failed|error|up\b|of\b|is\b|was\b|has\b|not\b))
    |\bpip\ install\ \S|\btry\ (?:setting|increasing|decreasing|lowering|reducing|using)\b
  # What is said whatever went wrong.
  unless: >-
    TORCH_USE_CUDA_DSA|TORCH_LOGS|TORCHDYNAMO_VERBOSE|\breport\b|\b(?:file|open|submit|create)\ an?\ (?:issue|bug)
    |try\ again|\b(?:see|check|refer\ to)\ (?:the\ )?(?:\w+\ )?(?:logs?|above|stack|traceback|root\ cause)
