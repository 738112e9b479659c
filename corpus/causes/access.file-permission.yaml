id: access.file-permission
summary: A file or folder cannot be read or written
title: "No permission to use {{ path }}"
depth: 72
meaning: >-
  The container's user may not read, write or run a file, or the file system is read-only. It often starts when an image
  built for root runs as another user, whose home is then `/`, or when a volume belongs to a different user.
docs: https://kubernetes.io/docs/tasks/configure-pod-container/security-context/
signatures:
  - match: '\[Errno 13\] Permission denied|PermissionError\(13,|PermissionError at (?P<path>/\S+) when downloading|\[WinError 5\] Access is denied'
    unless: &harmless >-
      Ignored error while|Will ignore error|Could not cache non-existence|Continuing without|mkdir -p failed for path|Matplotlib|\.bash_profile|\.bashrc|attempting to bind|\bbind(?:\(|: )|Failed to bind|\(publickey|code = PermissionDenied|dial tcp
  - match: 'Read-only file ?system|ReadOnlyFilesystem'
    unless: *harmless
    facts: {read_only: "yes"}
  - match: 'cannot open shared object file: Permission denied'
    depth: 86
  - match: |-
      \[Errno 1\] Operation not permitted: ['"]|(?:chown|chmod|mkdir|chgrp)\b.{0,200}: Operation not permitted
    unless: *harmless
    depth: 66
  - match: 'Permission denied \(os error 13\)|code: 13, kind: PermissionDenied|java\.nio\.file\.AccessDeniedException|\bEACCES: permission denied'
    unless: *harmless
  - match: '(?:[:;,\]] ?|\(|\berror |\bfailed )Permission denied\b(?! on resource| for (?:table|relation|schema|database))'
    unless: *harmless
    depth: 69
  - match: |-
      attempt to write a readonly database|cannot cache function .{0,100}no locator available|No usable temporary directory found|Temp directory (?:is not writable|doesn't have write)|getpwuid\(\): uid not found
    depth: 68
details:
  - |-
    (?:Permission denied|Read-only file system|not permitted): b?['"](?P<path>[^'"]{1,300})['"]
  - |-
    (?<![\w./-])(?P<path>/[\w./@+-]{1,300})['"’]?:? \(?(?:Permission denied|Read-only file system|Operation not permitted)
  - 'AccessDeniedException: (?P<path>/[\w./@+-]+)'
remedy: |
  See who the server runs as, and who owns {{ '`' ~ path ~ '`' if path else 'the path' }} or the nearest folder above it:

  ```sh
  {{ here.exec }}sh -c 'id; namei -l "{{ path or 'PATH' }}"'
  ```

  {% if read_only -%}
  The file system is read-only, through {% if here.kubernetes %}`readOnlyRootFilesystem`, a `readOnly` mount, a ConfigMap or Secret volume, or KServe's `/mnt/models`{% else %}a read-only mount, or a container's `--read-only` or `readOnlyRootFilesystem`{% endif %}. Write elsewhere.
  {%- else -%}
  {% if here.kubernetes %}For a volume, set the pod's `securityContext.fsGroup` to the server's group (on NFS and `hostPath`, change the owner instead).{% else %}Give the path to that user with `chown`, or run the server as its owner (Docker: `--user`; Kubernetes: `fsGroup`).{% endif %} For a file in the image, use `COPY --chown`, and `chmod +x` if it is a program.
  {%- endif %}

  {% if here.kubernetes -%}
  For caches, logs and temporary files, mount an `emptyDir` and point the server at it:

  ```yaml
  # in the container
  env:
    - {name: HOME, value: /scratch}
    - {name: HF_HOME, value: /scratch/huggingface}
    - {name: TMPDIR, value: /scratch}
  volumeMounts:
    - {name: scratch, mountPath: /scratch}
  # in the pod
  volumes:
    - {name: scratch, emptyDir: {}}
  ```
  {%- else -%}
  For caches, logs and temporary files, point the server at a folder that it may write:

  {{ here.env(HF_HOME='FOLDER/huggingface', TMPDIR='FOLDER') }}
  {%- endif %}
examples:
  - log: |
      Traceback (most recent call last):
        File "/app/serve.py", line 9, in <module>
          os.makedirs(cache)
      PermissionError: [Errno 13] Permission denied: '/.cache'
    facts: {path: /.cache}
  - log: "OSError: [Errno 30] Read-only file system: '/mnt/models/.locks'"
    facts: {path: /mnt/models/.locks, read_only: "yes"}
  - log: "ImportError: /opt/ops/libfast.so: cannot open shared object file: Permission denied"
  - log: "chown: changing ownership of '/data': Operation not permitted"
    facts: {path: /data}
  - log: "Error: Permission denied (os error 13)"
  - log: "java.nio.file.AccessDeniedException: /home/model-server/tmp/models"
    facts: {path: /home/model-server/tmp/models}
  - log: "java.io.FileNotFoundException: /logs/ts_log.log (Permission denied)"
    facts: {path: /logs/ts_log.log}
  - log: "ERROR open /models/asr/config.json: permission denied"
  - log: "RuntimeError: cannot cache function 'resample': no locator available for file '/opt/venv/lib/audio.py'"
near_misses:
  - "Ignored error while writing commit hash to /cache/refs/main: [Errno 30] Read-only file system: '/cache/refs/main'."
  - "mkdir -p failed for path /.config/matplotlib: [Errno 13] Permission denied: '/.config'"
  - "ERROR:    [Errno 13] error while attempting to bind on address ('0.0.0.0', 80): permission denied"
  - "git@example.com: Permission denied (publickey)."
  - "ERROR rpc error: code = PermissionDenied desc = permission denied"
