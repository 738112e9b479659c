id: host.out-of-memory
summary: The process ran out of host memory
title: "{% if evidence == 'sigkill' %}The process was killed, probably for lack of memory{% else %}The container ran out of memory at its limit of {{ memory_limit }}{% endif %}"
depth: 84
meaning: >-
  The process needed more RAM than its container's limit or its node allows. The kernel kills it with SIGKILL, so its
  own log usually just stops. This is not GPU memory.
docs: https://kubernetes.io/docs/tasks/configure-pod-container/assign-memory-resource/
docs_by:
  docker: https://docs.docker.com/engine/containers/resource_constraints/
signatures:
  - match: 'OOMKilled|OOM-killed'
    unless: 'OOMKilled\W{1,5}false|to avoid|might be|may be|may have been'
    any_level: true
    depth: 90
  - match: 'out of memory: Kill(?:ed)? process |invoked oom-killer|oom-kill:constraint=|System OOM encountered|Detected \d+ oom[-_]kill event'
    any_level: true
    depth: 90
  - match: 'killed due to the node running low on memory|RayOutOfMemoryError|ray\.exceptions\.OutOfMemoryError|killed due to memory pressure \(OOM\)'
  - match: 'std::bad_alloc'
    unless: 'rmm::|cuda ?error|cudaErrorMemoryAllocation'
    depth: 72
  - match: '(?<![\w.])(?<!except )MemoryError(?::|\s*$)|ArrayMemoryError|Unable to allocate [\d.]+ [KMGTP]iB for an array'
    depth: 76
  - match: 'DefaultCPUAllocator: (?:can''t allocate|not enough) memory|OOM when allocating tensor[^\n]{0,200}by allocator (?:mkl)?cpu'
  - match: 'Cannot allocate memory'
    unless: 'static TLS block|ibv_|/dev/shm'
    depth: 72
  - match: 'java\.lang\.OutOfMemoryError|OutOfDirectMemoryError|insufficient memory for the Java Runtime'
    unless: 'unable to create (?:new )?native thread'
    facts: {heap: java}
  - match: 'fatal error: (?:runtime: )?out of memory(?!\w)|memory allocation of \d+ bytes failed|JavaScript heap out of memory|Killed signal terminated program|The paging file is too small|model requires more system memory'
    unless: 'cuda'
  # A bare SIGKILL is weak evidence: a timeout or an operator sends it too.
  - match: 'was sent SIGKILL|died with <Signals\.SIGKILL|signal:? SIGKILL|killed by signal:? Killed|\bsignal: killed'
    # Ollama says "no longer running" when it has ended the runner itself, too.
    unless: 'sending|escalat|grace period|no longer running'
    facts: {evidence: sigkill}
    depth: 38
  - match: '\b(?:with|by|to|caught|received|got|on|fatal) signal[ :(]+9\b|Signal \(9\) received|signal:? 9 \(SIG'
    unless: 'sending|escalat|grace period'
    facts: {evidence: sigkill}
    depth: 38
  - match: 'Worker with pid \d+ was terminated due to signal 9\b'
    any_level: true
    facts: {evidence: sigkill}
    depth: 38
  - match: 'exit(?:ed)?(?: with)?[ _]?(?:code|status)[ :=("]+(?:137|-9)\b(?!\.\d)|returncode[ :=(]+(?:137|-9)\b(?!\.\d)|with return code[ :=(]+(?:137|-9)\b(?!\.\d)|terminated with (?:137|-9)\b(?!\.\d)|Exited \(137\)'
    unless: 'terminated: reason='
    facts: {evidence: sigkill}
    depth: 36
  # Kubernetes would have said OOMKilled had the limit killed the main process, so a failed probe explains this better.
  - match: 'terminated: reason=(?!OOMKilled|ContainerStatusUnknown)\w* exit_code=137\b'
    facts: {evidence: sigkill}
    depth: 21
  - match: '^\s*(?-i:Killed)\s*$|\d+:? +(?-i:Killed)(?: {2,}\S|\s*$)'
    facts: {evidence: sigkill}
    depth: 40
  - match: '(?:Error|Exception)\b.{0,200}\bbad allocation'
    depth: 60
  # zsh and systemd
  - match: '^(?:\[\d+\] +(?:\+ )?\d+|zsh:) killed {2,}\S'
    depth: 40
  - match: 'Failed with result .oom-kill.|A process of this unit has been killed by the OOM killer'
  # TorchServe's worker, after a handler's MemoryError
  - match: '^System out of memory$'
    any_level: true
    depth: 60
  # The JVM
  - match: 'os::commit_memory\(.{1,80}\) failed'
    any_level: true
