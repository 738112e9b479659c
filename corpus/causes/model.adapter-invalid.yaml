id: model.adapter-invalid
summary: A LoRA adapter does not fit the server's settings or its base model
title: "A LoRA adapter has rank {{ rank }}, above the server's limit of {{ limit }}"
depth: 76
meaning: >-
  The server sets memory aside for adapters when it starts, for a highest rank and certain modules. This adapter needs
  more, or was trained on another base model. Requests for the base model and for other adapters are not affected.
docs: https://docs.vllm.ai/en/latest/features/lora.html
signatures:
  - match: 'LoRA rank (?P<rank>\d+) is greater than max_lora_rank (?P<limit>\d+)'
  - match: 'While loading LoRA, expected target modules in|, expected target modules in .{1,2000} but received'
  - match: 'The embedding LoRA size\(\d+\) must be consistent|LoRA rank (?:`r`|for `\S+` in `rank_pattern`) must be a positive'
  - match: 'LoRA adapter \S+ with rank (?P<rank>\d+) .{0,600}is incompatible with the current'
tables:
  vllm_ranks: [1, 8, 16, 32, 64, 128, 256, 320, 512]
remedy: |
  Compare `r`, `target_modules` and `base_model_name_or_path` in the adapter's `adapter_config.json` with the server.

  - **The rank is too high:** restart with `--max-lora-rank {{ rank and (vllm_ranks | select('ge', rank | int) | first) or 'N' }}`, no lower than any adapter's `r`. vLLM's default is 16, and it takes only {{ vllm_ranks | join(', ') }}.
  - **Other modules:** on SGLang, list them in `--lora-target-modules`. vLLM takes only those that the model has, so
    check that the adapter was trained on this base model.
  - **Otherwise** merge it into the base model with PEFT's `merge_and_unload()`, and serve the result.
examples:
  - log: "ValueError: LoRA rank 64 is greater than max_lora_rank 16."
    facts: {rank: "64", limit: "16"}
  - log: "ValueError: While loading /adapters/sql, expected target modules in ['q_proj', 'v_proj'] but received ['wq']."
near_misses:
  - "INFO 03-02 10:00:00 [serving_models.py:185] Loaded new LoRA adapter: name 'sql', path '/adapters/sql'"
  - "ValueError: vLLM does not yet support DoRA."
