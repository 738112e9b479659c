id: request.too-large
summary: A request or response exceeds a size limit
title: "A message exceeds the limit of {{ limit }} bytes"
depth: 76
impact: client
meaning: >-
  A request or its response is bigger than the server, the client library or a proxy between them accepts. Smaller
  requests still work.
docs: https://docs.pytorch.org/serve/configuration.html
signatures:
  - match: '"(?:POST|PUT) /predictions/(?P<model>[^/\s?"]+)\S* HTTP/[\d.]+" 413\b'
    thread: 'EventLoopGroup'
    any_level: true
    facts: {limiter: torchserve}
    cue: '" 413'
  - match: 'Message size exceed limit: (?P<size>\d+)'
    facts: {limiter: torchserve}
  - match: 'TooLong(?:Frame|HttpContent)Exception'
  - match: 'message larger than max \((?P<size>\d+) vs\.? (?P<limit>\d+)\)'
    facts: {limiter: grpc}
  - match: 'gRPC message exceeds maximum size (?P<limit>\d+)|message length too large: found \d+ bytes'
    facts: {limiter: grpc}
  - match: 'exceeded maximum protobuf size of 2GB'
    with: 'ModelInfer|PredictRe|inference\.'
    facts: {limiter: grpc}
  - match: 'exceeds the maximum allowed (?:value|input size) of (?P<limit>\d+) bytes'
    any_level: true
    facts: {limiter: triton}
  - match: 'Failed to buffer the request body: length limit exceeded|Image size \d+ bytes exceeds maximum allowed size'
    facts: {limiter: tgi}
  - match: 'batch size \d+ > maximum allowed batch size (?P<max_batch>\d+)'
    facts: {limiter: batch}
  - match: 'client intended to send too large (?:chunked )?body'
    facts: {limiter: nginx}
  - match: 'Request ?Entity ?Too ?Large|Payload Too Large|An error occurred \(413\)|413 (?:Client Error|Content Too Large)|http: request body too large|Maximum request body size \d+ exceeded|Part exceeded maximum size of'
    depth: 66
remedy: |
  {% if size %}The message was {{ size }} bytes. {% endif %}Send less in each request (a smaller batch, compressed images,
  binary tensors instead of JSON), or raise the limit.
  {% set bytes = ((size | int) * 2) if size else 104857600 %}
  {%- if limiter == 'torchserve' %}
  In TorchServe's `config.properties` (both default to 6553500), then restart:

  ```properties
  max_request_size={{ bytes }}
  max_response_size={{ bytes }}
  ```
  {%- elif limiter == 'grpc' %}
  gRPC receives 4 MiB by default and cannot carry more than 2 GB. Raise the limit on the side that receives. In a
  Python client:

  ```python
  grpc.insecure_channel(address, options=[("grpc.max_receive_message_length", {{ [bytes, 2147483647] | min }})])
  ```

  On the server, it is `--grpc_max_receive_message_length` for KServe and `max_request_size` for TorchServe.
  {%- elif limiter == 'triton' %}
  Start Triton with `--http-max-input-size={{ bytes }}` or more (default 64 MiB).
  {%- elif limiter == 'tgi' %}
  Start TGI or TEI with `--payload-limit {{ bytes }}` (default 2 MB).
  {%- elif limiter == 'batch' %}
  Send at most {{ max_batch }} inputs a request, or start the server with a higher `--max-client-batch-size`.
  {%- else %}
  Check the proxy first, then the server:

  - NGINX: `client_max_body_size` (default 1 MB), or the Ingress annotation `nginx.ingress.kubernetes.io/proxy-body-size: 100m`
  - TorchServe: `max_request_size`. Triton: `--http-max-input-size`. TGI and TEI: `--payload-limit`.
  {%- endif %}

  To confirm, send the same request {% if here.kubernetes %}through `kubectl port-forward`{% else %}straight to the server's own port{% endif %}: if it works there, the limit is a proxy's.
examples:
  - log: '2025-03-02T10:15:01,100 [INFO ] epollEventLoopGroup-3-1 ACCESS_LOG - /10.0.0.7:41000 "POST /predictions/vision HTTP/1.1" 413 2'
    facts: {limiter: torchserve}
  - log: "io.netty.handler.codec.CorruptedFrameException: Message size exceed limit: 9000000"
    facts: {size: "9000000"}
  - log: "io.netty.handler.codec.TooLongFrameException: HTTP content length exceeded 6553500 bytes."
  - log: "ERROR StatusCode.RESOURCE_EXHAUSTED: Received message larger than max (6000000 vs. 4194304)"
    facts: {size: "6000000", limit: "4194304"}
  - log: "io.grpc.StatusRuntimeException: RESOURCE_EXHAUSTED: gRPC message exceeds maximum size 4194304: 6000000"
  - log: "ERROR inference.ModelInferResponse exceeded maximum protobuf size of 2GB: 2400000000"
  - log: "InferenceServerException: [400] request JSON size of 90000000 bytes exceeds the maximum allowed input size of 67108864 bytes."
  - log: "ERROR Failed to buffer the request body: length limit exceeded"
  - log: "ERROR batch size 100 > maximum allowed batch size 32"
    facts: {max_batch: "32"}
  - log: "2025/03/02 10:15:01 [error] 31#31: *9 client intended to send too large body: 3000000 bytes"
  - log: "requests.exceptions.HTTPError: 413 Client Error: Request Entity Too Large for url: http://vision.ml/predict"
near_misses:
  - '2025-03-02T10:15:01,100 [INFO ] W-9000-vision_1.0 ACCESS_LOG - /10.0.0.7:41000 "POST /predictions/vision HTTP/1.1" 200 413'
  - "Maximum Request Size: 6553500"
