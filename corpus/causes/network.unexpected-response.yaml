id: network.unexpected-response
summary: Another service answers, but not as its client expects
depth: 50
meaning: >-
  The connection worked, but the answer lacks a header or a field, reports a failure of its own, or redirects without
  end. A proxy, mirror or login page may be answering in the service's place, or the service has changed.
docs: https://huggingface.co/docs/huggingface_hub/package_reference/environment_variables
signatures:
  - match: 'Distant resource does not (?:seem to be on huggingface|have an? (?:ETag|Content-Length))'
    depth: 66
  - match: 'TooManyRedirects: |stopped after \d+ redirects'
  - match: 'Header (?:content-range|content-length|etag|x-repo-commit) is missing'
  # A gRPC client at a REST port, or the other way round.
  - match: 'Trying to connect an http1\.x server|Expected SETTINGS frame as the first frame|http2: frame too large|error reading server preface|malformed HTTP (?:response|status code) "\\x00'
    facts: {kind: protocol}
  - match: 'malformed HTTP response "'
    depth: 66
remedy: |
  {% if kind == 'protocol' %}
  The port speaks another protocol than the client does. Give a gRPC client the server's gRPC port, and a REST client its
  HTTP port; a proxy between them must pass HTTP/2.
  {% else %}
  Make the same call from the {{ here.unit }}, and read the headers and the body that come back:

  ```sh
  {{ here.exec }}curl -sSiL URL
  ```

  If a proxy or a mirror answers, correct `HTTPS_PROXY`, `NO_PROXY` or `HF_ENDPOINT`. If the service itself does, check its
  status page, and upgrade its client.
  {% endif %}
examples:
  - log: 'Error: Header content-range is missing'
  - |
    grpc._channel._Rendezvous: <_Rendezvous of RPC that terminated with:
    	status = StatusCode.UNAVAILABLE
    	details = "Trying to connect an http1.x server"
  - "huggingface_hub.errors.FileMetadataError: Distant resource does not have a Content-Length."
  - "requests.exceptions.TooManyRedirects: Exceeded 30 redirects."
  - log: 'Error: Post "http://ranker/api": net/http: HTTP/1.x transport connection broken: malformed HTTP response "{}"'
near_misses:
  - "INFO Following 2 redirects to the mirror"
