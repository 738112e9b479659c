id: access.token-expired
summary: A token or credential has expired
title: >-
  {% if credential %}The {{ credential }} credentials have expired
  {% else %}The token for {{ host }} has expired{% endif %}
depth: 72
# Tokens that expire within minutes of each other are very likely one, though a log seldom says which.
shared: token
outbound: true
meaning: >-
  A short-lived credential was used after its end. Typically the program read it once at start-up, so it works for an
  hour or a day after each restart and then every call fails.
docs: https://kubernetes.io/docs/tasks/configure-pod-container/configure-service-account/#serviceaccount-token-volume-projection
signatures:
  - match: '\b(?:token|credentials?|API key)(?: (?:has|have|is|are|was))?(?: been)? expired\b'
    unless: &renewed 'refreshing|renewing|will refresh|\bif (?:the |your )?\w+ (?:has|is) expired|continue (?:token|parameter)|invalid or'
  - match: 'ExpiredSignatureError:|ExpiredJwtException:|TokenExpiredError:|\bJwt (?:is |has )?expired|AADSTS(?:700082|7000222|700024)\b'
    unless: *renewed
  - match: 'token included in the request is expired|\bExpiredTokenException[:)]'
    unless: *renewed
    facts: {credential: AWS}
details:
  - |-
    (?:url|uri)[:= ('"]{1,4}https?://(?:[^/@\s]+@)?(?P<host>[\w.-]*\w)
remedy: |
  Renew the credential{% if host %} for `{{ host }}`{% endif %} and restart the {{ here.unit }}. Then stop it from coming back, most likely first:

  1. The program reads the token once. Re-read the file before each call or after a 401; a projected service account token is replaced on disk before it ends.
  2. The token comes through an environment variable or a `subPath` mount, and neither follows its Secret. Mount the whole Secret as a folder.
  3. Nothing renews the Secret, or the node's clock is wrong.

  To confirm, compare the token's `exp` with the {{ here.unit }}'s clock: `{{ here.exec }}date +%s`.
examples:
  - log: "requests.exceptions.HTTPError: 401 Client Error: token has expired for url: https://features.example.com/v1/get"
    facts: {host: features.example.com}
  - log: 'E0302 10:15:01.120000       1 authentication.go:73] "Unable to authenticate the request" err="[invalid bearer token, service account token has expired]"'
  - log: "jwt.exceptions.ExpiredSignatureError: Signature has expired"
  - log: "botocore.exceptions.ClientError: An error occurred (ExpiredTokenException) when calling the GetItem operation: The security token included in the request is expired"
    facts: {credential: AWS}
near_misses:
  - "Access token expired, refreshing"
  - "botocore.exceptions.ClientError: An error occurred (ExpiredToken) when calling the GetObject operation: The provided token has expired."
  - "error: You must be logged in to the server (Unauthorized)"
  - "ERROR x509: certificate has expired or is not yet valid"
