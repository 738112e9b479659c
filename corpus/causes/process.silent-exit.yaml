id: process.silent-exit
summary: The process ended with no error in its log
title: >-
  The process ended with no error in its log
  {%- if uptime is defined and uptime %}, {{ uptime }} s after it started{% endif %}
  {%- if loading is defined and loading %}, while loading {{ loading }}{% endif %}
depth: 20
impact: down
outage:
  fallout_of: [gpu.hardware-fault, gpu.node-unhealthy]
meaning: >-
  A server or one of its workers stopped without saying why. A process that fails by itself nearly always logs
  something, so it was most likely killed by a signal: from the kubelet after a failed probe, or from the kernel when memory or /dev/shm ran out.
docs: https://kubernetes.io/docs/tasks/debug/debug-application/determine-reason-pod-failure/
signatures:
  - match: '\d+ Worker disconnected\. WORKER_MODEL_LOADED'
    any_level: true
    facts: {scope: worker}
  - match: '\d+ Worker disconnected\. WORKER_STARTED'
    any_level: true
    facts: {scope: worker, phase: loading}
  - match: 'Stub process is unhealthy and it will be restarted|Stub process (?:''[^''\n]+'' )?is not healthy'
    facts: {scope: worker}
  - match: '(?:Worker proc|RayWorkerProc) .{1,80} died unexpectedly|Engine core proc \S+ died unexpectedly|Worker \S+ pid \d+ died, exit code: (?!-15\b|0\b)'
    facts: {scope: worker}
  - match: 'Worker unexpectedly exits with a connection error code|The worker died unexpectedly while executing this task|A worker died or was killed while executing (?:a )?task'
    any_level: true
    facts: {scope: worker}
  - match: '\[shutdown\] MPClient: engine core exited unexpectedly'
    any_level: true
    facts: {scope: worker}
  - match: 'Rank \d+ scheduler (?:is dead|died during initialization)|Subprocess \S+ \(pid=\d+\) crashed with exit code (?!-15\b|-2\b)'
    facts: {scope: worker}
  - match: 'Worker with PID \d+ on .{1,120} stopped unexpectedly with exit code'
    any_level: true
    facts: {scope: worker}
  # Ollama adds the runner's last error to these words, if there was one.
  - match: '(?:llama runner|llama-server) process (?:no longer running|has terminated)(?:: (?:-1|signal: [a-z ]+(?:\(core dumped\))?))?\s*$'
    any_level: true
    facts: {scope: worker}
  - match: '^(?:post predict|llama-server completion error): .*\bEOF$'
    encloses: true
    facts: {scope: worker}
  - match: 'Child process \[\d+\] died'
    any_level: true
    facts: {scope: worker}
  - match: 'process pool was terminated abruptly|A child process terminated abruptly|DataLoader worker \(pid\(s\) [\d, ]+\) exited unexpectedly'
    facts: {scope: worker}
  - match: 'Actor for replica \S+ crashed|Replica\S* .{0,80}crashed, marking it unhealthy'
    any_level: true
    facts: {scope: worker}
remedy: |
  {% set probe_first = here.platform != 'docker' and same_uptime == 'yes' and was_ready != 'yes' -%}
  {% if uptime %}It ended {{ uptime }} s after it started{% if same_uptime == 'yes' %}, about the same each time{% endif %}. {% endif -%}
  {% if was_ready == 'no' %}It never became ready. {% elif was_ready == 'yes' %}It had been ready. {% endif -%}
  {% if loading %}Still loading: {{ loading }}. {% endif -%}
  {% if last_step %}Its last step: `{{ last_step }}`. {% endif -%}
  The last exit code and {% if here.kubernetes %}the events{% else %}the kernel's log{% endif %} tell the suspects apart:

  ```sh
  {% if here.kubernetes -%}
  kubectl get pod {{ target }} -o jsonpath='{.status.containerStatuses[*].lastState.terminated}'
  kubectl describe pod {{ target }}
  {%- else -%}
  docker inspect CONTAINER | grep -E 'ExitCode|OOMKilled'   # if it ran in Docker
  dmesg -T | grep -iE 'killed process|segfault'
  {%- endif %}
  ```

  {% if scope == 'worker' -%}
  If only a worker died, the {{ here.unit }} has no exit code: use the checks below instead.

  {% endif -%}
  {% set probe %}**A liveness probe**{{ '' if here.kubernetes else ', if it has one,' }} killed it{% if was_ready == 'yes' or scope == 'worker' %} while it was busy{% else %} before it had loaded{% endif %} (exit 137 or 143, and `Unhealthy` events). {% if was_ready == 'yes' or scope == 'worker' %}Raise the probe's `timeoutSeconds` and `failureThreshold`.{% elif here.kubernetes %}Add the startup probe below.{% else %}Give it time with a startup probe.{% endif %}{% endset -%}
  {% set shm %}**/dev/shm** filled up (exit 135; `df -h /dev/shm` shows 64M). {% if here.kubernetes %}Mount an `emptyDir` with `medium: Memory` there.{% else %}Enlarge it (Docker: `--shm-size 2g`).{% endif %}{% endset -%}
  {% set memory %}**The memory limit** (`OOMKilled`, or `oom_kill` above 0 in `/sys/fs/cgroup/memory.events`). Raise it, or run fewer workers.{% endset -%}
  {% set crash %}**A crash in native code** (exit 139 or 134). Set `PYTHONFAULTHANDLER=1` to get a stack next time.{% endset -%}
  Most likely first:

  {% for suspect in ([probe, shm, memory, crash] if probe_first else [memory, crash, shm, probe] if scope == 'worker' else [memory, probe, shm, crash]) -%}
  {{ loop.index }}. {{ suspect }}
  {% endfor %}
  {%- if here.kubernetes and was_ready != 'yes' and scope != 'worker' %}
  ```yaml
  startupProbe:  # holds off the liveness probe for up to 10 minutes
    httpGet: {path: {{ here.runtime.health or '/health' }}, port: {{ here.runtime.port or 'PORT' }}}
    periodSeconds: 10
    failureThreshold: 60
  ```
  {%- endif %}
