id: request.input-invalid
summary: A request's inputs do not fit the model
title: "Requests send an invalid '{{ input }}'"
depth: 72
impact: client
meaning: >-
  The server refused a request because an input has the wrong name, type, shape, encoding or value. The server itself is
  working. If this began with a deployment, the model's signature changed under its callers.
docs: https://kserve.github.io/website/docs/concepts/architecture/data-plane/v2-protocol
docs_by:
  triton: https://github.com/triton-inference-server/server/blob/main/docs/user_guide/model_configuration.md
signatures:
  # Triton, which logs refusals as information.
  - match: 'unexpected shape for input ''(?P<input>[^'']+)''(?: for model ''(?P<model>[^'']+)'')?'
    facts: {problem: shape}
    any_level: true
  - match: 'unexpected inference (?:in|out)put ''(?P<input>[^'']+)'' for model ''(?P<model>[^'']+)'''
    facts: {problem: name}
    any_level: true
  - match: 'inference input (?:''(?P<input>[^'']+)'' )?data-type is ''(?P<got>\w+)'', (?:but )?model (?:''(?P<model>[^'']+)'' )?expects ''(?P<expected>\w+)'''
    facts: {problem: type}
    any_level: true
  - match: 'expected (?:\d+ inputs|number of inputs between \d+ and \d+) but got \d+ inputs for model ''(?P<model>[^'']+)'''
    facts: {problem: name}
    any_level: true
  - match: 'input byte size mismatch for input ''(?P<input>[^'']+)''|unexpected total byte size \d+ for input|unexpected additional input data for model'
    facts: {problem: type}
    any_level: true
  - match: 'inference request batch-size must be <= (?P<max_batch>\d+) for ''(?P<model>[^'']+)'''
    facts: {problem: batch}
    any_level: true
  - match: 'batch size does not match other inputs for|has no shape but model requires batch dimension|All input dimensions should be specified for input'
    facts: {problem: shape}
    any_level: true
  - match: 'unexpected number of string elements \d+|string elements for inference input|incomplete string (?:length indicator|data) for inference input'
    facts: {problem: encoding}
  - match: 'failed to parse the request JSON buffer|unexpected size for (?:input ''|request JSON)|inference header size should be in range|must specify valid ''Infer-Header-Content-Length''|receiving [BF]\w16 data via JSON is not supported'
    facts: {problem: encoding}
  - match: 'Unable to parse ''(?:data|shape|datatype|inputs)''|invalid (?:datatype|shape) for input |The schema can not convert input|Raw request must only have 1 input'
  - match: 'must specify the START flag on the first request|must specify a non-zero (?:or non-empty )?correlation ID'
    facts: {problem: sequence}
  - match: 'got unexpected (?:datatype \w+ from numpy array|numpy array shape \[)'
  - match: 'request specifies invalid shape for input ''(?P<input>[^'']+)'''
    facts: {problem: shape}
  # ONNX Runtime
  - match: 'Got invalid dimensions for input: ?(?P<input>[\w./:-]+)'
    facts: {problem: shape}
  - match: 'Invalid rank for input: ?(?P<input>[\w./:-]+)'
    facts: {problem: shape}
  - match: 'Unexpected input data type\. Actual: \(+(?:tensor\()?(?P<got>\w+)\)+ ?, expected: \(+(?:tensor\()?(?P<expected>\w+)'
    facts: {problem: type}
  - match: 'Invalid (?:Feed )?Input Name: ?(?P<input>\w[\w./:-]*)'
    facts: {problem: name}
  - match: 'are missing from input feed|Model requires \d+ inputs\. Input Feed contains'
    facts: {problem: name}
  # TensorFlow Serving
  - match: 'input tensor alias not found in signature|input size does not match signature|Serving signature (?:name:|key) .{1,80} not found|Failed to process element: \d+|JSON object: does not have named input'
    facts: {problem: name}
  - match: 'Expects arg\[\d+\] to be \w+ but \w+ is provided|Type: \w+ is not of expected type'
    facts: {problem: type}
  # KServe
  - match: 'Unrecognized request format|Expected \\?"(?:instances|inputs)\\?" (?:or \\?"inputs\\?" )?to be a list|Missing ''inputs'' or ''instances'' key'
    facts: {problem: encoding}
  - match: 'kserve\.errors\.InvalidInput|fastapi\.exceptions\.RequestValidationError'
    depth: 55
  # Sampling parameters and messages: vLLM, TGI, TEI, SGLang.
  - match: 'Input validation error: '
    depth: 62
    facts: {problem: parameter}
  - match: 'temperature must be non-negative|top_p must be in \(0, 1\]|top_k must be (?:-1|0) \(disable\)|_penalty must be in [\[(]|best_of must be greater than or equal to n|must be 1 when using greedy sampling'
    facts: {problem: parameter}
  - match: 'prompt cannot be empty|Conversation roles must alternate|System role not supported|Token id -?\d+ is out of vocabulary'
    facts: {problem: parameter}
  - match: 'At most (?P<max_items>\d+) \w+\(s\) may be provided in one (?:prompt|request)'
    facts: {problem: media}
  - match: 'Failed to (?:deserialize the JSON body into the target type|parse the request body as JSON)|Expected request with `Content-Type: application/json`'
    facts: {problem: encoding}
  # A body that cannot be decoded. These also occur away from requests, hence the context.
  - match: 'cannot identify image file <_io\.BytesIO'
    depth: 55
    facts: {problem: encoding}
  - match: 'JSONDecodeError: |UnicodeDecodeError: '
    with: 'starlette/requests\.py|otf_message_handler\.py'
    depth: 55
    facts: {problem: encoding}
  - match: 'INVALID_ARG - unable to parse request|unable to parse request for model|request\.\w+ is not valid JSON|Invalid (?:request|input) (?:body|payload|format)|Failed to decode (?:the )?(?:request|audio|image)|bentoml\.exceptions\.(?:BadInput|InvalidArgument)|is incompatible with the (?:model )?signature|Failed to enforce schema|Model is missing inputs|X has \d+ features, but \w+ is expecting|Feature shape mismatch, expected|feature_names mismatch'
    depth: 58
  - match: 'Expected 2D array, got \w+ array instead|UnsupportedFormatError: |Content type \S+ is not supported|Input \d+ of layer \S+ is incompatible with the layer|unexpected datatype \w+ for input'
    depth: 54
  - match: '(?:Image|Video|Audio) count \d+ exceeds limit (?P<max_items>\d+) per request'
    facts: {problem: media}
