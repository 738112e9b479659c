id: gpu.arch-unsupported
summary: The build, kernel or data type does not support this GPU
title: "The build, kernel or data type does not support this GPU (compute capability {{ capability }})"
depth: 80
meaning: >-
  GPU code is compiled for particular compute capabilities, and some data types and kernels exist only on newer
  cards. This GPU is older than the model's settings need, or newer than the image's libraries know.
docs: https://developer.nvidia.com/cuda-gpus
signatures:
  - match: 'no kernel image is available|cudaErrorNoKernelImageForDevice|NO_BINARY_FOR_GPU|hipErrorNoBinaryForGpu'
  - match: 'invalid device function|cudaErrorInvalidDeviceFunction|_STATUS_(?:NOT_SUPPORTED_)?ARCH_MISMATCH'
    depth: 68
  - match: 'with CUDA capability sm_(?P<sm>\d+)\w? is not compatible with the current PyTorch|PyTorch no longer supports this GPU because it is too old'
    any_level: true
  - match: 'Bfloat16 is only supported on GPUs|Current CUDA Device does not support bfloat16|Feature ''[^''\n]*bf16[^''\n]*'' requires \.target|bf16 is only supported on A100'
    facts: {feature: bfloat16}
  - match: 'is not supported for the current GPU|Minimum capability: \d+\. Current capability'
    facts: {feature: quantization}
  - match: 'fp8e4nv (?:data type is )?not supported (?:in this architecture|on CUDA arch)|Conversion from/to f8e4m3nv is only supported|No compiled cutlass_\w+ for'
    facts: {feature: quantization}
  - match: 'only supports? (?:Ampere|Turing|Hopper|Blackwell|sm_?\d\d)|requires SM ?>= ?\d\d|Expected is_sm\d\w* (?:\|\| is_sm\w+ )*to be true|requires GPUs with sm\d\d'
  - match: 'GPU with (?:CUDA|ROCm) capability \d+ \d+ is not supported'
    depth: 62
  - match: 'Runtime compute cap (?P<sm>\d+) is not compatible with compile time|cuda compute cap \d+ is not supported'
  - match: '(?:requires?|needs?|only supported (?:on|for|with)|only available (?:on|for)|only supports?|must have)[^\n.]{0,50} (?:compute|cuda|device) capabilit(?:y|ies)'
    unless: 'fall(?:ing|s)? back|FA2 is only supported|FA3 is only supported|will be used'
    depth: 70
  - match: 'requires device with capability [<>]|which is too old to be supported by the triton GPU compiler|which is less than the minimum supported of|Target GPU SM \d+ is not supported|Unsupported SM: 0x'
    unless: 'wasn''t buil[dt] with CUDA support'
    depth: 72
  - match: 'Value ''sm_(?P<sm>\d+)\w?'' is not defined for option ''gpu-name''|Unsupported gpu architecture ''|Unknown CUDA arch \(|requires \.target sm_\d+|invalid value for --gpu-architecture|not supported on \.target ''sm_|does not support \.target sm_|computeCapability not supported'
  - match: 'No supported GPU\(s\) detected to run this container|which is not (?:yet )?supported (?:by|in this version of) (?:this|the) container'
  - match: 'out of resource: shared memory, Required: \d+, Hardware limit'
    unless: 'Ignoring this choice|during autotuning'
    facts: {feature: kernel}
    depth: 70
  - match: 'target device or backend do not support efficient \w+ computation|Sinks are only supported in FlashAttention 3|your GPU has capability \(\d+, \d+\) \(too (?:old|new)\)'
    depth: 64
    unless: 'wasn''t buil[dt] with CUDA support'
  - match: 'rocBLAS error: Cannot read \S+TensileLibrary\S+ .{0,60}for GPU arch'
  # Triton's compiler, on a GPU that lacks the instruction.
  - match: 'LLVM ERROR: (?:Unsupported rounding mode for conversion|Cannot select: intrinsic %llvm\.nvvm)'
details:
  - 'has compute capability ''?(?P<compute>\d+\.\d)'
  - 'Current capability: (?P<sm>\d+)'
