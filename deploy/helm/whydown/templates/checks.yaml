{{- $external := include "whydown.external" . -}}
{{- $server := .Values.server -}}
{{- if and (not .Values.image.repository) (or $server.enabled .Values.watcher.enabled) -}}
{{- fail "Set image.repository. No image is published: build deploy/Dockerfile and push it to your registry." -}}
{{- end -}}
{{- if and (kindIs "float64" .Values.image.tag) (not (regexMatch "^[0-9]{1,15}$" (toJson .Values.image.tag))) -}}
{{- fail "Put image.tag in quotes: YAML reads it as a number, and 1.10 as 1.1." -}}
{{- end -}}
{{- if and (gt (int $server.replicas) 1) (not $external) -}}
{{- fail "Several replicas need an external database, as each would have its own. Set database.url or database.existingSecret." -}}
{{- end -}}
{{- if and .Values.worker.enabled (not (and $external $server.enabled)) -}}
{{- fail "A separate worker needs the server and an external database. Set database.url or database.existingSecret." -}}
{{- end -}}
{{- if and (not $server.enabled) (not (and $server.url (or .Values.tokens.ingest .Values.tokens.existingSecret))) -}}
{{- fail "With no server here, set server.url, and that server's token in tokens.ingest or tokens.existingSecret." -}}
{{- end -}}
{{- if not (regexMatch "^https?://[A-Za-z0-9.-]+(:[0-9]+)?(/[A-Za-z0-9._~/-]*)?$" (include "whydown.url" .)) -}}
{{- fail "server.url must be http://HOST[:PORT][/PATH] or https://HOST[:PORT][/PATH]." -}}
{{- end -}}
{{- if not (regexMatch "^[A-Za-z0-9._-]+$" (include "whydown.text" .Values.cluster)) -}}
{{- fail "cluster may hold letters, digits, dots, dashes and underscores." -}}
{{- end -}}
{{- range $name := list "admin" "ingest" -}}
{{- if not (regexMatch "^([^\\s;#]{16,})?$" (get $.Values.tokens $name | toString)) -}}
{{- fail (printf "tokens.%s must have 16 or more characters, and no space, ; or #." $name) -}}
{{- end -}}
{{- end -}}
{{- if not (regexMatch "^[1-9][0-9]*[MG]$" (toString .Values.fluentBit.bufferLimit)) -}}
{{- fail "fluentBit.bufferLimit must be a size such as 500M or 2G." -}}
{{- end -}}
