id: network.connection-failed
summary: A connection to another service failed
title: "Cannot connect to {{ host }}"
depth: 54
outage:
  fallout_of: [peer]
outbound: true
meaning: >-
  A call to another service was refused, cut off or never answered. A refusal means that nothing listens there; a timeout
  usually means that a policy or firewall drops the packets.
docs: https://kubernetes.io/docs/tasks/debug/debug-application/debug-service/
signatures:
  # Left out: probes, a server's own processes losing each other, and cloud SDKs looking for a metadata server.
  - match: 'Connection refused|ConnectionRefusedError|ECONNREFUSED|Connect call failed|target machine actively refused|curl: \(7\) '
    unless: &not-outbound 'probe (?:failed|errored)|\bnccl|gloo|c10d|TCPStore|torch/distributed|\.ts\.sock|WorkerThread|Text Generation server|multiprocessing/|169\.254\.169\.254|metadata\.google\.internal'
    facts: {how: refused}
  - match: 'Network is unreachable|No route to host|Host is unreachable|NoRouteToHostException'
    unless: *not-outbound
    facts: {how: unreachable}
  - match: 'Connect(?:ion)? timed out|ConnectTimeout(?:Error|Exception)?[:(]|Connect timeout on endpoint|Connection to \S+ timed out|dial tcp \S+ i/o timeout|TLS handshake timeout|handshake operation timed out|ETIMEDOUT'
    unless: *not-outbound
    facts: {how: timeout}
  - match: 'Read timed out|ReadTimeout(?:Error)?(?:[:(]|$)|Read timeout on endpoint|The read operation timed out|Client\.Timeout exceeded while|Timeout was reached|curl: \(28\)|upstream timed out|APITimeoutError'
    unless: *not-outbound
    depth: 52
    facts: {how: slow}
  - match: '(?:Get|Post|Put|Head|Patch) \\?"https?://\S+: (?:context deadline exceeded|net/http: request canceled)'
    unless: *not-outbound
    depth: 50
  - match: '(?:Get|Post|Put|Head|Patch) \\?"https?://\S+: EOF'
    cue: ': EOF'
    unless: *not-outbound
    depth: 50
  - match: 'Connection aborted\.|Connection broken: |Remote end closed connection without response|ServerDisconnectedError|Server disconnected without sending|peer closed connection without sending complete|Recv failure: Connection|read tcp \S+ read: connection reset'
    unless: *not-outbound
    depth: 50
    facts: {how: reset}
  - match: 'Error while reading from \S+:\d+ ?:|ConnectionError: Connection closed by server'
    depth: 50
    facts: {how: reset}
  - match: 'Unable to connect to proxy|Cannot connect to proxy|proxyconnect tcp'
    depth: 56
    facts: {how: proxy}
  # Wrappers, whose reason is often cut off.
  - match: 'Failed to establish a new connection|Cannot connect to host \S+ ssl|All connection attempts failed|Could not connect to the endpoint URL|failed to connect to all addresses|Failed to connect to \S+ port \d+|Couldn''t connect to server|APIConnectionError|tcp connect error|upstream connect error or disconnect'
    unless: *not-outbound
    depth: 50
  - match: '(?:Unable|Failed) to connect to (?:Redis server: )?[\w.-]+(?:/[\w.<>]*)?:\d+|Timeout (?:reading from \S+:\d+|connecting to server)'
    unless: *not-outbound
    depth: 50
  - match: 'couldn''t connect to ''https?://(?P<host>[\w.-]+)|error sending request for url \('
    unless: 'offline mode is enabled|outgoing traffic has been disabled'
    depth: 50
  - match: 'Failed to connect to GCS (?:at|within)|Unable to connect to GCS'
    depth: 50
  - match: 'The connection to the server \S+ was refused|Error 111 connecting to'
    facts: {how: refused}
  - match: 'Max retries exceeded with url|http(?:x|core)\.ConnectError|IncompleteRead\(\d+ bytes read|dial tcp \S+ connect: |Unable to connect to the server: |ClientConnectorError'
    depth: 44
    unless: 'probe (?:failed|errored)|169\.254\.169\.254|metadata\.google\.internal|too many \d+ error responses'
  - match: 'error happened while trying to locate the files? on the Hub'
    unless: 'offline mode is enabled|outgoing traffic has been disabled'
    depth: 44
