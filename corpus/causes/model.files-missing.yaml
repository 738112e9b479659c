id: model.files-missing
summary: The model or one of its files is not there
title: "Model file or folder {{ path }} is missing"
depth: 72
group_by_file: path
meaning: >-
  The server looked for the model, or a file that belongs to it, and did not find it. The path may be wrong, the volume
  not mounted, the download incomplete, or the folder laid out differently from what the server expects.
docs: https://docs.nvidia.com/deeplearning/triton-inference-server/user-guide/docs/user_guide/model_repository.html
docs_by:
  torchserve: https://github.com/pytorch/serve/blob/master/model-archiver/README.md
  kserve: https://kserve.github.io/website/docs/model-serving/storage/overview
signatures:
  # Python, Rust and C++ on a path that looks like a model's.
  - match: 'No such file or directory(?: \(os error 2\))?: \\?[''"]?(?!/(?:proc|sys|dev|run|var/run|etc)/)(?P<path>[\w./\\:@+=~-]*\.(?:json|safetensors|bin|pt|pth|ckpt|onnx|onnx_data|plan|engine|trt|gguf|pb|pbtxt|h5|keras|tflite|pkl|pickle|joblib|bst|npy|npz|model|mar|nemo|tiktoken|vocab|index|yaml|yml|txt))(?![\w./-])'
    unless: '_execute_child|requirements[\w-]*\.txt|\.triton/|triton_cache|torchinductor|inductor_cache|torch_compile_cache|/tmp/ray/|Warning:'
    depth: 62
  - match: 'No such file or directory: \\?[''"](?!/(?:proc|sys|dev|run|var/run|etc)/)(?=[^''"]*(?:model|checkpoint|ckpt|weights|snapshots|lora|adapter|tokenizer|engine|/mnt/|/data/))(?P<path>[^''"\s]*[^''"\s\\])\\?[''"]'
    unless: '_execute_child|/s?bin/[\w.-]+\\?[''"]|\.(?:so[\d.]*|sock[\d.]*|log|lock|pid|db|pem|crt|key|jpe?g|png|wav|mp[34]|incomplete)\\?[''"]|requirements[\w-]*\.txt|\.triton/|triton_cache|torchinductor|inductor_cache|torch_compile_cache|Warning:'
    depth: 56
  - match: '(?P<path>(?<![\w./-])[\w./-]+\.(?:safetensors|gguf|onnx|model|pt|pth|bin|bst|ubj|pb))\\?[''"]?(?: failed)?(?:: |; | \()No such file or directory'
    depth: 62
  - match: 'The provided filename (?P<path>\S+) does not exist'
  - match: open file failed because of errno 2 on fopen|NO_SUCHFILE|External data path does not exist|Unable to (?:synchronously )?open file \(unable to open file.{0,200}errno = 2|Error opening engine file|failed to open GGUF file|Model path does not exist|\[E050\] Can't find model
  - match: '(?:FileNotFound|OS|Value|Runtime|Assertion)Error: (?:the )?(?:model|checkpoint|weights?|engine|tokenizer|path)(?: (?:file|path|dir|directory|folder))?:? (?:[''"]?(?P<path>[\w.~-]*/[\w./-]+)[''"]? (?:is |was )?(?:not found|does not exist)|(?:not found|does not exist)(?::| at| in) [''"]?[\w.~-]*/)'
    depth: 58
  # Triton.
  - match: 'at least one version must be available under the version policy(?: of model ''(?P<model>[^'']+)'')?'
    facts: {kind: version}
  - match: is specified for model '(?P<model>[^']+)', but the version directory is not present|failed to load '[^']+', no version is available
    facts: {kind: version}
    depth: 50
  - match: 'unable to find ''(?P<path>[^'']+)'' for model(?: instance)? '''
    unless: libtriton_|unable to find '[^']*\.so
  - match: (?:failed to stat file|failed to open text file for read|failed to open directory|Python model file not found in|model\.py does not exist in the model repository path:?|Failed to get the canonical path for) '?(?P<path>[\w./:@+=-]*[\w/])
    unless: 'Permission denied'
    depth: 64
  - match: repository path is not a valid directory|model not found in any model repository|contains models that are not available|The Python environment should contain an 'activate' script
    depth: 64
  # TorchServe.
  - match: 'Model not found (?:at|in model store): (?P<path>[\w./:@+=-]*\w)|Model store path is not found|--model-store directory not found|version \S+ not found in model store'
    any_level: true
  - match: 'No model weights could be loaded|Missing the model\.p[yt] file'
  # TensorFlow and TensorFlow Serving.
  - match: 'No versions of servable (?P<model>\S+) found under base path (?P<path>\S*[\w/])'
    facts: {kind: version}
    any_level: true
  - match: '(?:Could not find base path|SavedModel file does not exist at:|Could not find SavedModel \.pb or \.pbtxt at supplied export directory path:|No file or directory found at|Failed to find any matching files for) (?P<path>[\w./:@+=-]*\w)'
  # KServe, MLServer and MLflow.
  - match: 'Failed to fetch model\. No model found in (?P<path>\S*[\w/])'
    facts: {kind: storage}
  - match: 'Local path (?P<path>\S+) does not exist|ModelMissingError|Missing Model File|failed to locate model file for model|Invalid URI specified for model|Could not find an "MLmodel" configuration file'
    facts: {kind: storage}
  - match: '\((?:NoSuchKey|NoSuchBucket)\) when calling|The specified (?:key|bucket|blob|container) does not exist|\(404\) when calling the HeadObject|No such object: \S+/'
    facts: {kind: storage}
    depth: 66
  # transformers, huggingface_hub, vLLM, SGLang, TGI and TEI. A refused or failed download explains the shallow ones.
  - match: 'does not appear to have a file named (?P<path>[\w./-]*\w)'
    depth: 64
  - match: 'no file named (?P<path>[\w.-]*\w).{0,160}found in directory'
  - match: 'Repo id must (?:be in the form|use alphanumeric chars).{0,220}: \\?''(?P<path>[^''\\]+)|Incorrect path_or_model_id: '
    facts: {kind: local}
    depth: 63
  - match: Cannot find any (?:safetensors )?model weights with|No model weights found in|No \.?\w+ weights found for model|No local weights found in|Could not find checkpoint files|Downloaded GGUF files not found|Cannot find adapter config file|Can't find 'adapter_config\.json' at|No adapter found for /|`config\.json` not found|tokenizer\.json not found\. text-embeddings|File \S+ of model \S+ not found in
    depth: 64
  - match: 'outgoing traffic has been disabled'
    facts: {kind: offline}
  - match: 'Entry Not Found for url|Revision Not Found for url|is not a valid git identifier \(branch name|404 Client Error.{0,200}(?:Repository Not Found|huggingface\.co)|\(404 Not Found\) for url \(https://huggingface\.co|huggingface\.co/\S+: status code 404'
    unless: '1_Pooling|sentence_\w+_config|config_sentence_transformers|/modules\.json|/onnx/|model\.onnx'
    facts: {kind: hub}
    depth: 60
  - match: is not a local folder and is not a valid model identifier|Invalid repository ID or local directory specified|No supported config format found in|Could not detect config format for no config file found|Can't load (?:the )?(?:configuration|config|tokenizer|model|weights|image processor|feature extractor|processor) (?:of|for) '|Unrecognized model in \S+ Should have a `model_type` key
    depth: 50
  - match: 'No model version was found|no (?:model )?versions? (?:is |are |was |were )?(?:found|available) (?:for|in|under)'
    facts: {kind: version}
  - match: 'Unable to open file ''(?P<path>[\w.-]+)'' in model|Cannot (?:load|open) the (?:target |source )?vocabulary|Load model from \S+ failed.{0,200}File doesn''t exist|Cannot find an appropriate cached snapshot|RESOURCE_DOES_NOT_EXIST: .{0,40}Model|Failed to download artifacts from path|No such artifact'
    depth: 58
  - match: 'Cannot find the requested files in the disk cache|File not found: filepath=|Failed to fetch model\. The path or model \S+ does not exist|FileNotFoundError: .{0,40}(?:could not|cannot|can.t|unable to) (?:find|locate) .{0,30}(?:model|weights|checkpoint)|Error: (?:the )?(?:model|checkpoint|weights?) (?:file|path|dir|directory|folder)s? (?:is |was |were )?(?:not found|does not exist|missing)'
    depth: 48
  - match: 'Cannot locate source uri (?P<path>\S+) for PVC'
    facts: {kind: storage}
  - match: 'unable to parse (?P<path>[^\s{]+) as a URL or as a local path'
  - match: 'no Models with name .(?P<model>[\w.-]+). exist in BentoML store|Model .[\w.:-]+. is not found in BentoML store'
    facts: {kind: bento}
  - match: '^Repository Not Found for url'
    depth: 48
  - match: '^get_repo_\w+: error: GET failed \(404\)'
    depth: 60
