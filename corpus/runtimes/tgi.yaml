name: tgi
prefixes:
  # With --json-output, only a record's target tells these two words from any other program's, so the record is left unopened.
  - match: '\{"timestamp":"[^"]+","level":"(?P<level>INFO)",(?="message":"(?:Connected|Ready)","target":"\w+_router)'
starts:
  - match: '(?:^|text_generation_launcher: |text_embeddings_router: \S+ )Args \{'
    with: 'text_generation_launcher|\bmodel_id: '
steps:
  - {name: downloading the model, match: 'Starting (?:check and )?download process|(?:^|: )Download file: '}
  - {name: downloading the model, match: '(?:^|: )Download: \[(?P<done>\d+)/(?P<total>\d+)\] -- ETA'}
  - {name: downloading the model, match: 'Downloading `(?:onnx/)?(?:pytorch_)?model[\w.-]*`'}
  - {name: loading weights, match: '(?:^|: )Starting (?:shard|model backend)(?: rank=\d+)?$'}
  - {name: loading weights, match: 'Waiting for shard to be ready', waiting: true}
  - {name: warming up, match: '(?:^|: )Warming up model$'}
ready:
  - {match: 'text_generation_router\S*: \S+ Connected$', cue: ': Connected'}
  - {match: 'text_embeddings_router\S*: \S+ Ready$', cue: ': Ready'}
  - {match: '^"message":"Connected","target":', cue: 'Connected","'}
  - {match: '^"message":"Ready","target":', cue: 'Ready","'}
stops:
  - 'signal received, starting graceful shutdown'
  - '(?:^|text_generation_launcher: )(?:Terminating (?:webserver|download)|Shutting down shards)$'
traffic:
  answered:
    - cue: 'Success'
      match: 'server\.rs:\d+: Success\b'
    - cue: 'Success'
      match: 'Success\\?",\\?"target\\?":\\?"text_(?:generation|embeddings)_router'
  failed:
    - cue: 'failed during generation'
      match: 'Request failed during generation: '
symptoms:
  - {match: 'Could not create backend', with: 'Could not start a suitable backend', fatal: true}
  - {match: 'Error: (?:ShardCannotStart|ShardFailed|WebserverFailed|DownloadError)\b', fatal: true}
  - {match: 'Shard \d+ (?:failed to start|crashed)', fatal: true}
  - {match: 'Webserver Crashed', fatal: true}
  - {match: '(?:Shard complete standard error output|Download encountered an error):?\s*$', fatal: true}
  - {match: 'Error when initializing model', fatal: true}
  - {match: 'Method \w+ encountered an error'}
fatal:
  # Its causes follow it, so it is more than a symptom.
  - 'Could not create backend'
harmless:
  - 'Could not start ORT backend'
relays:
  - {match: 'Could not download `[^`]+`: (?=request error)', unless: '404 Not Found.*onnx'}
