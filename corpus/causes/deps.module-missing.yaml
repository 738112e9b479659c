id: deps.module-missing
summary: A Python package is not installed
title: "Python module '{{ module }}' is not installed"
depth: 66
group_by: [module]
across_models: true
meaning: >-
  The code imports a module that the server's Python cannot find. Either its package is not in the image, or it went
  into another environment than the one that the server runs, or it is one of the model's own files and was not packaged.
docs: https://docs.python.org/3/library/exceptions.html#ModuleNotFoundError
signatures:
  # TorchServe imports a handler's name twice, bare and under ts.torch_handler, and one of the two always fails.
  # A failure under _load_handler_file with no <module> frame is that probe: the handler's code never ran.
  - match: No module named \\?['"]?(?!ts\.torch_handler\.|vllm\.(?:_version|commit_id)\b|(?:(?:dali_)?image_classifier|image_segmenter|object_detector|text_classifier|(?:base|vision|text|vllm|trt_llm)_handler)\b)(?P<module>\w[\w.-]*\w|\w)
    unless: '\A(?![\s\S]*<module>)[\s\S]*_load_handler_file|(?:User|Runtime|Import)Warning:|\b(?:falling back|fall back|skipping|ignore import error|will be disabled|proceeding without)\b'
    facts: {kind: import}
  # Libraries that check for a package themselves.
  - match: 'requires the (?P<module>[\w.-]+) (?:python )?(?:library|module|package) but it was not found'
  - match: 'requires the following packages that were not found in your environment: (?P<module>[\w-]+)'
    depth: 67
  - match: 'No package metadata was found for (?P<module>[\w-]+)'
    unless: 'Warning:'
  - match: The '(?P<module>[\w-]+)[^' ]*' distribution was not found and is required
  - match: 'the package (?P<module>\w+) seems to be not installed'
  - match: 'make sure (?:that )?you have `?(?P<module>sentencepiece|tiktoken|protobuf|accelerate)`? installed|You need to have sentencepiece (?:or tiktoken )?installed'
    depth: 60
  - match: 'requires `?(?P<module>accelerate)\b.{0,60}pip install'
  - match: 'Form data requires "(?P<module>python-multipart)" to be installed'
  - match: 'At least one of TensorFlow 2\.0 or PyTorch should be installed'
    facts: {module: torch}
  - match: '(?:Import|ModuleNotFound)Error: .{0,300}?pip install (?:-U |--upgrade )?[''"]?(?:[\w-]+\[|(?P<module>\w[\w-]*))'
    depth: 58
  - match: '(?:Import|ModuleNotFound)Error: (?:please install [`''"]?(?:(?!the\b|it\b|[\w-]+\[)(?P<module>\w[\w-]*))?|.{0,80}\b(?:is|are) not installed)'
    depth: 56
  - match: '(?:Missing optional dependency ''|PackageNotFoundError: (?!No package)|module requires the (?=[\w-]+ package to be installed))(?P<module>\w[\w-]*)'
    depth: 60
  - match: 'Error: .{0,200}?\bplease (?:pip )?install (?!the\b|it\b|an?\b|them\b|from\b)[`''\"]?\w'
    depth: 44