details:
  - 'Expected \[(?P<expected>[-\d, ]+)\], got \[(?P<got>[-\d, ]+)\]'
  - 'Got: (?P<got>\d+) Expected: (?P<expected>\d+)'
remedy: |
  Fix the caller; restarting the server will not help.
  {%- if got and expected %} It sent `{{ got }}`{% if input %} for `{{ input }}`{% endif %} where the model expects `{{ expected }}`.{% endif %}

  {% if problem == 'shape' -%}
  Send the shape that the model declares (`-1` is any size). In Triton, a `max_batch_size` above 0 adds a leading batch
  dimension: `dims: [4]` takes `[N, 4]`. TensorRT also refuses shapes outside the engine's optimization profile.
  {%- elif problem == 'type' -%}
  Cast the array to the declared type before sending it, as in `x.astype(np.float32)`. NumPy defaults to 64 bits.
  {%- elif problem == 'name' -%}
  Send every required input under exactly the name that the model declares, and nothing else.
  {%- elif problem == 'batch' -%}
  Send at most {{ max_batch }} items a request, or raise `max_batch_size` in `config.pbtxt`. The first dimension counts as
  the batch, so a caller that leaves it out also gets this error.
  {%- elif problem == 'sequence' -%}
  Give every request a `sequence_id` and the first one `sequence_start=True`. If the caller does, the sequence expired
  between requests: raise `sequence_batching.max_sequence_idle_microseconds` (default 1 s).
  {%- elif problem == 'media' -%}
  Send at most {{ max_items }} a prompt, or start vLLM with a higher limit: `--limit-mm-per-prompt '{"image": 8}'`. SGLang's flag is `--limit-mm-data-per-request`.
  {%- elif problem == 'parameter' -%}
  Correct the parameter or message that the error names. The caller got the same text in a 400 or 422 response.
  {%- elif problem == 'encoding' -%}
  Check that the body is what its `Content-Type` says and what the model decodes: valid JSON, raw bytes or base64.
  {%- else -%}
  Compare the request's input names, types and shapes with the model's.
  {%- endif %}
  {%- if problem not in ['parameter', 'media', 'sequence'] and runtime in ['', 'triton', 'kserve', 'mlserver'] %}

  To confirm{{ '' if runtime else ' on Triton, KServe or MLServer' }}, read what the model accepts:

  ```sh
  curl -s localhost:{{ here.runtime.port or 'PORT' }}/v2/models/{{ model or 'MODEL' }}
  ```
  {%- endif %}
