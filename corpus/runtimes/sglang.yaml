name: sglang
prefixes:
  - match: '\[\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?(?P<voice>(?: (?:DP|TP|EP|PP|ATTN_CP|MOE_DP)\d+)+)\] '
starts:
  # In older releases, only the first node of several ever says that it is ready.
  - {match: '^server_args=(?:ServerArgs\(|\{)', unless: '\bnode_rank=[1-9]'}
steps:
  - {name: connecting its ranks, match: '^Init torch distributed begin|^sglang is using nccl=='}
  - {name: downloading the model, match: '; will attempt download\.|Will download missing files'}
  - {name: loading weights, match: '^Load weight begin\. '}
  - {name: sizing its cache, match: '^Load weight end\. (?!Committed)|KV Cache is allocated\. |^Memory pool end\. '}
  - {name: compiling, match: '^(?:Entering DeepGEMM JIT|Try DeepGEMM JIT Compiling)'}
  - {name: warming up, match: '^Capture [\w -]{0,40}graph (?:begin|end)\.|^Capturing (?:batches|prefill shape) \('}
ready:
  - '^The server is fired up and ready to roll'
  # A node other than the first, once its schedulers have loaded.
  - '^Dummy health check server started'
  - '^SGLANG_RUST_SERVER enabled, Rust server listen on '
stops:
  - '^SIGTERM received'
traffic:
  # It logs only as it runs a batch, so an idle server cannot be told from a hung one, and nothing is `busy`.
  working:
    - cue: 'gen throughput'
      match: 'gen throughput \(token/s\): (?!0\.00)\d'
kills_itself:
  - 'Received sigquit from a child proc|^SIGQUIT received\. |TokenizerManager hit an exception|^Initialization failed\. warmup error'
symptoms:
  - {match: 'Capture cuda graph failed', fatal: true}
  - {match: '(?:Scheduler|[Tt]okenizerManager|DataParallelController|TpModelWorkerClient) hit an exception', fatal: true}
  - {match: 'Received sigquit from a child proc', fatal: true}
  - {match: 'Rank \d+ scheduler (?:is dead|died during initialization)', fatal: true}
  - {match: '^Scheduler or DataParallelController \d+ terminated with', fatal: true}
  - {match: '^Timeout waiting for worker ports|^Weights are not ready after waiting'}
  - {match: '^SIGQUIT received\. .*one child failed|Triggering SIGQUIT for cleanup', fatal: true, alone: 'no'}
  - {match: '^Initialization failed\. ', fatal: true}
