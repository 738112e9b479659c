id: k8s.probe-failed
summary: A health probe keeps failing
title: "The {{ probe_kind | lower }} probe keeps failing"
depth: 25
impact: down
meaning: >-
  The kubelet's health check gets no good answer. A failing readiness probe takes the pod out of its Service; a failing
  liveness or startup probe restarts the container. Model servers often open their port only after the model has loaded.
docs: https://kubernetes.io/docs/tasks/configure-pod-container/configure-liveness-readiness-startup-probes/
signatures:
  - match: '\bfailed (?P<probe_kind>liveness|startup) probe'
    any_level: true
    encloses: true
    # The kubelet's kill explains the exit code 137 and the interrupted shutdown that follow.
    depth: 43
    facts: {killed: "yes"}
  - match: '\b(?P<probe_kind>Liveness) probe (?:failed|errored)'
    encloses: true
    until: ready
  - match: '\b(?P<probe_kind>Startup) probe (?:failed|errored)'
    depth: 13
    encloses: true
    until: ready
  - match: '\b(?P<probe_kind>Readiness) probe (?:failed|errored)'
    depth: 12
    encloses: true
    until: ready
  # The kubelet's own log, which has these as information.
  - match: 'Probe failed"? probeType="?(?P<probe_kind>Liveness|Startup)'
    any_level: true
    encloses: true
  - match: 'Probe failed"? probeType="?(?P<probe_kind>Readiness)'
    depth: 12
    encloses: true
    until: ready
details:
  - '(?:Get \\?"https?://|dial tcp )(?:[\w.-]+|\[[\w:]+\]):(?P<port>\d+)'
  - ' probe=(?P<probe>\S.{0,200})'
  - 'probe failed with statuscode: (?P<status>\d+)'
  - '(?P<closed>connection refused)'
  - '(?P<slow>deadline exceeded|Client\.Timeout|timed out|i/o timeout)'
remedy: |
  {% if probe %}The probe is `{{ probe }}`. {% endif %}Read the server's log first: `kubectl logs {{ target }}{{ '' if (probe_kind or '') | lower == 'readiness' else ' --previous' }}`. If it shows no error, most likely first:

  {% if status == '400' and runtime in ['', 'torchserve'] -%}
  - **TorchServe wants a token,** for `/ping` too, and answers 400 without one. Use a `tcpSocket` probe, or `--disable-token-auth` if something in front of it authenticates callers.
  {% elif status in ['401', '403', '404', '405'] -%}
  - **The probe asks for the wrong path**, or one that needs a token: it got {{ status }}.
  {% elif slow -%}
  - **The server is too busy to answer.** `timeoutSeconds` is 1 by default. Raise it and `failureThreshold`, and keep inference off the thread that answers the probe.
  {% endif -%}
  - **The model is still loading.** Add a startup probe, which holds the other two back, with time for the slowest load.
  - **The port or address is wrong.** The server must listen on `0.0.0.0`, not `127.0.0.1`, at the probe's port.
  {% if not slow -%}
  - **The server stalls under load.** Raise `timeoutSeconds`, which is 1 by default.
  {% endif -%}
  {{ '\n' }}```yaml
  startupProbe:
    httpGet: {path: {{ here.runtime.health or '/health' }}, port: {{ port or here.runtime.port or 'PORT' }}}
    periodSeconds: 10
    failureThreshold: 90  # 15 minutes
  ```

  To confirm: `kubectl get pod {{ target }} -w` turns ready and its restart count stands still.
examples:
  - log: "Killing: Container server failed liveness probe, will be restarted probe=http-get /health delay=10s period=10s failures=3"
    facts: {probe_kind: liveness, probe: "http-get /health delay=10s period=10s failures=3"}
  - log: 'Unhealthy: Liveness probe failed: Get "http://10.0.0.7:8000/health": dial tcp 10.0.0.7:8000: connect: connection refused'
  - log: 'Unhealthy: Readiness probe failed: Get "http://10.0.0.7:8000/health": context deadline exceeded (Client.Timeout exceeded while awaiting headers)'
  - log: "Unhealthy: Startup probe failed: HTTP probe failed with statuscode: 503"
    facts: {status: "503"}
  - log: 'I0302 10:15:01.120000    812 prober.go:107] "Probe failed" probeType="Liveness" pod="ml/llm-0" containerName="server" probeResult="failure"'
  - log: '"Probe failed" probeType="Readiness" pod="ml/llm-0" containerName="server" probeResult="failure"'
near_misses:
  - "Liveness:   http-get http://:8000/health delay=10s timeout=1s period=10s #success=1 #failure=3"
  - "Killing: Stopping container server"
  - "aggressive probe error (failed 202 times): dial tcp 127.0.0.1:8080: connect: connection refused"
