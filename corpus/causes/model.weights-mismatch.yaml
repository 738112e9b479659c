id: model.weights-mismatch
summary: The checkpoint does not fit the model
depth: 72
meaning: >-
  The names or shapes of the saved tensors differ from those of the model that the code built. The weights, the
  configuration and the code come from different versions or variants, or the quantization is not the expected one.
docs: https://docs.pytorch.org/tutorials/beginner/saving_loading_models.html
signatures:
  - match: 'Error\(s\) in loading state_dict for (?P<architecture>\w+)'
  - match: '(?:Missing|Unexpected) key\(s\) in state_dict'
  - match: 'size mismatch for (?P<tensor>[\w.]+): copying a param|Trying to set a tensor of shape torch\.Size.{0,200}which has shape|You set `ignore_mismatched_sizes` to `False`'
    facts: {kind: shape}
  - match: 'Following weights were not initialized from checkpoint|There is no module or parameter named|Missing keys .{1,400} in loaded state|Some weights are not initialized from checkpoints|Required but not provided tensors|Provided but not (?:required|expected) tensors'
  - match: 'Error: weight (?P<tensor>[\w.]+) does not exist|cannot find tensor \S*weight'
  - match: 'KeyError: \\?[''"](?P<tensor>[\w.]+\.(?:\w*weight\w*|bias|\w*scales?(?:_inv)?|qzeros|g_idx|SCB|absmax))\\?[''"]'
    depth: 62
  - match: 'Attempted to load weight \(torch\.Size|Tried to load weights of size|assert (?:param_data|param\.data|self\.data)\.shape == loaded_weight\.shape|assert loaded_weight\.shape\[output_dim\] ==|assert param\.size\(\) == loaded_weight\.size\(\)'
    facts: {kind: shape}
  - match: 'AssertionError|exceeds dimension size|must match the size of tensor|is invalid for input of size'
    with: 'in (?:\w*weight_loader\w*|load_(?:merged_column|qkv|row_parallel|column_parallel)_weight|_load_w(?:2|13))\b'
    facts: {kind: shape}
  - match: 'error loading model: (?:missing tensor|.{0,40}wrong number of tensors|.{0,30}tensor ''[^'']+'' (?:has wrong shape|not found))'
  - match: 'Layer count mismatch when loading weights|You are trying to load a weight file containing \d+ layers|Shape mismatch in layer #\d|Key \S+ not found in checkpoint|While loading \S+ expected target modules in'
  - match: '''collections\.OrderedDict'' object has no attribute ''(?:eval|to|cuda)''|Expected state_dict to be dict-like'
    facts: {kind: container}
    depth: 60
  - match: 'shape mismatch for [\w.]+, expected|Cannot assign value to variable .{0,100}Shape mismatch|expected \d+ variables, but received \d+ variables during loading'
    facts: {kind: shape}
  - match: 'issues during automatic conversion of the weights'
    depth: 60
  - match: 'Cannot load .\w+. weight, make sure the model is already quantized|create_tensor\w*: tensor \S+ not found'
details:
  - 'Unexpected key\(s\) in state_dict: \\?"(?P<prefix>module\.|_orig_mod\.)'
  - 'size mismatch for (?P<tensor>[\w.]+):'
remedy: |
  {% if prefix -%}
  The checkpoint was saved from a wrapped model (DataParallel or torch.compile). Strip the prefix:

  ```python
  state = {k.removeprefix("{{ prefix }}"): v for k, v in state.items()}
  ```
  {%- elif kind == 'container' -%}
  The file holds a state dict where the code expects a whole model, or the reverse. Save `model.state_dict()`; build the model, then call `model.load_state_dict(torch.load(path))`.
  {%- else -%}
  Take the weights, configuration and code from one revision. Likeliest first:

  1. The configuration describes another variant{% if architecture %} of `{{ architecture }}`{% endif %}: size, vocabulary or number of classes.
  2. The weights are quantized, or are a LoRA adapter, and are loaded as a plain model. Set the matching quantization, or merge the adapter.
  3. The server is older than this checkpoint's layout. Upgrade it.
  4. The tensors are nested in a training checkpoint, under `state_dict` or `model`.
  {%- endif %}

  Avoid `strict=False`: it serves untrained layers. To confirm, compare the checkpoint's names and shapes{% if tensor %}, starting with `{{ tensor }}`,{% endif %} with `model.state_dict()`.
examples:
  - log: |
      RuntimeError: Error(s) in loading state_dict for ResNet:
      	Unexpected key(s) in state_dict: "module.conv1.weight".
    facts: {architecture: ResNet}
  - log: 'ERROR Missing key(s) in state_dict: "fc.weight", "fc.bias".'
  - log: 'ERROR size mismatch for fc.weight: copying a param with shape torch.Size([10, 512]) from checkpoint, the shape in current model is torch.Size([1000, 512]).'
    facts: {tensor: fc.weight}
  - log: "ValueError: There is no module or parameter named 'base_model' in LlamaForCausalLM"
  - log: 'RuntimeError: weight lm_head.weight does not exist'
  - log: "KeyError: 'layers.0.mlp.down_proj.qweight'"
  - log: 'AssertionError: Attempted to load weight (torch.Size([512])) into parameter (torch.Size([1024]))'
  - log: |
      Traceback (most recent call last):
        File "/venv/lib/python3.11/site-packages/vllm/model_executor/layers/linear.py", line 580, in weight_loader
          loaded_weight = loaded_weight.narrow(output_dim, start_idx, shard_size)
      RuntimeError: start (0) + length (4096) exceeds dimension size (2048).
  - log: "llama_model_load: error loading model: check_tensor_dims: tensor 'token_embd.weight' has wrong shape; expected 4096, 32001, got 4096, 32000"
  - log: 'ValueError: Layer count mismatch when loading weights from file. Model expected 4 layers, found 3 saved layers.'
  - log: "AttributeError: 'collections.OrderedDict' object has no attribute 'eval'"
  - log: 'Error: shape mismatch for model.embed_tokens.weight, expected: [1, 2], got: [3, 2]'
  - log: "RuntimeError: We encountered some issues during automatic conversion of the weights."
  - log: "RuntimeError: Cannot load `awq` weight, make sure the model is already quantized"
near_misses:
  - "Some weights of BertModel were not initialized from the model checkpoint at /models/bert and are newly initialized: ['pooler.dense.bias']"
  - "KeyError: 'weight'"
  - 'RuntimeError: The size of tensor a (512) must match the size of tensor b (514) at non-singleton dimension 1'