derive:
  capability: "{% if compute %}{{ compute }}{% elif sm %}{{ sm[:-1] }}.{{ sm[-1] }}{% endif %}"
remedy: |
  {% if feature == 'bfloat16' -%}
  Use float16 (`--dtype float16`, or `dtype=torch.float16` in transformers, whose older releases call it `torch_dtype`). bfloat16 needs compute capability 8.0: an A10, A100, L4 or newer.
  {%- elif feature == 'quantization' -%}
  This quantization needs a newer GPU; native FP8 needs compute capability 8.9 (L4, L40S, H100). Use a checkpoint in
  another format, remove an FP8 `--kv-cache-dtype`, or move the server to such a GPU.
  {%- elif feature == 'kernel' -%}
  A kernel needs more on-chip memory than this GPU has; /dev/shm is not involved. Choose another attention backend,
  lower the kernel's block size or `num_stages`, or use a GPU that it was tuned for.
  {%- else -%}
  - **A new GPU:** use a newer image. Blackwell (10.0, 12.0) needs builds for CUDA 12.8 or later, such as PyTorch 2.7.
  - **An old GPU** (V100 is 7.0, T4 7.5): turn off FlashAttention and bfloat16, use an older image, or move to newer GPUs.
  - **Your own extension:** rebuild it with `TORCH_CUDA_ARCH_LIST={{ capability or 'CAPABILITY' }}`.
  {%- endif %}

  To compare the GPU with what PyTorch was built for:

  ```sh
  {{ here.exec }}python3 -c "import torch; print(torch.cuda.get_device_capability(), torch.cuda.get_arch_list())"
  ```
examples:
  - log: 'RuntimeError: CUDA error: no kernel image is available for execution on the device'
  - log: 'RuntimeError: cuDNN error: CUDNN_STATUS_ARCH_MISMATCH'
  - log: 'NVIDIA RTX PRO 6000 with CUDA capability sm_120 is not compatible with the current PyTorch installation.'
    facts: {capability: '12.0'}
  - log: 'ValueError: Bfloat16 is only supported on GPUs with compute capability of at least 8.0. Your Tesla T4 GPU has compute capability 7.5.'
    facts: {capability: '7.5', feature: bfloat16}
  - log: 'ValueError: The quantization method awq is not supported for the current GPU. Minimum capability: 75. Current capability: 70.'
    facts: {capability: '7.0'}
  - log: 'ValueError: type fp8e4nv not supported in this architecture. The supported fp8 dtypes are (''fp8e4b15'', ''fp8e5'')'
  - log: 'RuntimeError: FlashAttention only supports Ampere GPUs or newer.'
  - log: 'ImportError: GPU with CUDA capability 7 0 is not supported'
  - log: 'Error: Could not start backend: Runtime compute cap 75 is not compatible with compile time compute cap 80'
  - log: 'RuntimeError: torch._scaled_mm is only supported on CUDA devices with compute capability >= 9.0 or 8.9'
  - log: 'RuntimeError: Found Tesla P100 which is too old to be supported by the triton GPU compiler.'
  - log: 'nvcc fatal   : Unsupported gpu architecture ''compute_120'''
  - log: 'ERROR: No supported GPU(s) detected to run this container'
  - log: 'triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 131072, Hardware limit: 65536.'
  - log: 'ValueError: Requested float16 compute type, but the target device or backend do not support efficient float16 computation.'
  - log: "rocBLAS error: Cannot read /opt/rocm/lib/rocblas/library/TensileLibrary.dat: No such file or directory for GPU arch : gfx1031"
  - log: "LLVM ERROR: Unsupported rounding mode for conversion.\nRuntimeError: PassManager::run failed"
near_misses:
  - 'INFO 03-02 10:15:01 selector.py:217] Cannot use FlashAttention-2 backend for Volta and Turing GPUs.'
  - 'ERROR 03-02 10:15:01 [fa_utils.py:57] Cannot use FA version 2 is not supported due to FA2 is only supported on devices with compute capability >= 8'
  - 'WARNING 03-02 10:15:01 [config.py:3443] Your device ''Tesla T4'' (with compute capability 7.5) doesn''t support torch.bfloat16. Falling back to torch.float16 for compatibility.'
