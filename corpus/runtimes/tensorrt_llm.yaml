# Every rank prints its version, inside Triton too, so that is no start. trtllm-serve runs uvicorn once the model has
# loaded, which tells of its start, its requests and its stop.
name: tensorrt-llm
prefixes:
  # Its Python logger. The C++ one prints inside Triton too, so that is in accelerators.yaml.
  - match: '\[TRT-LLM\] (?:\[(?P<rank>(?:RANK|MPI_Rank) \d+)\] )?\[(?P<level>[VDIWEF])\] '
steps:
  - {name: loading weights, match: '^Prefetching \S+ to memory\.\.\.'}
  - {name: warming up, match: '^Run generation.only CUDA graph warmup '}
