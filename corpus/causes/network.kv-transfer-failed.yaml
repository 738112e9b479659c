id: network.kv-transfer-failed
summary: The KV cache did not get from prefill to decode
depth: 48
meaning: >-
  Prefill and decode run in separate servers, and a request's KV cache could not be passed between them. The other side
  has died or is overloaded, or the two cannot reach each other on the side channel or over RDMA.
docs: https://docs.vllm.ai/en/latest/features/nixl_connector_usage.html
signatures:
  # SGLang
  - match: '(?:Prefill|Decode) (?:transfer|bootstrap|handshake) failed for request|KVTransferError\(bootstrap_room='
    unless: 'Aborted by AbortReq'
  - match: 'Failed to get kvcache from prefill instance|Failed to send kv chunk of \d'
  # vLLM
  - match: 'NIXL transfer failure: |NIXL (?:packed |staging )?transfer failed|MoRIIO handshake failed|request\(s\) due to KV load failure'
  - match: 'NIXL_ERR_(?:REMOTE_DISCONNECT|BACKEND)\b'
    depth: 44
  - match: 'Releasing expired KV blocks for request'
    any_level: true
    depth: 44
remedy: |
  Read the other side's log at the same time first: if that server died or restarted, this is only the effect.

  If both are up:

  - **vLLM:** set `VLLM_NIXL_SIDE_CHANNEL_HOST` to the pod's own address, as its default is `localhost`, and open
    `VLLM_NIXL_SIDE_CHANNEL_PORT` (5600) between them. With `"kv_load_failure_policy": "recompute"` in
    `--kv-transfer-config`, decode computes the cache again and the request does not fail.
  - **SGLang:** check `--disaggregation-bootstrap-port` and `--disaggregation-ib-device`. If it happens only under load, add
    capacity, or raise `SGLANG_DISAGGREGATION_BOOTSTRAP_TIMEOUT` and `SGLANG_DISAGGREGATION_WAITING_TIMEOUT` (300 s each).
examples:
  - log: "[2026-03-02 10:00:00 TP0] Decode transfer failed for request rank=0 decode_req.req.rid='ab12' with exception KVTransferError(bootstrap_room=7): Failed to get kvcache from prefill instance, it might be dead"
  - log: "ERROR 03-02 10:00:00 [scheduler.py:4108] Failing 2 request(s) due to KV load failure (failure_policy=fail, 512 tokens affected). Request IDs: {'a', 'b'}"
  - log: "WARNING 03-02 10:15:01 [nixl_connector.py:1049] Releasing expired KV blocks for request cmpl-1 which were retrieved by 0 decode worker(s) within 120 seconds."
near_misses:
  - "INFO 03-02 10:00:00 [metrics.py:100] KV Transfer metrics: Num successful transfers=4, Avg xfer time (ms)=1.2"
  - "[2026-03-02 10:00:00 TP0] Prefill bootstrap failed for request rank=0 with exception KVTransferError(bootstrap_room=7): Aborted by AbortReq."
