# The libraries under a server: TensorRT, AWS Neuron, Huawei Ascend and ROCm. They do not say which server it is.
cues:
  - '\[PID: \d+\] \d{4}-'
prefixes:
  - match: '\[TensorRT-LLM\]\[(?P<level>TRACE|DEBUG|INFO|WARNING|ERROR)\](?:\[\d+\])? '
  - match: '\[TRT\] \[(?P<level>[VIWEF])\] '
  # ROCm's runtime
  - {match: ':\d:\w+\.[ch]pp *:\d+ *: \d+ us: +(?:\[pid:[^\]]*\] )?'}
  # The Neuron runtime and compiler
  - match: '\d{4}-[A-Z][a-z]{2}-\d\d [\d:.]+ +\d+:(?P<thread>\d+) +(?P<level>TRACE|DEBUG|INFO|WARN|ERROR) +(?P<voice>[A-Z]+:\S+) +'
  - {match: '(?:\d+ )?\[(?P<level>F)\d{3}\] ', keep: true}
  # CANN's log, and its error codes
  - match: '\[(?P<level>DEBUG|INFO|WARNING|ERROR)\] [A-Z]+\(\d+(?:,[^)]*)?\)(?::\d{4}-\d\d-\d\d-[\d:.]+ )?(?:\[(?P<voice>[\w./]+:\d+)\]\d* ?)?'
  - {match: '(?P<level>E)[A-Z\d]\d{4}(?:: (?:\[PID|Inner Error|\d{4}-)|\[PID)', keep: true}
symptoms:
  # Each of Ascend's compiler processes says this once the server has gone.
  - {match: 'TBE Subprocess\[\w+\] raise error\[\], main process disappeared', alone: 'no'}
  - {match: '\bERR99999 UNKNOWN appli\w+ exception', alone: 'no'}
  # ROCm aborts the process after these.
  - {match: '^Memory access fault by GPU node-\d', fatal: true}
  - {match: 'Queue 0x\w+ aborting with error : HSA_STATUS_ERROR', fatal: true}
