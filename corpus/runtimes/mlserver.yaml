name: mlserver
prefixes:
  # Many programs print these words, so the start asks for this thread.
  - match: '\[(?P<thread>mlserver\.rest)\] (?P<level>INFO) - (?=HTTP server running on )'
  - match: '\[(?P<voice>mlserver[\w.]*)\](?:\[(?P<model>[^\]:]+)(?::[^\]]*)?\])? (?P<level>DEBUG|INFO|WARNING|ERROR|CRITICAL) - '
starts:
  - {match: '^HTTP server running on ', thread: 'mlserver\.rest'}
ready:
  - "^(?:Re)?loaded model '(?P<model>[^']+)' success?fully"
  - '^New worker with PID \d+ on .* is now ready'
stops:
  - '^Waiting for shutdown of .*inference pool'
harmless:
  # It unloads a model that has just failed to load.
  - {match: '^mlserver\.errors\.ModelNotFound: ', with: 'in _process_model_update[\s\S]*in unload_version'}
symptoms:
  - {match: '^Some of the models failed to load during startup', fatal: true}
fatal:
  - 'stopped unexpectedly with exit code \d+\. Triggering worker restart'
