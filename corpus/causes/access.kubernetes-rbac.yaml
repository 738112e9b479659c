id: access.kubernetes-rbac
summary: The Kubernetes API refuses a request for lack of permission
title: "Kubernetes RBAC refuses {{ identity }}"
depth: 84
outbound: true
group_by: [identity]
collect: [denied]
meaning: >-
  The Kubernetes API knows who is calling, but no Role or ClusterRole bound to that identity allows the request.
  Retrying cannot help. A pod that names no service account runs as `default`, which may do almost nothing.
docs: https://kubernetes.io/docs/reference/access-authn-authz/rbac/
signatures:
  - match: |-
      User "?(?P<identity>[^"\n]{1,300}?)"? cannot (?P<verb>\w+) resource "?(?P<resource>[\w./-]+)"? in API group "?(?P<api_group>[\w.-]*)"? (?:in the namespace "?(?P<scope>[a-z0-9-]+)|at the cluster scope)
    any_level: true
    encloses: true
  - match: |-
      User "(?P<identity>[^"\s]+)" cannot (?P<verb>\w+) path "(?P<url_path>/[\w./-]*)"
    any_level: true
  # Before Kubernetes 1.12.
  - match: |-
      User "(?P<identity>[^"\s]+)" cannot (?P<verb>\w+) (?:all )?(?P<resource>[a-z0-9]+)(?:\.(?P<api_group>[a-z0-9.-]+))?(?P<subresource>/[\w-]+)? (?:in (?:the namespace|project) "(?P<scope>[a-z0-9-]+)"|at the cluster scope|in the cluster)
    any_level: true
  # A line cut short gives no rule: a guess at the scope would grant too much.
  - match: |-
      (?:forbidden: User "?|User "(?=system:))(?P<identity>[^"\s]+)"? cannot \w+
    depth: 78
    any_level: true
  - match: |-
      user "(?P<identity>[^"\s]+)" \(groups=[^)]*\) is attempting to grant RBAC permissions not currently held|is forbidden: attempt to grant extra privileges
    facts: {escalation: "yes"}
    any_level: true
  # The kubelet's own API, and kube-rbac-proxy.
  - match: |-
      Forbidden \(user=(?P<identity>[^,\s]+), verb=(?P<verb>\w+), resource=(?P<resource>\w*), subresource(?:\(s\))?=\[?(?P<subresource>\w*)
  # client-go prints this when it cannot decode the 403 of a watch.
  - match: |-
      (?:: unknown|the server does not allow access to the requested resource) \((?P<method>get|post|put|patch|delete) (?P<resource>[a-z0-9]+)(?:\.(?P<api_group>[a-z0-9.-]+))?(?: [\w.:-]+)?\)
    depth: 74
    any_level: true
  # The Python, Java and Rust clients, when the response's body is not in the log.
  - match: |-
      (?:ApiException|ForbiddenException): \(403\)|Exception when calling \w+Api->\w+: \(403\)
    with: 'kubernetes|Audit-Id|(?:V1\w*|CustomObjects)Api'
    depth: 70
  - match: |-
      io\.kubernetes\.client\.[\w.]*ApiException: Forbidden|Configured service account doesn't have access|kube.{0,200}reason: "Forbidden", code: 403
    depth: 70
details:
  - 'Failed to (?P<watching>watch)\b'
derive:
  # "VERB [GROUP/]RESOURCE[/SUBRESOURCE] [in NAMESPACE]" or "VERB /URL"; the remedy parses it.
  denied: >-
    {%- if url_path -%}
    {{ verb | lower }} {{ url_path }}
    {%- elif resource and (verb or method) -%}
    {{ (verb or ('watch' if watching else {'post': 'create', 'put': 'update'}.get(method | lower, method))) | lower }}
    {{ api_group ~ '/' if api_group else '' }}{{ resource }}{{ '/' ~ subresource.strip('/') if subresource else '' }}{{ ' in ' ~ scope if scope else '' }}
    {%- endif -%}
tables:
  # Every other API group has a dot in its name, which tells "GROUP/RESOURCE" from "RESOURCE/SUBRESOURCE".
  dotless_groups: [apps, autoscaling, batch, extensions, policy]
remedy: |
  {%- set who = identity or 'system:serviceaccount:' ~ (namespace or 'NAMESPACE') ~ ':SERVICE-ACCOUNT' -%}
  {%- set account = who.split(':') if who.startswith('system:serviceaccount:') and who.count(':') == 3 else none -%}
  {%- set role = (account[2] ~ '-' ~ account[3] if account else who | replace(':', '-') | replace('@', '-') | replace('/', '-') | lower) ~ '-access' -%}
  {#- Templates may not change a list, so the rules travel as lines of text: "NAMESPACE GROUP RESOURCE VERB", with "-" for none. -#}
  {%- set table -%}
  {%- for item in denied or [] -%}
  {%- set words = item.split() -%}
  {%- set path = words[1].split('/') -%}
  {%- set grouped = path | length == 3 or (path | length == 2 and ('.' in path[0] or path[0] in dotless_groups)) -%}
  {%- set key = (words[3] if words | length > 3 else '-') ~ ' ' ~ ('- ' ~ words[1] if words[1].startswith('/') or not grouped else path[0] ~ ' ' ~ path[1:] | join('/')) -%}
  {{ key }} {{ words[0] }};{{ key ~ ' watch;' if words[0] == 'list' else '' }}
  {%- endfor -%}
  {%- endset -%}
  {%- set rows = (table.split(';') | select | unique | sort | join(' ')).split() | batch(4) | list -%}
  {%- if identity == 'system:anonymous' -%}
  The client sent no credentials. Do not grant `system:anonymous` anything: load the pod's service account token
  (`config.load_incluster_config()`, `rest.InClusterConfig()`) and check that `automountServiceAccountToken` is not `false`.
  {%- elif rows -%}
  Grant {{ '`' ~ identity ~ '`' if identity else 'the service account' }} what it was refused. Review this, save it as `rbac.yaml` and run `kubectl apply -f rbac.yaml`; no restart is needed.

  ```yaml
  {% for where, granted in rows | groupby(0) -%}
  {%- set kind = 'ClusterRole' if where == '-' else 'Role' -%}
  {%- set place = '' if where == '-' else '\n  namespace: "' ~ where ~ '"' -%}
  {{ '' if loop.first else '---\n' }}apiVersion: rbac.authorization.k8s.io/v1
  kind: {{ kind }}
  metadata:
    name: "{{ role }}"{{ place }}
  rules:
  {%- for group, in_group in granted | groupby(1) -%}
  {%- for name, verbs in in_group | groupby(2) -%}
  {%- if name.startswith('/') -%}
  {{ '\n' }}  - nonResourceURLs: ["{{ name }}"]
  {%- else -%}
  {{ '\n' }}  - apiGroups: ["{{ '' if group == '-' else group }}"]
      resources: ["{{ name }}"]
  {%- endif -%}
  {{ '\n' }}    verbs: ["{{ verbs | map(attribute=3) | join('", "') }}"]
  {%- endfor -%}
  {%- endfor -%}
  {{ '\n' }}---
  apiVersion: rbac.authorization.k8s.io/v1
  kind: {{ kind }}Binding
  metadata:
    name: "{{ role }}"{{ place }}
  roleRef:
    apiGroup: rbac.authorization.k8s.io
    kind: {{ kind }}
    name: "{{ role }}"
  subjects:
  {%- if account -%}
  {{ '\n' }}  - kind: ServiceAccount
      name: "{{ account[3] }}"
      namespace: "{{ account[2] }}"
  {%- else -%}
  {{ '\n' }}  - kind: User
      apiGroup: rbac.authorization.k8s.io
      name: "{{ who }}"
  {%- endif -%}
  {{ '\n' }}
  {%- endfor -%}
  ```

  {% if not identity -%}
  The log names neither the caller nor the scope. Take the account from `kubectl get pod {{ target }} -o jsonpath='{.spec.serviceAccountName}'`, and use a Role if it works in one namespace only.{{ ' ' }}
  {%- endif -%}
  {%- if rows | selectattr(3, 'eq', 'list') | list -%}
  `watch` stands beside each `list` because informers need both; drop it for a client that only lists.{{ ' ' }}
  {%- endif -%}
  {%- if account and account[3] == 'default' -%}
  Every pod of `{{ account[2] }}` that names no service account gains these rights, so give the workload its own account afterwards.{{ ' ' }}
  {%- endif -%}
  If `{{ role }}` exists from an earlier fix, add these rules to it, since `apply` replaces the old ones.

  {% set check = rows[0] -%}
  {%- set parts = check[2].split('/') -%}
  To confirm, this prints `no` now and `yes` afterwards:

  ```sh
  kubectl auth can-i {{ check[3] }} {{ check[2] if check[2].startswith('/') else parts[0] ~ ('' if check[1] == '-' else '.' ~ check[1]) ~ (' --subresource=' ~ parts[1] if parts | length > 1 else '') ~ (' --all-namespaces' if check[0] == '-' else ' -n ' ~ check[0]) }} --as={{ who }}
  ```
  {%- else -%}
  {{ 'The caller tried to grant rights that it does not hold itself. Have a cluster administrator apply the roles, or give the caller the rights that the message lists.' if escalation else "The log does not say what was refused. Log the body of the 403, which names the verb and the resource, then add them to a Role bound to the caller." }}

  To see what it may do now:

  ```sh
  kubectl auth can-i --list -n {{ namespace or 'NAMESPACE' }} --as={{ who }}
  ```
  {%- endif %}
examples:
  - log: |
      E0302 10:15:01.120000       1 reflector.go:150] failed to list *v1beta1.InferenceService: inferenceservices.serving.kserve.io is forbidden: User "system:serviceaccount:ml:router" cannot list resource "inferenceservices" in API group "serving.kserve.io" in the namespace "models"
    facts: {identity: "system:serviceaccount:ml:router", verb: list, resource: inferenceservices, scope: models}
  - log: |
      W0302 10:15:01.120000       1 reflector.go:539] failed to list *v1.Node: nodes is forbidden: User "system:serviceaccount:ml:router" cannot list resource "nodes" in API group "" at the cluster scope
    facts: {resource: nodes}
  - log: |
      Error from server (Forbidden): pods "llm-0" is forbidden: User "ana@example.com" cannot get resource "pods/log" in API group "" in the namespace "ml"
    facts: {identity: ana@example.com, resource: pods/log}
  - log: 'ERROR scrape failed: forbidden: User "system:serviceaccount:ops:scraper" cannot get path "/metrics"'
    facts: {url_path: /metrics}
  - log: 'Error: deployments.apps "llm" is forbidden: User "system:serviceaccount:ml:scaler" cannot update deployments.apps/scale in the namespace "ml"'
    facts: {verb: update, api_group: apps, scope: ml}
  - log: 'Error: secrets is forbidden: User "system:serviceaccount:ml:default" cannot list reso'
  - log: 'Error: roles.rbac.authorization.k8s.io "ray" is forbidden: user "ci" (groups=["system:authenticated"]) is attempting to grant RBAC permissions not currently held:'
    facts: {identity: ci}
  - log: 'ERROR kubelet answered: Forbidden (user=system:serviceaccount:ops:agent, verb=get, resource=nodes, subresource=stats)'
    facts: {subresource: stats}
  - log: 'E0302 10:15:01.120000       1 reflector.go:138] Failed to watch *v1.Deployment: unknown (get deployments.apps)'
    facts: {resource: deployments, api_group: apps}
  - log: |
      kubernetes.client.exceptions.ApiException: (403)
      Reason: Forbidden
  - log: 'io.kubernetes.client.openapi.ApiException: Forbidden'
near_misses:
  - 'Error creating: pods "llm-0" is forbidden: exceeded quota: gpus, requested: requests.nvidia.com/gpu=2, used: requests.nvidia.com/gpu=0, limited: requests.nvidia.com/gpu=1'
  - 'Error creating: pods "llm-0" is forbidden: violates PodSecurity "baseline:latest": host namespaces (hostIPC=true)'
  - 'error: You must be logged in to the server (Unauthorized)'
  - 'E0302 10:15:01.120000       1 reflector.go:138] Failed to watch *v1.Pod: the server is currently unable to handle the request (get pods)'
