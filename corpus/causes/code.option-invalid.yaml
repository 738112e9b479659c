id: code.option-invalid
summary: A model library refuses the options that it was called with
depth: 52
meaning: >-
  Transformers or the Hugging Face client checked its arguments and turned them down: one is missing, has a wrong
  value, or does not go with another or with this model. The library works; the call has to change.
docs: https://huggingface.co/docs/transformers/main_classes/model
signatures:
  - match: 'The following `model_kwargs` are not used by the model'
  - match: 'You (?:have to|must) specify (?:either|exactly one of) (?:decoder_)?input_ids or|You cannot specify both (?:decoder_)?input_ids and'
  - match: '`\.(?:to|cuda|half|float)(?:\(\))?` is not supported for .{0,40}(?:bit|quantized)'
  - match: 'Asking to pad but the tokenizer does not have a padding token|Cannot handle batch sizes > 1 if no padding token is defined'
remedy: |
  Change the argument that the message names. The call is the last frame of the traceback that is not in the library:
  in your own code, or in a server that passes on a setting or a request's field.

  If the call used to work, the library's version has changed. Compare `pip show transformers huggingface_hub` with the
  last image that served, and pin them.
examples:
  - "ValueError: The following `model_kwargs` are not used by the model: ['token_type_ids']"
  - "ValueError: You must specify exactly one of input_ids or inputs_embeds"
  - "ValueError: `.to` is not supported for `8-bit` bitsandbytes models."
  - "ValueError: Cannot handle batch sizes > 1 if no padding token is defined."
near_misses:
  - "TypeError: predict() got an unexpected keyword argument 'model_kwargs'"
