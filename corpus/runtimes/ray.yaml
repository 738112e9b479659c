name: ray
prefixes:
  # vLLM names its own processes in the same way.
  - match: '\((?!APIServer|ApiServer|EngineCore|VllmWorker|Worker_[A-Z]{2})(?P<rank>[^()\n]{0,120}?pid=\d+[^()\n]{0,60}|raylet[^()\n]{0,40})\)(?: |$)'
harmless:
  - 'There are some potential root causes\. \(1\)$'
  - 'is over 95% full'
symptoms:
  - {match: 'The actor died (?:because of an error raised in its creation task|unexpectedly before finishing)', fatal: true}
  - {match: 'The deployment failed to start \d+ times in a row', fatal: true}
  - {match: "Exception in [Rr]eplica.*the replica will be stopped", fatal: true}
  - {match: 'RayTaskError(?:\(\w+\))?: +ray::'}
  - {match: '^RuntimeError: Traceback \(most recent call last\)', alone: 'no'}
  - {match: 'ray\.exceptions\.(?:RayActorError|ActorDiedError)'}
