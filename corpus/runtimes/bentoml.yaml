name: bentoml
prefixes:
  # A traceback's lines have no prefix, so only the line that begins a worker's life is given its scope.
  - match: '\[(?P<level>INFO)\] \[(?P<scope>(?:entry_)?service:[^\]\s]+)\] (?=Service \S+ initialized)'
  - match: '\[(?P<level>DEBUG|INFO|WARNING|ERROR|CRITICAL)\] \[(?P<voice>cli|(?:(?:entry_)?service|(?:grpc_)?api_server|runner):[^\]\s]+)\] '
# Its supervisor replaces a dead worker without a word: all that shows is the same worker being initialised again.
# The banner cannot be the start, as older releases, which print it too, never say that they are ready.
starts:
  - &initialized {match: '^Service \S+ initialized$', cue: ' initialized'}
worker_starts:
  - '^Starting production \w+ BentoServer from '
ready:
  - *initialized
stops:
  - '^Service instance cleanup finalized'
traffic:
  # From entry_service or api_server. The services and runners behind them log the same request again.
  answered:
    - cue: '\(status=[23]'
      match: '_serv(?:ice|er):[^(\n]*\(scheme=\w+,method=POST,[^)\n]*\) \(status=[23]\d\d'
  refused:
    - cue: '\(status=4'
      match: '_serv(?:ice|er):[^(\n]*\(scheme=\w+,method=POST,[^)\n]*\) \(status=4\d\d'
  failed:
    - cue: '\(status=5'
      match: '_serv(?:ice|er):[^(\n]*\(scheme=\w+,method=POST,[^)\n]*\) \(status=5\d\d'
symptoms:
  - {match: '^Initializing service error', fatal: true}
fatal:
  - '`serve` failed: '
