{{/* A read-only role for a component's account, and its binding. With no `namespace` they are cluster-wide. */}}
{{- define "whydown.grant" }}
{{- $account := printf "%s-%s" (include "whydown.name" .root) .component }}
{{- $name := printf "%s:%s" .root.Release.Namespace $account }}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name | quote }}
  {{- with .namespace }}
  namespace: {{ . | quote }}
  {{- end }}
  labels: {{- include "whydown.labels" (list .root .component) | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: {{ toJson .resources }}
    verbs: {{ toJson .verbs }}
  {{- if .ofPods }}
  # What a pod's earlier revisions were, and which Service leads to it.
  - {apiGroups: [apps], resources: [replicasets, controllerrevisions], verbs: {{ toJson .verbs }}}
  - {apiGroups: [""], resources: [services], verbs: [list]}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name | quote }}
  {{- with .namespace }}
  namespace: {{ . | quote }}
  {{- end }}
  labels: {{- include "whydown.labels" (list .root .component) | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name | quote }}}
subjects:
  - {kind: ServiceAccount, name: {{ $account }}, namespace: {{ .root.Release.Namespace | quote }}}
{{- end -}}
