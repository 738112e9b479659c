id: k8s.crash-loop
summary: The container keeps restarting
title: "The container keeps exiting with code {{ exit_code }}"
depth: 15
impact: down
meaning: >-
  The container ends and the kubelet starts it again, waiting longer each time, up to five minutes. This is a symptom:
  the cause is in the log of the run that ended.
docs: https://kubernetes.io/docs/tasks/debug/debug-application/debug-running-pod/
signatures:
  - match: 'Back-off (?:\S+ )?restarting failed container'
    any_level: true
  - match: '\bCrashLoopBackOff\b'
  - match: 'terminated: (?:reason=Error )?exit_code=(?!0\b|143\b)(?P<exit_code>\d+)'
    depth: 16
  - match: 'Pod status: reason=(?:Init:)?Error\b|Job has reached the specified backoff limit'
    depth: 14
  - match: 'Pod status: reason=Running ready=0 restarts=(?:[3-9]|\d\d+)\b'
details:
  - '\bexit_code=(?P<exit_code>\d+)'
tables:
  exit_codes:
    "0": Code 0 means that the command finished. Keep the server in the foreground (for TorchServe, `--foreground`).
    "2": Code 2 usually means a wrong command-line argument.
    "126": Code 126 means that the command is not executable.
    "127": Code 127 means that the command, or a library that it needs, was not found.
    "137": "Code 137 is SIGKILL: a failed liveness probe, the memory limit, or a shutdown that outlasted its grace period."
remedy: |
  Read the log of the run that ended, since the current one may not have failed yet:

  ```sh
  kubectl logs {{ target }} --previous{{ ' -c ' ~ container if container else '' }} > previous.log
  whydown scan previous.log
  ```

  {% if exit_code and exit_code in exit_codes %}{{ exit_codes[exit_code] }}

  {% endif -%}
  If the log is empty, `kubectl describe pod {{ target }}` shows which container ended (it may be an init container), its exit code and any failed probe.
  If this began with a rollout, `kubectl rollout undo` brings the last version back.
examples:
  - log: "BackOff: Back-off restarting failed container server in pod llm-0_ml(0a1b)"
  - log: "Pod status: reason=CrashLoopBackOff restarts=3"
  - log: "Container server terminated: reason=Error exit_code=1 memory_limit=8Gi"
    facts: {exit_code: "1"}
  - log: "Pod status: reason=Init:Error restarts=1"
  - log: 'llm-0   0/1     Running     12 (7m51s ago)   151m'
near_misses:
  - 'llm-0   1/1     Running     12 (7m51s ago)   151m'
  - 'llm-0   0/1     Running     1 (20s ago)   1m'
  - "Container server terminated: reason=Error exit_code=143"
  - "Container storage-initializer terminated: reason=Completed exit_code=0"
  - 'BackOff: Back-off pulling image "example.com/llm:2"'
