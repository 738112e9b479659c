id: server.start-stalled
summary: The server's start is getting no further
title: >-
  The start has stalled while {{ step }}
  {%- if done is defined and total is defined %}, at {{ done }} of {{ total }}{% endif %}
depth: 45
impact: down
meaning: >-
  The server began to start, never became ready, and has logged nothing new for a long time while its collector was
  alive. It has not failed: it is waiting for something, and may wait for ever.
docs: https://docs.vllm.ai/en/latest/usage/troubleshooting/
# No line reports it. It is found by following the server's start.
signatures: []
tables:
  suspects:
    storage: "**Slow or stuck storage.** A network volume may be throttled or have lost its server. If `cat /proc/1/io` shows `rchar` rising, it is only slow: copy the weights to a local disk first."
    memory: "**Too little memory.** Near its limit, a container spends its time dropping and rereading pages. Compare `/sys/fs/cgroup/memory.current` with `memory.max`, and raise the limit."
    download: "**A download that hangs.** A proxy or a firewall may drop the connection, or another server may hold the lock in a shared cache. Download the model beforehand, and give the server its path."
    ranks: "**Ranks that cannot reach each other.** Check that every member of the group is running, and start with `NCCL_DEBUG=INFO`. If `NCCL_P2P_DISABLE=1` lets it start, peer-to-peer access between the GPUs is broken; on several nodes, set `NCCL_SOCKET_IFNAME`."
    compiling: "**A long compilation.** If a process is using a whole core, it is only slow: give it more CPU, and keep its compile cache on a volume."
    resources: "**Resources that never come.** It asks for more GPUs or nodes than have joined. Compare the parallel sizes with what the cluster has."
    gpu: "**A stuck GPU.** If `nvidia-smi` hangs or the node's kernel log has an Xid, move the server to another node."
  likeliest:
    downloading the model: [download, storage]
    loading weights: [storage, memory, ranks]
    connecting its ranks: [ranks, gpu]
    waiting for its workers: [ranks, compiling, gpu, memory]
    waiting for resources: [resources, ranks]
    compiling: [compiling, memory, ranks]
    sizing its cache: [ranks, compiling, gpu]
    warming up: [compiling, ranks, gpu]
remedy: |
  {% if last_step %}Its last step: `{{ last_step }}`. {% endif -%}
  {% if usual %}Its last good start took {{ usual }} in all. {% else %}No earlier start shows how long it usually takes. {% endif -%}
  Most likely first:

  {% for name in likeliest.get(step or '', ['download', 'storage', 'ranks', 'memory']) -%}
  {{ loop.index }}. {{ suspects[name] }}
  {% endfor %}
  To see where a Python server waits, run `py-spy dump --pid PID` on each of its processes. If so long a silence is
  normal here, raise `WHYDOWN_STALLED_AFTER`.
examples:
  - log: |
      2026-03-02T10:15:01Z stdout F INFO 03-02 10:15:01 [api_server.py:1839] vLLM API server version 0.11.0
      2026-03-02T10:15:40Z stderr F Loading safetensors checkpoint shards:  10% Completed | 3/30 [00:20<03:00,  6.67s/it]
      2026-03-02T10:16:40Z stdout F INFO 03-02 10:16:40 [shm_broadcast.py:466] No available shared memory broadcast block found in 60 seconds.
      2026-03-02T10:26:40Z stdout F INFO 03-02 10:26:40 [shm_broadcast.py:466] No available shared memory broadcast block found in 60 seconds.
    facts: {step: waiting for its workers}
near_misses:
  - |
    2026-03-02T10:15:01Z stdout F INFO 03-02 10:15:01 [api_server.py:1839] vLLM API server version 0.11.0
    2026-03-02T10:23:40Z stderr F Loading safetensors checkpoint shards:  10% Completed | 3/30 [08:20<75:00, 166.67s/it]
    2026-03-02T10:31:40Z stderr F Loading safetensors checkpoint shards:  20% Completed | 6/30 [16:20<66:00, 166.67s/it]
