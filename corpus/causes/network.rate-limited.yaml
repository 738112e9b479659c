id: network.rate-limited
summary: Another service is throttling this one
title: "{{ host }} is throttling requests"
depth: 69
outbound: true
meaning: >-
  A service refused calls because too many came from this account or address. Replicas that start together, or that
  restart in a loop and download again each time, soon reach such a limit.
docs: https://huggingface.co/docs/hub/rate-limits
signatures:
  - match: '\b(?:GET|HEAD) failed \(429\)'
  - match: '429 Client Error|too many 429 error responses|HTTP Error 429|Client error ''429|ClientResponseError: 429|response code: 429|returned error: 429|Error code: 429|status code:? 429\b|googleapi: Error 429|client error \(429'
  # After a quoted request line, it is this server's own access log.
  - match: '(?<!" )\b429:? Too Many Requests|Reason: Too Many Requests|exceptions\.TooManyRequests|the server has received too many requests'
  - match: 'RateLimitError|ThrottlingException|TooManyRequestsException|RequestLimitExceeded|An error occurred \((?:SlowDown|Throttling)\)|Please reduce your request rate|ErrorCode: ?ServerBusy|We had to rate limit (?:you|your IP)'
  - match: '\bTooManyRequests\b|\b(?:code|status)(?:: |=)429\b|rate limit (?:exceeded|reached)|ApiException: \(429\)'
    depth: 64
    with: 'error|exception|fail'
details:
  - 'Connection(?:Pool)?\(host=\\?''(?P<host>[\w.-]+)'
  - '(?:for url:? [(''"]?|url=(?:URL\()?''|while requesting [A-Z]+ )https?://(?P<host>[\w.-]+)'
remedy: |
  {% if host and ('huggingface' in host or host.endswith('hf.co')) -%}
  1. Set `HF_TOKEN`. Anonymous calls share one limit for their outgoing address.
  2. Download the model once to a volume, point `HF_HOME` at it and set `HF_HUB_OFFLINE=1`. Without that, even a cached
     model calls the hub at every start.
  3. Fix any crash loop, and start replicas a few at a time.
  {%- else -%}
  1. Retry with exponential back-off and jitter, and wait as long as `Retry-After` says. For the AWS SDKs, set
     `AWS_RETRY_MODE=adaptive`.
  2. Make fewer calls: cache downloads on a volume, fix any crash loop, and start replicas a few at a time.
  3. Authenticate, or ask for a higher quota{% if host %} at `{{ host }}`{% endif %}. Some APIs also answer 429 when credit has run out.
  {%- endif %}

  To confirm, repeat one call with `curl -i` and read its `Retry-After` and `RateLimit` headers.
examples:
  - log: 'get_repo_files: error: GET failed (429): Too many requests'
  - log: "huggingface_hub.errors.HfHubHTTPError: 429 Client Error: Too Many Requests for url: https://huggingface.co/api/models/acme/chat"
    facts: {host: huggingface.co}
  - log: "ERROR fetching features failed: 429 Too Many Requests"
  - log: "botocore.exceptions.ClientError: An error occurred (SlowDown) when calling the GetObject operation: Please reduce your request rate."
  - log: 'Error: ApiError: please slow down: TooManyRequests'
near_misses:
  - "I0302 10:15:01.100000       1 request.go:697] Waited for 1.1s due to client-side throttling, not priority and fairness, request: GET:https://10.96.0.1:443/apis"
  - 'INFO:     10.0.0.7:41000 - "POST /predict HTTP/1.1" 429 Too Many Requests'
