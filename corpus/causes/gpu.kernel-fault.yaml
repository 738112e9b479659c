id: gpu.kernel-fault
summary: A CUDA kernel faulted
title: "A CUDA kernel faulted: {{ fault }}"
depth: 74
shared: node
outage:
  fallout_of: [gpu.hardware-fault, gpu.node-unhealthy]
meaning: >-
  Code on the GPU touched memory that it does not own, failed an assertion or could not be launched. After a fault,
  every CUDA call in the process fails until it restarts. Kernels run asynchronously, so the traceback often points past the one at fault.
docs: https://docs.pytorch.org/docs/stable/notes/cuda.html#asynchronous-execution
signatures:
  - match: 'illegal memory access|cudaErrorIllegalAddress|CUDA_ERROR_ILLEGAL_ADDRESS|Memory access fault by GPU'
    facts: {fault: illegal memory access}
  - match: 'device-side assert triggered|cudaErrorAssert\b|CUDA_ERROR_ASSERT\b'
    facts: {fault: device-side assert}
  - match: 'thread: \[\d+, ?\d+, ?\d+\],? Assertion'
    facts: {fault: device-side assert}
  - match: 'unspecified launch failure|cudaErrorLaunchFailure|CUDA_ERROR_LAUNCH_FAILED|the launch timed out and was terminated|CUDA_ERROR_LAUNCH_TIMEOUT'
    facts: {fault: launch failure}
  - match: 'an illegal instruction was encountered|cudaErrorIllegalInstruction|CUDA_ERROR_ILLEGAL_INSTRUCTION'
    facts: {fault: illegal instruction}
  - match: '\b(?:cuda|hip)[^\n]{0,80}?misaligned ?address|CUDA_ERROR_MISALIGNED_ADDRESS'
    facts: {fault: misaligned address}
  - match: 'invalid configuration argument|too many resources requested for launch|cudaErrorInvalidConfiguration|LAUNCH_OUT_OF_RESOURCES'
    facts: {fault: invalid launch size}
    depth: 60
  - match: '(?:cudaSuccess|hipSuccess|kernel launch)[^\n]{0,160}?\binvalid (?:argument|value)'
    facts: {fault: invalid launch argument}
    depth: 55
  - match: 'NVRM: Xid \([^)\n]*\): (?P<xid>13|31|43)\b'
    depth: 50
    any_level: true
  - match: 'Assertion `(?:srcIndex < srcSelectDimSize|[^`]*index out of bounds[^`]*)` failed'
    facts: {fault: device-side assert}
  - match: 'HSA_STATUS_ERROR_(?:EXCEPTION|MEMORY_APERTURE_VIOLATION|MEMORY_FAULT|ILLEGAL_INSTRUCTION)'
remedy: |
  Restart the process: it cannot use the GPU again. Then find the kernel, by replaying the request with this set
  (it is slow; in vLLM add `--enforce-eager`):

  {{ here.env(CUDA_LAUNCH_BLOCKING='1') }}

  {% if fault == 'device-side assert' -%}
  The `Assertion` line names the check. Suspects, most likely first:

  1. An index out of range: a token id beyond the vocabulary (the wrong tokenizer), or an input longer than the model's positions.
  2. NaN or infinite probabilities in sampling: try bfloat16 or float32 instead of float16.
  {%- else -%}
  Suspects, most likely first:

  1. A bug in an attention, quantization or custom kernel: change that backend, or the server's version.
  2. An empty or very large batch or input: cap its size.
  3. The card, if it is always the same one: look in the node's `dmesg` for an Xid other than 13, 31, 43 and 45.
  {%- endif %}
examples:
  - "RuntimeError: Check failed: (status == cudaSuccess) is false: TopKSampling failed with error invalid argument"
  - log: 'RuntimeError: CUDA error: an illegal memory access was encountered'
    facts: {fault: illegal memory access}
  - log: 'RuntimeError: CUDA error: device-side assert triggered'
  - log: 'Indexing.cu:1284: indexSelectLargeIndex: block: [12,0,0], thread: [64,0,0] Assertion `srcIndex < srcSelectDimSize` failed.'
  - log: 'RuntimeError: CUDA error: unspecified launch failure'
  - log: 'RuntimeError: CUDA error: an illegal instruction was encountered'
  - log: 'RuntimeError: CUDA error: misaligned address'
  - log: 'RuntimeError: CUDA error: invalid configuration argument'
  - log: 'NVRM: Xid (PCI:0000:3b:00): 31, pid=5120, name=python3, Ch 00000008, MMU Fault'
  - log: 'I0301 10:00:00.000001 1 backend_memory.cc:177] failed to free CUDA memory: an illegal memory access was encountered'
  - log: 'Assertion `srcIndex < srcSelectDimSize` failed.'
  - log: ":0:rocdevice.cpp :2690: 1234 us: Callback: Queue 0x7f00 aborting with error : HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION: The agent attempted to access memory beyond the largest legal address. code: 0x29"
near_misses:
  - 'Compile with `TORCH_USE_CUDA_DSA` to enable device-side assertions.'
  - 'Illegal instruction (core dumped)'
