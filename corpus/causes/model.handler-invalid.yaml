id: model.handler-invalid
summary: The model's handler breaks the server's contract
depth: 68
meaning: >-
  The server could not find the entry point of the handler, model.py or application, or that code returned something of
  the wrong type or length.
docs: https://docs.pytorch.org/serve/custom_service.html
signatures:
  # TorchServe.
  - match: 'number of batch response mismatched'
    facts: {kind: batch}
    any_level: true
  - match: 'model: \S+, Invalid return type: |Invalid model predict output|Unsupported model output data type|Unable to serialize model output'
    facts: {kind: batch}
    any_level: true
  - match: 'Expected only one class (?:in custom service code|as model definition)|Expect handle method in class|Unable to load module \S+, make sure it is added to python path'
    facts: {kind: entry}
  # The loader could not import the handler's own name, and that is not a built-in handler's.
  - match: No module named '(?!ts\.|(?:(?:dali_)?image_classifier|image_segmenter|object_detector|text_classifier|(?:base|vision|text|vllm|trt_llm)_handler)')(?P<handler>[\w.-]+)'
    with: '_load_handler_file'
    unless: '<module>'
    facts: {kind: absent}
    depth: 45
  # These are the worker's own flags, so it is a parser in the model's code that reads them.
  - match: 'unrecognized arguments: .{0,200}--sock-(?:type|name)'
    facts: {kind: arguments}
    any_level: true
    depth: 78
  # Triton's Python backend.
  - match: Number of InferenceResponse objects do(?:es)? not match|Expected a list in the execute return|object in the execute function return list|using the decoupled mode and the execute function must return None|does not implement `?execute`? method|has no attribute 'TritonPythonModel'|auto_complete_config function in model .{1,100} must return|is_ready\(\) must return a boolean|Non-decoupled model cannot send more than one response
    facts: {kind: triton}
  # Ray Serve, KServe and SageMaker.
  - match: Batched function doesn't preserve batch size
    facts: {kind: batch}
  - match: Expected a built Serve application or an application builder|Tried to call a method '\w+' that does not exist\. Available methods|Model type should be 'BaseKServeModel'|Please provide a model_fn implementation
  - match: '\b(?:model_fn|input_fn|predict_fn|output_fn|transform_fn|handle|initialize|preprocess|postprocess|inference|execute|auto_complete_config)\(\) (?:takes (?:from )?\d+ (?:to \d+ )?positional arguments? but|missing \d+ required positional argument)'
    depth: 56
  - match: 'module ''[\w.]+'' has no attribute ''(?:handle|model_fn)'''
    facts: {kind: entry}
  - match: 'incompatible (?:constructor|function) arguments'
    with: 'c_python_backend_utils'
    facts: {kind: triton}
  # The loader's last try. Any other module that was missing on its first try tells more.
  - match: 'No module named .ts\.torch_handler\./'
    depth: 45
  # TorchServe's own flags for its worker, which a parser in the model's code has read.
  - match: 'unrecognized arguments: .{0,80}--sock-(?:type|name)\b'
    depth: 78
    facts: {kind: argv}
details:
  - 'mismatched, expect: (?P<expected>\d+), got: (?P<got>\d+)'
