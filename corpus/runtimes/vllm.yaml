name: vllm
prefixes:
  - match: '\((?P<rank>(?:VllmWorker|EngineCore|Worker|APIServer|ApiServer)[\w =-]*pid=\d+)\)(?: |$)'
  - match: '(?P<level>DEBUG|INFO|WARNING|ERROR|CRITICAL) \d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)? \[?(?P<voice>[\w./-]+:\d+)\](?: |$)'
    repeats: true
starts:
  # One pattern, so that an upgrade is a restart too. Newer releases draw a logo, unless the log has another format.
  - match: '^vLLM (?:API )?server version|█ ▀▄▀ █  version \d'
    thread: '^(?!.*APIServer_DP)'  # Each of a supervisor's servers prints it.
steps:
  - {name: waiting for resources, match: 'Waiting for creating a placement group', waiting: true}
  - {name: waiting for its workers, match: 'Waiting for \d+ local, \d+ remote core engine proc\(s\) to connect', waiting: true}
  # Idle workers of older releases say "in 60 second."
  - {name: waiting for its workers, match: 'No available shared memory broadcast block(?! found in \d+ second\.)', waiting: true}
  - {name: connecting its ranks, match: '^vLLM is using nccl==|^world_size=\d+ rank=\d+ local_rank='}
  - {name: loading weights, match: '^Starting to load model |^Time spent downloading weights for '}
  - {name: downloading the model, match: '^Using model weights format '}
  # A trial batch follows the load, to measure what is left for the cache.
  - {name: sizing its cache, match: '^(?:Model loading|Loading model weights) took |^Available KV cache memory: |^# \w+ blocks: \d+, # CPU blocks: |^\w+ KV cache size: '}
  - {name: compiling, match: 'for vLLM.s torch\.compile|Dynamo bytecode transform time|Compiling a graph for '}
  - {name: warming up, match: '^Capturing (?:CUDA graph|cudagraphs|the model for CUDA graphs)|^(?:Compile and warming|Warming) up model for |^Graph capturing finished'}
ready:
  # uvicorn's own line is missing when its log level is raised.
  - '^Available routes are:'
  - '^vLLM gRPC server started on '
traffic:
  working:
    - cue: 'Avg prompt'
      match: 'Avg prompt throughput: (?!0\.0 tokens/s, Avg generation throughput: 0\.0 )\d'
  idle:
    - cue: 'Running: 0 '
      match: 'Running: 0 reqs, (?:Swapped: 0 reqs, )?(?:Waiting|Pending): 0 reqs'
  busy:
    - cue: 'Running: '
      match: 'Running: (?:[1-9]|0 reqs, (?:Swapped: \d+ reqs, )?(?:Waiting|Pending): [1-9])'
  stuck:
    - cue: 'generation throughput: 0\.0 '
      match: 'Avg prompt throughput: 0\.0 tokens/s, Avg generation throughput: 0\.0 tokens/s, Running: [1-9]'
chatter:
  - 'remote core engine proc\(s\) to start'
  - 'No available node types can fulfill resource request'
stops:
  # The other `[shutdown]` lines also follow the engine's death.
  - '^\[shutdown\] API server: shutdown triggered'
  - '^Shutting down (?:FastAPI HTTP|vLLM gRPC) server'
  - '^DPSupervisor received \w+, shutting down'
harmless:
  - '^(?:Received|Added|Finished|Aborted) request [\w-]+[:.]'
  - '^Dumping (?:input data|scheduler)'
  - {match: 'Error|Exception', with: 'in _report_usage_worker'}
  - 'Cannot use FA version \d'
relays:
  - {match: "Worker failed with error '", echo: true, fatal: true}
kills_itself:
  - &fatal_signal 'got fatal signal from worker processes'
symptoms:
  - {match: *fatal_signal, fatal: true}
  - {match: 'Engine core initialization failed', fatal: true}
  - {match: 'Engine process failed to start', fatal: true}
  - {match: '^EngineCore (?:failed to start|encountered a fatal error)', fatal: true}
  - {match: 'EngineCore encountered an issue', fatal: true}
  - {match: 'WorkerProc (?:failed to start|initialization failed|hit an exception)', fatal: true}
  - {match: '(?:AsyncEngineDeadError|MQEngineDeadError|EngineDeadError)(?:: |$)', fatal: true}
  - {match: '^Engine background task failed', fatal: true}
  - {match: 'AsyncLLM output_handler failed', fatal: true}
  - {match: '(?:Engine|engine) is already dead, terminating', fatal: true}
  - {match: '^Worker VllmWorkerProcess pid \d+ died', fatal: true}
  - {match: '(?:Worker proc|RayWorkerProc) .{1,80} died unexpectedly', fatal: true}
  - {match: 'Engine core proc \S+ died unexpectedly', fatal: true}
  - {match: 'EngineCore hit an exception', fatal: true}
  - {match: 'Model architectures .{1,200} failed to be inspected', fatal: true}
  - {match: 'MQLLMEngine terminated'}
  - {match: '^RuntimeError: Executor failed\.', fatal: true}
  - {match: '^RuntimeError: cancelled$', with: 'shm_broadcast\.py', fatal: true}
excused:
  # vLLM's clients and tools say it too, and need no GPU.
  - '^No platform detected, vLLM is running on UnspecifiedPlatform'
  # It asks the hub only for the weights' data type, and does without.
  - '^Error retrieving safetensors: '
