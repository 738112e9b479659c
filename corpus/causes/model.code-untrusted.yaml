id: model.code-untrusted
summary: The model's own code is not trusted, so loading was refused
depth: 70
meaning: >-
  Loading this model would run code that comes with it: Python files in its repository, or objects in a pickle. The
  library refuses until told to trust it. Since PyTorch 2.6, torch.load refuses such pickles by default.
docs: https://docs.pytorch.org/docs/stable/notes/serialization.html#weights-only
signatures:
  - match: 'contains custom code which must be executed|requires you to execute (?:the \w+ file|custom code)|pass the argument `trust_remote_code=True`|set the option `trust_remote_code=True`'
    facts: {kind: remote}
  # vLLM adds this advice to errors that have other causes too.
  - match: 'consider setting `trust_remote_code=True`'
    facts: {kind: remote}
    depth: 45
  - match: 'Unsupported (?:global: GLOBAL|class) (?P<object>[\w.]*\w)'
    with: 'WeightsUnpickler|weights_only|allowed global'
    facts: {kind: pickle}
    depth: 72
  - match: 'Weights only load failed|Cannot use ``weights_only=True`` with'
    facts: {kind: pickle}
  - match: 'Object arrays cannot be loaded when allow_pickle=False|Cannot load file containing pickled data when allow_pickle=False|This file contains pickled \(object\) data'
    facts: {kind: numpy}
    depth: 60
  - match: 'Requested the deserialization of a .{0,60}(?:lambda|Lambda)'
    facts: {kind: keras}
details:
  - 'Unsupported global: GLOBAL (?P<object>[\w.]*\w)'
remedy: |
  Allow this only for a model whose source you trust: its code runs with the server's credentials.

  {% if kind == 'pickle' -%}
  Best, save the weights again as a plain state dict or as safetensors. Otherwise allow the classes that the file needs:

  ```python
  torch.serialization.add_safe_globals([{{ object or 'THE_CLASS' }}])   # import it first
  ```

  `torch.serialization.get_unsafe_globals_in_checkpoint(path)` lists them all, which also confirms the cause. If a library makes the call, `TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=1` restores the old default, unless it passes `weights_only` itself. TorchScript files need `torch.jit.load`.
  {%- elif kind == 'numpy' -%}
  Save the array with a numeric or string type, or pass `allow_pickle=True` to `np.load`. Check the file's size first: a Git LFS pointer gives the same refusal.
  {%- elif kind == 'keras' -%}
  Replace the Lambda layer with a registered layer, or pass `safe_mode=False` to `load_model`.
  {%- else -%}
  Read the repository's `.py` files, then allow them at that revision. In Python, pass `trust_remote_code=True, revision="COMMIT"` for both model and tokenizer. For vLLM, SGLang and TGI:

  {% if here.kubernetes -%}
  ```yaml
  args: ["--trust-remote-code", "--revision", "COMMIT"]   # added to the existing arguments
  ```
  {%- else -%}
  ```sh
  --trust-remote-code --revision COMMIT   # added to the existing arguments
  ```
  {%- endif %}

  To confirm: the model's `config.json` or `tokenizer_config.json` has an `auto_map` entry.
  {%- endif %}
examples:
  - log: 'ValueError: The repository acme/llm contains custom code which must be executed to correctly load the model.'
  - log: 'ValueError: Loading acme/llm requires you to execute the configuration file in that repo on your local machine.'
  - log: 'RuntimeError: Failed to load the model config. If the model is a custom model not yet available in the HuggingFace transformers library, consider setting `trust_remote_code=True` in LLM or using the `--trust-remote-code` flag in the CLI.'
  - log: '_pickle.UnpicklingError: Weights only load failed. WeightsUnpickler error: Unsupported global: GLOBAL models.Net was not an allowed global by default.'
    facts: {object: models.Net}
  - log: '_pickle.UnpicklingError: Weights only load failed. This file can still be loaded, to do so you have two options'
  - log: 'ValueError: Object arrays cannot be loaded when allow_pickle=False'
  - log: 'ValueError: Requested the deserialization of a Lambda layer with a Python `lambda` inside it. This carries a potential risk of arbitrary code execution'
near_misses:
  - "INFO 03-02 10:15:01 [core.py:58] Initializing an engine with config: model='acme/llm', trust_remote_code=False"
  - '/app/serve.py:9: FutureWarning: You are using `torch.load` with `weights_only=False` (the current default value)'
  - '_pickle.UnpicklingError: Weights only load failed. WeightsUnpickler error: Unsupported operand 118'
