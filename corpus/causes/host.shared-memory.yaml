id: host.shared-memory
summary: /dev/shm is too small or unusable
title: "{% if evidence == 'sigbus' %}The process died of a bus error, probably because /dev/shm is full{% else %}/dev/shm is too small or unusable{% endif %}"
depth: 92
across_models: true
meaning: >-
  A container's /dev/shm is 64 MiB unless a volume replaces it. Triton's Python backend, NCCL, vLLM and PyTorch pass
  tensors between processes through it. When it fills, they fail with "No space left on device" or die of SIGBUS.
docs: https://kubernetes.io/docs/concepts/storage/volumes/#emptydir
signatures:
  - match: 'Unable to initialize shared memory key|Failed to increase the shared memory pool size'
  - match: 'Error while creating shared memory segment|failed to extend /dev/shm/|posix_fallocate failed : No space left|Error while attaching to shared memory segment'
    any_level: true
  - match: 'Insufficient space in /dev/shm|Not enough space (?:in|on) /dev/shm|exceeds /dev/shm size|insufficient shared memory \(shm\)|workers are out of shared memory'
  - match: 'unable to write to file </torch_|unable to (?:open|allocate) shared memory ?(?:object|\(shm\))|unable to (?:resize file|mmap \d+ bytes from file) </torch_'
    unless: 'Too many open files|No such file or directory'
  - match: 'No space left on device'
    with: '/dev/shm|shared[ _]memory|multiprocessing/synchronize|SemLock|shm_open|shm_broadcast'
  - match: 'Function not implemented|Permission denied|Read-only file system'
    with: 'multiprocessing/(?:synchronize|shared_memory)|shm_open'
    depth: 84
  - match: '(?<![\w-])(?<!PCIe )Bus error\b'
    unless: '\bAER\b|pcieport'
    facts: {evidence: sigbus}
    depth: 66
  - match: '(?:signal:? |Signals\.|was sent |killed by |received |caught )SIGBUS|SIGBUS (?:received|\(0x|\(@0x)|^SIGBUS: '
    facts: {evidence: sigbus}
    depth: 66
  - match: '\b(?:with|by|to|caught|received|got|on|fatal) signal[ :(]+7\b|Signal \(7\) received|signal:? 7 \(SIG'
    facts: {evidence: sigbus}
    depth: 66
    any_level: true
  - match: 'Worker with pid \d+ was terminated due to signal 7\b|was sent code 135\b'
    any_level: true
    facts: {evidence: sigbus}
    depth: 66
  - match: 'exit(?:ed)?(?: with)?[ _]?(?:code|status)[ :=("]+(?:135|-7)\b(?!\.\d)|returncode[ :=(]+(?:135|-7)\b(?!\.\d)|with return code[ :=(]+(?:135|-7)\b(?!\.\d)|terminated with (?:135|-7)\b(?!\.\d)|Exited \(135\)'
    facts: {evidence: sigbus}
    depth: 66
    any_level: true
  - match: 'boost::interprocess::bad_alloc'
    depth: 80
details:
  - '\bshm=(?P<shm>\w[\w.]*)'
remedy: |
  {% if here.kubernetes -%}
  {% if shm and shm != 'default' %}/dev/shm is {{ shm }} now: raise its `sizeLimit`.{% else %}Mount a memory-backed volume at /dev/shm.{% endif %}
  What it holds counts towards the container's memory limit.

  ```yaml
  spec:
    containers:
      - name: {{ container or 'server' }}
        volumeMounts:
          - {name: shm, mountPath: /dev/shm}
    volumes:
      - name: shm
        emptyDir:
          medium: Memory
          sizeLimit: {% if shm and shm != 'default' %}SIZE  # twice {{ shm }}, to begin with{% else %}2Gi{% endif %}
  ```
  {%- else -%}
  Enlarge /dev/shm. What it holds counts as memory in use.

  - **Docker:** `--shm-size 2g`, or `shm_size: 2gb` in Compose.
  {%- if not here.docker %}
  - **Kubernetes:** mount an `emptyDir` with `medium: Memory` there.
  - **No container:** `sudo mount -o remount,size=SIZE /dev/shm`.
  {%- endif %}
  {%- endif %}

  To confirm: `{{ here.exec }}df -h /dev/shm` shows 64M, or is nearly full.
  {%- if evidence == 'sigbus' %}
  If it has room, the other cause of a bus error is a memory-mapped model file that was truncated or whose volume went away.
  {%- endif %}
examples:
  - log: 'E0302 10:15:01.120044 1 model_lifecycle.cc:642] failed to load ''ranker'' version 1: Internal: Unable to initialize shared memory key ''triton_python_backend_shm_region_3'' to requested size (67108864 bytes). Error: No space left on device'
  - log: 'llm-0:71:71 [0] misc/shmutils.cc:72 NCCL WARN Error: failed to extend /dev/shm/nccl-a1B2c3 to 9637892 bytes'
  - log: 'RuntimeError: Insufficient space in /dev/shm: 160 MiB required, 64 MiB free.'
  - log: 'RuntimeError: unable to write to file </torch_71_1402_0>: No space left on device (28)'
  - log: |
      Traceback (most recent call last):
        File "/usr/lib/python3.11/multiprocessing/synchronize.py", line 57, in __init__
          sl = self._semlock = _multiprocessing.SemLock(
      OSError: [Errno 28] No space left on device
  - log: |
      Traceback (most recent call last):
        File "/usr/lib/python3.11/multiprocessing/synchronize.py", line 57, in __init__
          sl = self._semlock = _multiprocessing.SemLock(
      OSError: [Errno 38] Function not implemented
  - log: 'Bus error (core dumped)'
  - log: 'torch.multiprocessing.spawn.ProcessExitedException: process 1 terminated with signal SIGBUS'
  - log: 'ERROR shard-manager: text_generation_launcher: Shard process was signaled to shutdown with signal 7 rank=1'
  - log: '[2026-03-02 10:15:01 +0000] [1] [WARNING] Worker with pid 14 was terminated due to signal 7'
  - log: 'Container server terminated: reason=Error exit_code=135 memory_limit=8Gi shm=default image=registry.example/asr:1 restarts=3'
    facts: {shm: default}
  - log: 'error: boost::interprocess::bad_alloc'
near_misses:
  - 'I0302 10:15:01.120044 1 python_be.cc:2104] Shared memory configuration is shm-default-byte-size=1048576,shm-growth-byte-size=1048576'
  - 'INFO 03-02 10:15:01 [shm_broadcast.py:466] No available shared memory broadcast block found in 60 seconds.'
  - 'UserWarning: resource_tracker: There appear to be 1 leaked shared_memory objects to clean up at shutdown'
  - 'OSError: [Errno 28] No space left on device: ''/models/cache/model.safetensors'''
  - 'pcieport 0000:00:1c.0: PCIe Bus Error: severity=Corrected, type=Physical Layer'
