name: ray
prefixes:
  # vLLM names its own processes in the same way.
  - match: '\((?!APIServer|ApiServer|EngineCore|VllmWorker|Worker_[A-Z]{2})(?P<rank>[^()\n]{0,120}?pid=\d+[^()\n]{0,60}|raylet[^()\n]{0,40})\)(?: |$)'
  # Its signal handler logs each frame as an error.
  - {match: '\[\d{4}-\d\d-\d\d [\d:,]+ E \d+ \d+\] (?:\(\w+\) )?logging\.cc:\d+: +(?=(?:PC: )?@ )', level: info}
  # The raylet, the GCS and the core of each worker
  - match: '\[\d{4}-\d\d-\d\d [\d:,]+ (?P<level>[DIWEFC]) \d+ \d+\] (?:\(\w+\) )?(?:(?P<voice>[\w.]+:\d+): )?'
  # Serve's controller, proxies and replicas
  - match: '(?P<level>DEBUG|INFO|WARNING|ERROR|CRITICAL) \d{4}-\d\d-\d\d [\d:,]+ (?P<voice>[\w.-]+) (?:[\w.-]+ ){1,2}-- '
starts:
  # `serve start` prints it too, and deploys nothing.
  - '^Started (?P<image>Serve) in namespace "'
ready:
  - {match: "^Application '[^']+' is ready", cue: ' is ready'}
  - "^Deployed app '[^']+' successfully"
  - '^Finished initializing replica\.'
stops:
  - 'Got KeyboardInterrupt, shutting down\.\.\.'
stops_silently: true
traffic:
  # A replica's line. The proxy logs the request too, but only to a file of its own.
  answered:
    - cue: '-- (\S+ )?POST /'
      match: 'POST /\S* [23]\d\d [\d.]+ms'
  refused:
    - cue: ' 4\d\d \d+\.\dms'
      match: 'POST /\S* 4\d\d [\d.]+ms'
  failed:
    - cue: ' 5\d\d \d+\.\dms'
      match: 'POST /\S* 5\d\d [\d.]+ms'
harmless:
  - 'There are some potential root causes\. \(1\)$'
  - 'is over 95% full'
  - '^\[state-dump\]'
  - 'Failed to establish connection to the (?:event\+)?metrics exporter agent'
symptoms:
  - {match: 'has been marked dead because the detector has missed too many heartbeats', fatal: true}
  - {match: '\bReplica.{1,200} failed health check, stopping it', fatal: true}
  - {match: 'The actor died (?:because of an error raised in its creation task|unexpectedly before finishing)', fatal: true}
  - {match: 'The deployment failed to start \d+ times in a row', fatal: true}
  - {match: "Exception in [Rr]eplica.*the replica will be stopped", fatal: true}
  - {match: 'RayTaskError(?:\(\w+\))?: +ray::'}
  - {match: '^RuntimeError: Traceback \(most recent call last\)', alone: 'no'}
  - {match: 'ray\.exceptions\.(?:RayActorError|ActorDiedError)'}
  - {match: '^\*\*\* SIGTERM received at time=', alone: 'no'}
cues:
  - ' 5\d\d \d+\.\dms'
  - ',\d{3} [EFC] \d+ \d+\] '
excused:
  # Both end by themselves once the cluster has grown.
  - 'replicas that have taken more than \d+s to be scheduled'
  - 'Failed to (?:schedule|route) request after \d+ attempts'
