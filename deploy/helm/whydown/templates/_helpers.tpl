{{- define "whydown.name" -}}
{{- ternary .Release.Name (printf "%s-whydown" .Release.Name) (contains "whydown" .Release.Name) | trunc 50 | trimSuffix "-" -}}
{{- end -}}

{{/* YAML reads an unquoted 20261226 as a number, which would print as 2.0261226e+07. */}}
{{- define "whydown.text" -}}
{{- kindIs "string" . | ternary . (toJson .) -}}
{{- end -}}

{{/* Not empty if the database is external. */}}
{{- define "whydown.external" -}}
{{- if or .Values.database.url .Values.database.existingSecret }}yes{{ end -}}
{{- end -}}

{{- define "whydown.tokensSecret" -}}
{{- .Values.tokens.existingSecret | default (printf "%s-tokens" (include "whydown.name" .)) -}}
{{- end -}}

{{- define "whydown.url" -}}
{{- .Values.server.url | default (printf "http://%s.%s.svc:8400" (include "whydown.name" .) .Release.Namespace) | trimSuffix "/" -}}
{{- end -}}

{{/* These take the root and a component's name. */}}
{{- define "whydown.selector" -}}
app.kubernetes.io/name: whydown
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "whydown.labels" -}}
{{ include "whydown.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
whydown.io/exclude: "true"
{{- end -}}

{{- define "whydown.metadata" -}}
name: {{ include "whydown.name" (first .) }}-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "whydown.labels" . | nindent 2 }}
{{- end -}}

{{/* What every pod's spec has. Takes the root and the component's values. */}}
{{- define "whydown.placement" -}}
# A Service named whydown would otherwise set WHYDOWN_PORT to a URL.
enableServiceLinks: false
imagePullSecrets: {{ toJson (first .).Values.imagePullSecrets }}
nodeSelector: {{ toJson (last .).nodeSelector }}
tolerations: {{ toJson (last .).tolerations }}
affinity: {{ toJson (last .).affinity }}
{{- end -}}

{{- define "whydown.unprivileged" -}}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- end -}}

{{- define "whydown.confined" -}}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
{{- end -}}

{{/* Takes the root and the component's values. */}}
{{- define "whydown.container" -}}
{{- $root := first . -}}
image: {{ printf "%s:%s" $root.Values.image.repository (include "whydown.text" ($root.Values.image.tag | default $root.Chart.AppVersion)) | quote }}
imagePullPolicy: {{ $root.Values.image.pullPolicy }}
resources: {{ toJson (last .).resources }}
{{ include "whydown.confined" . }}
{{- end -}}

{{- define "whydown.collectorEnv" -}}
- {name: WHYDOWN_CLUSTER, value: {{ include "whydown.text" .Values.cluster | quote }}}
- name: WHYDOWN_TOKEN
  valueFrom:
    secretKeyRef: {name: {{ include "whydown.tokensSecret" . }}, key: ingest-token}
{{- end -}}
