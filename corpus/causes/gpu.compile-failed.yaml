id: gpu.compile-failed
summary: A kernel or graph does not compile
depth: 46
meaning: >-
  The server compiles kernels and graphs for its accelerator as it starts, or on first use, and the compiler gave up.
  Most often the GPU is older or newer than that release of the compiler supports, or the model has code that it cannot trace.
docs: https://docs.pytorch.org/docs/stable/torch.compiler_troubleshooting.html
signatures:
  - match: '^LLVM ERROR: (?!out of memory|pthread)'
    depth: 48
  # The reason is above it, before hundreds of lines of the kernel's code.
  - match: 'PassManager::run failed'
    depth: 27
  - match: 'triton\.compiler\.errors\.CompilationError|PTXASError: |Internal Triton PTX codegen error'
  # These wrap any error that comes up while compiling.
  - match: 'torch\._(?:dynamo|inductor)\.exc\.(?:BackendCompilerFailed|InductorError|Unsupported|LoweringException|CppCompileError)\b'
    depth: 44
  - match: 'RuntimeError: (?:Ninja build failed|Error building extension )|NVRTC_ERROR_COMPILATION|nvrtc: error: failed'
    depth: 44
  - match: 'neuronx-cc (?:terminated abnormally|returned non-zero)|Failed compilation with \[.neuronx-cc'
remedy: |
  The compiler's own message, in or just above the evidence, says what it refused.

  1. **Serve without compiling,** which is slower: `--enforce-eager` for vLLM, no `--enable-torch-compile` for SGLang, and
     `TORCH_COMPILE_DISABLE=1` for your own code. Kernels written in Triton are compiled regardless; for those, choose
     another attention backend or data type.
  2. **If it began with an upgrade,** empty the caches: `~/.cache/vllm`, `~/.triton/cache` and `/tmp/torchinductor_*`.
  3. **Use the versions of `torch` and `triton` that the server pins,** in a release that supports your GPU.
examples:
  - log: "LLVM ERROR: Failed to compute parent layout for slice layout."
  - log: "RuntimeError: PassManager::run failed"
  - log: "torch._dynamo.exc.Unsupported: Data-dependent branching"
  - log: "2026-03-02T10:00:00Z 55 [F134] neuronx-cc terminated abnormally - Please open a support ticket"
near_misses:
  - "torch._inductor.exc.InductorError: RuntimeError: Failed to find C compiler. Please specify via CC environment variable."
  - "INFO 03-02 10:00:00 [monitor.py:34] torch.compile takes 21.40 s in total"
