id: network.dns
summary: A host name does not resolve
title: "Cannot resolve {{ host }}"
depth: 68
outage:
  fallout_of: [peer, service/kube-dns.kube-system, service/coredns.kube-system]
outbound: true
meaning: >-
  The process could not turn a host name into an address. Either the name is wrong, or the pod cannot reach cluster DNS,
  or the cluster cannot resolve outside names.
docs: https://kubernetes.io/docs/tasks/administer-cluster/dns-debugging-resolution/
signatures:
  # Cloud SDKs look for a metadata server wherever they run, and MPI and sudo for the machine's own name.
  - match: 'Temporary failure in name resolution|Name or service not known|nodename nor servname provided|No address associated with hostname|Name does not resolve'
    unless: 'metadata\.google\.internal|sudo: |IPv6 network addresses of|Using the loopback address'
  - match: 'NameResolutionError|socket\.gaierror|getaddrinfo (?:failed|ENOTFOUND|EAI_AGAIN)|ClientConnectorDNSError|UnknownHostException|failed to lookup address information'
    unless: 'metadata\.google\.internal'
  - match: 'Could(?: not|n''t) resolve (?:host|proxy)|unable to resolve host address|Temporary failure resolving ''|host not found in upstream'
    unless: 'metadata\.google\.internal'
  - match: 'lookup (?P<host>[\w.-]+)(?: on \S+)?: (?:no such host|server misbehaving|i/o timeout|(?:read|dial|write) udp)'
  - match: 'dial tcp: lookup (?P<host>[\w.-]+)'
    unless: 'metadata\.google\.internal'
  - match: 'DNS resolution failed|errors resolving \S+: \[|Name resolution failure'
details:
  - 'Failed to resolve \\?''(?P<host>[\w.-]+)'
  - 'Connection(?:Pool)?\(host=\\?''(?P<host>[\w.-]+)'
  - '(?:resolve host:|resolve host address|failure resolving|UnknownHostException:|resolution failed for|errors resolving|connect to host|Error -\d connecting to|translate host name|ENOTFOUND|EAI_AGAIN) [''‘"]?(?P<host>\w[\w.-]*\w)'
  - '(?:endpoint URL: "|for url \()https?://(?P<host>[\w.-]+)'
remedy: |
  Look up {% if host %}`{{ host }}`{% else %}the name{% endif %} and a name that must exist, from the {{ here.unit }}:

  ```sh
  {{ here.exec }}getent hosts {{ host or 'HOST' }} {% if here.kubernetes %}kubernetes.default{% else %}example.com{% endif %}
  ```

  {% if here.kubernetes -%}
  - **Neither resolves.** Allow egress to port 53, UDP and TCP, in the namespace's NetworkPolicy, and check CoreDNS:
    `kubectl get pods -n kube-system -l k8s-app=kube-dns`. With `hostNetwork`, set `dnsPolicy: ClusterFirstWithHostNet`.
  - **Only `kubernetes.default` does.** Check the spelling; a Service in another namespace is `NAME.NAMESPACE.svc`. For an
    outside name, the cluster may have no way out: set `HTTPS_PROXY` or use a mirror.
  - **Both do.** The failure comes and goes. Look for restarts or overload of CoreDNS.
  {%- else -%}
  - **Neither resolves.** Check the name servers in `/etc/resolv.conf`, and that port 53 is open. With no way out, set
    `HTTPS_PROXY` or use a mirror.
  - **Only `example.com` does.** Check the spelling. A container's or a service's name resolves only inside its own network.
  - **Both do.** The failure comes and goes. Look for restarts or overload of the name server.
  {%- endif %}
  {%- if host and ('huggingface' in host or host.endswith('hf.co')) %}

  To run without the hub, put the model on a volume, pass its path and set `HF_HUB_OFFLINE=1`.
  {%- endif %}
examples:
  - log: 'Post "http://ranker.models/v1": dial tcp: lookup ranker.models'
    facts: {host: ranker.models}
  - log: "requests.exceptions.ConnectionError: HTTPSConnectionPool(host='huggingface.co', port=443): Max retries exceeded with url: /api/models/acme/chat (Caused by NewConnectionError('Failed to establish a new connection: [Errno -3] Temporary failure in name resolution'))"
    facts: {host: huggingface.co}
  - log: "java.net.UnknownHostException: models.example.com"
    facts: {host: models.example.com}
  - log: "curl: (6) Could not resolve host: models.example.com"
    facts: {host: models.example.com}
  - log: 'ERROR Get "http://minio.storage:9000/": dial tcp: lookup minio.storage on 10.96.0.10:53: read udp 10.0.0.7:41000->10.96.0.10:53: read: connection refused'
    facts: {host: minio.storage}
  - log: "ERROR StatusCode.UNAVAILABLE: DNS resolution failed for ranker.ml:8001: C-ares status is not ARES_SUCCESS"
    facts: {host: ranker.ml}
  - log: "redis.exceptions.ConnectionError: Error -2 connecting to redis-0.redis.cache:6379. Name or service not known."
    facts: {host: redis-0.redis.cache}
  - log: 'psycopg2.OperationalError: could not translate host name "db.data" to address: Name or service not known'
    facts: {host: db.data}
near_misses:
  - "sudo: unable to resolve host vision-0: Name or service not known"
  - "[W302 10:15:01.100000000 socket.cpp:200] [c10d] The hostname of the client socket cannot be retrieved. err=-3"
