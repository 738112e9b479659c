id: gpu.not-visible
summary: The process needs a GPU and sees none
depth: 78
shared: node
across_models: true
outage:
  fallout_of: [gpu.hardware-fault, gpu.node-unhealthy]
meaning: >-
  The container was given no GPU or no driver, or cannot use what it was given. Usually the pod does not request
  nvidia.com/gpu, or does not run under the NVIDIA runtime, which mounts the driver's libraries.
docs: https://kubernetes.io/docs/tasks/manage-gpus/scheduling-gpus/
signatures:
  - match: 'Found no NVIDIA driver on your system|No CUDA GPUs are available|No HIP GPUs are available|you might not have a CUDA gpu'
  # TensorFlow, JAX and Triton probe for a GPU and carry on without one.
  - match: 'no (?:CUDA|ROCm)-capable device is detected|CUDA_ERROR_NO_DEVICE|cudaErrorNoDevice|hipErrorNoDevice'
    unless: 'failed call to cuInit|pinned (?:system )?memory|CUDA memory pool|GPU metrics will not be available|ggml_cuda_init|Jax plugin configuration error'
  - match: 'libcuda\.so(?:\.1)?(?:: cannot open shared object| cannot (?:be )?found)|libnvidia-ml\.so(?:\.1)?: cannot open shared object'
    unless: 'Could not load dynamic library'
    depth: 84
  - match: 'NVML Shared Library Not Found|NVMLError_(?:LibraryNotFound|DriverNotLoaded)|couldn''t find libnvidia-ml\.so|could not load NVML library|nvml error: driver not loaded'
    unless: 'metric_collector|system_metrics'
    depth: 80
  - match: 'Failed to initialize NVML: Unknown Error'
    facts: {problem: revoked}
  - match: 'Failed to initialize NVML: (?:ERROR_LIBRARY_NOT_FOUND|ERROR_DRIVER_NOT_LOADED|Driver Not Loaded|Insufficient Permissions|GPU access blocked)'
  - match: 'couldn''t communicate with the NVIDIA driver|nvidia-smi not found\. Ensure NVIDIA drivers|WSL environment detected but no adapters were found'
  - match: 'could not select device driver [^\n]{0,30}with capabilities: \[\[[^\n]{0,40}gpu|unresolvable CDI devices nvidia'
  - match: 'Incompatible (?:platform|strategy) detected|invalid device discovery strategy'
    depth: 60
  - match: 'Failed to infer device type|No accelerator \(CUDA[^)\n]*\)[^\n]{0,30} is available|\b0 active drivers \(\[\]\)\. There should only be one'
    unless: 'Disabling Triton'
    depth: 68
  - match: 'Attempting to deserialize object on (?:a )?CUDA device'
  - match: 'Torch not compiled with CUDA enabled|PyTorch is not linked with support for cuda devices|not compiled with CUDA support'
    facts: {problem: cpu-build}
    depth: 68
  - match: 'has kind KIND_GPU but no GPUs are available|GPU instances not supported'
  - match: 'invalid device ordinal|cudaErrorInvalidDevice\b|specifies invalid or unsupported gpu id|AssertionError: Invalid device id'
    facts: {problem: index}
    depth: 60
  - match: 'CUDA-capable device[^\n]{0,14} busy or unavailable|cudaErrorDevicesUnavailable|CUDA_ERROR_DEVICE_UNAVAILABLE'
    facts: {problem: busy}
    depth: 62
  - match: 'system not yet initialized|CUDA_ERROR_SYSTEM_NOT_READY|cudaErrorSystemNotReady'
    facts: {problem: fabric-manager}
  - match: 'CUDA unknown error - this may be due to|Unexpected error from cudaGetDeviceCount|NVIDIA Driver is present, but CUDA failed to initialize'
    depth: 58
  - match: 'ProcessGroupNCCL is only supported with GPUs|No visible GPU devices|no platforms that are instances of gpu are present|is only available on GPU'
    unless: 'falling back to cpu'
    depth: 70
  - match: '(?:Error|Exception): [^\n]{0,60}?(?:CUDA is not available|No GPUs? (?:was |is |are )?(?:found|available|detected)|CUDA is required but not available)'
    unless: 'fall(?:ing)? back|using (?:the )?CPU'
    depth: 62
  - match: 'nvidia-smi''?: (?:No such file or directory|command not found|not found)|No such file or directory: ''nvidia-smi'''
    depth: 58
    unless: 'metric_collector|system_metrics'
  - match: 'NVML.{0,60}(?:ERROR_LIBRARY_NOT_FOUND|ERROR_DRIVER_NOT_LOADED|Driver Not Loaded)|nvml error: (?:unknown error|insufficient permissions)'
    unless: 'metric_collector|system_metrics'
  - match: 'unable to get number of CUDA devices|CUDA (?:driver )?initialization fail(?:ed|ure)|CUDA failed with error (?:unknown error|OS call failed)|CUDA failure 999|Error Code \d+: Cuda Runtime \(unknown error|No devices (?:were )?found\b|CUDAExecutionProvider.{0,40}(?:is not in available|not available)'
    depth: 56
  - match: 'CUDA unavailable, invalid device|Invalid CUDA ''[^'']*'' requested|Cannot access accelerator device when none is available|Device string must not be empty|CUDA driver is a stub library|CUDA_ERROR_STUB_LIBRARY|nvidia-container-cli: initialization error: (?:cuda|nvml|driver) error|NVMLError_Unknown|Error: .{0,60}(?:GPU is (?:required|needed)|requires (?:a )?(?:CUDA |NVIDIA )?GPU)'
    depth: 60
    unless: 'metric_collector|system_metrics|capability'
  - match: 'nvidia-container-cli: device error'
    depth: 60
  - match: '^No platform detected, vLLM is running on UnspecifiedPlatform'
    any_level: true
    depth: 66
  - match: '^cudaSetDevice err: \d|^cuda driver library failed to get device (?:context|memory) \d'
    depth: 56
  - match: 'error while loading shared libraries: libcuda\.so'
  # Gaudi
  - match: 'synStatus=\d+ \[Device not found\]'
