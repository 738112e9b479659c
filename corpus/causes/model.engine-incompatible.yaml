id: model.engine-incompatible
summary: The TensorRT engine was built for another platform, version or GPU
title: "The TensorRT engine was built for another {{ differs }}"
depth: 84
meaning: >-
  A TensorRT engine loads only on the platform, TensorRT version and GPU architecture that it was built with, unless it
  was built for compatibility. Python's deserialize_cuda_engine returns None instead of raising, so the traceback that
  follows is about create_execution_context on None.
docs: https://docs.nvidia.com/deeplearning/tensorrt/11.1.0/inference-library/engine-compatibility.html
signatures:
  - match: 'Platform specific tag mismatch|== expectedPlatformTag failed|engine plan file is generated on an incompatible platform'
    facts: {differs: platform}
    any_level: true
  - match: 'engine plan file is not compatible with this version of TensorRT|Version tag does not match|Serialization assertion (?:std|safe)VersionRead'
    facts: {differs: TensorRT version}
    any_level: true
  - match: 'engine plan file is generated on an incompatible device|No compatible device was found for instantiating TensorRT engine'
    facts: {differs: GPU}
    any_level: true
  # A truncated file, or one that is no engine, also fails the magic tag.
  - match: 'Serialization (?:assertion|Error).{0,100}(?:magicTag|Magic tag does not match)|deserialize an engine created with incompatible serialization version'
    depth: 78
  - match: 'Assertion failed: d == a \+ length|Expected length \(\d+\) != real length|caused by using different TensorRT.LLM version|Program to be deserialized targets a different Torch-TensorRT ABI'
    facts: {differs: TensorRT-LLM or Torch-TensorRT version}
  - match: 'Engine deserialization failed|Failed to deserialize (?:the )?(?:cuda|TensorRT) engine|Deserialize the cuda engine failed|unable to load plan file to auto complete config|unable to create TensorRT engine|TensorRT EP could not deserialize engine'
    depth: 48
  - match: '''NoneType'' object has no attribute ''create_execution_context'''
    depth: 42
  - match: 'Input tensor \S+ not found; expected shape|expected size of serialized engine'
details:
  - 'expecting library version (?P<running>\d[\d.]*\d)(?: got (?P<built>\d[\d.]*\d))?'
remedy: |
  Rebuild the engine inside the serving image{% if running %} (TensorRT {{ running }}{% if built %}; the engine is from {{ built }}{% endif %}){% endif %}, on the GPU model that serves it:

  ```sh
  trtexec --onnx=model.onnx --saveEngine=model.plan   # with your shape and precision flags; TensorRT-LLM: trtllm-build
  ```

  {% if differs == 'platform' -%}
  This one comes from another operating system or CPU architecture, such as Windows or a Jetson. If it does not, compare TensorRT versions.
  {%- elif differs == 'GPU' -%}
  With mixed GPUs, select nodes by `nvidia.com/gpu.product`, or build with `--hardwareCompatibilityLevel=ampere+`.
  {%- elif differs -%}
  Or serve from the image that built it. Rebuild engines, and clear engine caches, whenever the image tag changes.
  {%- else -%}
  The log does not say what differs. Likeliest first: the TensorRT version, the GPU, a truncated file, a file that is not a bare engine (Ultralytics puts metadata in front).
  {%- endif %}

  A `create_execution_context` error on `None` is only the effect. To confirm, run `trtexec --loadEngine=model.plan` in the serving image.
examples:
  - log: '[03/02/2025-10:15:01] [TRT] [E] IRuntime::deserializeCudaEngine: Error Code 1: Serialization (Serialization assertion plan->header.pad == expectedPlatformTag failed.Platform specific tag mismatch detected.)'
    facts: {differs: platform}
  - log: '[TRT] [E] 6: The engine plan file is not compatible with this version of TensorRT, expecting library version 8.6.1.6 got 8.5.3.1, please rebuild.'
    facts: {running: 8.6.1.6, built: 8.5.3.1}
  - log: 'E0302 10:15:01.000100 1 logging.cc:40] 1: [stdArchiveReader.cpp::StdArchiveReader::40] Error Code 1: Serialization (Serialization assertion stdVersionRead == serializationVersion failed.Version tag does not match. Note: Current Version: 236, Serialized Engine Version: 232)'
  - log: '[TRT] [E] 6: The engine plan file is generated on an incompatible device, expecting compute 7.5 got compute 8.6, please rebuild.'
  - log: '[TRT] [E] 1: [runtime.cpp::parsePlan::314] Error Code 1: Serialization (Serialization assertion plan->header.magicTag == rt::kPLAN_MAGIC_TAG failed.)'
  - log: '[TensorRT-LLM][ERROR] Assertion failed: d == a + length (/src/plugins/gptAttentionCommon.cpp:418)'
  - log: 'E0302 10:15:01.000100 1 model_lifecycle.cc:642] "failed to load ''detector'' version 1: Internal: unable to load plan file to auto complete config: /models/detector/1/model.plan"'
  - log: "AttributeError: 'NoneType' object has no attribute 'create_execution_context'"
  - log: "[TensorRT-LLM][ERROR] Input tensor 'host_widths' not found; expected shape: (1)"
near_misses:
  - '[TRT] [W] Using an engine plan file across different models of devices is not recommended and is likely to affect performance or even cause errors.'
  - '[TRT] [I] Loaded engine size: 48 MiB'
