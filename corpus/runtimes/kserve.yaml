name: kserve
prefixes:
  - match: '(?:\d+ )?(?P<voice>kserve) (?P<level>DEBUG|INFO|WARNING|ERROR|CRITICAL) \[\S+\] '
  - match: '(?:\d+ )?(?P<voice>uvicorn\.error) (?P<level>DEBUG|INFO|WARNING|ERROR|CRITICAL): +'
starts:
  # The first line that it prints just once. A predictor has loaded its model by then.
  - '^Setting max asyncio worker threads as '
ready:
  - '^Starting uvicorn with \d+ workers'
  - '^Will fork \d+ workers'
stops:
  - '^Stopping the model server'
traffic:
  # gRPC logs a call when it arrives, not when it is answered. This follows each prediction, over either protocol.
  working:
    - cue: 'postprocess_ms'
      match: ', postprocess_ms: \d'
chatter:
  - 'kserve\.trace .*http_method:GET'
  - 'grpc method: \S+(?:Live|Ready)\b'
models:
  # Older releases go on to listen without it.
  - 'fail to load model (?P<model>[\w.-]+) from dir '
