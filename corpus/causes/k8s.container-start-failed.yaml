id: k8s.container-start-failed
summary: The runtime cannot start the container
title: "The runtime cannot run {{ command }} in the container"
depth: 72
impact: down
meaning: >-
  The image is on the node, but the container runtime could not start its first process or a hook failed. The server
  never ran, so the reason is in the pod's events and not in its log.
docs: https://kubernetes.io/docs/tasks/inject-data-application/define-command-argument-container/
signatures:
  - match: |-
      \bexec: "(?P<command>[^"]{1,200})": (?:executable file not found|stat .{0,200}no such file|permission denied|is a directory)
    unless: 'OCI runtime exec failed|probe (?:failed|errored)'
    with: 'container|OCI runtime|runc|StartError'
    facts: {problem: command}
  - match: |-
      exec user process caused:? "?(?:no such file|permission denied)|^exec (?P<command>/\S+): (?:no such file or directory|permission denied)|\[FATAL tini \(\d+\)\] exec \S+ failed: (?:No such file|Permission denied)|executable file `?\S+ not found in \$PATH|Error(?: response from daemon)?: .{0,100}no command specified
    facts: {problem: command}
  - match: |-
      no runtime for "(?P<handler>[\w.-]+)" is configured|RuntimeClass "[\w.-]+" not found|RuntimeHandler "[\w.-]+" not supported|failed to find runtime handler|unknown or invalid runtime name|Unknown runtime specified
    facts: {problem: runtime}
  - match: |-
      container has runAsNonRoot and image (?:will run as root|has non-numeric user)|runAsUser breaks non-root policy|unable to find user \S+: no matching entries in passwd
    facts: {problem: user}
  - match: '\bFailedPostStartHook\b|\bPostStartHookError\b|PostStartHook failed'
    encloses: true
    facts: {problem: hook}
  - match: 'error mounting "[^"]+" to rootfs|failed to prepare subPath for volumeMount|invalid mount config for type'
    facts: {problem: mount}
  # Wrappers: any telling message in their tail is deeper.
  - match: 'OCI runtime (?:create|start) failed|failed to create (?:containerd|shim) (?:task|container)|\b(?:RunContainerError|CreateContainerError|ContainerCannotRun)\b|reason=(?:Init:)?StartError\b|Error: failed to start container'
    unless: 'exec format error'
    depth: 70
  - match: '(?:line )?\d+: exec: (?P<command>[\w./-]+): not found|python[\d.]*: can''t open file ''[^'']+'': \[Errno 2\]'
    facts: {problem: command}
remedy: |
  {% if problem == 'command' -%}
  The image cannot run {{ '`' ~ command ~ '`' if command else 'its command' }}. Most likely first:

  1. {% if here.kubernetes %}`command` replaces the image's entry point. Put flags in `args`, one word per item.{% else %}What follows the image's name is taken for the command. Put Docker's own options before the name.{% endif %}
  2. The program is not in the image or not on its `PATH` (`python` may be `python3`), or a volume hides it.
  3. A script lacks `chmod +x`, has Windows line endings, or names an interpreter that the image lacks.

  ```sh
  docker inspect IMAGE | grep -A4 -E '"(Entrypoint|Cmd)"'
  ```
  {%- elif problem == 'runtime' -%}
  {% if here.kubernetes %}The pod's `runtimeClassName` must appear in `kubectl get runtimeclass`, and the node's runtime must know its handler.{% else %}The runtime must appear under `Runtimes` in `docker info`.{% endif %} For `nvidia`, install the NVIDIA Container Toolkit on the node, then:

  ```sh
  sudo nvidia-ctk runtime configure --runtime={% if here.kubernetes %}containerd  # or docker, crio{% else %}docker{% endif %}
  sudo systemctl restart {% if here.kubernetes %}containerd{% else %}docker{% endif %}
  ```
  {%- elif problem == 'user' -%}
  Set `securityContext.runAsUser` to a number other than 0, or give the image a numeric `USER`. The kubelet cannot check a user's name against `runAsNonRoot`.
  {%- elif problem == 'hook' -%}
  The `postStart` hook failed, which kills the container. It runs alongside the entry point, so it must wait for the server before calling it.
  {%- elif problem == 'mount' -%}
  A mount does not fit. Check that its source and `subPath` exist, and that a file is not mounted over a folder or the reverse.
  {%- else -%}
  The last clause of the message{% if here.kubernetes %} in `kubectl describe pod {{ target }}`{% endif %} is the reason. Most likely first: a wrong `command`, a mount that does not fit, a failing NVIDIA hook (try `nvidia-smi` on the node), or a memory limit with no unit or in `m`.
  {%- endif %}

  To confirm: `{% if here.kubernetes %}kubectl logs {{ target }}{% else %}docker logs CONTAINER{% endif %}` shows the server's first lines.
examples:
  - log: 'Failed: Error: failed to create containerd task: OCI runtime create failed: unable to start container process: exec: "--model": executable file not found in $PATH: unknown'
    facts: {command: --model}
  - log: 'Error: OCI runtime create failed: unable to start container process: exec: "/app/run.sh": permission denied: unknown'
    facts: {command: /app/run.sh}
  - log: "exec /app/run.sh: no such file or directory"
  - log: 'FailedCreatePodSandBox: Failed to create pod sandbox: rpc error: code = Unknown desc = failed to get sandbox runtime: no runtime for "nvidia" is configured'
    facts: {handler: nvidia}
  - log: "Failed: Error: container has runAsNonRoot and image will run as root"
  - log: "FailedPostStartHook: PostStartHook failed"
  - log: 'Error: error mounting "/var/lib/kubelet/conf" to rootfs at "/etc/serve.yaml": not a directory'
  - log: "Pod status: reason=RunContainerError restarts=2"
  - log: '/entrypoint.sh: line 49: exec: tritonserver: not found'
near_misses:
  - "exec /usr/bin/python3: exec format error"
  - 'OCI runtime exec failed: exec failed: unable to start container process: exec: "curl": executable file not found in $PATH: unknown'
  - "Started: Started container server"