remedy: |
  {% if problem == 'cpu-build' -%}
  The image holds a CPU-only build. Install the CUDA build, or set the device to `cpu`.
  To confirm: `python -c "import torch; print(torch.version.cuda)"` prints `None`.
  {%- elif problem == 'index' -%}
  The code asks for a GPU number that the container does not have. A container's GPUs are numbered from 0, whatever
  their numbers on the node. Remove fixed device numbers and `CUDA_VISIBLE_DEVICES`, or {% if here.kubernetes %}request more `nvidia.com/gpu`{% else %}give it more GPUs{% endif %}.
  {%- elif problem == 'busy' -%}
  The GPU refuses a new process. If `nvidia-smi -q -d COMPUTE` shows `Exclusive_Process`, run one process per GPU or
  set the mode to `Default`. Otherwise look for Xid lines in the node's `dmesg`.
  {%- elif problem == 'fabric-manager' -%}
  A node with NVSwitch needs Fabric Manager, of the same version as the driver. On the node:
  `systemctl status nvidia-fabricmanager`.
  {%- elif problem == 'revoked' -%}
  A running container lost access to its GPU, typically after `systemctl daemon-reload` on the node. {% if here.kubernetes %}Delete the pod{% else %}Restart the container{% endif %} to
  get it back; injecting the devices through CDI prevents it.
  {%- else -%}
  {% if here.kubernetes -%}
  1. Request a GPU. Where NVIDIA's runtime is not the node's default, name it too:

     ```yaml
     spec:
       runtimeClassName: nvidia
       containers:
         - name: {{ container or 'server' }}
           resources:
             limits: {nvidia.com/gpu: 1}
     ```
  {%- else -%}
  1. If it runs in a container, give that the GPUs: `--gpus all` with Docker, a limit of `nvidia.com/gpu` on Kubernetes.
  {%- endif %}

  2. Remove an empty `CUDA_VISIBLE_DEVICES`, or `NVIDIA_VISIBLE_DEVICES=void`.
  3. If `nvidia-smi` fails on the node too, mend its driver and the NVIDIA Container Toolkit.

  If this is meant to run on a CPU, {{ 'set `kind: KIND_CPU` in the `instance_group` of `config.pbtxt`' if runtime == 'triton' else 'use a CPU build and set the device to `cpu`' }}.
  {%- endif %}

  To see the server's GPUs:

  ```sh
  {{ here.exec }}nvidia-smi -L
  ```
