name: vllm
prefixes:
  - match: '\((?P<rank>(?:VllmWorker|EngineCore|Worker|APIServer|ApiServer)[\w =-]*pid=\d+)\)(?: |$)'
  - match: '(?P<level>DEBUG|INFO|WARNING|ERROR|CRITICAL) \d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)? \[?(?P<voice>[\w./-]+:\d+)\](?: |$)'
    repeats: true
starts:
  - '^vLLM API server version'
steps:
  - {name: loading weights, match: 'Loading \w+ checkpoint shards: +\d+%[^|]*\| +(?P<done>\d+)/(?P<total>\d+)'}
  - {name: waiting for its workers, match: 'No available shared memory broadcast block', waiting: true}
traffic:
  working:
    - 'Avg prompt throughput: (?!0\.0 tokens/s, Avg generation throughput: 0\.0 )\d'
  idle:
    - 'Running: 0 reqs, (?:Swapped: 0 reqs, )?(?:Waiting|Pending): 0 reqs'
  busy:
    - 'Running: (?:[1-9]|0 reqs, (?:Swapped: \d+ reqs, )?(?:Waiting|Pending): [1-9])'
  stuck:
    - 'Avg prompt throughput: 0\.0 tokens/s, Avg generation throughput: 0\.0 tokens/s, Running: [1-9]'
stops:
  - '^Shutting down FastAPI HTTP server'
harmless:
  - '^(?:Received|Added|Finished|Aborted) request [\w-]+[:.]'
  - '^Dumping (?:input data|scheduler)'
  - {match: 'Error|Exception', with: 'in _report_usage_worker'}
  - 'Cannot use FA version \d'
symptoms:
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
  - {match: 'Worker proc \S+ died unexpectedly', fatal: true}
  - {match: 'Engine core proc \S+ died unexpectedly', fatal: true}
  - {match: 'EngineCore hit an exception', fatal: true}
  - {match: 'Model architectures .{1,200} failed to be inspected', fatal: true}
  - {match: 'MQLLMEngine terminated'}
