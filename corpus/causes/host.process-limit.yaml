id: host.process-limit
summary: The process ran out of open files, threads or inotify watches
title: "The process ran out of {{ resource }}"
depth: 84
group_by: [resource]
meaning: >-
  The process hit a kernel limit on open files, threads or inotify watches. Either the limit is low for a server, or
  something is opened for each request and never closed.
docs: https://man7.org/linux/man-pages/man2/getrlimit.2.html
signatures:
  - match: 'inotify (?:watch|instance) limit reached|System limit for number of file watchers reached|OS file watch limit reached|limit \(\d+\) on the number of inotify'
    facts: {resource: inotify watches}
    depth: 91
  - match: '(?:inotify|fsnotify|watcher)[^\n]{0,160}(?:too many open files|no space left on device)'
    facts: {resource: inotify watches}
    depth: 91
  - match: 'Too many open files|\bEMFILE\b|received 0 items of ancdata|filedescriptor out of range in select'
    unless: 'can cause|to avoid|Consider increasing'
    facts: {resource: open files}
  - match: 'can''t start new thread|unable to create (?:new )?native thread|Thread creation failed|failed to create new OS thread|pthread_create\S* (?:has )?failed|failed to spawn thread|could not create worker thread'
    unless: 'pthread_setaffinity|interpreter shutdown'
    facts: {resource: threads}
    depth: 76
  - match: 'Resource temporarily unavailable'
    with: '\bfork|pthread|\bthread:|ThreadPoolBuildError|std::system_error|spawn (?:worker )?thread|_execute_child'
    unless: 'zmq\.error|\.recv|\.send|flock|TCPStore|DistNetworkError'
    facts: {resource: threads}
    depth: 68
remedy: |
  {% if resource == 'inotify watches' -%}
  These limits are shared by all of a user's processes on the node. Raise them there, and turn off `--reload` in production:

  ```sh
  sysctl -w fs.inotify.max_user_instances=8192 fs.inotify.max_user_watches=524288
  ```
  {%- elif resource == 'threads' -%}
  Libraries start a thread for each of the node's cores in every worker. Set `OMP_NUM_THREADS`, `OPENBLAS_NUM_THREADS` and
  `RAYON_NUM_THREADS` to the {% if here.kubernetes %}pod's CPU limit, or raise the kubelet's `podPidsLimit`{% else %}number of cores that it may use, or raise `ulimit -u` (Docker: `--pids-limit`){% endif %}. To compare use and limit{{ ', in the ' ~ here.unit ~ ' once it runs again' if here.crashed else '' }}:

  ```sh
  {{ '' if here.crashed else here.exec }}cat /sys/fs/cgroup/pids.current /sys/fs/cgroup/pids.max
  ```

  If even the first thread fails with `Operation not permitted`, an old container runtime is blocking `clone3`: upgrade it.
  {%- else -%}
  Compare use and limit, twice, a few minutes apart{{ ', in the ' ~ here.unit ~ ' once it runs again' if here.crashed else '' }}:

  ```sh
  {% set pid = 1 if here.kubernetes or here.docker else 'PID' -%}
  {{ '' if here.crashed else here.exec }}sh -c 'ls /proc/{{ pid }}/fd | wc -l; grep "open files" /proc/{{ pid }}/limits'
  ```

  If the count only grows, something leaks: often an HTTP client made for each request. If it follows the load, put
  `ulimit -n 65535` before the server's command.
  {%- endif %}
examples:
  - log: 'OSError: [Errno 28] inotify watch limit reached'
  - log: 'failed to create fsnotify watcher: too many open files'
    facts: {resource: inotify watches}
  - log: 'OSError: [Errno 24] Too many open files'
    facts: {resource: open files}
  - log: 'RuntimeError: can''t start new thread'
  - log: 'bash: fork: retry: Resource temporarily unavailable'
near_misses:
  - 'WARNING 03-02 10:15:01 utils.py:1900] Found ulimit of 4096 and failed to automatically increase. This can cause fd limit errors like `OSError: [Errno 24] Too many open files`. Consider increasing with ulimit -n'
  - 'zmq.error.Again: Resource temporarily unavailable'
