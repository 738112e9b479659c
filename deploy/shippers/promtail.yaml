# Add this client beside Loki's, and start Promtail with -config.expand-env=true.
# Keep the `cri` or `docker` stage, and the labels namespace, pod, container and filename.
clients:
  - url: http://whydown:8400/loki/api/v1/push?cluster=${WHYDOWN_CLUSTER}
    bearer_token: ${WHYDOWN_TOKEN}
