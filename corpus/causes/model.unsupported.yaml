id: model.unsupported
summary: This runtime does not support the model
title: "This runtime does not support {{ feature }}"
depth: 74
meaning: >-
  The model uses an architecture, operator, file version or quantization that this version of the server or its
  libraries does not implement. Most often the model is newer than the image.
docs: https://docs.vllm.ai/en/latest/models/supported_models/
signatures:
  # Architectures.
  - match: 'has model type `?(?P<feature>[\w.-]+)`? but Transformers does not recognize|Transformers does not recognize this architecture'
  - match: Model architectures? \[?\\?'?(?P<feature>\w+).{0,120}(?:are not supported for now|is not supported (?:in-tree )?anymore)
  - match: (?:Unsupported model type|unknown model architecture|unsupported model architecture|unknown pre-tokenizer type|Unsupported architectures?):? \\?['"]?(?P<feature>[\w.-]*\w)
  - match: '(?P<feature>\b\w+) has no (?:vLLM|SGlang) implementation'
    unless: 'falling back'
  - match: 'KeyError: ''(?P<feature>[\w-]+)'''
    with: 'configuration_auto\.py'
    depth: 68
  - match: 'Unrecognized configuration class .{0,200}(?:for this kind of AutoModel|to build an AutoTokenizer)|is not a registered model in the Transformers library|The Transformers implementation of \S+ is not compatible with|with architecture \S+ is not supported yet|is not supported in TRT-LLM|Unknown architecture for AutoModel|Could not start \w+ backend: .{0,60}(?:Model|GTE|Qwen\d|Mistral) is (?:not|only) supported|Model is not supported\s*(?:$|:|Caused by)'
    depth: 68
  - match: 'Tokenizer class ''?(?P<feature>\w+)''? (?:does not exist or is not currently imported|specified in the tokenizer config was not found)'
    facts: {kind: tokenizer}
    depth: 64
  - match: '`rope_scaling` must be a dictionary with|`rope_scaling`''s type field must be one of|Unknown RoPE scaling type|rope scaling type \S+ is not implemented'
    facts: {feature: this model's RoPE scaling}
  - match: 'Error: .{0,120}(?:does not support (?:LoRA|Flash Attention [23]|an attention implementation through|BitsAndBytes quantization|`--runner|the ''\w+'' task)|Head size \d+ is not supported)'
    depth: 66
  # Quantization.
  - match: 'Unknown quantization (?:method|type)(?::|, got) `?(?P<feature>[\w-]+)'
    facts: {kind: quantization}
  - match: quantization is not supported for |quantization is currently not supported in|is not supported for quantization method|No compressed-tensors compatible scheme was found|Unsupported quantization config|is not a valid GGMLQuantizationType|tensor '[^']+' (?:has invalid ggml type|of type \d+ .{0,20}has invalid)
    facts: {kind: quantization}
  # Graph formats.
  - match: 'Unsupported model IR version: \d+|Unknown model file format version|ONNX Runtime only .?guarantees.? support for models stamped with|Current official support for domain \S+ is till opset'
    facts: {kind: onnx, feature: this ONNX version}
  - match: '(?:Could not find an implementation for(?: the node)?|No Op registered for|No importer registered for op:|Op type not registered|Unknown builtin op:|Didn''t find op for builtin opcode) \\?''?(?P<feature>[\w:]*\w)'
    unless: 'Attempting to import as plugin'
    facts: {kind: operator}
  - match: 'is not a registered function/op|getPluginCreator could not find plugin|Cannot deserialize plugin since corresponding IPluginCreator|Plugin not found, are the plugin name|Cannot find plugin: |No OpKernel was registered to support Op|NodeDef mentions attr ''?\w+''? not in Op'
    unless: 'Ignoring unknown attribute'
    facts: {kind: operator}
  - match: 'Attempted to read a PyTorch file with version \d+, but the maximum supported|File format not supported: filepath=.{0,200}Keras 3 only supports'
  - match: 'Error: .{0,60}\b(?:model[ _]type|architecture) \S+ (?:is )?not (?:yet |currently )?supported|unknown variant `[\w-]+`, expected one of `bert`|ValueError: Unknown layer: |Unsupported (?:ONNX )?opset|Unsupported quantization (?:method|type)|Could not locate class .\w+.\. Make sure custom classes|Unsupported ONNX data type'
    depth: 60
  - match: 'Unknown type name ''(?:__torch__|NoneType|torch\.)|Arguments for call are not valid|Could not export Python function call'
    depth: 60
    facts: {kind: operator}
  - match: 'No processor registered for architecture: '
  # A kind of adapter that the server cannot apply.
  - match: 'is unsupported LoRA weight|vLLM does not (?:yet )?support (?:DoRA|LoRA bias|Activated LoRA|QALoRA|block-diagonal LoRA|layer_replication|init_lora_weights)|vLLM only supports modules_to_save being|Adapter bias is not supported|is not supported for LoRA\.'
  - match: 'requires a newer version of Ollama'
details:
  - 'max supported IR version: (?P<max_ir>\d+)'
remedy: |
  {% if kind == 'onnx' -%}
  Upgrade ONNX Runtime (for Triton, the image tag), or export the model again with an older `opset_version`.
  {%- if max_ir %} If it uses nothing from the newer format, lowering its IR version is enough:

  ```python
  import onnx
  m = onnx.load("model.onnx"); m.ir_version = {{ max_ir }}; onnx.save(m, "model.onnx")
  ```
  {%- endif %}
  {%- elif kind == 'operator' -%}
  Likeliest first:

  1. {% if feature %}`{{ feature }}`{% else %}The operator{% endif %} is a custom operator or plugin whose library is not loaded. Load it before the model: `LD_PRELOAD` for Triton, `trt.init_libnvinfer_plugins(logger, "")` for TensorRT, `import torchvision` or `import tensorflow_text` in Python.
  2. The runtime is older than the exporter. Upgrade it, or export with the runtime's version.
  3. The operator has no kernel for this data type or device. Export it in float32.
  {%- elif kind == 'quantization' -%}
  Upgrade the server, or serve a checkpoint in a quantization and data type that it lists for this architecture and hardware. Remove any quantization flag: the checkpoint's `config.json` normally sets it.
  {%- else -%}
  Upgrade the server's image to a release that lists {% if feature %}{{ feature }}{% else %}this model, and the features that you turned on,{% endif %} as supported.
  {%- if runtime not in ['llama.cpp', 'ollama', 'tei'] %} In your own image:

  ```sh
  python -m pip install -U transformers   # transformers_version in the model's config.json says which one saved it
  ```

  If the model ships its own code, it also needs `--trust-remote-code`; read that code first.
  {%- endif %} If no release supports it, use another server.
  {%- endif %}

  To confirm, load the model once in the new image before you roll it out.
examples:
  - log: 'ValueError: The checkpoint you are trying to load has model type `gemma3` but Transformers does not recognize this architecture.'
    facts: {feature: gemma3}
  - log: "ValueError: Model architectures ['Qwen3ForCausalLM'] are not supported for now. Supported architectures: ['LlamaForCausalLM']"
    facts: {feature: Qwen3ForCausalLM}
  - log: 'ValueError: Unsupported model type gemma3'
  - log: "llama_model_load: error loading model: error loading model architecture: unknown model architecture: 'qwen3'"
  - log: 'ValueError: AcmeForCausalLM has no vLLM implementation and the Transformers implementation is not compatible with vLLM.'
  - log: |
      Traceback (most recent call last):
        File "/venv/lib/python3.9/site-packages/transformers/models/auto/configuration_auto.py", line 710, in __getitem__
          raise KeyError(key)
      KeyError: 'mistral'
  - log: "ValueError: Unrecognized configuration class <class 'transformers.T5Config'> for this kind of AutoModel: AutoModelForCausalLM."
  - log: 'ValueError: Tokenizer class Qwen2Tokenizer does not exist or is not currently imported.'
  - log: "ValueError: `rope_scaling` must be a dictionary with two fields, `type` and `factor`, got {'factor': 8.0, 'rope_type': 'llama3'}"
  - log: 'ValueError: WhisperForConditionalGeneration does not support LoRA yet.'
  - log: "ValueError: Unknown quantization method: mxfp4. Must be one of ['awq', 'gptq']."
  - log: 'NotImplementedError: awq quantization is not supported for AutoModel'
  - log: 'onnxruntime.capi.onnxruntime_pybind11_state.Fail: [ONNXRuntimeError] : 1 : FAIL : Load model from ner.onnx failed: Unsupported model IR version: 10, max supported IR version: 9'
  - log: "onnxruntime.capi.onnxruntime_pybind11_state.NotImplemented: [ONNXRuntimeError] : 9 : NOT_IMPLEMENTED : Could not find an implementation for ConvInteger(10) node with name 'conv1'"
    facts: {feature: ConvInteger}
  - log: "E0302 10:15:01.000100 1 model_lifecycle.cc:642] failed to load 'encoder' version 1: Internal: Op type not registered 'SentencepieceOp' in binary running on triton-0."
  - log: '[TRT] [E] 3: getPluginCreator could not find plugin: EfficientNMS_TRT version: 1'
  - log: 'RuntimeError: Attempted to read a PyTorch file with version 3, but the maximum supported version for reading is 2.'
  - log: 'ValueError: The model type ''foo'' is not supported'
  - log: 'RuntimeError: Unknown type name ''__torch__.torch.classes.tensorrt.Engine'':'
  - log: "ValueError: Tokenizer class 'AcmeTokenizer' specified in the tokenizer config was not found."
    facts: {feature: AcmeTokenizer}
  - log: "ValueError: No processor registered for architecture: ['AcmeVisionForCausalLM']."
  - log: "ValueError: base_model.model.lm_head.weight is unsupported LoRA weight"
  - log: "ValueError: vLLM does not yet support DoRA."
  - log: 'Error: pull model manifest: 412: The model you are attempting to pull requires a newer version of Ollama.'
near_misses:
  - 'WARNING 03-02 10:15:01 [utils.py:78] AcmeForCausalLM has no vLLM implementation, falling back to Transformers implementation.'
  - '[TRT] [I] No importer registered for op: GridSample. Attempting to import as plugin.'
  - 'You are using a model of type llava to instantiate a model of type llama. This is not supported for all configurations of models and can yield errors.'
  - "KeyError: 'mistral'"
