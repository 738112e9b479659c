id: access.http-denied
summary: Another service refuses a call as unauthorized or forbidden
title: "{{ host }} refuses a call as unauthorized or forbidden"
depth: 62
outbound: true
meaning: >-
  A service that this program calls answered 401 (no valid credentials) or 403 (known, but not allowed), or the gRPC
  equivalent. The answer will not change until the credentials or the permissions do, so retries only add load.
docs: https://developer.mozilla.org/docs/Web/HTTP/Status/401
signatures:
  - match: 'too many (?P<status>40[13]) error responses'
    depth: 68
  - match: |-
      \b(?P<status>40[13]) Client Error|Client error '40[13] |HTTP Error 40[13]\b|HTTP status client error \(40[13] |ClientResponseError: 40[13]\b|InferenceServerException: \[40[13]\]
  - match: |-
      (?:requested URL returned error:|Server returned HTTP response code:|Request failed with status code|unexpected (?:HTTP )?status(?: code)?:?|returned (?:HTTP )?status(?: code)?:?|failed with (?:HTTP )?(?:status|error|code)(?: code)?:?|responded with (?:status |a status of )?(?:code )?|Error code:|bad (?:status|response)(?: code)?:?|Handshake status|rejected WebSocket connection: HTTP|awaiting response\.\.\.) ?(?P<status>40[13])\b
  - match: 'HTTP status code .?(?P<status>40[13])\b'
    depth: 56
  # llama.cpp, of a caller
  - match: '\bunauthorized: Invalid API Key'
    facts: {status: '401'}
  # Not an access line, where the status follows the quoted request.
  - match: |-
      (?<!" )(?<!HTTP/1\.1 )\b(?P<status>40[13]):? \(?(?:Unauthorized|Forbidden)\b
    with: 'error|exception|fail|fatal|unable|cannot|could not'
    unless: 'HTTPException|werkzeug\.exceptions'
    depth: 56
  - match: |-
      \bstatus[_ ]?code(?:[:= ]|: | = )(?P<status>40[13])\b
    with: 'error|exception|fail'
    unless: &inbound 'HTTPException|JSONResponse|remote_addr|client_ip|user_agent'
    depth: 54
  # Apart from the last, so that the status is part of each cue, and a 200 is not sifted out.
  - match: '\b(?:http[_ ]status|response[_ ]code)(?:[:= ]|: | = )(?P<status>40[13])\b'
    with: 'error|exception|fail'
    unless: *inbound
    depth: 54
  - match: |-
      code = (?:Unauthenticated|PermissionDenied) desc|StatusCode\.(?:UNAUTHENTICATED|PERMISSION_DENIED)|StatusRuntimeException: (?:UNAUTHENTICATED|PERMISSION_DENIED)|status: (?:Unauthenticated|PermissionDenied), message|api_core\.exceptions\.(?:PermissionDenied|Unauthenticated):
    depth: 68
  - match: |-
      (?:openai|anthropic|litellm)[\w.]*\.(?:AuthenticationError|PermissionDeniedError):|Incorrect API key provided|An error occurred \((?:AccessDeniedException|UnrecognizedClientException|UnauthorizedOperation)\) when calling
    depth: 68
  - match: |-
      You must be logged in to the server|the server has asked for the client to provide credentials|(?:ApiException|UnauthorizedException): \(401\)|(?:failed to (?:list|watch|get)|error retrieving resource lock|couldn't get current server API group list|unable to (?:get|retrieve))\b.{0,200}: Unauthorized\b
    facts: {peer: kubernetes, status: "401"}
  - match: 'Token Auth(?:orization|entication) failed\. Token either incorrect'
    depth: 74
    facts: {peer: torchserve}
  - match: |-
      RBAC: access denied|Jwt (?:is missing|issuer is not configured|verification fails)|This (?:API|protocol) is restricted, expecting header|\{['"]error['"]: ?['"]Unauthorized['"]\}
  - match: '\b407 Proxy Authentication Required|Tunnel connection failed: 40[37]\b'
    depth: 70
    facts: {peer: proxy}
details:
  - |-
    ConnectionPool\(host='(?P<host>[\w.-]+)'
  - |-
    (?:url|uri|get|post|put|from)[:= ('"]{1,4}(?:URL\(')?https?://(?:[^/@\s]+@)?(?P<host>[\w.-]*\w)
  - '(?:error|status|code)\W{1,3}(?P<status>40[13])\b'
remedy: |
  {% if peer == 'kubernetes' -%}
  The Kubernetes API does not accept the credentials. In a pod, the usual reason is a client that read its service account token once and kept it: restart the pod, then upgrade the client so that it re-reads the file. Elsewhere, renew the kubeconfig's credentials.

  To confirm, with the same credentials: `kubectl auth whoami`.
  {%- elif peer == 'torchserve' -%}
  TorchServe requires a token since 0.11.1. Send the inference or management key from `key_file.json`, in its working directory, as `Authorization: Bearer KEY`; keys expire after 60 minutes by default. If something in front of it already authenticates callers, start it with `--disable-token-auth`.
  {%- elif peer == 'proxy' -%}
  The HTTP proxy refuses the call. Put its credentials in `HTTPS_PROXY`, have {{ '`' ~ host ~ '`' if host else 'the host' }} allowed there, or list it in `NO_PROXY` if it is internal.
  {%- else -%}
  {% if status == '403' -%}
  Find who refuses the call to {{ '`' ~ host ~ '`' if host else 'the service' }}, most likely first:

  1. The caller's key or account lacks the permission or scope for this path.
  2. A gateway, mesh policy{% if here.kubernetes %} (`kubectl get authorizationpolicy -A`){% endif %} or IP allow-list stands in between.
  3. A signed URL has expired.
  {%- else -%}
  Check the credentials that the caller sends to {{ '`' ~ host ~ '`' if host else 'the service' }}, most likely first:

  1. The key was rotated or has expired. {% if here.kubernetes %}A pod keeps the old value of a Secret{% else %}A process keeps the old value{% endif %} in its environment until it restarts.
  2. The variable is unset, or its value ends in a newline.
  3. The key is for another environment, or lacks the permission.
  {%- endif %}

  To confirm, repeat the call from the {{ here.unit }} and read the answer's body:

  ```sh
  {{ here.exec }}sh -c 'curl -si -H "Authorization: Bearer $TOKEN" https://{{ host or 'HOST' }}/PATH'
  ```

  Take 401 and 403 out of the client's retry list.
  {%- endif %}
examples:
  - log: 'srv    operator(): unauthorized: Invalid API Key'
  - log: "RuntimeError: HTTP status code '403' for GET against: https://gateway.example.com"
  - log: "requests.exceptions.RetryError: HTTPConnectionPool(host='features.ml.svc', port=80): Max retries exceeded with url: /v1/get (Caused by ResponseError('too many 403 error responses'))"
    facts: {host: features.ml.svc, status: "403"}
  - log: "httpx.HTTPStatusError: Client error '401 Unauthorized' for url 'https://registry.example.com/api/models'"
    facts: {host: registry.example.com}
  - log: "urllib.error.HTTPError: HTTP Error 403: Forbidden"
  - log: "curl: (22) The requested URL returned error: 403"
  - log: "java.io.IOException: Server returned HTTP response code: 401 for URL: https://files.example.com/asr.mar"
    facts: {host: files.example.com}
  - log: "ERROR could not fetch the routing table: 403 Forbidden"
  - log: "ERROR call to the tracker failed, status_code=401"
  - log: "ERROR rpc error: code = PermissionDenied desc = caller may not read features"
  - log: "openai.AuthenticationError: Incorrect API key provided"
  - log: "E0302 10:15:01.120000       1 reflector.go:138] Failed to watch *v1.Pod: failed to list *v1.Pod: Unauthorized"
    facts: {peer: kubernetes}
  - log: "ERROR Token Authorization failed. Token either incorrect, expired, or not provided correctly"
  - log: "ERROR predictor answered: RBAC: access denied"
  - log: "OSError: Tunnel connection failed: 407 Proxy Authentication Required"
  - log: "org.pytorch.serve.archive.model.InvalidKeyException: Token Authentication failed. Token either incorrect, expired, or not provided correctly"
    facts: {peer: torchserve}
near_misses:
  - 'INFO:     10.0.0.7:51234 - "POST /v1/completions HTTP/1.1" 401 Unauthorized'
  - '10.0.0.7:51234 - "GET /error HTTP/1.1" 403 Forbidden'
  - 'DEBUG:urllib3.connectionpool:http://features.ml.svc:80 "GET /v1/get HTTP/1.1" 403 21'
  - "fastapi.exceptions.HTTPException: 401: Unauthorized"
  - "ERROR request 403 failed after 401 ms"
