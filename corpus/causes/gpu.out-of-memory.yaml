id: gpu.out-of-memory
summary: The GPU ran out of memory
title: "The GPU ran out of memory allocating {{ requested }}"
depth: 85
meaning: >-
  An allocation on the GPU failed. While loading, the weights do not fit or another process holds the card. While
  serving, a batch or an input needed more than was left. The pod's memory limit has no bearing on it.
docs: https://docs.pytorch.org/docs/stable/notes/cuda.html#memory-management
signatures:
  - match: 'CUDA out of memory|HIP out of memory|XPU out of memory|NPU out of memory|MPS backend out of memory'
    unless: 'if you (?:see|encounter|run into|get|hit|experience)|to avoid CUDA out'
  - match: 'torch\.(?:cuda\.)?OutOfMemoryError|cuda\.memory\.OutOfMemoryError'
  - match: '\b(?:cuda|hip|cuMem|CUresult)[^\n]{0,120}?[:(''"] ?out of memory|CUDA failed with error out of memory'
    unless: 'cudaHostAlloc|cudaMallocHost|pinned memory pool|If it is out'
  - match: 'NCCL WARN Cuda failure (?:\d+ )?''out of memory''|Failed to CUDA [cm]alloc'
    any_level: true
  - match: 'CUDA_ERROR_OUT_OF_MEMORY|cudaErrorMemoryAllocation|hipErrorOutOfMemory|ErrorOutOfDeviceMemory|OUT_OF_DEVICE_MEMORY'
  - match: 'CUBLAS_STATUS_ALLOC_FAILED|CUDNN_STATUS_ALLOC_FAILED|CUFFT_ALLOC_FAILED|CUSOLVER_STATUS_ALLOC_FAILED|CUSPARSE_STATUS_ALLOC_FAILED|DEVICE_ALLOCATION_FAILED'
  - match: 'NVRM: .{0,80}NV_ERR_NO_MEMORY'
    depth: 60
    depth: 58
  - match: 'OOM when allocating tensor'
    unless: 'by allocator (?:mkl)?cpu'
  - match: 'Allocator \(GPU_\w+\) ran out of memory|Dst tensor is not initialized'
    unless: 'this is not a failure'
  - match: 'RESOURCE_EXHAUSTED: [^\n]{0,80}?(?:Out of memory|Failed to allocate|Error allocating device buffer)'
  - match: 'Failed to allocate memory for requested buffer of size \d+|Available memory of \d+ is smaller than requested bytes'
    depth: 70
  - match: 'Error Code \d+: OutOfMemory|Requested amount of GPU memory \(\d+ bytes\) could not be allocated|Cuda Error in \w+: 2\b'
    unless: 'Skipping tactic'
  - match: 'Out of memory error on GPU|unable to allocate (?:CUDA|ROCm)\d* buffer|Not enough GPU memory|Insufficient GPU memory'
    unless: 'falling back|Skipping tactic'
    depth: 78
  - match: 'NVML_SUCCESS == r INTERNAL ASSERT FAILED at [^\n]{0,120}CUDACachingAllocator'
    depth: 55
  - match: '(?:Error|Exception): [^\n]{0,80}?(?:GPU (?:ran |is )?out of memory|out of GPU memory|CUDA OOM\b)'
    unless: '\bif (?:you|the)\b|to avoid|may (?:be|have|cause)'
    depth: 62
  - match: 'Free memory on device (?:\S+ )?\((?P<free_gib>[\d.]+)/(?P<total_gib>[\d.]+) GiB\) on startup is less'
    facts: {problem: occupied}
  - match: 'The memory capacity is unbalanced\. Some GPUs may be occupied'
    facts: {problem: occupied}
  # TGI wraps any failure of its warm-up in this advice.
  - match: 'Not enough memory to handle \d+ (?:prefill|total) tokens'
    depth: 52
  - match: 'Some modules are dispatched on the CPU or the disk\. Make sure you have enough GPU RAM'
    depth: 70
  - match: 'Failed to allocate CUDA memory with byte size|CNMEM_STATUS_OUT_OF_MEMORY'
    depth: 70
  - match: 'ResourceExhaustedError: .{0,100}failed to allocate|failed to allocate (?:GPU|CUDA|device) memory'
    depth: 62
    unless: 'falling back|Skipping tactic'
  - match: 'memory limit set for \w*GPU \d+ has exceeded'
    facts: {problem: load-limit}
  # Neuron
  - match: 'Failed to alloc DEVICE memory'
  # Ascend's report of its errors, which comes well after PyTorch's.
  - match: '\bEL0004\b.{0,80}Failed to allocate memory'
    depth: 48
  - match: 'Allocation on device \d+ would exceed allowed memory'