remedy: |
  {% if kind == 'argv' -%}
  The model's code parses the command line as it is imported, and meets the flags that TorchServe gives its worker. Move
  `parse_args()` under `if __name__ == "__main__":`, or call `parse_args([])`, and build the archive again.
  {%- elif kind == 'batch' -%}
  Return a list with exactly one item for each request in the batch{% if expected %} (it returned {{ got }} for {{ expected }}){% endif %}. Items must be text, bytes or JSON-serializable, so call `.tolist()` on tensors:

  ```python
  def postprocess(self, output):
      return [row.tolist() for row in output]
  ```

  To confirm, send several requests at once: a handler that reads only `data[0]` passes with one.
  {%- elif kind == 'entry' -%}
  A TorchServe handler file must define a function `handle(data, context)`, or exactly one class, with `initialize` and `handle`. A `--model-file` must also define exactly one class. Move other classes to a file passed with `--extra-files`, and build the archive again.
  {%- elif kind == 'arguments' -%}
  The flags are TorchServe's own, so do not remove them. The handler, or a module that it imports, parses `sys.argv`. Give that parser an empty list, or move the call under `if __name__ == "__main__":`, and build the archive again:

  ```python
  args = parser.parse_args([])
  ```
  {%- elif kind == 'absent' -%}
  The archive has no handler `{{ handler }}`. Build it again with `--handler` naming the `.py` file, or a built-in handler such as `image_classifier`.

  To confirm: compare `unzip -l MODEL.mar` with `handler` in its `MAR-INF/MANIFEST.json`.
  {%- elif kind == 'triton' -%}
  `model.py` must define `TritonPythonModel`, whose `execute` returns one response for each request, in order:

  ```python
  def execute(self, requests):
      return [pb_utils.InferenceResponse(output_tensors=self.run(r)) for r in requests]
  ```

  A decoupled model instead sends through `request.get_response_sender()` and returns `None`.
  {%- else -%}
  Give the server the entry point that its message asks for: a bound application (`Model.bind()`) with `__call__` for Ray Serve, a `kserve.Model` for KServe, a `model_fn` for SageMaker. Load it once locally to confirm.
  {%- endif %}
examples:
  - log: "2025-03-02T10:15:01,100 [WARN ] W-9000-ocr_1.0-stderr MODEL_LOG - model_service_worker.py: error: unrecognized arguments: --sock-type unix --sock-name /tmp/.ts.sock.9000"
    facts: {kind: arguments}
  - log: '2025-03-02T10:15:01,100 [INFO ] W-9000-ocr_1.0-stdout MODEL_LOG - model: ocr, number of batch response mismatched, expect: 4, got: 1.'
    facts: {expected: "4", got: "1"}
  - log: "2025-03-02T10:15:01,100 [INFO ] W-9000-ocr_1.0-stdout MODEL_LOG - model: ocr, Invalid return type: <class 'dict'>."
  - log: "ValueError: Expected only one class in custom service code or a function entry point [<class 'handler.A'>, <class 'handler.B'>]"
  - log: |
      Traceback (most recent call last):
        File "/venv/lib/python3.11/site-packages/ts/model_loader.py", line 153, in _load_handler_file
          module = importlib.import_module(module_name)
        File "<frozen importlib._bootstrap>", line 1140, in _find_and_load_unlocked
      ModuleNotFoundError: No module named 'ocr_handler'
    facts: {handler: ocr_handler}
  - log: "E0302 10:15:01.000100 1 model_lifecycle.cc:642] failed to load 'scorer' version 1: Internal: AttributeError: module 'model' has no attribute 'TritonPythonModel'"
  - log: "ray.serve.exceptions.RayServeException: Batched function doesn't preserve batch size. The input list has length 4 but the returned list has length 1."
  - log: "TypeError: Expected a built Serve application or an application builder function but got: <class 'ray.serve.deployment.Deployment'>."
  - log: 'TypeError: predict_fn() takes 2 positional arguments but 3 were given'
  - log: 'AttributeError: module ''handler'' has no attribute ''handle'''
  - log: |
      TypeError: __init__(): incompatible constructor arguments. The following argument types are supported:
          1. c_python_backend_utils.Tensor(arg0: str, arg1: numpy.ndarray)
  - log: "ModuleNotFoundError: No module named 'ts.torch_handler./srv/handlers/object_detector'"
  - "model_service_worker.py: error: unrecognized arguments: --sock-type unix --sock-name /tmp/.ts.sock.9000"
near_misses:
  - "ModuleNotFoundError: No module named 'ts.torch_handler.handler'"
  - |
    Traceback (most recent call last):
      File "/venv/lib/python3.11/site-packages/ts/model_loader.py", line 153, in _load_handler_file
        module = importlib.import_module(module_name)
    ModuleNotFoundError: No module named 'image_classifier'
  - '2025-03-02T10:15:01,100 [INFO ] W-9000-ocr_1.0-stdout MODEL_LOG - model_name: ocr, batchSize: 4'
