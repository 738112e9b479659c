id: process.native-crash
summary: The process crashed in native code
title: "The process crashed in native code ({{ signal }})"
depth: 42
impact: down
outage:
  fallout_of: [gpu.hardware-fault, gpu.node-unhealthy]
meaning: >-
  Compiled code (a framework, a backend or an extension) touched invalid memory or aborted, which ends the process with no
  Python exception. The log shows no deeper cause.
docs: https://docs.python.org/3/library/faulthandler.html
signatures:
  - match: 'Fatal Python error: Segmentation fault'
    any_level: true
    facts: {signal: SIGSEGV}
  - match: 'Segmentation fault|segmentation violation|segfault at [0-9a-f]+|Segfault encountered|Windows fatal exception: access violation'
    unless: 'nil pointer dereference|code=0x1 addr=0x[0-9a-f]{1,3} pc=|may (?:cause|lead|result)|to avoid'
    facts: {signal: SIGSEGV}
  - match: '(?:signal:? |Signals\.|was sent |killed by |received |caught )SIGSEGV|SIGSEGV (?:received|\(0x|\(@0x)|^SIGSEGV: '
    unless: 'nil pointer dereference|code=0x1 addr=0x[0-9a-f]{1,3} pc='
    facts: {signal: SIGSEGV}
  - match: '\b(?:with|by|to|caught|received|got|on|fatal) signal[ :(]+11\b|Signal \(11\) received|signal:? 11 \(SIG'
    facts: {signal: SIGSEGV}
    any_level: true
  - match: 'exit(?:ed)?(?: with)?[ _]?(?:code|status)[ :=("]+(?:139|-11)\b(?!\.\d)|returncode[ :=(]+(?:139|-11)\b(?!\.\d)|with return code[ :=(]+(?:139|-11)\b(?!\.\d)|terminated with (?:139|-11)\b(?!\.\d)|Exited \(139\)'
    facts: {signal: SIGSEGV}
    depth: 41
    any_level: true
  - match: 'Worker with pid \d+ was terminated due to signal 11\b|was sent code 139\b|was sent SIGSEGV'
    any_level: true
    facts: {signal: SIGSEGV}
  - match: 'double free or corruption|free\(\): (?:invalid|double free|corrupted)|malloc\(\): (?:invalid|corrupted|memory corruption|unaligned|unsorted|mismatching)|munmap_chunk\(\): invalid pointer|corrupted (?:size vs\. prev_size|double-linked list)|stack smashing detected|malloc_consolidate\(\): |Attempt to free invalid pointer'
    facts: {signal: SIGABRT}
  # An abort is usually the end of something else: an exception, an assertion, or gunicorn's timeout.
  - match: 'Fatal Python error: Aborted'
    any_level: true
    facts: {signal: SIGABRT}
    depth: 36
  - match: 'Aborted +\(core dumped\)|terminate called without an active exception|terminate called recursively|pure virtual method called'
    facts: {signal: SIGABRT}
    depth: 36
  - match: '(?:signal:? |Signals\.|was sent |killed by |received |caught )SIGABRT|SIGABRT (?:received|\(0x|\(@0x)|^SIGABRT: '
    facts: {signal: SIGABRT}
    depth: 36
  - match: '\b(?:with|by|to|caught|received|got|on|fatal) signal[ :(]+6\b|Signal \(6\) received|signal:? 6 \(SIG|was sent code 134\b'
    facts: {signal: SIGABRT}
    depth: 36
    any_level: true
  - match: 'exit(?:ed)?(?: with)?[ _]?(?:code|status)[ :=("]+(?:134|-6)\b(?!\.\d)|returncode[ :=(]+(?:134|-6)\b(?!\.\d)|with return code[ :=(]+(?:134|-6)\b(?!\.\d)|terminated with (?:134|-6)\b(?!\.\d)|Exited \(134\)'
    facts: {signal: SIGABRT}
    depth: 36
    any_level: true
  - match: 'Floating point exception|Signal \(8\) received|exit(?:ed)?(?: with)?[ _]?(?:code|status)[ :=("]+(?:136|-8)\b(?!\.\d)|returncode[ :=(]+(?:136|-8)\b(?!\.\d)|with return code[ :=(]+(?:136|-8)\b(?!\.\d)|terminated with (?:136|-8)\b(?!\.\d)|Exited \(136\)'
    facts: {signal: SIGFPE}
    any_level: true
  - match: '\*\*\* Aborted at \d+ \(unix time\)|A fatal error has been detected by the Java Runtime|^(?-i:Aborted)\s*$|\d+ +(?-i:Aborted) {2,}\S'
    depth: 27
  # zsh's names for the signals, and any other that dumps core.
  - match: '^(?:\[\d+\] +(?:\+ )?\d+|zsh:) IOT instruction'
    facts: {signal: SIGABRT}
    depth: 36
  - match: '\(core dumped\)|Main process exited, code=dumped'
    depth: 27
  - match: 'Main process exited, code=\w+, status=11/SEGV'
    facts: {signal: SIGSEGV}
  - match: 'Raylet is terminated\. Termination is unexpected|^Raylet is terminated: .{0,120}Termination is unexpected'
    encloses: true
    any_level: true
    depth: 27
  # Windows gives a status in place of a signal.
  - match: '(?:^Exception|exit status|exit code:?) (?:0xc0000(?:005|409|374|0fd|08[c-f]|09[0-6]|602)|3221225477|3221226505)\b'
    any_level: true
    depth: 41
  # Go's report of a signal in C code. Its registers come last, so a paste often has only those.
  - match: '^signal arrived during (?:cgo|external code) execution|^fault   0x[0-9a-f]+$|^rflags {1,2}0x[0-9a-f]+$'
    depth: 33
  - match: 'terminated: signal: (?:aborted|abort trap|trace/BPT trap)|terminated: error:fault\b'
    depth: 27
  # The outermost frame of a native stack whose signal was not pasted
  - match: '/libc\.so\.6\(__libc_start_main\+0x\w+\) ?\[0x'
    depth: 12
  # systemd-coredump and gdb
  - match: 'Process \d+ \(.{1,40}\) of user \d+ dumped core|^#\d+ +0x[0-9a-f]+ in abort \(\)'
    depth: 27
