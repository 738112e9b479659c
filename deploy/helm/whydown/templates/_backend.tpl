{{/* What the server and the worker share. */}}

{{- define "whydown.backendChecksum" -}}
checksum/settings: {{ list .Values.alerts .Values.database.url | toJson | sha256sum }}
{{- end -}}

{{- define "whydown.backendSettings" -}}
envFrom: {{ toJson .Values.envFrom }}
env:
  - {name: WHYDOWN_TOKENS_FILE, value: /etc/whydown/tokens/tokens}
  {{- if include "whydown.external" . }}
  - name: WHYDOWN_DATABASE_URL
    valueFrom:
      secretKeyRef:
        name: {{ .Values.database.existingSecret | default (printf "%s-database" (include "whydown.name" .)) }}
        key: {{ .Values.database.existingSecretKey }}
  {{- end }}
  {{- if .Values.causes }}
  - {name: WHYDOWN_CAUSES_DIR, value: /etc/whydown/causes}
  {{- end }}
  {{- if or .Values.alerts.file .Values.alerts.existingSecret }}
  - {name: WHYDOWN_ALERTS_FILE, value: /etc/whydown/alerts/alerts.yaml}
  {{- end }}
  {{- range $name, $value := .Values.settings }}
  {{- $text := include "whydown.text" $value }}
  {{- if and (eq $name "WHYDOWN_ALLOWED_HOSTS") $value }}
  {{- /* The chart's collectors call the server by its Service, and do not retry a 403. */}}
  {{- $service := printf "%s.%s.svc" (include "whydown.name" $) $.Release.Namespace }}
  {{- $own := list $service (urlParse (include "whydown.url" $)).hostname | uniq }}
  {{- $text = concat (kindIs "slice" $value | ternary $value (list $value)) $own | join "," }}
  {{- end }}
  - {name: {{ $name | quote }}, value: {{ $text | quote }}}
  {{- end }}
volumeMounts:
  - {name: tmp, mountPath: /tmp}
  - {name: data, mountPath: /var/lib/whydown}
  # A folder, and no subPath, so that a change to the Secret reaches the running server.
  - {name: tokens, mountPath: /etc/whydown/tokens, readOnly: true}
  {{- if .Values.causes }}
  - {name: causes, mountPath: /etc/whydown/causes, readOnly: true}
  {{- end }}
  {{- if or .Values.alerts.file .Values.alerts.existingSecret }}
  - {name: alerts, mountPath: /etc/whydown/alerts, readOnly: true}
  {{- end }}
{{- end -}}

{{/* Takes the root and the component's values. */}}
{{- define "whydown.backendPod" -}}
{{- $root := first . -}}
{{- $name := include "whydown.name" $root -}}
{{ include "whydown.placement" . }}
{{ include "whydown.unprivileged" . }}
automountServiceAccountToken: false
terminationGracePeriodSeconds: 60
{{- if include "whydown.external" $root }}
# No probe can cut a long migration short here. Pods that start together take turns.
initContainers:
  - name: whydown-migrate
    args: [migrate]
    {{- include "whydown.container" . | nindent 4 }}
    {{- include "whydown.backendSettings" $root | nindent 4 }}
{{- end }}
volumes:
  - {name: tmp, emptyDir: {sizeLimit: 1Gi}}
  {{- if include "whydown.external" $root }}
  - {name: data, emptyDir: {sizeLimit: 1Gi}}
  {{- else }}
  - {name: data, persistentVolumeClaim: {claimName: {{ $name }}-data}}
  {{- end }}
  - name: tokens
    secret:
      secretName: {{ include "whydown.tokensSecret" $root }}
      items: [{key: tokens, path: tokens}]
  {{- if $root.Values.causes }}
  - {name: causes, configMap: {name: {{ $name }}-causes}}
  {{- end }}
  {{- if or $root.Values.alerts.file $root.Values.alerts.existingSecret }}
  - {name: alerts, secret: {secretName: {{ $root.Values.alerts.existingSecret | default (printf "%s-alerts" $name) }}}}
  {{- end }}
{{- end -}}
