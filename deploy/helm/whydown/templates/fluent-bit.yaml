{{- if .Values.fluentBit.enabled }}
{{- $component := list . "fluent-bit" }}
{{- $values := .Values.fluentBit }}
{{- $name := printf "%s-fluent-bit" (include "whydown.name" .) }}
{{- $url := urlParse (include "whydown.url" .) }}
{{- $tls := eq $url.scheme "https" }}
{{- $config := regexReplaceAll "(storage.total_limit_size +)\\S+" (.Files.Get "files/fluent-bit.conf") (printf "${1}%s" $values.bufferLimit) }}
{{- if $tls }}
{{- $config = replace "[OUTPUT]\n" "[OUTPUT]\n    tls                       On\n    tls.verify_hostname       On\n" $config }}
{{- end }}
{{- $config = replace " /api/v1/" (printf " %s/api/v1/" $url.path) $config }}
{{- if $values.kernelLog }}
{{- $config = printf "%s\n%s" $config (.Files.Get "files/kernel.conf") }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "whydown.metadata" $component | nindent 2 }}
data:
  fluent-bit.conf: | {{- $config | nindent 4 }}
  fluent-bit-parsers.conf: | {{- .Files.Get "files/fluent-bit-parsers.conf" | nindent 4 }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {{- include "whydown.metadata" $component | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "whydown.selector" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "whydown.labels" $component | nindent 8 }}
      annotations:
        checksum/settings: {{ list $config .Values.tokens.ingest | toJson | sha256sum }}
    spec:
      {{- include "whydown.placement" (list . $values) | nindent 6 }}
      serviceAccountName: {{ $name }}
      # Only root may read the kubelet's log files.
      securityContext:
        runAsUser: 0
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: fluent-bit
          image: {{ $values.image | quote }}
          command: [/fluent-bit/bin/fluent-bit, --config=/etc/whydown/fluent-bit.conf]
          resources: {{ toJson $values.resources }}
          {{- include "whydown.confined" . | nindent 10 }}
          env:
            - {name: WHYDOWN_HOST, value: {{ $url.hostname | quote }}}
            - {name: WHYDOWN_PORT, value: {{ regexFind ":[0-9]+$" $url.host | trimPrefix ":" | default (ternary "443" "80" $tls) | quote }}}
            {{- include "whydown.collectorEnv" . | nindent 12 }}
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
          volumeMounts:
            - {name: config, mountPath: /etc/whydown, readOnly: true}
            - {name: buffer, mountPath: /var/lib/fluent-bit}
            - {name: logs, mountPath: /var/log, readOnly: true}
            {{- with $values.dockerContainers }}
            - {name: docker, mountPath: {{ . | quote }}, readOnly: true}
            {{- end }}
            {{- if $values.kernelLog }}
            - {name: journal, mountPath: /run/log, readOnly: true}
            - {name: machine-id, mountPath: /etc/machine-id, readOnly: true}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: {{ $name }}}}
        # On the node, so that the next pod goes on where this one stopped.
        - {name: buffer, hostPath: {path: /var/lib/whydown-fluent-bit/{{ .Release.Namespace }}/{{ .Release.Name }}, type: DirectoryOrCreate}}
        - {name: logs, hostPath: {path: /var/log}}
        {{- with $values.dockerContainers }}
        - {name: docker, hostPath: {path: {{ . | quote }}}}
        {{- end }}
        {{- if $values.kernelLog }}
        - {name: journal, hostPath: {path: /run/log}}
        - {name: machine-id, hostPath: {path: /etc/machine-id, type: File}}
        {{- end }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "whydown.metadata" $component | nindent 2 }}
{{- include "whydown.grant" (dict "root" . "component" "fluent-bit" "resources" (list "pods" "namespaces") "verbs" (list "get")) }}
{{- end }}
