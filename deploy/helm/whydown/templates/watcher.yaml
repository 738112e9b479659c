{{- if .Values.watcher.enabled }}
{{- $component := list . "watcher" }}
{{- $watcher := .Values.watcher }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "whydown.metadata" $component | nindent 2 }}
spec:
  # The old and the new may overlap in a rollout, as an object that is sent twice counts once.
  replicas: 1
  selector:
    matchLabels: {{- include "whydown.selector" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "whydown.labels" $component | nindent 8 }}
      annotations:
        checksum/token: {{ sha256sum .Values.tokens.ingest }}
    spec:
      {{- include "whydown.placement" (list . $watcher) | nindent 6 }}
      {{- include "whydown.unprivileged" . | nindent 6 }}
      serviceAccountName: {{ include "whydown.name" . }}-watcher
      containers:
        - name: whydown
          args:
            - watch
            {{- range $watcher.namespaces }}
            - --namespace={{ . }}
            {{- end }}
            {{- if not $watcher.nodes }}
            - --no-nodes
            {{- end }}
            {{- if $watcher.arguments }}
            - --arguments
            {{- end }}
          {{- include "whydown.container" (list . $watcher) | nindent 10 }}
          env:
            - {name: WHYDOWN_URL, value: {{ include "whydown.url" . | quote }}}
            {{- include "whydown.collectorEnv" . | nindent 12 }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "whydown.metadata" $component | nindent 2 }}
{{- $grant := dict "root" . "component" "watcher" "verbs" (list "list" "watch") }}
{{- range uniq $watcher.namespaces }}
{{- include "whydown.grant" (merge (dict "namespace" . "resources" (list "pods" "events") "ofPods" true) $grant) }}
{{- end }}
{{- $everywhere := concat (ternary (list "pods" "events") list (empty $watcher.namespaces)) (ternary (list "nodes") list $watcher.nodes) }}
{{- if $everywhere }}
{{- include "whydown.grant" (merge (dict "resources" $everywhere "ofPods" (empty $watcher.namespaces)) $grant) }}
{{- end }}
{{- end }}
