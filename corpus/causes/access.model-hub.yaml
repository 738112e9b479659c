id: access.model-hub
summary: The model hub refuses the download
title: "The model hub refuses access to {{ repo }}"
depth: 82
outbound: true
meaning: >-
  The model is gated or private and the server sent no token, a bad one, or one whose account has not been granted access.
  Without a token, Hugging Face also answers 401 for a repository that does not exist.
docs: https://huggingface.co/docs/hub/models-gated
signatures:
  - match: 'Cannot access gated repo|GatedRepoError(?::|\(|$)|You are trying to access a gated repo|is a gated repository\. Make sure to request access'
    facts: {problem: gated}
  - match: 'Access to (?:model|dataset) (?P<repo>[\w./-]+) is restricted|Repo model [\w./-]+ is gated|Your request to access model [\w./-]+ (?:is awaiting|has been rejected)'
    facts: {problem: gated}
  - match: 'enable access to public gated repositories in your fine-grained token'
    depth: 84
    facts: {problem: scope}
  - match: 'Invalid user token|Invalid token passed|token from HF_TOKEN environment variable is invalid|Invalid credentials in Authorization header|User Access Token .{0,80} is expired|Authorization header is correct, but the token seems invalid'
    facts: {problem: token}
  - match: 'Token is required \(`?token=True`?\), but no token found|LocalTokenNotFoundError:|You specified use_auth_token=True, but a huggingface token was not found'
    facts: {problem: token}
  - match: |-
      Illegal header value b?['"]Bearer |Invalid (?:header value|leading whitespace.{0,80} header value:) b?['"]Bearer
    with: 'huggingface|hf_'
    facts: {problem: token}
  - match: '(?:RepositoryNotFoundError|HfHubHTTPError)[:(].{0,20}\b40[13]\b'
    depth: 78
  - match: |-
      \b40[13] (?:Client Error|Unauthorized|Forbidden).{0,200}?https?://[\w.-]*(?:huggingface\.co|hf\.co|hf-mirror\.com|modelscope\.(?:cn|ai)|ngc\.nvidia\.com)\b
    depth: 78
  # hf-hub in Rust (TGI, TEI), wget and git put the address first.
  - match: |-
      (?:huggingface\.co|hf-mirror\.com)/\S{1,300} (?:status code|http status:|returned error:|The requested URL returned error:) 40[13]\b|status: 40[13], status_text: \w+, url: https://huggingface\.co|Status\(40[13]\b.{0,200}huggingface\.co
    depth: 78
  - match: |-
      (?:Authentication failed for|could not read Username for) 'https://huggingface\.co|Cannot access content at: https://\S*(?:huggingface|hf)\.co
    depth: 78
  - match: 'model is private or gated|NGC_API_KEY.{0,40}\b(?:is not set|is invalid|is missing|is required)|requires an API key, but none was found'
    depth: 70
  - match: '^get_repo_\w+: error: GET failed \(40[13]\)'
    depth: 78
details:
  - '(?:huggingface\.co|hf-mirror\.com)/(?:api/models/)?(?!docs/|settings/|api/|models\b)(?P<repo>[\w.-]+/(?!resolve/)[\w.-]*\w)'
  - '(?P<ngc>ngc\.nvidia\.com|NGC_API_KEY)'
remedy: |
  {% if ngc -%}
  Put a valid NGC key, one that includes the NGC Catalog service, in the container's `NGC_API_KEY` and restart it.
  {% if here.kubernetes %}The image pull secret{% else %}`docker login`{% endif %} does not reach the container.
  {%- else -%}
  {% if problem == 'scope' -%}
  The token is fine-grained and may not read gated repositories. Allow that at https://huggingface.co/settings/tokens.
  {%- elif problem == 'token' -%}
  The token is missing, malformed or no longer valid. Make a read token at https://huggingface.co/settings/tokens.
  {%- else -%}
  Open https://huggingface.co/{{ repo or 'OWNER/MODEL' }} as the token's owner and accept the terms or ask for access.
  If there is no such page, the name is misspelt or the repository is private.
  {%- endif %}

  {% if here.kubernetes -%}
  Give the token to the container that downloads (with KServe, the storage initializer), then restart the pod:

  ```sh
  kubectl create secret generic hf-token -n {{ namespace or 'NAMESPACE' }} --from-literal=token="$HF_TOKEN"
  ```

  ```yaml
  env:
    - name: HF_TOKEN  # older TGI and huggingface_hub read HUGGING_FACE_HUB_TOKEN
      valueFrom:
        secretKeyRef: {name: hf-token, key: token}
  ```
  {%- else -%}
  Give the token to the process that downloads, then start it again. Older TGI and huggingface_hub read `HUGGING_FACE_HUB_TOKEN`.

  {{ here.env(HF_TOKEN='TOKEN') }}
  {%- endif %}

  To confirm: 401 means no valid token, 403 that its account has no access, and 200 or a redirect that it works.

  ```sh
  curl -sI -H "Authorization: Bearer $HF_TOKEN" https://huggingface.co/{{ repo or 'OWNER/MODEL' }}/resolve/main/config.json | head -1
  ```
  {%- endif %}
examples:
  - log: |
      huggingface_hub.errors.GatedRepoError: 401 Client Error.

      Cannot access gated repo for url https://huggingface.co/acme/chat-8b/resolve/main/config.json.
  - log: "OSError: You are trying to access a gated repo."
  - log: "ERROR Access to model acme/chat-8b is restricted and you are not in the authorized list."
    facts: {repo: acme/chat-8b}
  - log: "huggingface_hub.errors.HfHubHTTPError: 403 Forbidden: Please enable access to public gated repositories in your fine-grained token settings to view this repository."
    facts: {problem: scope}
  - log: "requests.exceptions.HTTPError: Invalid user token. The token from HF_TOKEN environment variable is invalid."
  - log: "OSError: Token is required (`token=True`), but no token found."
  - log: |
      Traceback (most recent call last):
        File "/opt/venv/lib/python3.12/site-packages/huggingface_hub/utils/_http.py", line 90, in send
          return client.request(method, url)
      httpx.LocalProtocolError: Illegal header value b'Bearer '
  - log: "huggingface_hub.utils._errors.RepositoryNotFoundError: 401 Client Error. (Request ID: Root=1-0)"
  - log: "requests.exceptions.HTTPError: 401 Client Error: Unauthorized for url: https://huggingface.co/api/models/acme/chat-8b"
    facts: {repo: acme/chat-8b}
  - log: "Error: request error: HTTP status client error (403 Forbidden) for url (https://huggingface.co/acme/embed/resolve/main/config.json)"
    facts: {repo: acme/embed}
  - log: "Error: request error: https://huggingface.co/acme/embed/resolve/main/tokenizer.json: status code 401"
  - log: "fatal: could not read Username for 'https://huggingface.co': No such device or address"
  - log: "ERROR NGC_API_KEY is not set"
  - log: "OSError: acme/chat-8b is a gated repository. Make sure to request access at https://huggingface.co/acme/chat-8b and pass a token."
    facts: {problem: gated}
  - log: "0.00.017.298 E get_repo_commit: error: GET failed (401): Invalid username or password."
near_misses:
  - "requests.exceptions.HTTPError: 404 Client Error: Not Found for url: https://huggingface.co/acme/chat-8b/resolve/main/config.json"
  - "requests.exceptions.HTTPError: 429 Client Error: Too Many Requests for url: https://huggingface.co/api/models/acme/chat-8b"
  - "If you are trying to access a private or gated repo, make sure you are authenticated."
  - "Warning: You are sending unauthenticated requests to the HF Hub. Please set a HF_TOKEN to enable higher rate limits and faster downloads."
  - "requests.exceptions.HTTPError: 401 Client Error: Unauthorized for url: https://features.example.com/v1/get"