examples:
  - log: 'I0302 10:15:01.100000 1 http_server.cc:3652] "[request id: 7] Infer failed: [request id: 7] unexpected shape for input ''pixels'' for model ''vision''. Expected [-1,3,224,224], got [3,224,224]."'
    facts: {input: pixels, problem: shape, expected: "-1,3,224,224", got: "3,224,224"}
  - log: "I0302 10:15:01.100000 1 infer_handler.cc:950] Infer failed: unexpected inference input 'image' for model 'vision'"
    facts: {input: image, problem: name}
  - log: "tritonclient.utils.InferenceServerException: [400] inference input 'ids' data-type is 'INT64', but model 'ranker' expects 'INT32'"
    facts: {got: INT64, expected: INT32}
  - log: "InferenceServerException: [400] expected 3 inputs but got 2 inputs for model 'ranker'"
  - log: "InferenceServerException: [400] input byte size mismatch for input 'ids' for model 'ranker'. Expected 512, got 1024"
  - log: "InferenceServerException: [400] inference request batch-size must be <= 8 for 'ranker'"
    facts: {max_batch: "8"}
  - log: "InferenceServerException: [400] input 'mask' batch size does not match other inputs for 'ranker'"
  - log: "InferenceServerException: unexpected number of string elements 2 for inference input 'text', expecting 1"
  - log: '{"error":"failed to parse the request JSON buffer: Invalid value. at 0"}'
  - log: "InferenceServerException: [400] Unable to parse 'data': Shape does not match true shape of 'data' field"
  - log: "InferenceServerException: inference request for sequence 12 to model 'asr' must specify the START flag on the first request of the sequence"
  - log: "InferenceServerException: got unexpected datatype FP64 from numpy array, expected FP32"
  - log: "InferenceServerException: request specifies invalid shape for input 'pixels' for vision_0. Error details: model expected the shape of dimension 0 to be between 1 and 4 but received 6"
  - log: "onnxruntime.capi.onnxruntime_pybind11_state.InvalidArgument: [ONNXRuntimeError] : 2 : INVALID_ARGUMENT : Got invalid dimensions for input: pixels for the following indices"
    facts: {input: pixels}
  - log: "ERROR [ONNXRuntimeError] : 2 : INVALID_ARGUMENT : Invalid rank for input: pixels Got: 3 Expected: 4 Please fix either the inputs or the model."
    facts: {got: "3", expected: "4"}
  - log: "ERROR [ONNXRuntimeError] : 2 : INVALID_ARGUMENT : Unexpected input data type. Actual: (tensor(double)) , expected: (tensor(float))"
    facts: {got: double, expected: float}
  - log: "ERROR [ONNXRuntimeError] : 2 : INVALID_ARGUMENT : Invalid Feed Input Name:segment_ids"
  - log: "ValueError: Required inputs (['mask']) are missing from input feed (['ids'])."
  - log: "ERROR input tensor alias not found in signature: img. Inputs expected to be in the set {pixels}."
  - log: "ERROR Expects arg[0] to be float but double is provided"
  - log: 'ERROR Expected "instances" to be a list'
  - log: "kserve.errors.InvalidInput: no features in the payload"
  - log: "2025-03-02T10:15:01.100000Z ERROR text_generation_router::infer: Input validation error: `temperature` must be strictly positive"
  - log: "ValueError: top_p must be in (0, 1], got 0.0."
  - log: "jinja2.exceptions.TemplateError: Conversation roles must alternate user/assistant/user/assistant/..."
  - log: "ValueError: At most 1 image(s) may be provided in one request."
    facts: {max_items: "1"}
  - log: "ERROR Failed to deserialize the JSON body into the target type: missing field `inputs` at line 1 column 20"
  - log: "PIL.UnidentifiedImageError: cannot identify image file <_io.BytesIO object at 0x7f10a0>"
  - log: |
      Traceback (most recent call last):
        File "/app/serve.py", line 21, in predict
          body = await request.json()
        File "/venv/lib/python3.11/site-packages/starlette/requests.py", line 249, in json
          self._json = json.loads(body)
      json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)
  - log: 'error: INVALID_ARG - unable to parse request for model ''ranker'''
  - log: 'ValueError: Expected 2D array, got 1D array instead:'
  - log: "ValueError: Image count 6 exceeds limit 4 per request."
    facts: {problem: media, max_items: "4"}
near_misses:
  - "E0302 10:15:01.100000 1 model_lifecycle.cc:621] failed to load 'vision' version 1: Invalid argument: unexpected inference input 'image', allowed inputs are: pixels"
  - |
    Traceback (most recent call last):
      File "/app/serve.py", line 9, in load
        labels = json.load(open("labels.json"))
    json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)
