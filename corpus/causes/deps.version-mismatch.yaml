id: deps.version-mismatch
summary: Installed packages do not fit each other
title: "The installed {{ package }} does not fit the packages around it"
depth: 76
meaning: >-
  A package is installed, but was written or compiled for another version of something that it uses. This usually
  follows an image rebuild with unpinned requirements, or a `pip install` on top of a base image that replaced torch or NumPy.
docs: https://pytorch.org/get-started/previous-versions/
signatures:
  # PyTorch and the extensions compiled against it.
  - match: 'operator (?P<package>\w+)::(?P<operator>\w+) does not exist'
  - match: 'Couldn''t load custom C\+\+ ops|partially initialized module ''torchvision''.{0,200}has no attribute ''extension''|Could not run ''torchvision::\w+'' with arguments from|No such operator torchvision::'
    facts: {package: torchvision}
  - match: 'PyTorch and (?P<package>torch\w+) were compiled with different CUDA'
  - match: '''_OpNamespace'' (?:''\w+'' )?object has no attribute ''(?P<operator>\w+)'''
    depth: 68
  - match: 'The detected CUDA version \([\d.]+\) mismatches the version that was used to compile'
    facts: {kind: cuda}
  - match: 'cuDNN version incompatibility|Loaded runtime CuDNN library: [\d.]+ but source was compiled with|CUDNN_STATUS_(?:SUBLIBRARY_)?VERSION_MISMATCH'
    facts: {package: cuDNN, kind: cuda}
  # The dynamic loader.
  - match: 'undefined symbol: (?P<symbol>\w+)'
    unless: '(?:User|Runtime|Import)Warning:|Failed to load image Python extension|NCCL INFO|ld(?:\.lld)?: error'
  - match: symbol (?P<symbol>\w+),? version \S+ not defined in file|version [`'](?:lib\w+\.so[\d.]*|OPENSSL_[\w.]+|VERS_[\d.]+|LIBFFI_\w+[\d.]*)' not found|Cannot load symbol cudnn\w+
  - match: 'The procedure entry point \S+ could not be located|DLL load failed.{0,60}The specified procedure could not be found'
  # NumPy and protobuf.
  - match: 'compiled using NumPy 1\.x cannot be run in|numpy\.\w+ size changed, may indicate binary incompat|numpy\._?core\.(?:multiarray|umath) failed to import|_ARRAY_API not found|RuntimeError: Numpy is not available|module compiled against A[BP]I version|No module named .?''numpy\._core|was removed in the NumPy 2'
    unless: '(?:User|Runtime)Warning:'
    facts: {package: numpy}
  - match: Descriptors can ?not be created directly|Detected (?:incompatible|mismatched) Protobuf Gencode|This program (?:requires|was compiled against) version [\d.]+ of the Protocol Buffer runtime|'(?:MessageFactory|SymbolDatabase)' object has no attribute 'GetPrototype'
    facts: {package: protobuf}
  # A name that one version has and another lacks.
  - match: 'cannot import name \\?[''"]?(?P<name>\w+)\\?[''"]?(?: from \\?[''"](?P<package>\w+)|\s*$)'
    unless: '(?:User|Runtime|Import)Warning:|\b(?:falling back|skipping|ignore import error)\b'
    depth: 65
  - match: cannot import name '(?P<name>\w+)' from partially initialized module '(?P<package>\w+).*(?:site|dist)-packages
    depth: 55
  - match: 'AttributeError: module ''(?P<package>torch\w*|numpy|scipy|tensorflow|keras|jax\w*|transformers|tokenizers|huggingface_hub|diffusers|accelerate|peft|triton|tensorrt\w*|onnx\w*|cv2|PIL|pydantic\w*|google|grpc|ray|vllm|flashinfer|pynvml|cuda|ml_dtypes|pyarrow|pandas|sklearn|openai|httpx|httpcore|pkgutil|collections|lib)(?:\.[\w.]+)?'' has no attribute ''(?P<name>\w+)'''
    depth: 56
  - match: No module named '(?P<package>torch(?=\._six')|torchvision(?=\.transforms\.functional_tensor')|sklearn(?=\.\w)|pandas(?=\.core\.))
    depth: 67
  - match: is already used by a Transformers (?:config|model)|'DynamicCache' object has no attribute '(?:get_max_length|seen_tokens|get_usable_length)'|has no attribute '?all_special_tokens_extended
    facts: {package: transformers}
  - match: got an unexpected keyword argument 'proxies'
    facts: {package: httpx, name: proxies}
  - match: '`BaseSettings` has been moved to the `pydantic-settings`'
    facts: {package: pydantic, name: BaseSettings}
  - match: '''tensorrt[\w.]*\.(?:ICudaEngine|IBuilderConfig|Builder|IExecutionContext)'' object has no attribute ''(?P<name>\w+)'''
    facts: {package: tensorrt}
    depth: 60
  # A file that another version of the library wrote.
  - match: 'did not match any variant of untagged enum (?:Py)?(?:Model|PreTokenizer|Normalizer|Decoder|PostProcessor)(?:Type)?(?:Wrapper|Untagged)'
    facts: {package: tokenizers, kind: saved}
  - match: node array from the pickle has an incompatible dtype|Can't get attribute '\w+' on <module 'sklearn|object has no attribute '(?:monotonic_cst|__sklearn_tags__)'
    facts: {package: scikit-learn, kind: saved}
  - match: Can't get attribute '(?P<name>\w+)' on <module '(?P<package>\w+)[\w.]*' from '[^']*(?:site|dist)-packages
    unless: <module '(?:__main__|__mp_main__)'
    facts: {kind: saved}
    depth: 65
  # Explicit version checks.
  - match: 'is required for a normal functioning of this module, but found (?P<package>[\w-]+)==(?P<found>[\w.]*\w)'
  - match: 'pkg_resources\.(?:Contextual)?VersionConflict: \((?P<package>[\w-]+) (?P<found>[\w.]+)'
  - match: 'Error: .{0,120}(?:version is wrong\. Please install|Found an incompatible version of|version \([\w.+]+\) does not match \S+ version|version [\d.]+ is required, but found|is installed with version \S+ which is less than the minimum|requires the latest version of|currently installed version of Keras is Keras 3|urllib3 v2(?:\.0)? only supports OpenSSL)'
    depth: 70
  - match: 'we now require users to upgrade torch to at least v2\.6'
    facts: {package: torch, name: torch.load}
  - match: 'Version mismatch: The cluster was started with|Python minor versions differ between client and server'
    facts: {package: ray}
  - match: 'triton backend API version does not support this backend|TRITONBACKEND API version: [\d.]+ does not support|The (?:given|requested API) version \[\d+\] is not (?:supported|available), only'
    facts: {kind: backend}
  # The interpreter.
  - match: 'Python version mismatch: module was compiled for|unsupported pickle protocol: \d|TypeError: ''(?:type|ABCMeta)'' object is not subscriptable|unsupported operand type\(s\) for \|: ''(?:type|types\.GenericAlias|_GenericAlias)'' and|bad marshal data \(unknown type code\)'
    facts: {package: Python}
    depth: 60
  - match: 'UnsupportedClassVersionError'
    facts: {package: Java}
  - match: 'java\.lang\.(?:NoSuchMethodError|NoSuchFieldError|AbstractMethodError|IncompatibleClassChangeError)'
    facts: {package: Java}
    depth: 66
  - match: 'code\(\) takes at most \d+ arguments|code expected at (?:most|least) \d+ arguments|code\(\) argument 13 must be str|SystemError: unknown opcode'
    depth: 62
    facts: {package: Python}
  - match: 'Symbol not found: _\w+|Error: .{0,160}(?:requires \S+(?: version)? ?(?:>=|<=|==|<) ?\d+\.\d|(?:version|versions) (?:mismatch|(?:is|are) (?:incompatible|not compatible))|Please upgrade (?:your )?(?:torch|transformers|tensorflow|accelerate|peft|bitsandbytes))'
    depth: 54
  - match: 'Importing the numpy C-extensions failed'
    depth: 55
details:
  - '(?:from|AttributeError: module) \\?[''"](?P<imported>(?:google|azure)\.\w+)'
  - '(?:site|dist)-packages/(?P<package>\w+)[^\s:]*\.so[\d.]*: undefined symbol'
  - '\b(?:py)?torch(?:==|-| version:? | )(?P<torch>[12]\.\d+\.\d+)'
tables:
  torchvision_for_torch:
    "1.13.1": "0.14.1"
    "2.0.1": "0.15.2"
    "2.1.0": "0.16.0"
    "2.1.1": "0.16.1"
    "2.1.2": "0.16.2"
    "2.2.0": "0.17.0"
    "2.2.1": "0.17.1"
    "2.2.2": "0.17.2"
    "2.3.0": "0.18.0"
    "2.3.1": "0.18.1"
    "2.4.0": "0.19.0"
    "2.4.1": "0.19.1"
    "2.5.0": "0.20.0"
    "2.5.1": "0.20.1"
    "2.6.0": "0.21.0"
    "2.7.0": "0.22.0"
    "2.7.1": "0.22.1"
    "2.8.0": "0.23.0"
    "2.9.0": "0.24.0"
    "2.9.1": "0.24.1"
    "2.10.0": "0.25.0"
    "2.11.0": "0.26.0"
    "2.12.0": "0.27.0"
    "2.13.0": "0.28.0"
    "2.14.0": "0.29.0"
    "2.14.1": "0.29.1"
    "2.15.0": "0.29.2"
  # What pip calls a package whose import has another name.
  pip_names:
    attr: attrs
    cv2: opencv-python
    google.protobuf: protobuf
    google._upb: protobuf
    google.oauth2: google-auth
    grpc: grpcio
    jwt: PyJWT
    OpenSSL: pyOpenSSL
    PIL: pillow
    pkg_resources: setuptools
    skimage: scikit-image
    sklearn: scikit-learn
    yaml: PyYAML
    zmq: pyzmq
  known_fixes:
    cached_download: huggingface_hub 0.26 removed `cached_download`. Upgrade its caller (often diffusers or sentence-transformers), or pin `huggingface_hub<0.26`.
    proxies: httpx 0.28 removed `proxies`. Upgrade its caller (`openai>=1.55.3`), or pin `httpx<0.28`.
    BaseSettings: Pydantic 2 moved `BaseSettings` to `pydantic-settings`. Import it from there, or pin `pydantic<2`.
    url_quote: Werkzeug 3 removed `url_quote`. Upgrade Flask, or pin `werkzeug<3`.
    ANTIALIAS: Pillow 10 removed `Image.ANTIALIAS`. Use `Image.LANCZOS`, or pin `pillow<10`.
    num_bindings: TensorRT 10 removed the binding API. Use `num_io_tensors` and `execute_async_v3`, or stay on TensorRT 8.
    torch.load: This transformers refuses pickled weights on an older torch. Install `torch>=2.6`, or serve safetensors weights.
derive:
  # Many packages share `google` and `azure`, so there the import's second part names it.
  package: >-
    {%- set shared = imported if imported and imported.startswith(package ~ '.') else '' -%}
    {{ pip_names.get(shared or package) or shared | replace('.', '-') | replace('_', '-') }}
remedy: |
  {% if name and name in known_fixes -%}
  {{ known_fixes[name] }}
  {%- elif package in ['torchvision', 'torchaudio', 'TorchAudio'] -%}
  Install torch and {{ package }} as a pair, in one command and from one index, so that both are the same CUDA or CPU build:

  ```sh
  {% set pair = torch if torch and torch in torchvision_for_torch else '2.8.0' -%}
  {% if pair != torch %}# An example pair. Keep your torch: 2.N takes {{ 'torchvision 0.(N+15), up to torch 2.14' if package == 'torchvision' else 'torchaudio 2.N, and from torch 2.11 on, torchaudio 2.11' }}.
  {% endif -%}
  python -m pip install --force-reinstall torch=={{ pair }} {% if package == 'torchvision' %}torchvision=={{ torchvision_for_torch[pair] }}{% else %}torchaudio=={{ '2.0.2' if pair == '2.0.1' else '0.13.1' if pair == '1.13.1' else '2.11.1' if pair.split('.')[1] | int >= 11 else pair }}{% endif %}
  ```

  If the model does not use {{ package }}, uninstalling it also works: transformers imports it whenever it is present.
  {%- elif package == 'numpy' -%}
  NumPy 1 and 2 are mixed. If an older package met NumPy 2, upgrade that package or run `python -m pip install 'numpy<2'`. If `numpy._core` is missing, the file or package was made with NumPy 2: upgrade NumPy.
  {%- elif package == 'protobuf' -%}
  Generated `_pb2.py` code does not fit the protobuf runtime. {% if name %}If `{{ name }}` cannot be imported, the runtime is the older: `python -m pip install -U protobuf`. Otherwise regenerate the code{% else %}Regenerate it{% endif %}, or upgrade the package that ships it. As a stopgap, `Descriptors cannot be created directly` needs `protobuf==3.20.3`; a `Gencode` error needs a protobuf at least as new as the version it names.
  {%- elif package == 'ray' -%}
  Run the same Ray and Python versions on the head, every worker and the client: use one image for all.
  {%- elif package == 'Python' -%}
  The code or pickle needs another Python than the image has, usually a newer one. Use the version that it was made with.
  {%- elif package == 'Java' -%}
  Install a newer Java runtime. Current TorchServe needs Java 17: `apt-get install -y openjdk-17-jre-headless`.
  {%- elif kind == 'saved' -%}
  The model was saved by another version of `{{ package }}`. Serve it with that version{% if package == 'tokenizers' %}: upgrade `tokenizers` and `transformers`, or the server's image{% else %}, or export it again with the installed one{% endif %}.
  {%- elif kind == 'backend' -%}
  Take the server, its backends and their libraries from one release: the same `YY.MM` image tag and `rYY.MM` source branch.
  {%- elif kind == 'cuda' -%}
  The CUDA toolkit or cuDNN that was found is not the one the framework was built with. Remove the other copy from `LD_LIBRARY_PATH` and `CUDA_HOME`, or install the framework's build for it.
  {%- elif symbol and ('nvJitLink' in symbol or symbol.startswith(('nccl', 'cublas', 'cudnn', 'cupti'))) -%}
  An older NVIDIA library is loaded ahead of the one that came with torch. Take the system's CUDA folders out of `LD_LIBRARY_PATH`; if that does not help, reinstall torch so that its `nvidia-*` packages match.
  {%- elif symbol or operator -%}
  {% if package %}`{{ package }}`{% else %}A compiled extension{% endif %} was built against another version of a library that it links to, most often torch. Install the torch that it was built for, or rebuild it against the installed one:

  ```sh
  python -m pip install --force-reinstall --no-deps --no-build-isolation --no-cache-dir --no-binary PACKAGE PACKAGE
  ```

  For vLLM, SGLang and Triton, start again from their image and install nothing that replaces torch.
  {%- else -%}
  {% if package %}`{{ package }}`{% if found %} {{ found }}{% endif %}{% else %}A package{% endif %} is not the version that its caller expects{% if name %}: it has no `{{ name }}`{% endif %}. Roll back to the last working image and compare `pip freeze` in the two. Then pin the working version, or upgrade the caller.
  {%- endif %}

  To confirm: `{{ here.exec }}python -m pip list` shows the versions, and `pip check` any declared conflict. Pin the working set in the image.
examples:
  - log: 'RuntimeError: operator torchvision::nms does not exist'
    facts: {package: torchvision, operator: nms}
  - log: |
      Traceback (most recent call last):
        File "/venv/lib/python3.11/site-packages/torchvision/_meta_registrations.py", line 163, in <module>
          @torch.library.register_fake("torchvision::nms")
      RuntimeError: operator torchvision::nms does not exist

      The above exception was the direct cause of the following exception:

      Traceback (most recent call last):
        File "/app/serve.py", line 1, in <module>
          from transformers import pipeline
      ModuleNotFoundError: Could not import module 'pipeline'. Are this object's requirements defined correctly?
  - log: "RuntimeError: Couldn't load custom C++ ops. This can happen if your PyTorch and torchvision versions are incompatible"
  - log: "NotImplementedError: Could not run 'torchvision::nms' with arguments from the 'CUDA' backend."
  - log: 'RuntimeError: Detected that PyTorch and torchvision were compiled with different CUDA major versions.'
  - log: "AttributeError: '_OpNamespace' '_C' object has no attribute 'rms_norm'"
  - log: 'RuntimeError: The detected CUDA version (11.8) mismatches the version that was used to compile PyTorch (12.4).'
  - log: 'RuntimeError: cuDNN version incompatibility: PyTorch was compiled against (9, 1, 0) but found runtime version (8, 9, 2).'
  - log: 'ImportError: /venv/lib/python3.11/site-packages/flash_attn_2_cuda.cpython-311-x86_64-linux-gnu.so: undefined symbol: _ZN3c104cuda9SetDeviceEi'
    facts: {package: flash_attn_2_cuda}
  - log: 'E0302 10:15:01.000100 1 model_lifecycle.cc:642] "failed to load ''ranker'' version 1: Not found: unable to load shared library: /opt/tritonserver/backends/fil/libtriton_fil.so: undefined symbol: TRITONSERVER_LogMessage"'
  - log: 'OSError: /venv/lib/libcublas.so.11: symbol cublasLtGetStatusString version libcublasLt.so.11 not defined in file libcublasLt.so.11 with link time reference'
  - log: 'ImportError: DLL load failed while importing _C: The specified procedure could not be found.'
  - log: 'ValueError: numpy.dtype size changed, may indicate binary incompatibility. Expected 96 from C header, got 88 from PyObject'
    facts: {package: numpy}
  - log: "ModuleNotFoundError: No module named 'numpy._core'"
  - log: 'TypeError: Descriptors cannot be created directly.'
  - log: "ImportError: cannot import name 'cached_download' from 'huggingface_hub' (/venv/lib/python3.11/site-packages/huggingface_hub/__init__.py)"
    facts: {name: cached_download, package: huggingface_hub}
  - log: "ImportError: cannot import name '_C' from partially initialized module 'torchaudio' (most likely due to a circular import) (/venv/lib/python3.11/site-packages/torchaudio/__init__.py)"
  - log: "AttributeError: module 'torch.library' has no attribute 'register_fake'"
    facts: {package: torch}
  - log: "ModuleNotFoundError: No module named 'torchvision.transforms.functional_tensor'"
  - log: "ValueError: 'aimv2' is already used by a Transformers config, pick another name."
  - log: "TypeError: Client.__init__() got an unexpected keyword argument 'proxies'"
  - log: 'pydantic.errors.PydanticImportError: `BaseSettings` has been moved to the `pydantic-settings` package.'
  - log: "AttributeError: 'tensorrt.tensorrt.ICudaEngine' object has no attribute 'num_bindings'"
  - log: 'Exception: data did not match any variant of untagged enum ModelWrapper at line 757443 column 3'
  - log: 'ValueError: node array from the pickle has an incompatible dtype:'
  - log: "AttributeError: Can't get attribute 'C3k2' on <module 'ultralytics.nn.modules.block' from '/venv/lib/python3.11/site-packages/ultralytics/nn/modules/block.py'>"
  - log: 'ImportError: tokenizers>=0.21,<0.22 is required for a normal functioning of this module, but found tokenizers==0.19.1.'
    facts: {package: tokenizers, found: 0.19.1}
  - log: "pkg_resources.ContextualVersionConflict: (urllib3 2.2.1 (/venv/lib/python3.9/site-packages), Requirement.parse('urllib3<1.27'), {'botocore'})"
  - log: 'ImportError: bitsandbytes version is wrong. Please install bitsandbytes>=0.46.1.'
  - log: 'RuntimeError: flashinfer-cubin version (0.5.2) does not match flashinfer version (0.5.3).'
  - log: 'ValueError: Due to a serious vulnerability issue in `torch.load`, even with `weights_only=True`, we now require users to upgrade torch to at least v2.6 in order to use the function.'
  - log: 'RuntimeError: Version mismatch: The cluster was started with:'
  - log: "E0302 10:15:01.000100 1 model_lifecycle.cc:642] failed to load 'ranker' version 1: Unsupported: Triton TRITONBACKEND API version: 1.13 does not support 'onnxruntime' TRITONBACKEND API version: 1.19"
  - log: "TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'"
  - log: 'Exception in thread "main" java.lang.UnsupportedClassVersionError: org/pytorch/serve/ModelServer has been compiled by a more recent version of the Java Runtime (class file version 61.0)'
  - log: 'java.lang.NoSuchMethodError: java.util.List.of()Ljava/util/List;'
  - log: 'SystemError: unknown opcode'
  - log: 'ImportError: This version of TensorFlow Probability requires TensorFlow version >= 2.16'
  - log: 'Importing the numpy C-extensions failed. This error can happen for many reasons'
near_misses:
  - "/venv/lib/python3.11/site-packages/torchvision/io/image.py:13: UserWarning: Failed to load image Python extension: '/venv/lib/python3.11/site-packages/torchvision/image.so: undefined symbol: _ZN3c1017RegisterOperatorsD1Ev'"
  - '<frozen importlib._bootstrap>:241: RuntimeWarning: numpy.ndarray size changed, may indicate binary incompatibility. Expected 80 from C header, got 96 from PyObject'
  - "ImportError: cannot import name 'app' from partially initialized module 'main' (most likely due to a circular import) (/app/main.py)"
  - "AttributeError: module 'helpers' has no attribute 'resize'"
  - "ImportError: /lib/x86_64-linux-gnu/libstdc++.so.6: version `GLIBCXX_3.4.32' not found (required by /venv/lib/libzmq.so.5)"