remedy: |
  Find the library that crashes. Set this, let it fail again, and read the top frame in {{ '`' ~ here.logs ~ '`' if here.logs else 'its standard error' }}:

  {{ here.env(PYTHONFAULTHANDLER='1') }}

  - **At import or load:** compiled packages that were built for different versions of PyTorch, CUDA or NumPy. Go back to the last image that worked and compare `pip freeze`.
  - **On certain requests:** an input that a decoder or custom operator mishandles. Replay it alone.
  - **Only under load:** code that is not thread-safe, or a full /dev/shm. Try one thread per worker.
  - **Only at shutdown:** a fault in clean-up, which seldom affects serving.
examples:
  - log: 'Fatal Python error: Segmentation fault'
    facts: {signal: SIGSEGV}
  - log: '/app/start.sh: line 7:    14 Segmentation fault      (core dumped) python3 serve.py'
  - log: '*** SIGSEGV received at time=1772446501 on cpu 3 ***'
  - log: 'Signal (11) received.'
  - log: 'Container server terminated: reason=Error exit_code=139 restarts=3'
  - log: '[2026-03-02 10:15:01 +0000] [1] [WARNING] Worker with pid 14 was terminated due to signal 11'
  - log: 'free(): invalid pointer'
  - log: 'Fatal Python error: Aborted'
  - log: 'Aborted (core dumped)'
  - log: '[2026-03-02 10:15:01 +0000] [1] [ERROR] Worker (pid:14) was sent SIGABRT!'
  - log: 'Signal (6) received.'
  - log: 'Container server terminated: reason=Error exit_code=134'
  - log: 'Floating point exception (core dumped)'
  - log: '# A fatal error has been detected by the Java Runtime Environment:'
  - log: "[1]    811 IOT instruction (core dumped)  python serve.py"
  - log: "Trace/breakpoint trap (core dumped)"
  - log: "Mar 02 10:00:00 node-1 systemd[1]: llm.service: Main process exited, code=killed, status=11/SEGV"
  - log: "(raylet) Raylet is terminated. Termination is unexpected. Possible reasons include: (1) SIGKILL by the user or system OOM killer, (2) Invalid memory access from Raylet causing SIGSEGV or SIGBUS"
  - log: "Error: llama runner process has terminated: exit status 0xc0000005"
  - log: "rip    0x7f10a2\nrflags 0x246\ncs     0x33"
  - log: "Error: llama runner process has terminated: signal: abort trap"
  - log: "/app/libengine.so(decode+0xc)[0x7f0000001000]\n/lib/x86_64-linux-gnu/libc.so.6(__libc_start_main+0x80)[0x7f0000002000]"
  - log: 'Process 812 (llama-server) of user 1000 dumped core.'
near_misses:
  - 'Signal (15) received.'
  - '(3) The worker is crashed unexpectedly due to SIGSEGV or other unexpected errors.'
  - |
    [2026-03-02 10:15:01 +0000] [1] [CRITICAL] WORKER TIMEOUT (pid:14)
    [2026-03-02 10:15:01 +0000] [1] [ERROR] Worker (pid:14) was sent SIGABRT!
  - 'Installing handlers for SIGSEGV, SIGABRT and SIGBUS'