details:
  - 'Connection(?:Pool)?\(host=\\?''(?P<host>[\w.-]+)\\?'', port=(?P<port>\d+)'
  - '(?:dial tcp[46]?|connect to host|ECONNREFUSED|ETIMEDOUT|EHOSTUNREACH|ipv4:|GCS at(?: address)?|Connection (?:refused|timed out):) ?/?(?P<host>[\w.-]+)(?:/(?P<address>[\d.]+))?:(?P<port>\d+)'
  # redis-py, Jedis, Lettuce, Redisson, OkHttp, Apache HttpClient and the Postgres JDBC driver.
  - '(?:connect(?:ing|ion)? to(?: Redis server:| https?:/)?|reading from) ?/?(?P<host>[\w.-]+)(?:/(?P<address>[\d.]+)|/<unresolved>)?:(?P<port>\d+)'
  - '(?:read|write) tcp[46]? \S+->(?P<host>[\d.]+):(?P<port>\d+)'
  - 'connection to server at "(?P<host>[\w.-]+)"(?: \((?P<address>[\d.]+)\))?, port (?P<port>\d+)'
  - '(?:ServerSelectionTimeoutError|AutoReconnect): (?P<host>[\w.-]+):(?P<port>\d+): '
  - 'Failed to connect to (?P<host>[\w.-]+) port (?P<port>\d+)'
  - 'Connect call failed \(''(?P<host>[\w.:-]+)'', (?P<port>\d+)'
  - '(?:endpoint URL: "|for url \(|(?:Get|Post|Put|Head|Patch) \\?")(?P<scheme>https?)://(?P<host>[\w.-]+)(?::(?P<port>\d+))?'
remedy: |
  {% if host in ['localhost', '127.0.0.1', '0.0.0.0', '::1'] -%}
  The caller looks for the peer {% if here.kubernetes %}in its own pod{% else %}on its own machine, or in its own container if it has one{% endif %}. If it should be there, it is still starting or has died: read its log, and make the caller wait
  until it is ready. If it runs elsewhere, point the caller at its {% if here.kubernetes %}Service{% else %}name (from Docker, the machine is `host.docker.internal`){% endif %}.
  {%- elif how == 'refused' -%}
  Nothing listens at that address. Check that {% if here.kubernetes %}the peer has ready pods (`kubectl get endpointslices -n NAMESPACE`), that the
  Service's `targetPort` is right,{% else %}the peer is running, that the port is right and published,{% endif %} and that the peer listens on `0.0.0.0` and not on `127.0.0.1`.
  {%- elif how == 'slow' -%}
  The peer was too slow to answer. Check its load and its log, then raise the caller's timeout.
  {%- elif how == 'reset' -%}
  The peer, or a proxy on the way, dropped the connection. Check whether the peer restarted at that time, then the idle
  timeouts of load balancers between the two, then whether one side speaks TLS and the other does not.
  {%- elif how == 'proxy' -%}
  The proxy cannot be reached. Check `HTTP_PROXY` and `HTTPS_PROXY`, and put `{% if here.kubernetes %}.svc,.cluster.local,{% endif %}localhost` in `NO_PROXY`.
  {%- else -%}
  Check in turn that the address is right and the peer is up, that no {% if here.kubernetes %}NetworkPolicy or {% endif %}firewall blocks egress, and whether
  outside hosts need `HTTPS_PROXY`.{% if here.kubernetes %} With Istio, calls fail until the sidecar is up, and always from init containers.{% endif %}
  {%- endif %}
  {%- if host and ('huggingface' in host or host.endswith('hf.co')) %}

  For a slow link to the hub, set `HF_HUB_DOWNLOAD_TIMEOUT=120`. To run without it, put the model on a volume, pass its
  path and set `HF_HUB_OFFLINE=1`.
  {%- endif %}

  To confirm:

  ```sh
  {{ here.exec }}python -c "import socket; socket.create_connection(('{{ host or 'HOST' }}', {{ port or {'http': 80, 'https': 443}.get(scheme, 'PORT') }}), 5)"
  ```
