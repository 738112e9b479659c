name: triton
cues:
  - 'UNAVAILABLE: |Not loaded: '
  - '\dZ E \d+ '
starts:
  - '^(?:Pinned memory pool is created at|Unable to allocate pinned system memory)'
  # The image prints this before any command, a shell or an engine build too.
  - '^== (?P<image>Triton) Inference Server'
steps:
  - {name: loading weights, match: '^loading: [^\s:]+:\d+|^TRITONBACKEND_ModelInstanceInitialize: '}
ready:
  - '^Started (?:(?:Sagemaker |Vertex AI )?HTTPService|GRPCInferenceService) at'
stops:
  - '^Signal \((?:15|2)\) received'
  - '^Waiting for in-flight requests to complete'
  - '^Timeout \d+: Found \d+ (?P<for_any_reason>live) models'
loading:
  - '^loading: (?P<model>[^\s:]+):\d+'
loaded:
  - "^(?P<ok>successfully) loaded '(?P<model>[^']+)'"
  - "^failed to load '(?P<model>[^']+)'"
harmless:
  # A start with no GPU prints all of these, and serves.
  - 'The NVIDIA Driver was not detected'
  - 'Unable to allocate pinned system memory'
  - '^Error: Failed to initialize NVML$'
  - 'DCGM unable to start'
  - 'CudaDriverHelper has not been initialized'
  - 'Cannot get CUDA device count, GPU metrics will not be available'
  - 'Unable to get (?:power limit|power usage|energy consumption|memory usage|GPU utilization) for GPU'
  - 'CUDA memory pool disabled'
  - '^UNAVAILABLE: unloaded'
  - '^\| *(?:exit_on_error|strict_readiness)'
relays:
  - {match: "^failed to load (?:model )?'(?P<model>[^']+)'(?: version \\d+)?: (?:(?:Internal|Invalid argument|Not found|Unavailable|Unsupported|Unknown): )?", fatal: true}
  - {match: "^Poll failed for model directory '(?P<model>[^']+)': ", fatal: true}
  - {match: '^(?:UNAVAILABLE|Not loaded): (?:(?:Internal|Invalid argument|Not found|Unavailable|Unsupported|Unknown): )?', fatal: true, echo: true}
  - {match: '^(?:ERROR: )?Failed to create instance: ', fatal: true, echo: true}
  - {match: '^Failed to initialize Python stub(?: for auto-complete)?: ', fatal: true, echo: true}
  - {match: "^Failed to process the request\\(s\\) for model (?:instance )?'(?P<model>[^']+?)(?:_\\d+){0,2}', message: "}
  - {match: '^error: creating server: \w+(?: \w+)? - (?!failed to load all models)', fatal: true}
symptoms:
  - {match: 'creating server: Internal - failed to load all models', fatal: true}
  - {match: "ensemble '?[\\w.-]+'? (?:depends on|contains models that are not available)", fatal: true}
  - {match: 'failed to stop server: Internal - Exit timeout expired'}
  - {match: 'failed to poll from model repository'}
  - {match: "^failed to load '(?P<model>[^']+)'$", fatal: true}
  - {match: 'failed to start (?:GRPC|HTTP|Metrics) service', fatal: true}
  - {match: 'Failed to finalize CUDA memory manager', alone: 'no'}
models:
  - "for model '(?P<model>[^']+)'"
fatal:
  - '^Stub process .*(?:is unhealthy|is not healthy)'
  - '^Signal \((?:4|6|7|8|11)\) received'
prefixes:
  # --log-format=ISO8601, whose time stamp another prefix may have taken already
  - match: '(?:\d{4}-\d\d-\d\dT[\d:]+Z )?(?P<level>[IWE]) \d+ (?P<voice>\w+\.(?:cc|h|py):\d+)\] '
