name: ollama
prefixes:
  # Other Go programs log in this form too, so it goes by Ollama's own files.
  - match: 'time=\S+ (?=level=[A-Z]+ source=(?:routes|sched|llama_server|ggml)\.go:\d+ msg=)'
# It loads no model until one is asked for, so it is ready at once.
starts:
  - &listening {match: '(?:^|\.go:\d+: (?:INFO )?)Listening on \S+:\d+ \(version \d[^)]*\)$', cue: ' (version '}
ready:
  - *listening
  - '(?:llama runner|llama-server) started in [\d.]+ seconds'
stops:
  - '^Stopping (?:ollama\.service|Ollama Service)'  # systemd
stops_silently: true
traffic:
  idle:
    # A llama-server that it runs may be killed with a task in hand, and then never releases it.
    - cue: '\| (499|500) \|'
      match: '\[GIN\] [^|\n]*\| (?:499|500) \|'
    - cue: 'llama-server '
      match: 'llama-server (?:terminated|completion error|process no longer running)'
excused:
  # It goes on without the GPU.
  - '^cuda(?:SetDevice err: | driver library failed to get device )'
  # The client hung up.
  - '^(?:post predict|llama-server completion error|error loading llama server): .*context canceled$'
  - &hung_up '^aborting (?:completion|embedding) request due to client closing the connection'
kills_itself:
  - 'timed out waiting for (?:llama runner|llama-server) to start'
fatal:
  - '(?:llama runner|llama-server) (?:terminated|process (?:no longer running|has terminated))'
symptoms:
  - {match: '(?:llama runner|llama-server) process has terminated: exit status [1-9]', fatal: true}
  - {match: *hung_up, alone: 'no'}
