name: uvicorn
starts:
  # Only a process that is alone in its container is sure to be the whole server.
  - '^Started server process \[1\]'
worker_starts:
  - '^Started server process \['
ready:
  - '^Application startup complete\.'
stops:
  - '^Shutting down$'
  - '^Finished server process \['
attempts:
  - '^Exception in ASGI application'
excused:
  - '\bClientDisconnect\b'
symptoms:
  - {match: '^Exception in ASGI application'}
  - {match: '^Application (?:startup|shutdown) failed\. Exiting\.', fatal: true}
  - {match: '^Child process \[\d+\] died', fatal: true, alone: 'no'}
harmless:
  - '^Invalid HTTP request received\.'