details:
  - '(?:Tried|trying) to allocate (?P<requested>[\d.]+ ?(?:[KMGT]i?B|bytes))'
  - 'total capaci?ty of (?P<capacity>[\d.]+ [KMGT]iB)'
  - '(?<![\d.])(?P<capacity>[\d.]+ [KMGT]iB) total capacity'
  - '(?<![\d.])(?P<free>[\d.]+ (?:[KMGT]iB|bytes)) (?:is )?free'
  - '(?<![\d.])(?P<reserved_unused>[\d.]+ GiB) is reserved by PyTorch but unallocated'
tables:
  under_load:
    vllm: Lower `--max-num-seqs`, `--max-model-len` or `--gpu-memory-utilization`; `--enforce-eager` frees what CUDA graphs take.
    sglang: Lower `--mem-fraction-static`, `--chunked-prefill-size` or `--cuda-graph-max-bs-decode` (`--cuda-graph-max-bs` in older releases).
    tgi: Lower `--max-batch-prefill-tokens` and `--max-total-tokens`.
    triton: Lower `max_batch_size` or the `instance_group` count in `config.pbtxt`.
    llama.cpp: Lower `--ctx-size`, or `--n-gpu-layers` to keep some layers on the CPU.
    ollama: Lower `num_ctx` or `OLLAMA_NUM_PARALLEL`, or `num_gpu` to keep some layers on the CPU.
    other: Run the model under `torch.inference_mode()`.
