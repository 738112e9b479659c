name: tensorrt-llm
prefixes:
  # Its Python logger. The C++ one prints inside Triton too, so that is in accelerators.yaml.
  - match: '\[TRT-LLM\] (?:\[(?P<rank>RANK \d+)\] )?\[(?P<level>[VDIWEF])\] '
