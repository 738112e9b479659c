name: tfserving
prefixes:
  - match: '(?P<level>[IWEF]) (?P<voice>(?:external/\S+/)?tensorflow_serving/\S+:\d+)\] '
starts:
  # With --model_config_file, no line comes just once.
  - '^Building single TensorFlow model file config: '
steps:
  - {name: loading weights, match: '^Loading servable version \{'}
stops_silently: true
ready:
  - '^Running gRPC ModelServer at '
  - '^Successfully loaded servable version \{name: (?P<model>\S+) '
relays:
  - {match: '^Loading servable: \{name: (?P<model>\S+) version: \d+\} failed: (?:[A-Z_]+: )?', fatal: true}
symptoms:
  - {match: '^Failed to start server\. Error: .{0,30}servable\(s\) did not become available', fatal: true}
