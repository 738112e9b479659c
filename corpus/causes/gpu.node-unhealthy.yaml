id: gpu.node-unhealthy
summary: A node cannot give pods all of its GPUs
title: >-
  {% if capacity %}The node can use only {{ allocatable }} of its {{ capacity }} GPUs
  {% elif rejected %}The node rejects pods, as it cannot give them their GPUs
  {% else %}The device plugin has marked {{ gpu }} unhealthy{% endif %}
depth: 74
shared: node
outage:
  unknown_fallout: 'cuda|cublas|cudnn|nccl|nvml|\bgpu'
impact: down
meaning: >-
  The device plugin tells the kubelet which GPUs are healthy. It has withdrawn some, or it is not answering, so the
  node runs fewer GPU pods than it could and may reject those that the scheduler sends. The pods are not to blame.
docs: https://kubernetes.io/docs/concepts/extend-kubernetes/compute-storage-net/device-plugins/
signatures:
  - match: '^Node lost GPUs: node=\S+ allocatable=(?P<allocatable>\d+) capacity=(?P<capacity>\d+)'
    any_level: true
  - match: 'device marked unhealthy: (?P<gpu>[\w/:-]+)'
    any_level: true
    depth: 75
details:
  - '(?P<rejected>UnexpectedAdmissionError)'
  - 'device marked unhealthy: (?P<gpu>[\w/:-]+)'
remedy: |
  Keep new pods off the node, and read its device plugin's log:

  ```sh
  kubectl cordon {{ node or 'NODE' }}
  kubectl get pods -A --field-selector spec.nodeName={{ node or 'NODE' }} | grep device-plugin
  ```

  1. On the node, run `nvidia-smi` and `dmesg -T | grep -i xid`. If {{ gpu or 'a GPU' }} is missing or has an Xid other than 13, 31, 43 and 45, drain and reboot the node.
  2. If the GPUs look well, delete the plugin's pod: it keeps a GPU marked unhealthy until it restarts.
  3. Just after a reboot, pods may be rejected because the plugin was not yet ready. Delete the failed pods.

  Uncordon it when `kubectl describe node {{ node or 'NODE' }}` shows as many GPUs under Allocatable as under Capacity.
examples:
  - log: 'Node lost GPUs: node=gpu-3 allocatable=7 capacity=8'
    facts: {allocatable: '7', capacity: '8'}
  - log: "I0302 10:15:01.120044       1 server.go:281] 'nvidia.com/gpu' device marked unhealthy: GPU-0a1b"
    facts: {gpu: GPU-0a1b}
near_misses:
  - "I0302 10:15:01.120044       1 server.go:125] Registered device plugin for 'nvidia.com/gpu' with Kubelet"
  - 'I0302 10:15:01.120044       1 health.go:160] Skipping event for Xid=31 on Device=GPU-0a1b'
