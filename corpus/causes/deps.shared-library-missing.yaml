id: deps.shared-library-missing
summary: A native library cannot be found
title: "Native library {{ library }} cannot be found"
depth: 74
across_models: true
meaning: >-
  A program or Python extension needs a shared library that is not in the image, or not on the loader's path. A CUDA
  library with another major version in its name does not stand in for it.
docs: https://man7.org/linux/man-pages/man8/ld.so.8.html
signatures:
  # libcuda and libnvidia-ml come from the node's driver: see gpu.not-visible.
  - match: '(?<![\w.+-])(?!libcuda\.so|libnvidia-ml\.so)(?P<library>[\w.+-]+\.so[\w.]*): cannot open shared object file'
    unless: '(?:User|Runtime|Import)Warning:|Could not load dynamic library|Failed to load image Python extension|NCCL INFO|NET/Plugin|TUNER/Plugin|libnccl-(?:net|tuner|profiler)|libibverbs: Warning|\(ignored\)'
  - match: 'Error loading shared library (?P<library>[\w.+-]+): No such file'
  - match: 'Library (?P<library>[\w.+-]+) is not found or cannot be loaded'
  - match: 'Unable to load any of \{(?P<library>[\w.+-]+)'
  - match: '(?P<library>lib\w+\.so)\S* not found in the system path'
  - match: 'sndfile library not found'
    facts: {library: libsndfile.so.1}
  - match: 'failed to find libmagic'
    facts: {library: libmagic.so.1}
  - match: 'Could not load libtorchcodec'
    facts: {library: libavcodec.so}
    depth: 60
  - match: 'DLL load failed.{0,80}The specified module could not be found|\[WinError 126\] The specified module could not be found|Library not loaded: \S+\.dylib|UnsatisfiedLinkError: no \S+ in java\.library\.path'
    depth: 68
  - match: 'cannot load library ''(?P<library>[\w.+-]+)''|PortAudio library not found|XGBoost Library \(\S+\) could not be loaded|Could not (?:load|locate) (?:library )?(?:lib)?cu(?:dnn|blas)\w+\.(?:so|dll)'
    depth: 60
  - match: 'error while loading shared libraries: (?:\S*/)?(?!libcuda\.so)(?P<library>[\w.+-]+\.so[\w.]*)'
    depth: 60
  - match: 'Shared library with base name \S+ not found'
  # Windows' status for a missing DLL
  - match: '(?:exit status|exit code:?|running:) (?:0xc0000135|3221225781)\b'
    depth: 60
  - match: 'Unable to load any of \{lib\w+\.so'
    depth: 84
tables:
  # Debian and Ubuntu packages, by the library's name up to ".so".
  apt_packages:
    libGL: libgl1
    libEGL: libegl1
    libglib-2.0: libglib2.0-0
    libgthread-2.0: libglib2.0-0
    libSM: libsm6
    libXext: libxext6
    libXrender: libxrender1
    libX11: libx11-6
    libxcb: libxcb1
    libgomp: libgomp1
    libgfortran: libgfortran5
    libopenblas: libopenblas0
    libsndfile: libsndfile1
    libsox: libsox3
    libmagic: libmagic1
    libnuma: libnuma1
    libibverbs: libibverbs1
    libmpi: openmpi-bin
    libavcodec: ffmpeg
    libavformat: ffmpeg
    libavutil: ffmpeg
    libarchive: libarchive13
    libb64: libb64-0d
    libxml2: libxml2
    libcurl: libcurl4
    libz: zlib1g
    libstdc++: libstdc++6
  pip_packages:
    libcudart.so.11: nvidia-cuda-runtime-cu11
    libcudart.so.12: nvidia-cuda-runtime-cu12
    libcudart.so.13: nvidia-cuda-runtime
    libcublas.so.11: nvidia-cublas-cu11
    libcublas.so.12: nvidia-cublas-cu12
    libcublasLt.so.11: nvidia-cublas-cu11
    libcublasLt.so.12: nvidia-cublas-cu12
    libcudnn.so.8: nvidia-cudnn-cu12==8.9.7.29
    libcudnn_ops_infer.so.8: nvidia-cudnn-cu12==8.9.7.29
    libcudnn_cnn_infer.so.8: nvidia-cudnn-cu12==8.9.7.29
    libcudnn.so.9: nvidia-cudnn-cu12
    libcudnn_ops.so.9: nvidia-cudnn-cu12
    libcudnn_cnn.so.9: nvidia-cudnn-cu12
    libcufft.so.10: nvidia-cufft-cu11
    libcufft.so.11: nvidia-cufft-cu12
    libcurand.so.10: nvidia-curand-cu12
    libcusparse.so.11: nvidia-cusparse-cu11
    libcusparse.so.12: nvidia-cusparse-cu12
    libcusparseLt.so.0: nvidia-cusparselt-cu12
    libcupti.so.12: nvidia-cuda-cupti-cu12
    libnvrtc.so.12: nvidia-cuda-nvrtc-cu12
    libnvJitLink.so.12: nvidia-nvjitlink-cu12
    libnccl.so.2: nvidia-nccl-cu12
    libnvinfer.so.10: tensorrt-cu12==10.*
