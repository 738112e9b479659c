# What container runtimes, kubectl, compose and log consoles put before a line.
cues:
  - '[$#%>] ?(sudo )?(kubectl|k|oc|docker|podman) '
  - '\w@[\w.-]+[: ][^$#\n]{0,120}[$#]'
prefixes:
  - match: '\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d) (?P<thread>std(?:out|err)) [PF](?: |$)'
  - match: '\[(?P<scope>pod/[^\]\s]+)\] ?'
  # compose
  - match: '(?P<scope>(?!(?:info|debug|warn|warning|error)\b)[a-z][a-z0-9_.-]{0,100}) +\|(?: |$)'
  - match: ' {1,8}(?P<scope>[a-z][a-z0-9_.-]{0,100}-\d{1,3}) +\|(?: |$)'
  # stern
  - match: '(?:[a-z][a-z0-9-]* )?(?P<scope>[a-z][a-z0-9-]*-(?:\d{1,3}|(?!\d{5})[bcdfghj-np-tv-xz\d]{5}) (?!exited with code )[a-z][a-z0-9-]*)(?: |$)'
  # syslog and journald
  - match: '[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d(?:\.\d+)? \S+ (?P<thread>[\w./-]+(?:\[\d+\])?): ?'
  - match: '\[ *\d+\.\d{6}\] '
  - match: '(?P<thread>std(?:out|err))\t'
