# What native code, shells and supervisors print when a process dies, whatever the program is.
errors:
  # Bindings to C++ often name their exceptions in lower case.
  - '^(?:\w+\.)+(?-i:[a-z]+[A-Z]\w*Error): \w'
  - &assertion '\bGGML_ASSERT(?:\(.*\) failed|: )|:\d+: .{0,400}Assertion [`''].*'' failed\.$'
  # These may only fail one request.
  - '^Assertion failed: |\bCheck failed: '
  - &abort '\.(?:c|cc|cpp|cu|m):\d+: fatal error$'
  - &sanitizer '==\d+== ?ERROR: \w+Sanitizer'
fatal:
  - {match: *assertion, unless: 'Error: |Exception: |thread: \['}
  - *abort
  # glog's and Ray's checks abort. TVM raises the same words as an exception.
  - {match: '^Check failed: ', unless: 'Error: |Exception: '}
  - *sanitizer
  - '^LLVM ERROR: '
  # What Rust prints when `main` returns an error.
  - {match: '^Error: \w', with: '^Caused by:$', cue: 'error: '}
  - '^fatal error: (?:concurrent map|all goroutines|runtime: |stack overflow|unexpected signal|sync: )'
prefixes:
  # supervisord's four-letter levels. It warns at CRIT of things such as running as root.
  - {match: 'CRIT (?=Supervisor is running as root|Server ''\w+'' running without any HTTP|Set uid to user )', level: warning}
symptoms:
  - {match: '^spawnerr: ', fatal: true}
  # systemd, supervisord and compose. 130 and 143 are a stop that was asked for.
  - {match: 'Main process exited, code=exited, status=(?!(?:0|130|143)\b)\d+', fatal: true}
  - {match: '^\s*Main PID: \d+ \(code=exited, status=(?!(?:0|130|143)\b)\d+', fatal: true}
  - {match: '^exited: \S+ \((?:exit status (?!(?:0|130|143)\b)\d+|terminated by SIG(?!TERM|INT)\w+(?: \(core dumped\))?); not expected\)', cue: '; not expected', fatal: true}
  - {match: '^gave up: \S+ entered FATAL state', fatal: true}
  - {match: '^[\w.-]+ exited with code (?!(?:0|130|143)\b)\d+(?: \(restarting\))?$', fatal: true}
  # Open MPI
  - {match: '\*\*\* Process received signal \*\*\*|^MPI_ABORT was invoked on rank', fatal: true}
  - {match: '^mpi(?:run|exec) detected that one or more processes exited with non-zero status', fatal: true}
  # Any other supervisor, which may say so in a mere warning.
  - {match: '^(?:the )?(?:\w+ )?(?:server|process|worker|runner|replica) (?:\S+ )?(?:has )?(?:crashed\b|crash\b.{0,30}\bexit)', cue: ' crash', fatal: true}
  - {match: '^(?:the |an? )?(?:\w+ )?(?:server|process|worker|runner|replica|engine) (?:\S+ )?(?:has )?died\b', cue: ' died', fatal: true}
  - {match: '^(?:the |an? )?(?:\w+ )?(?:server|process|worker|runner|replica|engine) (?:\S+ )?(?:is down|is dead|(?:has )?exited unexpectedly)\b', fatal: true}
  - {match: '\b(?:server|process|worker|runner) (?:\S+ )?exited with status code (?!(?:0|130|143|-15)\b)-?\d', fatal: true}
  # docker ps
  - {match: ' Exited \((?!(?:0|130|143)\b)\d+\) .{1,30} ago\b', cue: ' Exited (', fatal: true}