examples:
  - log: '2026-03-02T10:15:01,120 [INFO ] epollEventLoopGroup-5-1 org.pytorch.serve.wlm.WorkerThread - 9000 Worker disconnected. WORKER_MODEL_LOADED'
  - log: 'E0302 10:15:01.120044 1 python_be.cc:2415] Stub process is unhealthy and it will be restarted.'
  - log: 'ERROR 03-02 10:15:01 [multiproc_executor.py:140] Worker proc VllmWorker-1 died unexpectedly, shutting down executor.'
  - log: 'ray.exceptions.WorkerCrashedError: The worker died unexpectedly while executing this task.'
  - log: '[2026-03-02 10:15:01] Rank 0 scheduler is dead. Please check if there are relevant logs.'
  - log: 'INFO:     Child process [14] died'
  - log: 'concurrent.futures.process.BrokenProcessPool: A process in the process pool was terminated abruptly while the future was running or pending.'
  - log: 'INFO controller 7 - Actor for replica Ranker#abc crashed, marking it unhealthy immediately.'
  - log: '(EngineCore pid=61) ERROR 03-02 10:15:01 [ray_executor_v2.py:410] RayWorkerProc rank=[1] died unexpectedly, shutting down executor.'
  - log: '(APIServer pid=1) WARNING 03-02 10:15:01 [core_client.py:702] [shutdown] MPClient: engine core exited unexpectedly; starting cleanup'
  - log: '[2026-03-02 10:15:01] Subprocess scheduler_0 (pid=88) crashed with exit code -3. Triggering SIGQUIT for cleanup...'
  - log: '2026-03-02 10:15:01,120 [mlserver.parallel] WARNING - Worker with PID 31 on default inference pool stopped unexpectedly with exit code 9. Triggering worker restart...'
  - log: 'time=2026-03-02T10:15:01.120Z level=WARN source=server.go:1130 msg="llama runner process no longer running" sys=9 string="signal: killed"'
  - log: '2026/03/02 10:15:01 llama.go:430: error starting llama runner: llama runner process has terminated'
  - log: 'time=2026-03-02T10:15:01.120Z level=ERROR source=server.go:1459 msg="post predict" error="Post \"http://127.0.0.1:40111/completion\": EOF"'
near_misses:
  - '(APIServer pid=1) INFO 03-02 10:15:01 [core_client.py:655] [shutdown] MPClient: start timeout=0s'
  - '[2026-03-02 10:15:01] Subprocess scheduler_0 (pid=88) crashed with exit code -15. Triggering SIGQUIT for cleanup...'
  - '2026-03-02 10:15:01,120 [mlserver.parallel] INFO - Starting new worker with PID 32 on default inference pool...'
  - 'time=2026-03-02T10:15:01.120Z level=ERROR source=sched.go:470 msg="error loading llama server" error="llama runner process has terminated: error loading model: done_getting_tensors: wrong number of tensors"'
  - 'time=2026-03-02T10:15:01.120Z level=ERROR source=server.go:1459 msg="post predict" error="Post \"http://127.0.0.1:40111/completion\": context canceled"'
  - '2026-03-02T10:15:01,120 [INFO ] epollEventLoopGroup-5-1 org.pytorch.serve.wlm.WorkerThread - 9000 Worker disconnected. WORKER_SCALED_DOWN'
  - '[2026-03-02 10:15:01 +0000] [1] [INFO] Worker (pid:14) was sent SIGTERM!'
