id: k8s.evicted
summary: The pod was evicted or preempted
title: "The pod was evicted: its node ran low on {{ resource }}"
depth: 88
shared: node
outage:
  alone_if: {kind: [limit, preempted]}
impact: down
meaning: >-
  Kubernetes stopped the pod, because its node ran short or went away, because it outgrew its own storage limit, or to
  make room for a pod of higher priority. The server did not crash.
docs: https://kubernetes.io/docs/concepts/scheduling-eviction/node-pressure-eviction/
signatures:
  - match: 'The node was low on resource: \[?(?P<resource>[\w-]+)|The node had condition: \[(?P<condition>\w+)'
    encloses: true
    facts: {kind: pressure}
  - match: 'Pod ephemeral local storage usage exceeds|exceeded its local ephemeral storage limit|Usage of EmptyDir volume "?(?P<volume>[\w.-]+)"? exceeds the limit'
    facts: {kind: limit}
  - match: '\bPreempted by (?:pod \S+|a pod|[\w.-]+/[\w.-]+) on node|Preempted in order to admit critical pod|preempting to accommodate a higher priority pod|Preempted to accommodate a (?:higher priority )?workload'
    any_level: true
    facts: {kind: preempted}
  - match: 'terminated in response to imminent node shutdown|Pod was rejected(?: as|:) the node is shutting down|Taint manager: deleting due to NoExecute taint|(?<!Cancelling )Marking for deletion Pod'
    depth: 78
    any_level: true
    facts: {kind: node}
  - match: '\breason[=:] ?"?(?:Evicted|Preempting|PreemptionByScheduler)\b|^Evicted: (?!Evicted pod)|eviction manager: pod .{0,200}is evicted successfully'
    depth: 76
remedy: |
  {% if kind == 'preempted' -%}
  A pod of higher priority took its place. Give the server a higher `priorityClassName` (`kubectl get priorityclass`), or add capacity.
  {%- elif kind == 'node' -%}
  Its node shut down or stopped answering. Check `kubectl get nodes`, and whether it was a spot instance. Run at least two replicas on different nodes, one of them not spot.
  {%- elif kind == 'limit' -%}
  The pod wrote more than {{ 'the `sizeLimit` of volume `' ~ volume ~ '`' if volume else 'its `ephemeral-storage` limit' }} allows. Raise that above the size of the model and its caches, or keep them on a PersistentVolume.
  {%- elif resource == 'memory' or condition == 'MemoryPressure' -%}
  The node ran short of memory, and pods that use more than they request go first. Set the memory request to the server's peak, equal to its limit. A `medium: Memory` volume counts too.
  {%- elif kind == 'pressure' and resource != 'pids' and condition != 'PIDPressure' -%}
  The node's disk filled up, usually with large images and downloaded models. Keep the model cache on a PersistentVolume, request `ephemeral-storage`, or give the node a larger disk.
  {%- else -%}
  `kubectl describe pod {{ target }}` names what ran short. Request as much memory and `ephemeral-storage` as the server uses, since pods above their requests go first.
  {%- endif %}

  To confirm that it has stopped, and to see the nodes' state:

  ```sh
  kubectl get events -A | grep -E 'Evict|Preempt'
  kubectl describe nodes | grep -E '^Name:|Pressure'
  ```
examples:
  - log: "Pod status: reason=Evicted message=The node was low on resource: ephemeral-storage. Threshold quantity: 10Gi, available: 8Gi."
    facts: {resource: ephemeral-storage}
  - log: 'Evicted: Usage of EmptyDir volume "cache" exceeds the limit "20Gi".'
    facts: {volume: cache}
  - log: "Preempted: Preempted by pod 0a1b2c3d-0000-4000-8000-000000000000 on node gpu-1"
  - log: "Pod was terminated in response to imminent node shutdown."
  - log: "Pod status: reason=Evicted restarts=0"
near_misses:
  - "WARNING 03-02 10:15:01 scheduler.py:1057] Sequence group 7 is preempted by PreemptionMode.RECOMPUTE mode because there is not enough KV cache space."
  - "0/1 nodes are available: 1 Insufficient cpu. preemption: 0/1 nodes are available: 1 No preemption victims found for incoming pod."
  - "TaintManagerEviction: Cancelling deletion of Pod ml/llm-0"
  - "Evicted 12 blocks from the prefix cache"
