id: host.disk-full
summary: A disk or volume is full
title: "The disk is full at {{ path }}"
depth: 90
across_models: true
meaning: >-
  A write failed for lack of space, inodes or quota. Model downloads, unpacked archives and compile caches land on the
  node's disk unless a volume is mounted for them.
docs: https://kubernetes.io/docs/concepts/storage/ephemeral-storage/
signatures:
  - match: 'No space left on device|\bENOSPC\b'
    unless: '/dev/shm|shared[ _]memory|multiprocessing/synchronize|SemLock|</torch_|inotify|file watchers|/sys/fs/cgroup'
  - match: 'Disk quota exceeded|There is not enough space on the disk|database or disk is full|ray\.exceptions\.OutOfDiskError|kind: StorageFull'
    unless: 'session key|keyring'
  - match: 'Not enough free disk space to download the file|Not enough disk space\. Needed'
    depth: 72
details:
  - '(?:No space left on device|Disk quota exceeded): ''(?P<path>/[^''\n]+)'''
  - '(?:write|mkdir|open) (?P<path>/[^\s:]+): no space left on device'
remedy: |
  Find the full file system{% if path %}, the one that holds `{{ path }}`{% endif %}:

  ```sh
  {{ here.exec }}sh -c 'df -h; df -i'
  ```

  - **A volume:** delete old models from it, or enlarge {% if here.kubernetes %}the claim or the `emptyDir`'s `sizeLimit`{% else %}it{% endif %}.
  - **`/` or `/tmp`:** that is the node's disk. Mount a volume of twice the model's size and point `HF_HOME` and `TMPDIR` at it.
  - **While pulling an image:** give the node a larger boot disk, or run `{% if here.kubernetes %}crictl rmi --prune{% else %}docker image prune{% endif %}` on it.
examples:
  - log: 'OSError: [Errno 28] No space left on device: ''/models/cache/model.safetensors'''
    facts: {path: /models/cache/model.safetensors}
  - log: 'OSError: [Errno 122] Disk quota exceeded'
  - log: 'OSError: Not enough disk space. Needed: 26.1 GiB'
near_misses:
  - 'OSError: [Errno 28] inotify watch limit reached'
  - 'RuntimeError: unable to write to file </torch_71_1402_0>: No space left on device (28)'
  - 'INFO DiskUsage.Gigabytes:41.2|#Level:Host'
