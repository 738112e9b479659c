{{- if .Values.worker.enabled }}
{{- $component := list . "worker" }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "whydown.metadata" $component | nindent 2 }}
spec:
  {{- if not .Values.worker.autoscaling.enabled }}
  replicas: {{ int .Values.worker.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "whydown.selector" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "whydown.labels" $component | nindent 8 }}
      annotations: {{- include "whydown.backendChecksum" . | nindent 8 }}
    spec:
      {{- include "whydown.backendPod" (list . .Values.worker) | nindent 6 }}
      containers:
        - name: whydown
          args: [worker]
          {{- include "whydown.container" (list . .Values.worker) | nindent 10 }}
          {{- include "whydown.backendSettings" . | nindent 10 }}
{{- with .Values.worker.autoscaling }}
{{- if .enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "whydown.metadata" $component | nindent 2 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ (include "whydown.metadata" $component | fromYaml).name }}
  minReplicas: {{ int $.Values.worker.replicas }}
  maxReplicas: {{ int .maxReplicas }}
  metrics:
    - type: External
      external:
        metric: {name: {{ quote .metric }}}
        target: {type: Value, value: {{ quote .lagSeconds }}}
{{- end }}
{{- end }}
{{- end }}
