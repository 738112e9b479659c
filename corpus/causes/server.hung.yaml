id: server.hung
summary: The server is running, but makes nothing of the requests that it holds
title: "The server has hung{% if running is defined %} with {{ running }} request{{ '' if running == '1' else 's' }} running{% endif %}"
depth: 45
impact: down
outage:
  fallout_of: [gpu.hardware-fault, gpu.node-unhealthy]
meaning: >-
  The server has requests in hand, and has reported no tokens or nothing at all for a long time while its collector was
  alive. Its HTTP side may go on answering health probes, so Kubernetes may never restart it.
docs: https://docs.vllm.ai/en/latest/usage/troubleshooting/
# No line reports it. It is found by following the server's statistics.
signatures: []
details:
  - 'Running: (?P<running>[1-9]\d*) reqs'
  - '(?:Waiting|Pending): (?P<waiting>[1-9]\d*) reqs'
remedy: |
  A restart brings it back. First run `py-spy dump --pid PID` on the engine's processes (`gdb -p PID` for a native server)
  and `nvidia-smi`, as the restart takes the evidence with it.
  {% if pod %}
  ```sh
  kubectl delete pod {{ target }}
  ```
  {% endif %}
  Most likely first:

  1. **One rank is stuck, and the others wait for it.** Some GPUs sit at 100% and one at 0%. Start with `NCCL_DEBUG=INFO`, and look for an Xid in the node's kernel log.
  2. **One request stops the engine**, such as a grammar or JSON schema that takes minutes to compile, or a huge image. Look at the last requests before it stopped.
  3. **The process is frozen or starved.** `ps -o stat` shows `T` for stopped and `D` for stuck on storage; a container at its memory limit does little but page.

  So that it is restarted the next time, use a {% if here.kubernetes %}liveness probe{% else %}health check{% endif %} that generates a token.
examples:
  - log: |
      INFO 03-02 10:15:01 [loggers.py:127] Engine 000: Avg prompt throughput: 90.6 tokens/s, Avg generation throughput: 410.2 tokens/s, Running: 24 reqs, Waiting: 0 reqs
      INFO 03-02 10:15:11 [loggers.py:127] Engine 000: Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 0.0 tokens/s, Running: 24 reqs, Waiting: 3 reqs
      INFO 03-02 10:15:21 [loggers.py:127] Engine 000: Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 0.0 tokens/s, Running: 24 reqs, Waiting: 5 reqs
      INFO 03-02 10:17:21 [loggers.py:127] Engine 000: Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 0.0 tokens/s, Running: 24 reqs, Waiting: 9 reqs
    facts: {running: 24}
near_misses:
  - |
    INFO 03-02 10:15:01 [loggers.py:127] Engine 000: Avg prompt throughput: 90.6 tokens/s, Avg generation throughput: 410.2 tokens/s, Running: 24 reqs, Waiting: 0 reqs
    INFO 03-02 10:15:11 [loggers.py:127] Engine 000: Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 0.0 tokens/s, Running: 0 reqs, Waiting: 0 reqs
    INFO 03-02 10:45:11 [loggers.py:127] Engine 000: Avg prompt throughput: 0.0 tokens/s, Avg generation throughput: 0.0 tokens/s, Running: 0 reqs, Waiting: 0 reqs
