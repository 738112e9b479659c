name: torchserve
prefixes:
  # A worker's own output. The level is the frontend's, and says nothing about the line.
  - match: '(?:\[[A-Z]+ *\] )?(?P<thread>W-(?P<scope>\d+)-(?P<model>\S+?)(?:_\d[A-Za-z\d.]*)?-std(?:out|err)) +(?:MODEL_LOG|\S+WorkerLifeCycle) -(?: |$)'
  - {match: '(?:\[[A-Z]+ *\] )?(?P<thread>W-(?P<model>\S+?)-(?P<scope>\d+)-std(?:out|err)) +\S+WorkerLifeCycle -(?: |$)'}  # Multi Model Server
  # Two requests may well be answered in one millisecond, so these never count as doubled.
  - match: '\[(?P<level>[A-Z]+) *\] (?P<thread>W-(?P<scope>\d+)-(?P<model>\S+?)(?:_\d[A-Za-z\d.]*)?) +(?P<voice>ACCESS_LOG) -(?: |$)'
  - match: '\[(?P<level>[A-Z]+) *\] (?!W-\d)(?P<thread>\S+) +(?P<voice>ACCESS_LOG|TS_METRICS) -(?: |$)'
  - match: '\[(?P<level>[A-Z]+) *\] (?P<thread>W-(?P<scope>\d+)-(?P<model>\S+?)(?:_\d[A-Za-z\d.]*)?(?:-std(?:out|err))?) +(?P<voice>\S+) -(?: |$)'
    lends: true
    doubles: true
  - match: '\[(?P<level>[A-Z]+) *\] \S+ +\S+WorkerThread - (?=(?P<scope>\d{4,5}) Worker disconnected)'
    doubles: true
  - match: '\[(?P<level>[A-Z]+) *\] \S+ +\S+\.MetricCollector -(?: |$)'
    routine: true
    doubles: true
  - match: '\[(?P<level>[A-Z]+) *\] (?P<thread>\S+) +(?P<voice>(?:org\.pytorch|com\.amazonaws\.ml)\.\S+) -(?: |$)'
    lends: true
    doubles: true
starts:
  - '^Torchserve version: '
worker_starts:
  - '^Torch worker started\.'
  - '^Worker cmdline: '
steps:
  - {name: loading weights, match: '^Loading initial models: |^model_name: \S+, batchSize: '}
ready:
  - 'State change WORKER_STARTED -> WORKER_MODEL_LOADED'
  # The line above is at debug level.
  - '^WorkerLoadTime\.Milliseconds:'
  # There is nothing to wait for until someone registers a model.
  - '^Initial Models: N/A'
stops:
  # It says this first when it gives up, too.
  - '^Torchserve (?P<for_any_reason>stopped)\.'
  - 'Inference model server stopped'
stops_silently: true
outlives_workers: true
attempts:
  - '^Invoking custom service failed\.'
harmless:
  - '(?:nvidia|xpu|amd|rocm)-smi not available or failed'
  - 'Failed to find a usable hardware address'
  - 'Worker disconnected\. WORKER_SCALED_DOWN'
  - 'No module named .ts\.torch_handler\.(?!/)'
  - 'No module named .(?:image_classifier|object_detector|text_classifier|image_segmenter).$'
  - 'readAddress\(\.\.\) failed'
excused:
  # The metrics collector is a process of its own, which the server does not need.
  - {match: 'Error|Exception', with: 'ts[/\\]metrics[/\\](?:metric_collector|process_memory_metric|system_metrics)\.py'}
  - &scaling_down '^Shutting down the thread \.\. Scaling down'
traffic:
  answered:
    - cue: 'ACCESS_LOG'
      match: 'ACCESS_LOG - \S+ \\?"(?:[A-Z]+ /(?:predictions|explanations|invocations|wfpredict|\S+[:/](?:predict|explain|infer|invoke)\b)|gRPC \S+/(?:Stream)?Predictions)\S* HTTP/[\d.]+\\?" (?:[23]\d\d|0)\b'
  refused:
    - cue: '" 4\d\d'
      match: 'ACCESS_LOG - \S+ \\?"[A-Z]+ /(?:predictions|explanations|invocations|wfpredict|\S+[:/](?:predict|explain|infer|invoke)\b)\S* HTTP/[\d.]+\\?" 4\d\d\b'
  failed:
    - cue: '" (5\d|13)'
      match: 'ACCESS_LOG - \S+ \\?"(?:[A-Z]+ /(?:predictions|explanations|invocations|wfpredict|\S+[:/](?:predict|explain|infer|invoke)\b)|gRPC \S+/(?:Stream)?Predictions)\S* HTTP/[\d.]+\\?" (?:5\d\d|13)\b'
chatter: [' TS_METRICS - ']
symptoms:
  - {match: '^Backend worker process die', fatal: true}
  - {match: '^Load model failed: (?P<model>[\w.-]+)', fatal: true}
  - {match: '^Backend worker error', fatal: true}
  - {match: '^Invoking custom service failed\.'}
  - {match: '^Number o[rf] consecutive unsuccessful inference'}
  - {match: '^Auto recovery failed again', fatal: true, alone: 'no'}
  - {match: '^Retry worker: \d+ in', fatal: true, alone: 'no'}
  - {match: *scaling_down, alone: 'no'}
  - {match: '^java\.lang\.InterruptedException', alone: 'no'}
  # The frontend's socket to a worker that has died, on Linux and on Windows.
  - {match: '^(?:java\.io\.IOException|java\.net\.SocketException|\S+NativeIoException): .*(?:Connection reset|connection was forcibly closed)', alone: 'no'}
  - {match: '^Unknown exception$', thread: 'EventLoopGroup', alone: 'no'}
  - {match: 'Backend worker monitoring thread interrupted', alone: 'no'}
  - {match: 'WorkerInitializationException: Backend stream closed', fatal: true}
  - {match: 'Failed to start workers for model (?P<model>[\w.-]+)', fatal: true}
fatal:
  - '\d Worker disconnected\. WORKER_'
  - 'Failed to bind to address'
