# Time stamps, levels and access lines, as most loggers print them.
cues:
  - error|exception|traceback|fatal|panic|critical|severe|interrupt
  - '\b(err|erro|fata|ftl|pani|crit|emerg|alert)\b'
  - '\b[EF]\d{4} \d\d:'
  - '\[[EFC][\] ]|: [EF] \w|\[[EF]:|\[E\d{3,4} '
  - 'level\\?":\s?[56]0'
  - '"code": ?([45]\d\d|1[0-6]|[2-9])\b'
  - '\sat [\w$]+\.[\w$.<>]+\('
  - '\.py:\d+: \w*Warning: '
  - 'OP_REQUIRES failed'
prefixes:
  # spdlog, as OpenVINO Model Server sets it up
  - match: '\[\d{4}-\d\d-\d\d [\d:.]+\](?:\[[\w.-]+\]){1,2}\[(?P<level>trace|debug|info|warning|error|critical)\]\[(?P<voice>[\w.]+:\d+)\] '
  # A time stamp
  - match: '\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|\d\d/\d\d/\d\d(?:\d\d)?[ -]|[A-Z][a-z]{2} \d\d?, \d{4} @ )?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d| UTC| [AP]M)?\]?(?: [-|] | +(?=(?:DEBUG|INFO|WARNING|ERROR) )|:? |\t|$)'
  # klog and glog
  - match: '(?P<level>[IWEF])\d{4}(?:\d{4})? \d\d:\d\d:\d\d\.\d+ +\d+ (?P<voice>\S+:\d+)\](?: |$)'
  # Python's default format
  - match: '(?P<level>DEBUG|INFO|WARNING|ERROR|CRITICAL):(?P<voice>[\w.-]+):'
  # logrus, zerolog and structlog on a console
  - match: '(?P<level>TRAC|DEBU|INFO|WARN|ERRO|FATA|PANI)\[[\dTZ:.+-]+\] ?'
  - match: '(?:\d\d?:\d\d[AP]M )?(?P<level>DBG|INF|WRN|ERR|FTL) '
  - match: '\[(?P<level>debug|info|warning|error|critical) +\] '
  # Tornado
  - match: '\[(?P<level>[DIWEC]) \d{6} \d\d:\d\d:\d\d(?:\.\d+)? (?P<voice>\S+)\] '
  # TensorFlow
  - match: '(?P<level>[IWEF]) (?P<voice>\S+\.(?:cc|h):\d+)\] '
  # It only warns of an operation that failed, and leaves the error to whoever ran it.
  - {match: 'OP_REQUIRES failed at \S+ : ', level: error}
  - match: '\[?(?P<level>TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|CRITICAL|FATAL|SEVERE) *\]?(?: *[-|] |: *| |\t|$)'
  - match: '\[(?P<level>trace|debug|info|notice|warn|warning|error|critical|fatal)\] '
  - match: ' {0,3}(?P<level>debug|info|warn|error|fatal)(?:\t| {2,})'
  - match: '\[(?P<level>[DIWEF])\] '
  - {match: '\s*(?P<level>[Ee]rror|[Ff]atal|[Ww]arning)(?: from server| response from daemon)?(?: \(\w+\))?: ', keep: true}
  - {match: '\s*(?:\S+:\d+: \w*|(?:User|Future|Runtime|Deprecation|Import))Warning: ', level: warning, keep: true}
  # A level after a few words of some other prefix
  - match: '(?:[^\s"'']{1,100}[ \t]+){0,5}?(?:\[[\w.-]+[\] ]){0,3}\[?(?P<level>DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL|FATAL|(?<=\[)[IWEF](?=[\]:\d ])|(?<=\[)(?:info|warning|error)(?=\]))(?![A-Za-z_])'
    keep: true
symptoms:
  - match: '"(?:GET|POST|PUT|PATCH|DELETE) (?!\S*(?:health|ready|live|ping))\S+ HTTP/[12](?:\.[01])?" 5\d\d\b'
    cue: '" 5'
    unless: urllib3|HTTP Request
    alone: in-bursts
  # Gin and BentoML
  - match: '\| (?P<status>500|502|503|504) \|[^|]*\|[^|]*\| ?(?P<method>[A-Z]+) +"?(?P<path>/[^\s"?]*)'
    unless: &probe '/(?:health\w*|read(?:yz?|iness)|live(?:z|ness)?|ping)\b'
    alone: in-bursts
  - match: 'method=(?P<method>[A-Z]+),path=(?P<path>[^,)]+)[^)]*\) \(status=(?P<status>5\d\d)'
    cue: '(status=5'
    unless: *probe
    alone: in-bursts
  # JSON records, Ray Serve and llama.cpp, as classifier/lines/wrappers/access.py words them
  - match: '^(?P<method>[A-Z]+) (?P<path>\S+) was answered with status (?P<status>5\d\d)$'
    unless: *probe
    alone: in-bursts
harmless:
  - '^\W*(?:error|errors|error_message|exception)\W*[:=]\W*(?:none|null|nil|false|0)?\W*$'
  - 'Unable to register cu(?:DNN|FFT|BLAS) factory'
  - 'computation placer already registered'
  - 'TF-TRT Warning'
  - 'All log messages before absl::InitializeLog'
  - "pip's dependency resolver does not currently take into account"
  - {match: 'http: TLS handshake error from', unless: 'remote error: tls: (?:bad|expired) certificate'}
  - 'cannot be preloaded.{0,80}: ignored'
  - 'no version information available'
  - 'Could not load dynamic library'
  - 'failed call to cuInit'
  - 'Could not find cuda drivers on your machine'
  - 'sudo: unable to resolve host'
  - '^conda-unpack: error: unrecognized arguments: --quiet'
  - 'Failed to open libibverbs'
  - 'Port \d+ is already in use, trying port'
  - 'cannot set terminal process group|no job control in this shell'
  - 'groups: cannot find name for group ID'
  - 'pthread_setaffinity_np failed for thread'
  # An optional package, whatever the level.
  - {match: 'is not installed[,.;] (?:you can.?t use|skipping|falling back|disabling|\S+ (?:\S+ )?will be (?:disabled|unavailable))', unless: 'Error: |File "'}
