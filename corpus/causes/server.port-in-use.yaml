id: server.port-in-use
summary: The server cannot bind its port
title: "The server cannot bind port {{ port }}"
depth: 78
impact: down
meaning: >-
  The server cannot listen on its address, nearly always because another process already does. All containers of a pod
  share its ports, and with hostNetwork so does everything on the node.
docs: https://kubernetes.io/docs/concepts/workloads/pods/#pod-networking
signatures:
  - match: 'Address already in use|EADDRINUSE|kind: AddrInUse|Only one usage of each socket address'
  - match: 'Socket ''[^'']+'' already in use|Connection in use: \(|port is already allocated|(?:\b|_)port \d+ is (?:already )?(?:in use|occupied)'
    unless: 'trying port'
  - match: 'TorchServe is already running, please use'
    facts: {reason: pidfile}
  - match: 'bind(?:\(\.\.\) failed| on address \([^)]*\)|\(\) to \S+ failed)?:? \(?(?:\d+: )?permission denied'
    facts: {reason: privileged}
  - match: 'bind(?:\(\.\.\) failed| on address \([^)]*\))?: cannot assign requested address|BindException: Cannot assign requested address|could not bind on any address out of'
    facts: {reason: address}
  # The reason usually follows.
  - match: 'Failed to bind to (?:address|\S*:\d+)|server socket has failed to listen on any local network address|No address added out of total \d+ resolved'
    depth: 48
  - match: "couldn't bind HTTP server socket"
    depth: 60
  # Windows, of a port that it has reserved
  - match: '\[WinError 10013\]'
    with: 'bind|run_server|listen'
details:
  - '(?:bind to address|Socket|listen tcp[46]?|Bind for|addr=|bind to):? ?''?(?:\w+://)?[\w.\[\]:/]*:(?P<port>\d{2,5})\b'
  - '(?:on address|in use:|out of) \[?\(''[^'']*'', (?P<port>\d{2,5})'
  - '(?:\b|_)port:? (?P<port>\d{2,5})(?:, useIpv6| is (?:already )?(?:in use|occupied))'
tables:
  known_ports: {"11434": ollama}
  settings:
    torchserve: "TorchServe: `inference_address`, `management_address`, `metrics_address`, `grpc_inference_port` and `grpc_management_port`"
    triton: "Triton: `--http-port`, `--grpc-port` and `--metrics-port`"
    ollama: "Ollama: `OLLAMA_HOST=127.0.0.1:PORT`, for its clients too. Its service or desktop app may be serving already."
    gunicorn: "gunicorn: `--bind`"
    other: "vLLM, TGI, SGLang, llama.cpp and uvicorn: `--port`"
remedy: |
  {% if reason == 'privileged' -%}
  A process that is not root may not bind a port below 1024. Listen on 8080 and {% if here.kubernetes %}map the Service's `port` to it with
  `targetPort: 8080`{% else %}forward the low port to it (Docker: `-p {{ port or 80 }}:8080`){% endif %}.
  {%- elif reason == 'address' -%}
  The address is not one of this {{ here.unit }}'s own. Listen on `0.0.0.0`, not on {% if here.kubernetes %}a Service's or a node's address{% else %}an address that is forwarded to it{% endif %}.
  {%- elif reason == 'pidfile' -%}
  Run `torchserve --stop` first. If no TorchServe is running, delete the stale `.model_server.pid` in the temporary
  folder, and keep that folder off volumes that outlive the container.
  {%- else -%}
  See what holds {% if port %}port {{ port }}{% else %}the port{% endif %}:

  ```sh
  {% if here.kubernetes and here.crashed -%}
  kubectl debug {{ target }} -it --image=busybox -- netstat -ltn   # the pod's network outlives its container
  {%- else -%}
  {{ here.exec if here.kubernetes else '' }}ss -ltnp{% if port %} 'sport = :{{ port }}'{% endif %}
  {%- endif %}
  ```

  1. **The server is started twice**, by the image's entry point and by your command, or its last run left workers alive.
  {% if here.kubernetes -%}
  2. **A sidecar has the port.** Knative's queue-proxy takes 8012, 8013, 8022, 9090 and 9091.
  3. **`hostNetwork: true`**, with another replica on the node.
  {%- else -%}
  2. **Another program or container has the port.** `docker ps` shows those that containers publish.
  {%- endif %}

  Stop the other process, or move this one{% if here.kubernetes %} and its Service and probes{% endif %}:

  {% set server = runtime or known_ports.get(port, '') -%}
  {% for name, setting in settings.items() if not server or name == (server if server in settings else 'other') -%}
  - {{ setting }}
  {% endfor -%}
  {% if port == '29500' or (not port and runtime not in ['ollama', 'llama.cpp']) %}- torch.distributed (29500): `MASTER_PORT`, or `--master-port` for TGI{% endif %}
  {%- endif %}
examples:
  - log: |
      java.io.IOException: Failed to bind to address: http://0.0.0.0:8081
      	at org.pytorch.serve.ModelServer.initializeServer(ModelServer.java:350)
      Caused by: io.netty.channel.unix.Errors$NativeIoException: bind(..) failed: Address already in use
    facts: {port: "8081"}
  - log: "ERROR:    [Errno 98] error while attempting to bind on address ('0.0.0.0', 8000): address already in use"
    facts: {port: "8000"}
  - log: "E0302 10:15:01.100000 1 main.cc:240] failed to start GRPC service: Unavailable - Socket '0.0.0.0:8001' already in use"
    facts: {port: "8001"}
  - log: "torch.distributed.DistNetworkError: The server socket has failed to listen on any local network address. port: 29500, useIpv6: 0, code: -98, name: EADDRINUSE, message: address already in use"
    facts: {port: "29500"}
  - log: "ValueError: bootstrap_port 8998 is occupied"
    facts: {port: "8998"}
  - log: "TorchServe is already running, please use torchserve --stop to stop TorchServe."
  - log: "ERROR:    [Errno 13] error while attempting to bind on address ('0.0.0.0', 80): permission denied"
    facts: {reason: privileged, port: "80"}
  - log: "ERROR listen tcp 10.96.0.12:8080: bind: cannot assign requested address"
    facts: {reason: address}
  - log: "RuntimeError: Failed to bind to address [::]:8081; set GRPC_VERBOSITY=debug environment variable to see detailed error message."
  - log: "main: couldn't bind HTTP server socket, hostname: 127.0.0.1, port: 8080"
  - log: |
      File "C:\app\server.py", line 12, in bind_socket
        sock.bind(address)
      PermissionError: [WinError 10013] An attempt was made to access a socket in a way forbidden by its access permissions
near_misses:
  - "INFO 03-02 10:15:01 utils.py:440] Port 8000 is already in use, trying port 8001"
  - "Warning  FailedScheduling  4s  default-scheduler  running PreBind plugin: failed to bind volumes: timed out waiting for the condition"
