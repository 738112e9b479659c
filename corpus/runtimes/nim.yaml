name: nim
prefixes:
  - match: '(?P<level>DEBUG|INFO|WARNING|ERROR|CRITICAL) (?:\d\d-\d\d [\d:.]+ )?(?P<voice>(?:nim|ngc)_\w+\.py:\d+)\] '
  # With a year, it is NIM's whatever the file. vLLM's own has none.
  - match: '(?P<level>DEBUG|INFO|WARNING|ERROR|CRITICAL) \d{4}-\d\d-\d\d [\d:.]+ (?P<voice>\w+\.py:\d+)\] '
  # Its JSON records, which some releases print with no braces.
  - match: '"timestamp": "[^"]+", "level": "(?P<level>[A-Z]+)", "message": "'
# The server inside, vLLM or uvicorn, tells of its steps, its requests and its stop.
starts:
  # The image prints this before any command, such as list-model-profiles.
  - '^NVIDIA Inference (?P<image>Microservice) (?:\w+ )?NIM Version '
steps:
  - {name: downloading the model, match: '^Preparing model workspace\. '}
