name: dynamo
prefixes:
  # Its Rust crates, which pass on what its Python workers log too.
  - {match: '(?:\S+: ){0,4}?dynamo_(?:runtime|llm)(?:::\w+)*: ', keep: true}
# Only the frontend has a start of its own. A worker's is that of its engine, such as vLLM.
starts:
  - &listening 'service_v2: Starting HTTP(?:\(S\))? service'
ready:
  - *listening
  - 'watcher: added model model_name="(?P<model>[^"]+)"'
stops:
  - 'Received shutdown signal[;,] (?:unregistering endpoints|shutting down DistributedRuntime)'
stops_silently: true
traffic:
  answered:
    - cue: 'metrics: request completed '
      match: 'metrics: request completed [^\n]*? status=success\b'
