# `inputs` names your kubernetes_logs, docker_logs or file source. Leave its fields as they are.
# Since 0.57 Vector fills in no variables by default: write the values in, or use its SECRET[...].
sinks:
  whydown:
    type: http
    inputs: [kubernetes_logs]
    uri: http://whydown:8400/api/v1/ingest/fluent-bit?cluster=${WHYDOWN_CLUSTER}
    auth:
      strategy: bearer
      token: ${WHYDOWN_TOKEN}
    encoding:
      codec: json
    compression: zstd
    batch:
      max_bytes: 2000000
    buffer:
      type: disk
      max_size: 2147483648
      when_full: drop_newest  # So that your other sinks go on.
