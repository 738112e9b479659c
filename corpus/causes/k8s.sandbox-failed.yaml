id: k8s.sandbox-failed
summary: The pod's sandbox or network cannot be set up
title: "The network plugin {{ plugin }} cannot set up the pod"
depth: 78
shared: node
impact: down
meaning: >-
  Before any container starts, the node makes a sandbox and has its network plugin give it an address. That failed, so the
  pod stays in ContainerCreating. The fault is the node's or the network's, not the model server's.
docs: https://kubernetes.io/docs/concepts/extend-kubernetes/compute-storage-net/network-plugins/
signatures:
  - match: 'Failed (?:to )?create pod sandbox|\bFailedCreatePodSandBox\b|\bCreatePodSandboxError\b|RunPodSandbox (?:from runtime service|for .{0,300}) failed|Failed to create sandbox for pod'
    # These tails have causes of their own.
    unless: 'no runtime for "|RuntimeHandler "|failed to find runtime handler|RuntimeClass "|no space left on device|too many open files|OOM-killed'
    encloses: true
  - match: 'failed to set ?up (?:network for sandbox|sandbox container)|failed to create pod network sandbox|networkPlugin cni failed to set up pod'
    encloses: true
  - match: 'failed to assign an IP address to container|no IP addresses available in range set'
  - match: '\bNetworkPluginNotReady\b|cni plugin not initialized|cni config uninitialized'
    depth: 75
details:
  - 'plugin type="(?P<plugin>[\w-]+)"'
  - '(?P<addresses>failed to assign an IP|no IP addresses available|range is full|No available IP|IP pool exhausted)'
  - '(?P<pause>failed to get sandbox image)'
remedy: |
  {% if addresses -%}
  The node or its subnet has no free pod address. Add addresses (a larger subnet or pod range; on EKS, prefix delegation), or move pods to other nodes.
  {%- elif pause -%}
  The node cannot pull its `pause` image. Let it reach that registry, or point the runtime's sandbox image at a mirror.
  {%- else -%}
  Check the network plugin's pod{{ ' (`' ~ plugin ~ '`)' if plugin else '' }} on the same node. Restart it if it is not ready or if the message says `Unauthorized`; if there is none, its DaemonSet may not tolerate the node's taints.
  {%- endif %}

  ```sh
  kubectl get pod {{ target }} -o wide
  kubectl get pods -A -o wide --field-selector spec.nodeName=NODE
  ```

  If one node alone fails, `kubectl cordon NODE` and delete the pod, so that it starts elsewhere. To confirm: the pod has an IP.
examples:
  - log: 'FailedCreatePodSandBox: Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "0a1b": plugin type="calico" failed (add): dial tcp 10.96.0.1:443: connect: connection refused'
    facts: {plugin: calico}
  - log: 'ERROR networkPlugin cni failed to set up pod "llm-0_ml" network: open /run/flannel/subnet.env: no such file or directory'
  - log: "add cmd: failed to assign an IP address to container"
  - log: "NetworkNotReady: network is not ready: container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady"
near_misses:
  - "SandboxChanged: Pod sandbox changed, it will be killed and re-created."
  - 'Failed to create pod sandbox: failed to get sandbox runtime: no runtime for "nvidia" is configured'