errors:
  # With no level to go by, any sentence that reports a failure, unless it also says that the program carries on.
  - match: '\b(?:failed to|fail to|could not|couldn.t|unable to) \w+ \S'
    unless: &carries_on 'fall(?:ing|s)? ?back|ignor|skipp|retrying|will retry|retry in|continu|disabl|warn|\bnote: |optional|\bwill (?:be|use|not|try)|[,.;:(-] ?using\b|defaulting|(?:to|the|use) defaults?\b|\. (?-i:[A-Z][a-z]+ing) |^\W*(?:if|when) '
  - {match: '\S (?:failed|failure|fail): (?!\d+\b(?:$|[,;]| [a-z]+[:=]))\S|\w failed (?:for|due to|because|during|while|in|at|on) \S', unless: *carries_on}
  - {match: '\bfailed to (?:load|start|initiali[sz]e|launch|create|allocate|bind|listen)\b', unless: *carries_on}
  - {match: '(?:^|: )error (?:while )?\w+ing\b.{0,200}: \S|: error (?:calling|getting|creating|running|loading|reading)', unless: *carries_on}
  - {match: '\breturned error(?: code)? \d', unless: *carries_on}
  - {match: '(?:^|: )(?:No such file or directory|Permission denied|Operation not permitted|Input/output error|Exec format error)\b', unless: *carries_on}
  - {match: '\btimed out waiting for \S|(?-i:\bFAILED)(?::| -) \S|^Exception has occurred: ', unless: *carries_on}
  - {match: '^\W?cannot (?:load|open|find|create|start|allocate|read) \S|\b(?:request|operation|connection|call) timed out\b', unless: *carries_on}
  - {match: '\bhas (?:terminated|unexpectedly stopped)\b|\bunexpectedly (?:exited|terminated|stopped)\b|\b(?:exited|terminated) unexpectedly\b|\bdid not pass the .{0,20}health check', unless: *carries_on}
  # These name an error, so what else they say is more likely its advice.
  - match: '(?-i:\b[A-Z]\w+(?:Error|Exception))(?:(?:''>)?: \w|\((?:[''"]\w|code=))'
    unless: &goes_on 'fall(?:ing|s)? ?back|ignor(?:ing|ed)|skipping|retrying|will retry|continuing|disabling|warn'
  - {match: '(?:[\w\]]|[a-z]:) error(?: code)?(?: \d+)?: [''"`]?\w|\bfailed with (?:error|exception|exit|status|code|message|HTTP 5)', unless: *goes_on}
  - {match: '^HTTP 5\d\d\b|\b(?:load|start(?:up)?|init\w*) failure: \S', unless: *goes_on}
  - '^\W*(?:failed to|could not|couldn.t|unable to|cannot) .{3,200}(?:error|exception)\b'
  - '\ban (?:\w+ )?error (?:has occurr?ed|occurr?ed|was encountered)'
  - '^(?:Error|Exception|Fatal error) (?:while|when|during|in|occurred|\w+ing)\b'
  - '\b(?:exiting|aborting|terminating) (?:due to|because of) .{0,60}(?:error|failure|exception)'
  - '^\W{1,6}(?-i:Error): \w'
  - '^error="\w'
  # Shells
  - '^\S*/(?:ba)?sh: (?:line )?1: \S+: (?:command )?not found'
  - '^-?(?:ba|z)?sh: \S+: cannot execute'
  # What a client prints of a failed call: gRPC's, Triton's or TensorFlow's status, or an HTTP answer
  - 'rpc error: code = (?!Canceled|OK)\w+ desc'
  - '\[StatusCode\.(?!OK|CANCELLED)[A-Z_]+\] '
  - 'of RPC that terminated with'
  - 'Non-zero status code returned'
  - '^(?-i:Internal|Invalid argument|Not found|Unavailable|Data loss|Failed precondition|Resource exhausted): \w'
  - {match: '^(?:< )?HTTP/(?:1\.[01]|2) 5\d\d\b', cue: 'HTTP/1.1 5'}
  - {match: '^(?:< )?HTTP/1\.1 4\d\d\b', cue: 'HTTP/1.1 4'}
  - '^404 page not found$|^curl: \(\d+\) '
  - {match: '^\W?5\d\d (?:Internal Server Error|Bad Gateway|Service Unavailable|Gateway Time)', unless: *goes_on}
  - "^\\{'code': (?:[2-9]|1[0-6]|[45]\\d\\d), 'message'"
  - "^b?\\W?\\{.{0,40}['\"]error['\"]: ?(?:['\"]\\w+[ :]|\\{)"
  # kubectl, when the API server turns an object down
  - '^The \w+ "[\w.-]+" is invalid: '
complaints:
  - '\b(?:failed to|unable to|could not|couldn.t|cannot) \w|\w failed[:,.]|\btimed out\b|\bretrying\b|\bstill waiting\b|\bnot (?:ready|reachable|responding)\b'
