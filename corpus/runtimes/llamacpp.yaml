name: llama.cpp
cues:
  - 'request: POST /\S* \S+ 5\d\d\b'
prefixes:
  # Ollama runs llama-server for each model, with this prefix switched off. The thread tells a server's own start from those.
  - match: '\d+\.\d\d\.\d{3}\.\d{3} (?P<level>I) (?=(?P<thread>srv) +llama_server: (?:initializing|loading model))'
  - match: '\d+\.\d\d\.\d{3}\.\d{3} (?P<level>[DIWE]) '
  - match: '\[\d{10}\] '
starts:
  - '^(?:srv +)?main: loading model$'
  - {match: '^srv +llama_server: (?:initializing \.\.\.|loading model)$', thread: srv}
steps:
  - {name: downloading the model, match: '^\w*download\w*: (?:downloading from|trying to download model from) '}
  - {name: loading weights, match: '^srv +load_model: loading model |^load_tensors: loading model tensors'}
  - {name: sizing its cache, match: '^llama_context: constructing llama_context'}
  - {name: warming up, match: 'warming up the model with an empty run'}
ready:
  # "HTTP server is listening" comes before the load. A router loads no model itself.
  - '^(?:srv +\w+|main): (?:model loaded$|(?:router )?server is listening on |listening on )'
stops:
  - 'cleaning up before exit\.\.\.'
# A second Ctrl-C, or a manager that swaps models, ends it at once.
stops_silently: true
traffic:
  answered:
    - cue: 'request: POST /'
      match: 'request: POST /\S* \S+ 2\d\d\b'
  refused:
    - cue: 'request: POST /'
      match: 'request: POST /\S* \S+ 4\d\d\b'
  failed:
    - cue: 'request: POST /'
      match: 'request: POST /\S* \S+ 5\d\d\b'
  busy:
    # Only the progress lines that repeat until the task ends. Older releases are silent once the prompt is read.
    - cue: 'processing task|prompt processing|, tg ='
      match: '\| (?:processing task|prompt processing, n_tokens|n_(?:decoded|gen) = +\d+, tg =)'
  working:
    # A slot is released however its task ends.
    - cue: 'stop processing|prompt processing|prompt done|, tg ='
      match: '\| (?:stop processing: |prompt processing|prompt done|n_(?:decoded|gen) = +\d+, tg =)'
  idle:
    - cue: 'slots are idle'
      match: 'all slots are idle'
errors:
  # Older releases print no level.
  - '^srv +(?:send_error: task id = |\S+ got exception: )'
chatter:
  - 'request: GET /\S* \S+ 503'
fatal:
  - 'exiting due to (?:model loading|HTTP server) error|^error: the supplied chat template is not supported'