derive:
  apt: >-
    {%- if library -%}
    {%- set stem = library.split('.so')[0] -%}
    {{ stem if stem.startswith('libpython3.') else apt_packages.get(stem, '') }}
    {%- endif -%}
  pip: "{% if library %}{{ pip_packages.get(library.split('.')[:3] | join('.'), '') }}{% endif %}"
remedy: |
  {% if apt -%}
  Add the package that ships `{{ library }}` to the image (Debian and Ubuntu):

  ```dockerfile
  RUN apt-get update && apt-get install -y --no-install-recommends {{ apt }}
  ```
  {%- if apt in ['libgl1', 'libglib2.0-0', 'libsm6', 'libxext6', 'libxrender1', 'libxcb1'] %}

  If OpenCV is what needs it, replacing `opencv-python` with `opencv-python-headless` is enough.
  {%- endif %}
  {%- elif pip -%}
  Something was built for a CUDA, cuDNN or TensorRT version that this image lacks. Install its build for the image's version, or move to a base image that has `{{ library }}`. Failing that, add the library:

  ```sh
  python -m pip install '{{ pip_packages[library.split('.')[:3] | join('.')] }}'
  ```

  {% if library.startswith(('libcudnn.so.9', 'libcudnn_ops.so.9', 'libcudnn_cnn.so.9', 'libnccl', 'libcusparseLt')) %}With CUDA 13, write `cu13` for `cu12`. {% endif %}Then add the folder that it lands in, under `site-packages`, to `LD_LIBRARY_PATH`.
  {%- elif library and library.startswith(('libcuda', 'libcubl', 'libcudnn', 'libcus', 'libcuf', 'libcur', 'libcupt', 'libnv', 'libnccl')) -%}
  Something was built for a CUDA, cuDNN or TensorRT version that this image lacks. Install its build for the image's version, or move to a base image that has `{{ library }}`. For torch, reinstall it without `--no-deps`: its `nvidia-*` packages hold these libraries.
  {%- elif library and library.startswith(('libtorch', 'libc10')) -%}
  `{{ library }}` comes with torch. Import torch before the extension, and check that the installed torch is the version and the build (CUDA, not CPU) that the extension was compiled for.
  {%- else -%}
  Install the package that ships {% if library %}`{{ library }}`{% else %}the library{% endif %} in the image; `apt-file search {{ library or 'LIBRARY' }}` names it.
  {%- endif %}

  To confirm, look for it. If it is there, add its folder to `LD_LIBRARY_PATH`; if only another version is, the image and the package do not match.

  ```sh
  {{ here.exec }}find / -name '{{ library.split('.so')[0] if library else 'LIBRARY' }}.so*' -not -path '/proc/*'
  ```
examples:
  - log: 'ImportError: libGL.so.1: cannot open shared object file: No such file or directory'
    facts: {library: libGL.so.1, apt: libgl1}
  - log: 'E0302 10:15:01.000100 1 model_lifecycle.cc:642] "failed to load ''ranker'' version 1: Not found: unable to load shared library: libcudnn.so.9: cannot open shared object file: No such file or directory"'
    facts: {library: libcudnn.so.9, pip: nvidia-cudnn-cu12}
  - log: 'tritonserver: error while loading shared libraries: libb64.so.0d: cannot open shared object file: No such file or directory'
  - log: 'ImportError: Error loading shared library libgomp.so.1: No such file or directory (needed by /venv/lib/lib_lightgbm.so)'
  - log: 'RuntimeError: Library libcublas.so.12 is not found or cannot be loaded'
    facts: {pip: nvidia-cublas-cu12}
  - log: 'Unable to load any of {libcudnn_ops.so.9.1.0, libcudnn_ops.so.9.1, libcudnn_ops.so.9, libcudnn_ops.so}'
  - log: "ValueError: libcublas.so.*[0-9] not found in the system path ['/app']"
  - log: 'OSError: sndfile library not found'
  - log: 'ImportError: failed to find libmagic.  Check your installation'
  - log: 'RuntimeError: Could not load libtorchcodec. Likely causes:'
  - log: 'ImportError: DLL load failed while importing onnxruntime_pybind11_state: The specified module could not be found.'
  - log: 'OSError: PortAudio library not found'
  - log: "server: error while loading shared libraries: /usr/lib/libssl.so.3: invalid ELF header"
  - log: "FileNotFoundError: Shared library with base name 'llama' not found"
  - log: 'Error: llama runner process has terminated: exit status 0xc0000135'
  - log: 'Unable to load any of {libcudnn_ops.so.9.1, libcudnn_ops.so.9, libcudnn_ops.so}'
near_misses:
  - "2024-03-02 10:15:01.000100: W tensorflow/stream_executor/platform/default/dso_loader.cc:64] Could not load dynamic library 'libnvinfer.so.7'; dlerror: libnvinfer.so.7: cannot open shared object file: No such file or directory"
  - 'worker-0:41:41 [0] NCCL INFO NET/Plugin : dlerror=libnccl-net.so: cannot open shared object file: No such file or directory'
  - "ERROR: ld.so: object 'libtcmalloc.so.4' from LD_PRELOAD cannot be preloaded (cannot open shared object file): ignored."
  - 'ImportError: libcuda.so.1: cannot open shared object file: No such file or directory'