examples:
  - log: "requests.exceptions.ConnectionError: HTTPConnectionPool(host='features.ml', port=6566): Max retries exceeded with url: /get (Caused by NewConnectionError('Failed to establish a new connection: [Errno 111] Connection refused'))"
    facts: {host: features.ml, port: "6566", how: refused}
  - log: "OSError: [Errno 101] Network is unreachable"
  - log: 'ERROR Get "https://10.96.0.1:443/api": dial tcp 10.96.0.1:443: i/o timeout'
    facts: {host: 10.96.0.1, how: timeout}
  - log: "requests.exceptions.ReadTimeout: HTTPSConnectionPool(host='huggingface.co', port=443): Read timed out. (read timeout=10)"
    facts: {how: slow}
  - log: 'ERROR Post "http://ranker.ml/v1/models/ranker:predict": context deadline exceeded'
  - log: "requests.exceptions.ConnectionError: ('Connection aborted.', ConnectionResetError(104, 'Connection reset by peer'))"
  - log: "urllib3.exceptions.ProxyError: ('Unable to connect to proxy', OSError('no answer'))"
  - log: 'botocore.exceptions.EndpointConnectionError: Could not connect to the endpoint URL: "http://minio.storage:9000/models"'
    facts: {host: minio.storage, port: "9000"}
  - log: "OSError: We couldn't connect to 'https://huggingface.co' to load this file"
    facts: {host: huggingface.co}
  - log: "ConnectionError: Failed to connect to GCS at address ray-head.ml:6379 within 5 seconds."
  - log: 'The connection to the server localhost:8080 was refused - did you specify the right host or port?'
  - log: 'requests.exceptions.ConnectionError: Max retries exceeded with url: /a'
  - log: "huggingface_hub.errors.LocalEntryNotFoundError: An error happened while trying to locate the file on the Hub and we cannot find the requested files in the local cache."
  - log: 'redis.exceptions.ConnectionError: Error 111 connecting to redis.cache.svc.cluster.local:6379. Connection refused.'
    facts: {host: redis.cache.svc.cluster.local, port: "6379", how: refused}
  - log: "redis.exceptions.ConnectionError: Error while reading from redis:6379 : (104, 'Connection reset by peer')"
    facts: {host: redis, how: reset}
  - log: 'redis.exceptions.TimeoutError: Timeout reading from redis.cache:6379'
    facts: {host: redis.cache}
  - log: 'psycopg.OperationalError: connection to server at "db.data" (10.96.0.9), port 5432 failed: Connection refused'
    facts: {host: db.data, address: 10.96.0.9, port: "5432"}
  - log: 'pymongo.errors.ServerSelectionTimeoutError: mongo.data:27017: [Errno 111] Connection refused (configured timeouts: connectTimeoutMS: 20000.0ms)'
    facts: {host: mongo.data}
  - log: 'ERROR cache: read tcp 10.0.0.7:41000->10.96.0.9:6379: read: connection reset by peer'
    facts: {host: 10.96.0.9, port: "6379"}
  - log: 'redis.clients.jedis.exceptions.JedisConnectionException: Failed to connect to redis.cache:6379.'
    facts: {host: redis.cache}
  - log: 'io.lettuce.core.RedisConnectionException: Unable to connect to redis.cache/<unresolved>:6379'
    facts: {host: redis.cache}
  - log: 'io.netty.channel.AbstractChannel$AnnotatedConnectException: Connection refused: redis.cache.svc/10.96.0.9:6379'
    facts: {host: redis.cache.svc, address: 10.96.0.9}
  - log: 'org.apache.http.conn.HttpHostConnectException: Connect to features.ml:80 [features.ml/10.96.0.9] failed: Connection refused'
    facts: {host: features.ml}
  - log: 'Error: connect ETIMEDOUT 10.96.0.9:6379'
    facts: {host: 10.96.0.9, how: timeout}
near_misses:
  - 'Warning  Unhealthy  4s (x9 over 2m)  kubelet  Readiness probe failed: Get "http://10.0.0.7:8000/health": dial tcp 10.0.0.7:8000: connect: connection refused'
  - "BrokenPipeError: [Errno 32] Broken pipe"
  - "ConnectionResetError: [Errno 104] Connection reset by peer"
  - "RuntimeError: [gloo/transport/tcp/pair.cc:799] connect [10.0.0.8]:4100: Connection refused"