tables:
  # Keys are lower case: a module, or its first two parts.
  pip_names:
    attr: attrs
    auto_gptq: auto-gptq
    awq: autoawq
    azure.identity: azure-identity
    azure.storage: azure-storage-blob
    bs4: beautifulsoup4
    clip: git+https://github.com/openai/CLIP.git
    crypto: pycryptodome
    cuda: cuda-python
    cupy: cupy-cuda12x
    cv2: opencv-python-headless
    dateutil: python-dateutil
    distutils: setuptools
    docx: python-docx
    dotenv: python-dotenv
    faiss: faiss-cpu
    ffmpeg: ffmpeg-python
    fitz: pymupdf
    flash_attn: flash-attn
    flash_attn_2_cuda: flash-attn
    flashinfer: flashinfer-python
    google: protobuf
    google.api_core: google-api-core
    google.auth: google-auth
    google.cloud: google-cloud-storage
    google.oauth2: google-auth
    google.protobuf: protobuf
    google.rpc: googleapis-common-protos
    grpc: grpcio
    grpc_tools: grpcio-tools
    jose: python-jose
    jwt: PyJWT
    llama_cpp: llama-cpp-python
    magic: python-magic
    multipart: python-multipart
    open_clip: open_clip_torch
    openssl: pyOpenSSL
    opentelemetry: opentelemetry-sdk
    paddle: paddlepaddle
    pil: pillow
    pkg_resources: setuptools==80.9.0
    psycopg2: psycopg2-binary
    pynvml: nvidia-ml-py
    pytorch: torch
    ruamel: ruamel.yaml
    sentence_transformers: sentence-transformers
    skimage: scikit-image
    sklearn: scikit-learn
    ts: torchserve
    whisper: openai-whisper
    yaml: PyYAML
    zmq: pyzmq
  # Modules that installing a package of that name does not provide.
  not_from_pip:
    triton_python_backend_utils: It exists only inside Triton's Python backend. Run this file through `tritonserver`, not with `python`.
    c_python_backend_utils: It exists only inside Triton's Python backend. Run this file through `tritonserver`, not with `python`.
    encodings: Python cannot find its own standard library. Unset `PYTHONHOME`; in Triton, the execution environment must have the Python version that the backend's stub was built for.
    transformers_modules: It is the model's own code, which transformers copies to `$HF_HOME/modules`. That folder must be writable and present on every worker, and a local model folder's name should hold no dot.
    vllm._c: It is vLLM's compiled extension. Start the server outside any vLLM source folder, which shadows the installed wheel, and install the build for this hardware.
    _lzma: This Python was built without liblzma. Use a packaged Python, or rebuild it with `liblzma-dev`.
    _bz2: This Python was built without bzip2. Use a packaged Python, or rebuild it with `libbz2-dev`.
    _sqlite3: This Python was built without SQLite. Use a packaged Python, or rebuild it with `libsqlite3-dev`.
    _ctypes: This Python was built without libffi. Use a packaged Python, or rebuild it with `libffi-dev`.
    imp: Python 3.12 removed it. Upgrade the package that imports it, or use Python 3.11.
  # Many packages share each of these, and are named after the next part: google.cloud.logging is google-cloud-logging.
  namespaces: [azure, azure.keyvault, azure.storage, google, google.cloud]
  by_runtime:
    torchserve: "TorchServe: archive your own files with `--extra-files`. It installs an archive's `--requirements-file` only with `install_py_dep_per_model=true` in `config.properties`."
    triton: "Triton: the Python backend uses the image's `python3`, or the environment that `EXECUTION_ENV_PATH` names in `config.pbtxt`. Your own files go beside `model.py`."
    ray: "Ray: every worker needs it, through its image or the application's `runtime_env`."
  usually_own_code: [api, app, common, config, core, handler, handlers, lib, main, model, models, modules, predictor, preprocess, serve, server, src, utils]
derive:
  package: >-
    {%- if module -%}
    {%- set parts = module.lower().split('.') -%}
    {%- if parts[0] not in usually_own_code and parts[0] not in not_from_pip and module.lower() not in not_from_pip -%}
    {%- set own_name = parts[:2] | join('-') if parts[0] in namespaces and parts[1:] else pip_names.get(parts[0], parts[0]) -%}
    {%- set nested = parts[:3] | join('-') if parts[2:] and parts[:2] | join('.') in namespaces else '' -%}
    {{ nested or pip_names.get(parts[:2] | join('.')) or own_name }}
    {%- endif -%}
    {%- endif -%}