details:
  - 'memory_limit=(?P<memory_limit>\d[\w.]*)'
remedy: |
  {% if heap == 'java' -%}
  The JVM ran out of its own memory. Raise `-Xmx`, or `-XX:MaxDirectMemorySize` for direct buffers (in TorchServe, through
  `vmargs` in `config.properties`), and keep both under the container's limit. Large queued requests fill them: shorten the queue.
  {%- else -%}
  {% if evidence == 'sigkill' %}The log shows only a SIGKILL. A failed liveness probe or a slow shutdown sends it too, so confirm first.

  {% endif -%}
  1. {% if here.kubernetes %}Raise `resources.limits.memory`{% if memory_limit %} above {{ memory_limit }}{% endif %}, and the request with it.{% else %}Give it more memory: raise its container's limit (Docker: `--memory`, and Docker Desktop's own), or use a larger machine.{% endif %} Loading can take twice the size of the weights, and files in /dev/shm count too.
  2. Or run fewer workers: each holds its own copy of the model.
  3. If use climbs for hours, it is a leak or an unbounded queue, and a higher limit only delays it.

  {% if here.kubernetes -%}
  To confirm, look for `OOMKilled`.{% if not here.crashed %} If only a worker was killed, the `oom_kill` count shows it.{% endif %}

  ```sh
  kubectl get pod {{ target }} -o jsonpath='{.status.containerStatuses[*].lastState.terminated}'
  {%- if not here.crashed %}
  {{ here.exec }}cat /sys/fs/cgroup/memory.events
  {%- endif %}
  ```
  {%- else -%}
  To confirm, look for `OOMKilled` in its container's state (`docker inspect CONTAINER`), or for the kill in the machine's
  kernel log: `dmesg -T | grep -i 'killed process'`.
  {%- endif %}
  {%- endif %}
examples:
  - log: 'Container server terminated: reason=OOMKilled exit_code=137 memory_limit=8Gi shm=default image=registry.example/asr:1 restarts=3'
    facts: {memory_limit: 8Gi}
  - log: 'Memory cgroup out of memory: Killed process 5120 (python3) total-vm:31457280kB, anon-rss:8380416kB'
  - log: 'ray.exceptions.OutOfMemoryError: Task was killed due to the node running low on memory.'
  - log: 'terminate called after throwing an instance of ''std::bad_alloc'''
  - log: |
      Traceback (most recent call last):
        File "/app/serve.py", line 12, in load
          data = source.read()
      MemoryError
  - log: 'RuntimeError: DefaultCPUAllocator: can''t allocate memory: you tried to allocate 68719476736 bytes.'
  - log: 'OSError: [Errno 12] Cannot allocate memory'
  - log: 'java.lang.OutOfMemoryError: Java heap space'
    facts: {heap: java}
  - log: 'memory allocation of 17179869184 bytes failed'
  - log: '[2026-03-02 10:15:01 +0000] [1] [ERROR] Worker (pid:14) was sent SIGKILL! Perhaps out of memory?'
  - log: 'ERROR shard-manager: text_generation_launcher: Shard process was signaled to shutdown with signal 9 rank=0'
  - log: '[2026-03-02 10:15:01 +0000] [1] [WARNING] Worker with pid 14 was terminated due to signal 9'
  - log: 'ERROR 03-02 10:15:01 multiproc_worker_utils.py:120] Worker VllmWorkerProcess pid 71 died, exit code: -9'
  - log: 'Container server terminated: reason=Error exit_code=137 memory_limit=8Gi'
  - log: '/app/start.sh: line 7:    14 Killed                  python3 serve.py'
  - log: 'RuntimeError: bad allocation'
  - log: "[1]    811 killed     python serve.py"
  - log: "Mar 02 10:00:00 node-1 systemd[1]: llm.service: Failed with result 'oom-kill'."
  - log: "2026-03-02T10:15:01,100 [INFO ] W-9000-m_1.0-stdout MODEL_LOG - System out of memory"
  - log: "OpenJDK 64-Bit Server VM warning: INFO: os::commit_memory(0x00007f88695bb000, 65536, 1) failed; error='Not enough space' (errno=12)"
near_misses:
  - '        "OOMKilled": false,'
  - 'ImportError: /usr/lib/aarch64-linux-gnu/libgomp.so.1: cannot allocate memory in static TLS block'
  - 'There are some potential root causes. (1) The process is killed by SIGKILL by OOM killer due to high memory usage. (2) ray stop --force is called.'
  - 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 1.50 GiB.'
