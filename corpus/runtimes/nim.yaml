name: nim
prefixes:
  - match: '(?P<level>DEBUG|INFO|WARNING|ERROR|CRITICAL) (?:(?:\d{4}-)?\d\d-\d\d [\d:.]+ )?(?P<voice>(?:nim|ngc)_\w+\.py:\d+)\] '