remedy: |
  {% set special = module and (not_from_pip.get(module.lower()) or not_from_pip.get(module.split('.')[0])) -%}
  {% if special -%}
  Do not install `{{ module }}` with pip. {{ special }}
  {%- elif module and not package -%}
  `{{ module }}` looks like your own code, so do not install it from PyPI. Ship it with the model and put its parent folder on `PYTHONPATH`. A pickled model needs its classes under the module name they were saved with.
  {%- else -%}
  Add {% if package %}`{{ package }}`{% else %}the package{% endif %} to the server's requirements, and rebuild its image if it has one. Check first that the name is not one of your own files.

  ```sh
  python -m pip install {{ package or 'PACKAGE' }}{% if package == 'flash-attn' %} --no-build-isolation{% endif %}
  ```
  {%- if module and '.' in module and not module.startswith(('google.', 'azure.')) %}

  If `{{ module.split('.')[0] }}` is installed already, its version has no `{{ module }}`: pin the version that the code was written for.
  {%- endif %}
  {%- endif %}
  {% if runtime in by_runtime %}
  {{ by_runtime[runtime] }}
  {% endif %}
  To confirm, see that this fails with the Python that the server runs: `{{ here.exec }}python {% if kind == 'import' and module %}-c "import {{ module }}"{% else %}-m pip show {{ package or 'PACKAGE' }}{% endif %}`
examples:
  - log: |
      Traceback (most recent call last):
        File "/app/serve.py", line 3, in <module>
          import cv2
      ModuleNotFoundError: No module named 'cv2'
    facts: {module: cv2, package: opencv-python-headless}
  - log: |
      Traceback (most recent call last):
        File "/venv/lib/python3.11/site-packages/ts/model_loader.py", line 153, in _load_handler_file
          module = importlib.import_module(module_name)
        File "/tmp/models/4f1c/handler.py", line 2, in <module>
          import timm
      ModuleNotFoundError: No module named 'timm'
    facts: {module: timm}
  - log: "ModuleNotFoundError: No module named 'google.protobuf'"
    facts: {package: protobuf}
  - log: '/usr/bin/python3: No module named uvicorn'
    facts: {module: uvicorn}
  - log: |
      ImportError:
      T5Tokenizer requires the SentencePiece library but it was not found in your environment.
    facts: {package: sentencepiece}
  - log: 'ImportError: This modeling file requires the following packages that were not found in your environment: einops. Run `pip install einops`'
    facts: {module: einops}
  - log: 'importlib.metadata.PackageNotFoundError: No package metadata was found for bitsandbytes'
  - log: "pkg_resources.DistributionNotFound: The 'grpcio>=1.50' distribution was not found and is required by the application"
  - log: 'ImportError: FlashAttention2 has been toggled on, but it cannot be used due to the following error: the package flash_attn seems to be not installed.'
    facts: {package: flash-attn}
  - log: "ValueError: Cannot instantiate this tokenizer from a slow version. If it's based on sentencepiece, make sure you have sentencepiece installed."
  - log: 'ImportError: Using `low_cpu_mem_usage=True` or a `device_map` requires Accelerate: `pip install accelerate`'
  - log: 'RuntimeError: Form data requires "python-multipart" to be installed.'
  - log: 'RuntimeError: At least one of TensorFlow 2.0 or PyTorch should be installed.'
  - log: 'ImportError: Please install bitsandbytes>=0.46.1 via `pip install bitsandbytes>=0.46.1` to use bitsandbytes quantizer.'
    facts: {module: bitsandbytes}
  - log: 'ImportError: Please install vllm[audio] for audio support'
  - log: 'ImportError: flashinfer is not installed'
  - log: 'ImportError: Missing optional dependency ''pyarrow''.'
  - log: 'RuntimeError: Please install vllm[audio] for audio support'
near_misses:
  - 'WARNING 03-02 10:15:01 [_custom_ops.py:21] Failed to import from vllm._C with ModuleNotFoundError("No module named ''vllm._C''")'
  - "ModuleNotFoundError: No module named 'ts.torch_handler.handler'"
  - "ModuleNotFoundError: No module named 'image_classifier'"
  - "ModuleNotFoundError: Could not import module 'pipeline'. Are this object's requirements defined correctly?"
  - |
    Traceback (most recent call last):
      File "/venv/lib/python3.11/site-packages/ts/model_loader.py", line 153, in _load_handler_file
        module = importlib.import_module(module_name)
      File "<frozen importlib._bootstrap>", line 1140, in _find_and_load_unlocked
    ModuleNotFoundError: No module named 'ocr_handler'
  - |
    /venv/lib/python3.11/site-packages/vllm/version.py:8: RuntimeWarning: Failed to read commit hash:
    No module named 'vllm._version'
