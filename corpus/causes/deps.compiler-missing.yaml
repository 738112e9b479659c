id: deps.compiler-missing
summary: Run-time compilation lacks a compiler or headers
title: "Run-time compilation needs {{ tool }}, which the image lacks"
depth: 75
across_models: true
meaning: >-
  torch.compile, Triton kernels, FlashInfer and PyTorch extensions compile code when the model first runs. Slim and
  `runtime` images have no compiler, Python headers or CUDA toolkit.
docs: https://docs.pytorch.org/docs/stable/cpp_extension.html
signatures:
  - match: 'Failed to find C compiler'
    facts: {tool: gcc}
  - match: 'No working C\+\+ compiler found|InvalidCxxCompiler|Compiler: \S+ is not found|cannot execute .cc1(?:plus)?.|error trying to exec ''cc1(?:plus)?''|\[''which'', ''c\+\+''\]'' returned non-zero|No CMAKE_C(?:XX)?_COMPILER could be found'
    facts: {tool: g++}
  - match: 'fatal error: (?P<tool>[\w/.-]+\.(?:h|hpp|cuh)): No such file'
  - match: 'No such file or directory: \\?''(?:[\w./-]*/)?(?P<tool>nvcc|ptxas|gcc|g\+\+|cc|c\+\+|clang|ninja|cmake|hipcc|x86_64-linux-gnu-gcc)\\?'''
  - match: 'sh: (?:line )?\d+: (?:[\w./-]*/)?(?P<tool>nvcc|gcc|g\+\+|c\+\+|ninja): (?:command )?not found'
  - match: 'command ''(?:[\w./-]*[/-])?(?P<tool>gcc|g\+\+|cc|nvcc)'' failed: No such file|unable to execute ''[\w./-]*(?:gcc|g\+\+)'': No such file'
  - match: 'CUDA_HOME environment variable is not set|CUDA_HOME does not exist|Could not find nvcc and default cuda_home|RuntimeError: Cannot find ptxas|libdevice not found at'
    facts: {tool: nvcc}
  - match: 'Ninja is required to load C\+\+ extensions'
    facts: {tool: ninja}
  - match: 'ld: cannot find (?P<tool>-lcud\w+)'
  # Triton kernels build a small C module first. The compiler's own message often goes elsewhere.
  - match: Command '\[.{0,40}(?:gcc|cc|clang)', '[^']*/(?:main|cuda_utils|__triton_launcher)\.c'.*returned non-zero exit status
    depth: 52
  - match: 'sh: (?:(?:line )?\d+: )?(?:[\w./-]*/)?(?P<tool>nvcc|gcc|g\+\+|ninja): (?:not found|command not found|No such file)'
remedy: |
  {% if tool == '-lcuda' -%}
  The linker cannot find `libcuda.so`. Set `LIBRARY_PATH=/usr/local/cuda/lib64/stubs` (not `LD_LIBRARY_PATH`), in an image that has the CUDA toolkit.
  {%- elif tool and tool.startswith(('nv', 'ptxas', 'cu', '-lcu')) -%}
  Build on a CUDA `devel` image (`nvidia/cuda:VERSION-devel-ubuntu22.04`) with the version that `torch.version.cuda` prints, and set `CUDA_HOME=/usr/local/cuda`.
  {%- elif tool and tool.endswith(('.h', '.hpp')) and tool not in ['Python.h', 'stdlib.h', 'stdio.h'] -%}
  Add the development package that ships `{{ tool }}` to the image; `apt-file search {{ tool }}` names it.
  {%- else -%}
  Add the build tools to the final stage of the image. The headers must be those of the server's Python, such as `python3.12-dev`:

  ```dockerfile
  RUN apt-get update && apt-get install -y --no-install-recommends build-essential python3-dev ninja-build{% if tool in ['cmake', 'clang'] %} {{ tool }}{% endif %}
  ```
  {%- endif %}

  If torch.compile is what compiles, `TORCHDYNAMO_DISABLE=1` (vLLM: `--enforce-eager`) serves without it, more slowly.

  To confirm: `{{ here.exec }}sh -c 'which gcc g++ nvcc ninja; find /usr /opt -name Python.h'`.
examples:
  - log: 'RuntimeError: Failed to find C compiler. Please specify via CC environment variable.'
    facts: {tool: gcc}
  - log: "torch._inductor.exc.InvalidCxxCompiler: No working C++ compiler found in torch._inductor.config.cpp.cxx: (None, 'g++')"
  - log: '/tmp/tmpk2/main.c:5:10: fatal error: Python.h: No such file or directory'
    facts: {tool: Python.h}
  - log: "FileNotFoundError: [Errno 2] No such file or directory: '/usr/local/cuda/bin/nvcc'"
    facts: {tool: nvcc}
  - log: '/bin/sh: 1: /usr/local/cuda/bin/nvcc: not found'
  - log: "error: command 'gcc' failed: No such file or directory"
  - log: 'OSError: CUDA_HOME environment variable is not set. Please set it to your CUDA install root.'
  - log: 'RuntimeError: Ninja is required to load C++ extensions'
  - log: '/usr/bin/ld: cannot find -lcuda: No such file or directory'
  - log: "subprocess.CalledProcessError: Command '['/usr/bin/gcc', '/tmp/tmpk2/main.c', '-O3', '-shared', '-lcuda']' returned non-zero exit status 1."
  - log: '/bin/bash: line 1: /usr/local/cuda/bin/nvcc: No such file or directory'
near_misses:
  - "No CUDA runtime is found, using CUDA_HOME='/usr/local/cuda'"
  - 'GCC version: Could not collect'
  - "FileNotFoundError: [Errno 2] No such file or directory: 'ffmpeg'"
