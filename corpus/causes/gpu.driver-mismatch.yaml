id: gpu.driver-mismatch
summary: The NVIDIA driver does not fit the CUDA libraries
title: "The NVIDIA driver is too old for CUDA {{ cuda }}"
depth: 86
shared: node
across_models: true
meaning: >-
  The driver comes from the node and the CUDA runtime from the image. Either the image needs a newer driver than the
  node has, or the loaded kernel module and the driver's libraries are of different versions.
docs: https://docs.nvidia.com/deploy/cuda-compatibility/
signatures:
  # Triton prints this about its memory pools on every healthy CPU-only start.
  - match: 'CUDA driver version is insufficient for CUDA runtime version|cudaErrorInsufficientDriver'
    unless: 'pinned (?:system )?memory|CUDA memory pool|GPU metrics will not be available'
    depth: 76
  - match: 'NVIDIA driver on your system is too old'
    any_level: true
  - match: 'Driver/library version mismatch|NVML_?ERROR_LIB_?RM_?VERSION_?MISMATCH|RM has detected an NVML/RM version mismatch|NVRM: API mismatch'
    facts: {problem: stale-module}
  - match: 'kernel version [\d.]+ does not match DSO version'
    facts: {problem: stale-module}
  - match: 'unsupported display driver / cuda driver combination|SYSTEM_DRIVER_MISMATCH|cudaErrorSystemDriverMismatch'
    any_level: true
    facts: {problem: compat}
  - match: 'forward compatibility was attempted on non supported HW|COMPAT_NOT_SUPPORTED_ON_DEVICE|cudaErrorCompatNotSupportedOnDevice'
    any_level: true
    facts: {problem: compat}
  - match: 'unsatisfied condition: cuda ?(?:>|\\+u003e|&gt;)= ?(?P<cuda>\d+(?:\.\d+)?)|please update your driver to a newer version, or use an earlier cuda container'
  - match: 'This container was built for NVIDIA Driver Release (?P<built_for>\d+(?:\.\d+)?) or later'
  - match: 'PTX was compiled with an unsupported toolchain|UNSUPPORTED_PTX_VERSION|cudaErrorUnsupportedPtxVersion'
  - match: 'API call is not supported in the installed CUDA driver|cudaErrorCallRequiresNewerDriver'
  - match: 'undefined symbol: (?-i:cu[A-Z]|nvmlDevice)\w+'
    with: 'libcuda\.so|libnvidia-ml|cuTensorMap|cuLaunchKernelEx|cuGetProcAddress'
    depth: 84
  - match: 'Triton Error \[CUDA\]: device kernel image is invalid'
    depth: 62
  # The container toolkit is older than the driver.
  - match: 'Named symbol not found \(error 500\)|Error 500: named symbol not found'
    depth: 86
details:
  - 'found version (?P<driver_api>\d{4,5})\b'
tables:
  drivers: {'11.8': '520', '12.0': '525', '12.1': '530', '12.2': '535', '12.3': '545', '12.4': '550', '12.5': '555', '12.6': '560', '12.8': '570', '12.9': '575', '13.0': '580'}
derive:
  driver_cuda: "{% if driver_api %}{{ (driver_api | int) // 1000 }}.{{ (driver_api | int) % 1000 // 10 }}{% endif %}"
  minimum_driver: "{% if built_for %}{{ built_for }}{% elif cuda %}{{ drivers.get(cuda, '') }}{% endif %}"
remedy: |
  {% if problem == 'stale-module' -%}
  The node's driver was upgraded while the old kernel module stayed loaded. Drain and reboot the node, then keep
  unattended upgrades away from the NVIDIA packages.

  To confirm, on the node: `cat /proc/driver/nvidia/version` and `modinfo -F version nvidia` differ.
  {%- elif problem == 'compat' -%}
  The process loaded a `libcuda.so` that does not go with the node's driver, usually the image's own in `/usr/local/cuda/compat`.

  1. Take that folder out of `LD_LIBRARY_PATH` and `/etc/ld.so.conf.d`. It works only on data-centre GPUs with an older driver.
  2. If the node's driver is older than the image's CUDA, upgrade it. If it was just upgraded, reboot the node.

  ```sh
  {{ here.exec }}sh -c 'nvidia-smi; ldconfig -p | grep libcuda.so; echo $LD_LIBRARY_PATH'
  ```
  {%- else -%}
  Use an image or wheels built for {% if driver_cuda %}CUDA {{ driver_cuda }} or older{% else %}the CUDA version that `nvidia-smi` shows, or older{% endif %}.
  Or upgrade the node's driver{% if minimum_driver %} to {{ minimum_driver }} or newer{% else %}: CUDA 12 needs at least 525, and CUDA 13 at least 580{% endif %}.

  ```sh
  {{ here.exec }}nvidia-smi
  ```

  If `nvidia-smi` is not found, the container has no driver at all, which CUDA reports in the same words: {% if here.kubernetes %}request `nvidia.com/gpu`{% else %}give it the GPUs (Docker: `--gpus all`){% endif %}.
  {%- endif %}
examples:
  - log: 'RuntimeError: CUDA error: CUDA driver version is insufficient for CUDA runtime version'
  - log: 'RuntimeError: The NVIDIA driver on your system is too old (found version 11040). Please update your GPU driver.'
    facts: {driver_cuda: '11.4'}
  - log: 'Failed to initialize NVML: Driver/library version mismatch'
  - log: 'ERROR kernel version 535.104.5 does not match DSO version 535.129.3 -- cannot find working devices in this configuration'
  - log: 'RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 803: system has unsupported display driver / cuda driver combination'
  - log: 'RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 804: forward compatibility was attempted on non supported HW'
  - log: 'nvidia-container-cli: requirement error: unsatisfied condition: cuda>=12.8, please update your driver to a newer version, or use an earlier cuda container'
    facts: {cuda: '12.8', minimum_driver: '570'}
  - log: 'ERROR: This container was built for NVIDIA Driver Release 560.35 or later, but'
  - log: 'RuntimeError: CUDA error: the provided PTX was compiled with an unsupported toolchain.'
  - log: 'RuntimeError: CUDA error: API call is not supported in the installed CUDA driver'
  - log: 'ImportError: /opt/venv/lib/kernels.so: undefined symbol: cuTensorMapEncodeTiled'
  - log: 'RuntimeError: Triton Error [CUDA]: device kernel image is invalid'
  - log: 'RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 500: named symbol not found'
near_misses:
  - 'W0302 10:15:01.556408 1 pinned_memory_manager.cc:236] Unable to allocate pinned system memory, pinned memory pool will not be available: CUDA driver version is insufficient for CUDA runtime version'
  - 'NOTE: CUDA Forward Compatibility mode ENABLED.'
  - 'Error: Failed to initialize NVML'
