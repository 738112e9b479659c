id: k8s.volume-mount
summary: A volume cannot be bound, attached or mounted
title: "The volume {{ volume }} cannot be bound, attached or mounted"
depth: 80
impact: down
meaning: >-
  The pod cannot start without its volumes. A claim is first bound to a volume, which is then attached to the node and
  mounted; the pod stays Pending if the first step fails, and ContainerCreating if a later one does.
docs: https://kubernetes.io/docs/concepts/storage/persistent-volumes/
signatures:
  - match: '(?:MountVolume\.\w+|AttachVolume\.\w+|MapVolume\.\w+) failed for volume "?(?P<volume>[\w.-]+)'
    # A missing Secret or ConfigMap is k8s.config-missing; the others pass by themselves within seconds.
    unless: &other '(?:secret|configmap)s? "[^"]+" not found|non-existent (?:secret|config) key|failed to sync \w+ cache|"[^"]+" not registered'
    encloses: true
  - match: 'Multi-Attach error for volume "?(?P<volume>[\w.-]+)'
    depth: 82
    facts: {step: shared}
  - match: |-
      pod has unbound (?:immediate )?PersistentVolumeClaims|persistentvolumeclaims? "(?P<volume>[\w.-]+)" (?:not found|is being deleted|bound to non-existent)|didn't find available persistent volumes to bind|running PreBind plugin "VolumeBinding"
    any_level: true
    encloses: true
    facts: {step: bind}
    until: scheduled
  - match: 'failed to provision volume with StorageClass|storageclass\.storage\.k8s\.io "[^"]+" not found|no persistent volumes available for this claim and no storage class is set'
    any_level: true
    encloses: true
    facts: {step: bind}
  - match: 'exceed max volume count|PersistentVolumeClaim with the same name and ReadWriteOncePod'
    depth: 77
    until: scheduled
  - match: 'Unable to (?:attach or )?mount volumes|\bFailed(?:Mount|AttachVolume): '
    unless: *other
    depth: 75
    encloses: true
  - match: 'mount\.nfs4?: (?:access denied|Connection timed out|mounting .{1,200} failed)|\bProvisioningFailed: '
    depth: 70
details:
  - 'unmounted volumes=\[(?P<volume>[\w.-]+)'
  - 'driver name (?P<driver>[\w.-]+) not found'
  - '(?P<host_path>hostPath type check failed)'
remedy: |
  {% if step == 'shared' -%}
  The volume is `ReadWriteOnce` and still attached to another node, usually for the old pod of a rollout. Stop that pod and set `strategy: {type: Recreate}`. Replicas on several nodes need `ReadOnlyMany` or `ReadWriteMany` storage.
  {%- elif step == 'bind' -%}
  The claim has no volume. Check, in this order, that the claim exists in the pod's namespace, that its StorageClass exists (or one is the default) and its provisioner runs, and that the size and access mode are on offer.
  {%- elif driver -%}
  The CSI driver `{{ driver }}` is not running on the node. Install it, and let its DaemonSet tolerate the GPU nodes' taints.
  {%- elif host_path -%}
  The `hostPath` is missing on this node or is of another type. Create it there, or pin the pod to the nodes that have it.
  {%- else -%}
  The end of the first `FailedMount` or `FailedAttachVolume` event has the driver's own error. Most likely first:

  1. The disk is still attached to another node, or this node has reached its limit of disks.
  2. The node cannot reach the file server, or the export or bucket refuses it.
  3. The CSI driver's pod on this node is not running.
  4. `fsGroup` is changing the owner of very many files: set `fsGroupChangePolicy: OnRootMismatch`.
  {%- endif %}

  ```sh
  kubectl describe pvc -n {{ namespace or 'NAMESPACE' }}
  kubectl get storageclass,volumeattachment
  ```

  To confirm: the claim is `Bound` and `kubectl get pod {{ target }}` shows `Running`.
examples:
  - log: 'FailedMount: MountVolume.SetUp failed for volume "weights" : mount failed: exit status 32: mount.nfs: Connection refused'
    facts: {volume: weights}
  - log: 'FailedAttachVolume: Multi-Attach error for volume "pvc-0a1b" Volume is already used by pod(s) llm-0'
    facts: {step: shared}
  - log: "FailedScheduling: 0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims."
  - log: 'FailedScheduling: 0/3 nodes are available: persistentvolumeclaim "weights" not found.'
    facts: {volume: weights}
  - log: 'ProvisioningFailed: storageclass.storage.k8s.io "fast" not found'
  - log: "0/1 nodes are available: 1 node(s) exceed max volume count."
  - log: "Unable to attach or mount volumes: unmounted volumes=[weights], unattached volumes=[weights]: timed out waiting for the condition"
    facts: {volume: weights}
  - log: 'mount.nfs: access denied by server while mounting 10.0.0.4:/models'
near_misses:
  - 'FailedMount: MountVolume.SetUp failed for volume "token" : secret "hf-token" not found'
  - 'FailedMount: MountVolume.SetUp failed for volume "kube-api-access-x" : failed to sync configmap cache: timed out waiting for the condition'
  - "WaitForFirstConsumer: waiting for first consumer to be created before binding"
  - 'SuccessfulAttachVolume: AttachVolume.Attach succeeded for volume "pvc-0a1b"'
