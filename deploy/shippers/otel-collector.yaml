# Add otlp_http/whydown to the exporters of your logs pipeline. Older collectors spell it otlphttp.
# Give the filelog receiver `include_file_path: true` and the `container` operator.
exporters:
  otlp_http/whydown:
    logs_endpoint: http://whydown:8400/v1/logs?cluster=${env:WHYDOWN_CLUSTER}
    headers:
      Authorization: Bearer ${env:WHYDOWN_TOKEN}
    retry_on_failure:
      max_elapsed_time: 0s  # Never give up.
