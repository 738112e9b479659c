# kubectl's output, the statements that whydown makes of pods and Events, and client-go.
cues:
  - '\b(Warning|Normal)[ \t]+[a-z]+[ \t]'
  - 'State:[ \t]+(Terminated|Waiting)|Status:[ \t]+Failed'
  - '  (terminated|waiting):\s'
  - '^[^\n]{0,200}(Reason|Exit Code|Message):  '
  - '\d/\d+ +(Init:)?(Pending|PodInit|ContainerC|Crash|Image|OOM|Evicted|Create|RunC|Invalid|Unexpected|Start|OutOf|ContainerS)'
  - '0/\d+ +Running +[1-9]'
  - 'status"?: +["'']?(False|Unknown)["'']?,?\s|type"?: +"?\w*(Failure|Failed|Pressure|Unavailable|Degraded)"?,?\s'
  - '(Ready|Available|Progressing)  +(False|Unknown)  +\w|Failure  +True  +\w'
prefixes:
  - {match: 'Container \S+ (?:terminated|waiting|spec): |Pod status: |Node lost GPUs: ', keep: true, from_kubernetes: true}
scheduled:
  - 'Successfully assigned \S+ to '
  - '^Pod is scheduled$'
ready:
  - '^Pod is ready$'
stops:
  - '^Pod (?:is being deleted|has finished)$'
status:
  - '^Pod (?P<phase>created|is not ready)$'
  - '^Container \S+ spec: (?P<spec>.*)'
  - &setup '^Container \S+ is set up with: (?P<setup>.*)'
  - '^Revision (?:is numbered (?P<number>\d+)|left the (?P<pruned>history))$'
  - '^Pod status: reason=(?P<pending>Pending|ContainerCreating|PodInitializing)\b'
  - '^Pod has done its (?P<completed>work)$'
  - '^Pod has (?P<succeeded>succeeded)$'
  - {match: '^Status: +(?P<completed>Succeeded)\s*$', cue: succeeded}
  # The cluster autoscaler, and Karpenter.
  - '(?P<node_coming>pod triggered scale-up|Pod should schedule on)'
fatal:
  - '^Container \S+ terminated: '
  - 'Back-off restarting failed container'
  - 'failed (?:liveness|startup) probe, will be restarted'
  - '^Pod status: reason=OOMKilled'
harmless:
  - *setup
  - 'the object has been modified; please apply your changes'
  - 'too old resource version'
  - 'resourceVersion for the provided (?:watch|list) is too old'
  - 'The event in requested index is outdated and cleared'
  - 'due to client-side throttling'
  - 'Throttling request took'
  - 'Neither --kubeconfig nor --master was specified'
  - '^Container \S+ terminated: (?:reason=\w+ )?exit_code=(?:0|143)\b'
  - 'failed to sync (?:configmap|secret) cache'
  - 'FailedToRetrieveImagePullSecret|Unable to retrieve some image pull secrets'
  - 'kube-root-ca\.crt"? not registered'
  - 'skip schedule deleting pod'
  - 'Failed calling webhook, failing open'
  - 'aggressive probe error'
symptoms:
  # A controller that is told to stop says so at error level.
  - {match: '(?:err="|error: |: )context canceled"?$', unless: 'timed out waiting for llama', alone: 'no'}
  - {match: 'finished without leader elect', alone: 'no'}
  - {match: 'timed out waiting for (?:cache to be synced|the condition"?$)'}
  - '^Condition \w+(?: is False: | is Unknown: | is True: )'
errors:
  - '\bPod was rejected: |Allocate failed due to |\bUnexpectedAdmissionError\b|Container failed with: |Initial scale was never achieved'
excused:
  # It may only be starting.
  - '^Condition \w+ is (?:Unknown: |False: (?:ContainersNot|MinimumReplicasUnavailable))'
