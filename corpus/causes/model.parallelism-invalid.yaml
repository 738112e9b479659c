id: model.parallelism-invalid
summary: The parallel size does not fit the model or the GPUs
title: "A parallel size of {{ size }} does not fit the model or the GPUs"
depth: 76
meaning: >-
  Tensor parallelism splits each layer evenly across GPUs, so its size must divide the model's attention heads and
  layer widths. Tensor size times pipeline size must also not exceed the GPUs that the server has.
docs: https://docs.vllm.ai/en/latest/serving/parallelism_scaling/
signatures:
  - match: 'attention heads \((?P<heads>\d+)\) must be divisible by tensor parallel size(?: \((?P<size>\d+)\))?'
  - match: 'must be divisible by `num_shards`(?: \(got `\w+`: (?P<heads>\d+) and `num_shards`: (?P<size>\d+))?'
  - match: '(?:must be|is not|should be) divisible by (?:the )?(?:tensor.(?:model.)?parallel|pipeline.parallel|(?:moe_|attn_)?[te]p.size|world.size|num_gpus)|is not compatible with sharding on \d+ shards'
  - match: 'AssertionError: \d+ is not divisible by (?P<size>\d+)'
    depth: 66
  - match: 'assert (?:self\.)?\w*(?:heads|size) % (?:self\.)?(?:attn_)?(?:tp_size|tp_world_size|tensor_model_parallel_world_size) == 0|assert (?:attn_)?tp_size % self\.total_num_kv_heads == 0'
  - match: 'size is not aligned with the quantized weight shape|is not divisible by (?:weight quantization block_[nk]|min_thread_[nk])|_size_per_partition = \d+ is not divisible by'
    facts: {kind: quantized}
  - match: 'World size \((?P<size>\d+)\) is larger than the number of available GPUs \((?P<gpus>[1-9]\d*)\)'
    facts: {kind: gpus}
  - match: 'number of required \w+ exceeds the total|please set tensor_parallel_size \(?\d*\)? ?to less than max local gpu count|`sharded` is true but only found [1-9]|NotEnoughCUDADevices|Cannot provide a placement group (?:of|requiring)|local rank \d+ is out of bounds|local_world_size \(\d+\) must be less than or equal to the number of visible devices'
    facts: {kind: gpus}
    depth: 68
  - match: 'Assertion failed: (?:mpiWorldSize|mpiSize) == tp \* pp|Engine world size \(\d+\) != Runtime world size|With communicationMode kLEADER, MPI worldSize is expected to be equal|world_size \(\d+\) is not equal to tensor_model_parallel_size|Loading a checkpoint for MP=\d+ but world size is'
    facts: {kind: ranks}
  - match: 'sharded is not supported for|Sharding is currently not supported with|Pipeline parallelism is (?:not|only) supported for|BitsAndBytes models with (?:TP|tensor parallelism) is not supported'
    facts: {kind: unsupported}
    depth: 70
  - match: 'No enough gpu devices for model: ?(?P<model>[\w.-]+) parallelLevel: ?(?P<size>\d+)'
    facts: {kind: gpus}
  # vLLM only warns, and then waits for Ray to find them.
  - match: '^The number of required \w+ exceeds the total number of available \w+ in the placement group|^Tensor parallel size \((?P<size>\d+)\) exceeds available GPUs \((?P<gpus>\d+)\)'
    facts: {kind: gpus}
    depth: 68
    any_level: true
  - match: 'Engine world size \(.{1,20}\) != Runtime world size'
    facts: {kind: ranks}
derive:
  fitting_sizes: >-
    {%- if heads -%}
    1{% for n in range(2, 17) if (heads | int) % n == 0 %}, {{ n }}{% endfor %}
    {%- endif -%}
remedy: |
  {% if kind == 'gpus' -%}
  The server needs {{ size or 'more' }} GPUs{% if gpus %} and sees {{ gpus }}{% elif not size %} than it has{% endif %}. Lower the parallel size, or give the {{ here.unit }} tensor size times pipeline size GPUs{% if here.kubernetes %}:

  ```yaml
  resources:
    limits:
      nvidia.com/gpu: {{ size or 'COUNT' }}
  ```
  {%- else %}.{% endif %}

  Check that `CUDA_VISIBLE_DEVICES` hides none and, with Ray, that every worker has joined (`ray status`).
  {%- elif kind == 'ranks' -%}
  Start as many ranks as the engine or checkpoint was built for (`--world_size`, `mpirun -n`: tensor size times pipeline size), or rebuild it for the GPUs that you have.
  {%- elif kind == 'unsupported' -%}
  This model or quantization cannot be split in this way here. Run it on one GPU (TGI: `--num-shard 1`), use the other kind of parallelism, or upgrade the server.
  {%- else -%}
  {% if kind == 'quantized' %}Halve the tensor parallel size: each GPU's share of a layer must be a whole number of quantization blocks.{% else %}Choose a tensor parallel size that divides the model's {% if heads %}{{ heads }} heads ({{ fitting_sizes }}){% else %}attention heads{% endif %} and also fits its key-value heads and vocabulary; powers of two usually do.{% endif %} The flag is `--tensor-parallel-size` in vLLM and SGLang, and `--num-shard` in TGI. In vLLM, `--pipeline-parallel-size` can use the GPUs left over.
  {%- endif %}

  To confirm, compare the flags with `{{ here.exec }}nvidia-smi -L` and with `num_attention_heads` in `config.json`.
examples:
  - log: 'ValueError: Total number of attention heads (28) must be divisible by tensor parallel size (8).'
    facts: {heads: "28", size: "8", fitting_sizes: "1, 2, 4, 7, 14"}
  - log: 'ValueError: `num_heads` must be divisible by `num_shards` (got `num_heads`: 32 and `num_shards`: 3'
  - log: 'ValueError: tp_size 6 must be divisible by moe_ep_size 4'
  - log: 'AssertionError: 32000 is not divisible by 3'
  - log: 'ERROR AssertionError: assert self.total_num_heads % tp_size == 0'
  - log: 'ValueError: The input size is not aligned with the quantized weight shape. This can be caused by too large tensor parallel size.'
  - log: 'ValueError: World size (4) is larger than the number of available GPUs (2) in this node.'
    facts: {size: "4", gpus: "2"}
  - log: 'ValueError: The number of required GPUs exceeds the total number of available GPUs in the placement group.'
  - log: 'AssertionError: Engine world size (2) != Runtime world size (1)'
  - log: 'NotImplementedError: sharded is not supported for AutoModel'
  - log: |
      Traceback (most recent call last):
        File "/app/llama.py", line 9, in __init__
          assert self.total_num_heads % tp_size == 0
      AssertionError
  - log: "org.pytorch.serve.wlm.WorkerInitializationException: No enough gpu devices for model:chat parallelLevel:4"
    facts: {size: "4", kind: gpus}
  - log: "WARNING 03-02 10:00:00 [ray_utils.py:342] Tensor parallel size (4) exceeds available GPUs (2). This may result in Ray placement group allocation failures."
  - log: 'AssertionError: Engine world size (2 * 1) != Runtime world size (1)'
near_misses:
  - 'INFO 03-02 10:15:01 [parallel_state.py:1004] rank 0 in world size 2 is assigned as DP rank 0, PP rank 0, TP rank 0'
  - |
    WARNING 03-02 10:15:01 [ray_utils.py:340] The number of required GPUs exceeds the total number of available GPUs in the placement group.
    INFO:     Application startup complete.
  - 'ValueError: `height` and `width` have to be divisible by 8 but are 513 and 512.'
