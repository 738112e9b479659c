id: model.backend-missing
summary: The server has no backend for this model
title: "The server has no '{{ backend }}' backend"
depth: 76
meaning: >-
  The model asks for a backend or serving runtime that this image or cluster does not have, or its name is misspelt.
docs: https://github.com/triton-inference-server/backend#where-can-i-find-all-the-backends-that-are-available-for-triton
signatures:
  - match: unable to find backend library for backend '(?P<backend>[^']+)'
  - match: unable to find (?:backend library )?'(?:lib)?triton_(?P<backend>\w+)\.(?:so|dll)'|unable to find (?:Python backend based )?backend library '
  - match: unknown platform '(?P<backend>[^']+)'|Triton no longer supports Tensorflow 1
  - match: 'no runtime found to support|No ServingRuntimes or ClusterServingRuntimes with the name|specified runtime (?:\S+ )?(?:does not support specified|is disabled)|NoSupportingRuntime|RuntimeNotRecognized'
    facts: {kind: kserve}
    any_level: true
  - match: 'triton_python_backend_stub is not found\. Searched paths'
    facts: {backend: python}
  # The name is right, so the build lacks it.
  - match: 'unexpected platform type ''?(?P<backend>pytorch|tensorflow|onnxruntime|tensorrt)_(?:libtorch|savedmodel|graphdef|onnx|plan)\b'
  - match: 'failed to (?:stat file|open directory) \S*/backends/(?P<backend>\w+)'
tables:
  triton_images:
    vllm: YY.MM-vllm-python-py3
    tensorrtllm: YY.MM-trtllm-python-py3
    onnxruntime: YY.MM-py3
    tensorrt: YY.MM-py3
    pytorch: YY.MM-py3
    python: YY.MM-py3
    openvino: YY.MM-py3
    fil: YY.MM-py3
    dali: YY.MM-py3
    tensorflow: 25.02-py3
remedy: |
  {% if kind == 'kserve' -%}
  No enabled ServingRuntime offers this `modelFormat`, version and protocol with `autoSelect: true`. Install KServe's cluster runtimes, correct the format, or name one in `spec.predictor.model.runtime`.

  To confirm: `kubectl get clusterservingruntimes,servingruntimes -A`.
  {%- else -%}
  {% if backend and backend in triton_images -%}
  Use an image that has the backend: `nvcr.io/nvidia/tritonserver:{{ triton_images[backend] }}`.{% if backend == 'tensorflow' %} Later releases dropped TensorFlow.{% endif %}
  {%- else -%}
  Check the spelling of `backend` in `config.pbtxt` (`onnxruntime`, `tensorrt`, `pytorch`, `python`, `vllm`, `tensorrtllm`), then use an image that has it.
  {%- endif %} A backend of your own goes in `/opt/tritonserver/backends/NAME/`, or under `--backend-directory`.

  To confirm: `{{ here.exec }}ls /opt/tritonserver/backends`.
  {%- endif %}
examples:
  - log: 'E0302 10:15:01.000100 1 model_lifecycle.cc:642] "failed to load ''llm'' version 1: Invalid argument: unable to find backend library for backend ''vllm'', try specifying runtime on the model configuration."'
    facts: {backend: vllm}
  - log: "E0302 10:15:01.000100 1 model_lifecycle.cc:596] failed to load 'ranker' version 1: Invalid argument: unable to find 'libtriton_tensorflow.so' for model 'ranker', searched: /models/ranker/1, /opt/tritonserver/backends/tensorflow"
    facts: {backend: tensorflow}
  - log: "E0302 10:15:01.000100 1 model_lifecycle.cc:642] failed to load 'ranker' version 1: Invalid argument: unknown platform 'caffe2_netdef'"
  - log: 'Warning  InternalError  12s (x9 over 2m)  v1beta1Controllers  no runtime found to support predictor with model type: {sklearn <nil>}'
  - log: "E0302 10:15:01.000100 1 model_lifecycle.cc:642] failed to load 'ranker' version 1: Not found: triton_python_backend_stub is not found. Searched paths: /opt/tritonserver/backends/python and /models/ranker"
    facts: {backend: python}
  - log: "E0302 10:00:00.120000 1 model_repository_manager.cc:1519] unexpected platform type onnxruntime_onnx for ocr"
  - log: "E0302 10:15:01.100000 1 model_lifecycle.cc:654] failed to load 'm' version 1: Internal: failed to stat file /opt/tritonserver/backends/onnxruntime"
near_misses:
  - 'I0302 10:15:01.000100 1 backend_model.cc:503] Adding default backend config setting: default-max-batch-size,4'
  - "E0302 10:15:01.000100 1 model_lifecycle.cc:642] failed to load 'ner' version 1: Unavailable: unable to find '/models/ner/1/model.onnx' for model instance 'ner'"
  - "E0302 10:00:00.120000 1 model_repository_manager.cc:1519] unexpected platform type pytorch for ocr"