remedy: |
  {% if free_gib %}Only {{ free_gib }} of the GPU's {{ total_gib }} GiB were free before the model began to load.
  {% elif capacity %}The GPU has {{ capacity }}{% if free %}, of which {{ free }} was free{% endif %}.
  {% endif %}See what holds the memory:

  ```sh
  {{ here.exec }}nvidia-smi
  ```

  {% if problem == 'occupied' -%}
  Stop the other process, or give this {{ here.unit }} a GPU of its own{% if here.kubernetes %} (`nvidia.com/gpu: 1`, no time-slicing){% endif %}. To share the card on
  purpose, lower vLLM's `--gpu-memory-utilization` or SGLang's `--mem-fraction-static` to the part that is free.
  {%- elif problem == 'load-limit' -%}
  Triton refused the model because the GPU's memory use is above `--model-load-gpu-limit`. Unload another model, lower the
  `instance_group` count, or raise that limit.
  {%- else -%}
  - **Another process holds it:** stop it, or run fewer copies. Each TorchServe worker, Triton instance and gunicorn worker loads its own.
  - **It fails while loading:** the weights do not fit (2 GB per billion parameters at 16 bits). Use a quantized model, more GPUs (`--tensor-parallel-size`, TGI's `--num-shard`) or a larger one.
  - **It fails in warm-up or under load:** lower the batch or input size. {{ under_load.get(runtime, under_load.other) }}
  {%- if reserved_unused %}
  - **Fragmentation:** PyTorch held {{ reserved_unused }} unused. Set `PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True`.
  {%- endif %}
  {%- endif %}
examples:
  - log: 'NVRM: nvCheckOkFailedNoLog: Check failed: Out of memory [NV_ERR_NO_MEMORY] (0x00000051)'
  - log: |
      Traceback (most recent call last):
        File "/app/serve.py", line 41, in predict
          return model(batch)
      torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 1.50 GiB. GPU 0 has a total capacity of 22.19 GiB of which 310.50 MiB is free.
    facts: {requested: 1.50 GiB, capacity: 22.19 GiB, free: 310.50 MiB}
  - log: 'torch.OutOfMemoryError: Allocation on device'
  - log: 'RuntimeError: CUDA error: out of memory'
  - log: 'ggml_backend_cuda_buffer_type_alloc_buffer: allocating 9216.00 MiB on device 0: cudaMalloc failed: out of memory'
  - log: 'RuntimeError: CUDA failed with error out of memory'
  - log: 'llm-0:71:71 [0] include/alloc.h:102 NCCL WARN Cuda failure 2 ''out of memory'''
  - log: 'Error: DriverError(CUDA_ERROR_OUT_OF_MEMORY, "out of memory")'
  - log: 'RuntimeError: CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`'
  - log: 'ResourceExhaustedError: OOM when allocating tensor with shape[64,512,56,56] and type float on /device:GPU:0 by allocator GPU_0_bfc'
  - log: 'InternalError: Failed copying input tensor from CPU:0 to GPU:0 in order to run _EagerConst: Dst tensor is not initialized.'
  - log: 'jaxlib.xla_extension.XlaRuntimeError: RESOURCE_EXHAUSTED: Out of memory while trying to allocate 4294967296 bytes.'
    facts: {requested: 4294967296 bytes}
  - log: 'RuntimeException: [ONNXRuntimeError] : 6 : RUNTIME_EXCEPTION : BFCArena::AllocateRawInternal Failed to allocate memory for requested buffer of size 805306368'
  - log: '[TRT] [E] 2: [executionContext.cpp::ExecutionContext::410] Error Code 2: OutOfMemory (no further information)'
  - log: 'llama_model_load: error loading model: unable to allocate CUDA0 buffer'
  - log: 'RuntimeError: NVML_SUCCESS == r INTERNAL ASSERT FAILED at "../c10/cuda/CUDACachingAllocator.cpp":830, please report a bug to PyTorch.'
  - log: 'RuntimeError: the batch failed: GPU out of memory'
  - log: 'ValueError: Free memory on device cuda:0 (9.12/79.25 GiB) on startup is less than desired GPU memory utilization (0.9, 71.33 GiB).'
    facts: {free_gib: '9.12', total_gib: '79.25'}
  - log: 'ValueError: The memory capacity is unbalanced. Some GPUs may be occupied by other processes.'
  - log: 'RuntimeError: Not enough memory to handle 8192 prefill tokens. You need to decrease `--max-batch-prefill-tokens`'
  - log: 'ValueError: Some modules are dispatched on the CPU or the disk. Make sure you have enough GPU RAM to fit the quantized model.'
  - log: 'ResourceExhaustedError: failed to allocate memory [Op:AddV2]'
  - log: "ValueError: Free memory on device cuda:0 (6.5/79.2 GiB) on startup is less than the engine's budget after excluding external process's weights (0.9, 41.3 GiB)."
    facts: {problem: occupied}
  - log: "E0302 10:15:01.000100 1 model_lifecycle.cc:642] failed to load 'ranker' version 1: Unavailable: can not create model 'ranker_0': memory limit set for GPU 0 has exceeded, model loading is rejected."
    facts: {problem: load-limit}
  - log: "2026-Mar-02 10:00:00.0123 55:55 ERROR  TDRV:dmem_alloc_internal  Failed to alloc DEVICE memory: 1073741824"
  - log: "EL0004: [PID: 1] 2026-03-02-10:00:00.123.456 Failed to allocate memory."
  - log: "RuntimeError: Allocation on device 0 would exceed allowed memory. (out of memory)"
near_misses:
  - 'INFO 03-02 10:15:01 model_runner.py:980] CUDA graphs can take additional 1~3 GiB memory per GPU. If you are running out of memory, consider decreasing `gpu_memory_utilization`.'
  - 'Allocator (GPU_0_bfc) ran out of memory trying to allocate 2.1GiB. The caller indicates that this is not a failure, but there could be performance gains if more memory were available.'
  - 'RuntimeError: DefaultCPUAllocator: can''t allocate memory: you tried to allocate 68719476736 bytes.'
