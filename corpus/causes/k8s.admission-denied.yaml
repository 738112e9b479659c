id: k8s.admission-denied
summary: An admission webhook or security policy refuses the object
title: "The admission webhook {{ webhook }} {{ 'cannot be called' if problem == 'unreachable' else 'refuses the object' }}"
depth: 84
impact: down
meaning: >-
  The API server did not store the object. A webhook or security policy rejected its contents, or a webhook that must
  approve it could not be called. This is not RBAC, so no Role will help.
docs: https://kubernetes.io/docs/reference/access-authn-authz/extensible-admission-controllers/
signatures:
  - match: 'admission webhook "?(?P<webhook>[\w.-]+)"? denied the request'
    encloses: true
    facts: {problem: denied}
  - match: 'failed calling (?:admission )?webhook "?(?P<webhook>[\w.-]*\w)'
    unless: 'failing open'
    encloses: true
    facts: {problem: unreachable}
  - match: 'conversion webhook for .{0,200} failed'
    encloses: true
    facts: {problem: unreachable}
  - match: 'violates PodSecurity "?(?P<level>\w+)'
    facts: {problem: pod-security}
  - match: 'unable to validate against any (?:security context constraint|pod security policy)|PodSecurityPolicy: unable to admit pod'
    facts: {problem: constraint}
  - match: |-
      ValidatingAdmissionPolicy '?(?P<policy>[\w.-]+)'? with binding \S+ denied request
    encloses: true
    facts: {problem: denied}
  - match: 'securityContext\.\w+: Invalid value: .{1,40}(?:must be in the ranges|is not an allowed group)'
details:
  - 'https://(?P<service>[\w-]+)\.(?P<service_namespace>[\w-]+)\.svc'
  - '(?P<certificate>x509:|tls: )'
remedy: |
  {% if problem == 'unreachable' -%}
  The API server cannot call the webhook{{ ' `' ~ webhook ~ '`' if webhook else '' }}. Check that its pod is ready:

  ```sh
  kubectl get pods -n {{ service_namespace or 'WEBHOOK-NAMESPACE' }}
  kubectl describe service {{ service or 'SERVICE' }} -n {{ service_namespace or 'WEBHOOK-NAMESPACE' }}
  ```

  {% if certificate -%}
  Its certificate is not accepted. Check that cert-manager is running, that the certificate is current and that the webhook's `caBundle` matches it, then restart the webhook's pod.
  {%- else -%}
  1. **No endpoints, or refused:** its controller is down or still starting. Fix that pod first.
  2. **A time-out:** a firewall or NetworkPolicy keeps the control plane from the webhook's port.
  3. **No such Service:** the webhook's configuration outlived an uninstall. Reinstall, or delete the configuration.
  {%- endif %}
  {%- elif problem == 'pod-security' -%}
  The namespace enforces the `{{ level }}` Pod Security level, and the message lists each field to change. Replace `hostIPC` with an `emptyDir` of `medium: Memory` at `/dev/shm`, and `hostPath` with a claim. For `restricted`, give every container:

  ```yaml
  securityContext:
    runAsNonRoot: true
    allowPrivilegeEscalation: false
    capabilities: {drop: [ALL]}
    seccompProfile: {type: RuntimeDefault}
  ```
  {%- elif problem == 'constraint' -%}
  No security constraint open to the pod's service account allows it. Remove the fields that the message lists (often a fixed `runAsUser` or `fsGroup`), or ask an administrator for one that fits. On OpenShift, `oc adm policy scc-subject-review -f FILE` names it.
  {%- else -%}
  Change the manifest as the text after `denied` says. If the rule is wrong, take it to the owner of {{ '`' ~ (webhook or policy) ~ '`' if webhook or policy else 'the policy' }}.
  {%- endif %}

  To confirm without creating anything (for a Deployment, try a Pod made from its template):

  ```sh
  kubectl apply --dry-run=server -f FILE
  ```
examples:
  - log: 'Error from server: admission webhook "validation.webhook.serving.knative.dev" denied the request: validation failed: must not set the field(s): spec.template.spec.nodeSelector'
    facts: {webhook: validation.webhook.serving.knative.dev}
  - log: 'Error from server (InternalError): failed calling webhook "inferenceservice.kserve-webhook-server.defaulter": Post "https://kserve-webhook-server-service.kserve.svc:443/mutate": dial tcp 10.96.0.9:443: connect: connection refused'
    facts: {problem: unreachable, service_namespace: kserve}
  - log: 'Error from server: conversion webhook for serving.knative.dev/v1, Kind=Service failed: x509: certificate signed by unknown authority'
  - log: 'FailedCreate: Error creating: pods "llm-0" is forbidden: violates PodSecurity "baseline:latest": host namespaces (hostIPC=true)'
    facts: {level: baseline}
  - log: 'Error creating: pods "llm-" is forbidden: unable to validate against any security context constraint: [runAsUser: Invalid value: 1000]'
  - log: "Error: deployments.apps \"llm\" is forbidden: ValidatingAdmissionPolicy 'pinned-tags' with binding 'all' denied request: tag latest is not allowed"
    facts: {policy: pinned-tags}
  - log: "Error creating: spec.containers[0].securityContext.runAsUser: Invalid value: 1000: must be in the ranges: [1000700000, 1000709999]"
near_misses:
  - 'Warning: would violate PodSecurity "restricted:latest": allowPrivilegeEscalation != false'
  - 'E0302 10:15:01.120000       1 dispatcher.go:214] Failed calling webhook, failing open audit.example.com: failed calling webhook "audit.example.com": context canceled'