details:
  - 'Load model from (?P<path>\S+) failed'
  - "failed to open GGUF file '(?P<path>[^']+)'"
remedy: |
  {% if kind == 'version' -%}
  Put the model's files in a folder whose name is a number, and point the server at the top of this layout. A `version_policy` must name a version that exists.

  ```text
  REPOSITORY/{{ model or 'MODEL' }}/1/model.onnx     (or model.py, model.plan, saved_model.pb)
  ```
  {%- elif kind == 'storage' -%}
  Nothing that the server can load is at the storage location{% if path %} (`{{ path }}`){% endif %}. Check the bucket, prefix or volume sub-path in `storageUri`. It should name the folder that holds the model file, and that file needs the extension that the runtime expects, such as `.joblib` or `.bst`.
  {%- elif kind == 'bento' -%}
  The model is not in the store under `BENTOML_HOME`; `bentoml models list` shows what is. Save it there, or bring it with `bentoml models import FILE` or `bentoml models pull TAG`. In a Bento, declare it among the service's models, so that the build includes it.
  {%- elif kind == 'offline' -%}
  Offline mode is on and the model is not in the cache. Run `hf download MODEL` into the volume that `HF_HOME` names, or unset `HF_HUB_OFFLINE` and `TRANSFORMERS_OFFLINE`.
  {%- elif kind == 'hub' -%}
  The hub has no such repository, revision or file. Check their spelling, and that the repository holds the format that this server loads (not only GGUF files or an adapter). A private repository also looks missing to a token without access.
  {%- else -%}
  {% if kind == 'local' %}{% if path %}`{{ path }}`{% else %}The path{% endif %} is not a folder that the server can see, so it was taken for a hub name. {% endif %}Likeliest first:

  1. The volume is not mounted there, or the path is one level too high or low. A relative path starts at the server's working folder.
  2. {% if path and kind != 'local' %}`{{ path }}`{% else %}A file{% endif %} was left out of the image, upload or archive{% if runtime == 'torchserve' %} (`--extra-files`; read it from `context.system_properties["model_dir"]`){% endif %}.
  3. The download did not finish, or a Hugging Face snapshot was copied without the `blobs` that its links point to.
  {%- endif %}

  {% set windows = path and '\\' in path -%}
  {% set folder = (path.rpartition('\\' if windows else '/')[0] or (path if path.startswith('/') else '')) if path and '://' not in path else '' -%}
  To confirm, look at what the server sees: `{{ here.exec }}{% if windows %}dir "{{ folder }}"{% else %}ls -lLR {{ folder or 'MODEL_FOLDER' }}{% endif %}`.
