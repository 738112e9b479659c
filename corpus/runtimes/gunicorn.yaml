name: gunicorn
prefixes:
  - match: '\[\d+\] (?P<label>\[(?P<level>DEBUG|INFO|WARNING|ERROR|CRITICAL)\] )'
starts:
  - '^Starting gunicorn \d'
worker_starts:
  - '^Booting worker with pid'
ready:
  # Only uvicorn's workers say when they have loaded. Any other that takes too long is killed, which is logged.
  - '^Using worker: (?!\S*uvicorn)'
stops:
  - '^Handling signal: (?:term|int|quit)'
  - '^Shutting down: Master'
attempts:
  - '^Error handling request'
  - '^(?:\S+ )?Exception on /\S* \[[A-Z]+\]'
harmless:
  - 'Worker \(pid:\d+\) was sent SIG(?:TERM|INT|HUP|QUIT)!'
symptoms:
  - {match: '^Exception in worker process', fatal: true}
  - {match: 'Worker failed to boot', fatal: true}
  - {match: '^Worker \(pid:\d+\) exited with code [1-9]', fatal: true}
  - {match: '^Shutting down: Master', alone: 'no'}
fatal:
  - '^WORKER TIMEOUT'
  - 'Worker \(pid:\d+\) was sent'
