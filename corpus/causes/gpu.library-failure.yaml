id: gpu.library-failure
summary: A CUDA library call failed
title: "A CUDA library call failed with {{ status }}"
depth: 45
shared: node
outage:
  fallout_of: [gpu.hardware-fault, gpu.node-unhealthy]
meaning: >-
  cuDNN, cuBLAS or a sibling returned an error that does not say why. These libraries are often only the first to
  notice that GPU memory is nearly full, that two versions of them are mixed, or that an earlier kernel faulted.
docs: https://docs.nvidia.com/deeplearning/cudnn/latest/reference/troubleshooting.html
signatures:
  - match: '(?P<status>(?:CUDNN|CUBLAS|CUBLASLT|CUSOLVER|CUSPARSE|CURAND|HIPBLAS|ROCBLAS)_STATUS_(?!SUCCESS)\w+)'
    unless: 'Plan failed with a cudnnException'
  - match: 'cuDNN error:|\b(?:cuDNN|cuBLAS) Error in \w|cuDNN Frontend error|cuFFT error:|cusolver error:|cublas runtime error|cuBLAS API failed|cublasLt ran into an error|CUDNN failure \d|CUBLAS failure \d|miopenStatus(?:Internal|Unknown)Error'
  - match: 'Unable to find a valid cuDNN algorithm|was unable to find an engine to execute this computation'
  - match: 'Failed to get convolution algorithm|Could not create cudnn handle|failed to create cublas handle|DNN library (?:is not found|initialization failed)|Blas \w+ launch failed'
  - match: 'Error Code \d+: (?:Cudnn|Cublas|Cask)\b'
  # ggml prints the call that failed two lines below.
  - match: '^\s*(?:cu|hip)blas[A-Z]\w+\(\w'
    unless: 'File "'
remedy: |
  The log does not show the cause. Suspects, most likely first:

  1. **GPU memory is nearly full**, so the library cannot get its workspace. Lower the batch size or the number of workers.
  2. **Mixed versions:** a system cuDNN or cuBLAS on `LD_LIBRARY_PATH` hides the one that the framework came with. Unset the variable.
  3. **An earlier kernel faulted**, often on an index out of range. Replay the request with `CUDA_LAUNCH_BLOCKING=1`, or on the CPU.
  4. **The data type or shape is not supported** on this GPU{% if status and 'NOT_SUPPORTED' in status %}, which is what this status usually means: start here{% endif %}.

  For cuDNN's own reason, set `CUDNN_LOGLEVEL_DBG=2` and `CUDNN_LOGDEST_DBG=stderr`.

  ```sh
  {{ here.exec }}sh -c 'nvidia-smi; echo $LD_LIBRARY_PATH; pip list | grep -iE "torch|nvidia"'
  ```
examples:
  - log: 'RuntimeError: CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`'
    facts: {status: CUBLAS_STATUS_NOT_INITIALIZED}
  - log: 'RuntimeError: cuFFT error: CUFFT_INTERNAL_ERROR'
  - log: 'RuntimeError: GET was unable to find an engine to execute this computation'
  - log: 'UnknownError: Failed to get convolution algorithm. This is probably because cuDNN failed to initialize.'
  - log: '[TRT] [E] 1: [convolutionRunner.cpp::execute::391] Error Code 1: Cudnn (execution failed)'
  - log: "0.01.200.000 E CUDA error: an unsupported value or parameter was passed to the function\n0.01.200.001 E   current device: 0, in function ggml_cuda_op_mul_mat\n0.01.200.002 E   cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k)"
near_misses:
  - '2026-03-02 10:15:01.120044: E external/local_xla/xla/stream_executor/cuda/cuda_dnn.cc:9261] Unable to register cuDNN factory: Attempting to register factory for plugin cuDNN when one has already been registered'
  - 'UserWarning: Plan failed with a cudnnException: CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR: cudnnFinalize Descriptor Failed cudnn_status: CUDNN_STATUS_NOT_SUPPORTED'