examples:
  - log: "FileNotFoundError: [Errno 2] No such file or directory: '/models/intent/labels.json'"
    facts: {path: /models/intent/labels.json}
  - log: 'FileNotFoundError: No such file or directory: "/data/llm/model-00002-of-00004.safetensors"'
  - log: "FileNotFoundError: [Errno 2] No such file or directory: '/mnt/models/encoder'"
  - log: 'OSError: Not found: "/models/t5/spiece.model": No such file or directory Error #2'
  - log: 'ValueError: The provided filename /models/ocr/model.pt does not exist'
  - log: "onnxruntime.capi.onnxruntime_pybind11_state.NoSuchFile: [ONNXRuntimeError] : 3 : NO_SUCHFILE : Load model from /models/ner.onnx failed:Load model /models/ner.onnx failed. File doesn't exist"
    facts: {path: /models/ner.onnx}
  - log: 'ValueError: Path /models/bge-small not found'
  - log: "E0302 10:15:01.000100 1 model_repository_manager.cc:1460] Invalid argument: at least one version must be available under the version policy of model 'ranker'"
  - log: "E0302 10:15:01.000100 1 model_lifecycle.cc:260] version 2 is specified for model 'ranker', but the version directory is not present"
  - log: 'E0302 10:15:01.000100 1 model_lifecycle.cc:642] "failed to load ''ner'' version 1: Unavailable: unable to find ''/models/ner/1/model.onnx'' for model instance ''ner''"'
    facts: {path: /models/ner/1/model.onnx}
  - log: 'error: creating server: Internal - failed to stat file /models'
    facts: {path: /models}
  - log: 'E0302 10:15:01.000100 1 model_repository_manager.cc:579] Invalid argument: ensemble pipeline contains models that are not available or ambiguous: tokenizer'
  - log: 'org.pytorch.serve.archive.model.ModelNotFoundException: Model not found at: ocr.mar'
    facts: {path: ocr.mar}
  - log: 'RuntimeError: Missing the model.py file'
  - log: "2025-03-02 10:15:01.000100: W tensorflow_serving/sources/storage_path/file_system_storage_path_source.cc:262] No versions of servable ranker found under base path /models/ranker. Did you forget to name your leaf directory as a number (eg. '/1/')?"
  - log: 'OSError: SavedModel file does not exist at: /models/ranker/{saved_model.pbtxt|saved_model.pb}'
  - log: 'RuntimeError: Failed to fetch model. No model found in ranker/v3.'
  - log: 'kserve.errors.ModelMissingError: /mnt/models'
  - log: 'botocore.errorfactory.NoSuchBucket: An error occurred (NoSuchBucket) when calling the ListObjects operation: The specified bucket does not exist'
  - log: "OSError: /mnt/models does not appear to have a file named config.json. Checkout 'https://huggingface.co//mnt/models/tree/None' for available files."
    facts: {path: config.json}
  - log: 'OSError: Error no file named pytorch_model.bin, model.safetensors, tf_model.h5, model.ckpt.index or flax_model.msgpack found in directory /mnt/models.'
  - log: "huggingface_hub.errors.HFValidationError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': '/mnt/models/llm'. Use `repo_type` argument if needed."
    facts: {path: /mnt/models/llm}
  - log: 'RuntimeError: Cannot find any model weights with `/mnt/models`'
  - log: 'huggingface_hub.errors.LocalEntryNotFoundError: Cannot find the requested files in the disk cache and outgoing traffic has been disabled.'
  - log: 'huggingface_hub.errors.RevisionNotFoundError: 404 Client Error. Revision Not Found for url: https://huggingface.co/acme/llm/resolve/v9/config.json.'
  - log: "OSError: Can't load tokenizer for '/mnt/models'. If you were trying to load it from 'https://huggingface.co/models', make sure you don't have a local directory with the same name."
  - log: 'E0301 10:00:00.000001 1 server.cc:1] Not loaded: No model version was found'
  - log: 'RuntimeError: Unable to open file ''model.bin'' in model ''/models/asr'''
  - log: 'RuntimeError: Model file not found'
  - log: "Exception: Cannot locate source uri /mnt/pvc/ranker for PVC"
    facts: {kind: storage, path: /mnt/pvc/ranker}
  - log: "ValueError: unable to parse /tmp/models/ab12/config.json as a URL or as a local path"
  - log: "bentoml.exceptions.NotFound: no Models with name 'scorer' exist in BentoML store /srv/bentoml/models"
  - log: "Repository Not Found for url: https://huggingface.co/api/models/acme/tiny"
  - log: "0.00.017.298 E get_repo_commit: error: GET failed (404): Repository not found"
near_misses:
  - "FileNotFoundError: [Errno 2] No such file or directory: 'nvidia-smi'"
  - "FileNotFoundError: [Errno 2] No such file or directory: '/proc/412/stat'"
  - "FileNotFoundError: [Errno 2] No such file or directory: '/home/model-server/tmp/.ts.sock.9000'"
  - "FileNotFoundError: [Errno 2] No such file or directory: '/psm_3fa1c2d0'"
  - 'OSError: /models/ops/libcustom.so: cannot open shared object file: No such file or directory'
  - 'org.pytorch.serve.archive.model.ModelNotFoundException: Model not found: classifer'
  - '2025-03-02T10:15:01.000100Z  WARN download_artifacts: text_embeddings_core::download: Download failed: request error: HTTP status client error (404 Not Found) for url (https://huggingface.co/acme/embed/resolve/main/1_Pooling/config.json)'
