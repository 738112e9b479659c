# No image is published. Build deploy/Dockerfile, push it to your registry, and name it here.
image:
  repository: ""
  tag: ""  # The chart's appVersion by default.
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Keeps this cluster apart from others that feed the same server.
cluster: default

# With neither `url` nor `existingSecret`, the one server runs its own Postgres on a volume.
database:
  url: ""
  existingSecret: ""
  existingSecretKey: database-url
  volume:
    size: 20Gi
    storageClass: ""

# Tokens that are left empty are generated at install, and kept across upgrades.
tokens:
  admin: ""
  ingest: ""
  # More lines for the tokens file: "TOKEN scopes=read name=grafana".
  more: []
  # Replaces all of the above. Its keys are `tokens`, the file, and `ingest-token`, which that file must list.
  existingSecret: ""

# Any other setting of the server and the worker, such as WHYDOWN_KEEP_LOGS: 7d.
settings: {}
# Settings that are secret, as a container's `envFrom`.
envFrom: []

# Your own causes: the text of each file, by its name.
causes: {}

alerts:
  # The text of the alerts file. It is kept in a Secret, as receivers' URLs hold credentials.
  file: ""
  # Or a Secret with the key `alerts.yaml`.
  existingSecret: ""

server:
  # Turn it off in a cluster that only feeds a server elsewhere, and give that server's `url`.
  enabled: true
  url: ""
  replicas: 1
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 3Gi}
  nodeSelector: {}
  tolerations: []
  affinity: {}

# Classifies in pods of its own, and not beside each server.
worker:
  enabled: false
  replicas: 1
  # Adds workers, up to maxReplicas, while the oldest line has waited longer than lagSeconds.
  # A metrics adapter must serve max(whydown_lag_seconds) as the external metric of this name.
  autoscaling: {enabled: false, maxReplicas: 8, lagSeconds: 30, metric: whydown_lag_seconds}
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {memory: 2Gi}
  nodeSelector: {}
  tolerations: []
  affinity: {}

watcher:
  enabled: true
  # All by default. With some, it gets a Role in each.
  namespaces: []
  # Takes a ClusterRole.
  nodes: true
  # Also sends containers' commands and arguments, masked, so that a change to them shows.
  arguments: false
  resources:
    requests: {cpu: 50m, memory: 192Mi}
    limits: {memory: 512Mi}
  nodeSelector: {}
  tolerations: []
  affinity: {}

fluentBit:
  enabled: false
  image: fluent/fluent-bit:5.1.1
  # The most that it keeps on each node's disk while the server is away.
  bufferLimit: 2G
  # Where the kubelet's log files lead on nodes that run Docker. Empty for no such mount.
  dockerContainers: /var/lib/docker/containers
  # Also ships the NVIDIA driver's messages, Xid among them, from each node's journal.
  kernelLog: false
  resources:
    requests: {cpu: 50m, memory: 96Mi}
    limits: {memory: 512Mi}
  nodeSelector: {kubernetes.io/os: linux}
  # Every taint, since each cloud marks its GPU nodes with another.
  tolerations:
    - operator: Exists
  affinity: {}
