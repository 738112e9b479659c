id: k8s.image-pull
summary: The image cannot be pulled
title: "The image {{ image }} cannot be pulled"
depth: 80
impact: down
meaning: >-
  The node could not fetch the container's image, so nothing has run and there is no log. The reason is at the end of the
  first `Failed to pull image` event; the back-off messages after it only repeat that it failed.
docs: https://kubernetes.io/docs/concepts/containers/images/#imagepullbackoff
docs_by:
  docker: https://docs.docker.com/reference/cli/docker/image/pull/
signatures:
  - match: 'Failed to pull (?:and unpack )?image "?(?P<image>[\w./:@-]*\w)|PullImage (?:from image service|"[^"]+") failed'
    # A full disk is the cause, and the pull its symptom.
    unless: &full_disk 'no space left on device'
    encloses: true
  # Knative resolves tags itself, before there is a pod.
  - match: 'Unable to fetch image "(?P<image>[\w./:@-]+)"|failed to resolve image to digest'
    encloses: true
    any_level: true
    facts: {knative: "yes"}
  - match: 'Back-off pulling image "?(?P<image>[\w./:@-]*\w)'
    unless: *full_disk
    depth: 76
    encloses: true
    any_level: true
  - match: '\b(?:ImagePullBackOff|ErrImagePull|ErrImageNeverPull|InvalidImageName|ImageInspectError)\b|trying and failing to pull image'
    unless: *full_disk
    depth: 75
    encloses: true
  - match: 'Container image "(?P<image>[^"]+)" is not present with pull policy of Never|Failed to apply default image tag|Failed to inspect image "'
    encloses: true
  - match: |-
      pull access denied for (?P<image>[\w./:@-]*\w)|manifest for \S+ not found|no matching manifest for \S+ in the manifest list|failed to resolve reference "|You have reached your (?:unauthenticated )?pull rate limit|Error response from daemon: (?:manifest unknown|unauthorized|(?:Get|Head) "?https://\S+/v2/)
    encloses: true
  # Knative looks the image up before it makes a pod.
  - match: '^Condition \w+ is False: ContainerMissing\b'
    depth: 75
details:
  - '(?:pulling|pull|unpack) image "(?P<image>[\w./:@-]+)"'
  - '(?P<refused>unauthorized|access denied|authorization failed|failed to authorize|authentication required|no basic auth|403 Forbidden)'
  - '(?P<absent>: not found|manifest unknown|code = NotFound|invalid reference format|InvalidImageName)'
  - '(?P<throttled>toomanyrequests|Too Many Requests|pull rate limit|pull QPS exceeded)'
  - '(?P<unreachable>no such host|i/o timeout|connection refused|x509:|HTTP response to HTTPS|TLS handshake)'
  - '(?P<slow>context canceled|context deadline exceeded)'
  - '(?P<platform>no match for platform|no matching manifest)'
  - '(?P<never>ErrImageNeverPull|pull policy of Never)'
remedy: |
  {% set unknown = not (refused or absent or throttled or unreachable or slow or platform or never) -%}
  {% if unknown -%}
  Read the reason in {% if here.kubernetes %}`kubectl describe pod {{ target }}`{% else %}the output of `docker pull {{ image or 'IMAGE' }}`{% endif %}. Most likely first:

  {% endif -%}
  {% if platform %}- **The image is not built for the node's architecture.** Build it with `--platform`{% if here.kubernetes %}, or choose nodes by `kubernetes.io/arch`{% endif %}.
  {% elif absent or unknown %}- **The name or tag is wrong, or was never pushed.** Correct `{{ image or 'IMAGE' }}`; a name with no registry means Docker Hub.
  {% endif -%}
  {% if refused or unknown %}- **The registry wants credentials**, or hides that the repository does not exist. {% if here.kubernetes %}Make a Secret with `kubectl create secret docker-registry` in the pod's namespace and list it in `imagePullSecrets`.{% else %}Run `docker login REGISTRY`, as the user that pulls.{% endif %} For nvcr.io the user is `$oauthtoken`.
  {% endif -%}
  {% if unreachable or unknown %}- **The registry cannot be reached or is not trusted.** Check DNS, proxy and CA certificates on {{ "Knative's controller" if knative else 'the node' }}; the {{ here.unit }}'s settings do not apply.
  {% endif -%}
  {% if throttled %}- **Pulls are rate-limited.** Pull with credentials or from a mirror.
  {% endif -%}
  {% if slow %}- **The pull timed out or was cancelled.** Pre-pull a large image or mirror it nearby; with Knative, raise `serving.knative.dev/progress-deadline`.
  {% endif -%}
  {% if never %}- **`imagePullPolicy` is `Never` and the node lacks the image.** Load it there, or use `IfNotPresent`.
  {% endif -%}
  {% if knative %}- Knative's controller resolves the tag. Give a digest, or list the registry in `registries-skipping-tag-resolving` of the ConfigMap `config-deployment`.
  {% endif -%}
  {{ '\n' }}To confirm that the image exists:

  ```sh
  docker manifest inspect {{ image or 'IMAGE' }}
  ```

  {% if here.kubernetes %}The kubelet retries within five minutes; delete the pod to retry now.{% endif %}
examples:
  - log: 'Failed: Failed to pull image "registry.example.com/llm:1.4": failed to do request: dial tcp 10.0.0.9:443: connect: connection refused'
    facts: {image: "registry.example.com/llm:1.4"}
  - log: 'Revision "llm-00001" failed with message: Unable to fetch image "example.com/llm:2": failed to resolve image to digest: 401 Unauthorized'
    facts: {image: "example.com/llm:2"}
  - log: 'BackOff: Back-off pulling image "example.com/llm:2"'
  - log: "Pod status: reason=ImagePullBackOff restarts=0"
  - log: 'Container image "llm:dev" is not present with pull policy of Never'
  - log: "docker: Error response from daemon: pull access denied for acme/llm, repository does not exist or may require 'docker login'"
    facts: {image: acme/llm}
  - log: "  - reason: ContainerMissing\n    status: \"False\"\n    type: Ready"
near_misses:
  - 'Pulling: Pulling image "example.com/llm:2"'
  - "Unable to find image 'example.com/llm:2' locally"
  - "FailedToRetrieveImagePullSecret: Unable to retrieve some image pull secrets (regcred); attempting to pull the image may not succeed."
  - 'Failed to pull image "example.com/llm:2": write /var/lib/containerd/ingest/data: no space left on device'