examples:
  - log: 'RuntimeError: Found no NVIDIA driver on your system. Please check that you have an NVIDIA GPU and installed a driver.'
  - log: 'RuntimeError: CUDA failure 100: no CUDA-capable device is detected ; GPU=-1'
  - log: 'ImportError: libcuda.so.1: cannot open shared object file: No such file or directory'
  - log: 'pynvml.NVMLError_LibraryNotFound: NVML Shared Library Not Found'
  - log: 'Failed to initialize NVML: Unknown Error'
  - log: 'E0302 10:15:01.120044       1 factory.go:88] Failed to initialize NVML: ERROR_LIBRARY_NOT_FOUND.'
  - log: 'NVIDIA-SMI has failed because it couldn''t communicate with the NVIDIA driver.'
  - log: 'docker: Error response from daemon: could not select device driver "" with capabilities: [[gpu]].'
  - log: 'E0302 10:15:01.120044       1 factory.go:112] Incompatible strategy detected auto'
  - log: 'RuntimeError: Failed to infer device type'
  - log: 'RuntimeError: Attempting to deserialize object on a CUDA device but torch.cuda.is_available() is False.'
  - log: 'AssertionError: Torch not compiled with CUDA enabled'
  - log: 'E0302 10:15:01.120044 1 model_repository_manager.cc:1460] Poll failed for model directory ''ranker'': instance group ranker_0 of model ranker has kind KIND_GPU but no GPUs are available'
  - log: 'RuntimeError: CUDA error: invalid device ordinal'
  - log: 'RuntimeError: CUDA error: CUDA-capable device(s) is/are busy or unavailable'
  - log: 'RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 802: system not yet initialized'
  - log: 'RuntimeError: CUDA unknown error - this may be due to an incorrectly set up environment.'
  - log: 'ValueError: ProcessGroupNCCL is only supported with GPUs, no GPUs found!'
  - log: 'RuntimeError: No GPU found. A GPU is needed for quantization.'
  - log: 'chroot: failed to run command ''nvidia-smi'': No such file or directory'
  - log: 'level=ERROR msg="Cannot init NVML library; err: ERROR_LIBRARY_NOT_FOUND"'
  - log: 'RuntimeError: CUDA driver initialization failed'
  - log: 'RuntimeError: Cannot access accelerator device when none is available.'
  - log: 'nvidia-container-cli: device error: 3: unknown device'
  - log: "INFO 03-02 10:00:00 [__init__.py:252] No platform detected, vLLM is running on UnspecifiedPlatform\nNotImplementedError"
  - log: "cudaSetDevice err: 999"
  - log: "INFO 03-02 10:00:00 [__init__.py:252] No platform detected, vLLM is running on UnspecifiedPlatform"
  - log: 'RuntimeError: synStatus=8 [Device not found] Device acquire failed.'
near_misses:
  - 'WARNING: The NVIDIA Driver was not detected.  GPU functionality will not be available.'
  - 'Error: Failed to initialize NVML'
  - '2026-03-02 10:15:01.120044: E tensorflow/stream_executor/cuda/cuda_driver.cc:271] failed call to cuInit: CUDA_ERROR_NO_DEVICE: no CUDA-capable device is detected'
  - 'nvidia-smi not available or failed: Cannot run program "nvidia-smi": error=2, No such file or directory'
  - 'ImportError: libcudart.so.12: cannot open shared object file: No such file or directory'
