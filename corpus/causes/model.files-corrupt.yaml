id: model.files-corrupt
summary: A model file is damaged or is not what its name says
title: "A model file is {{ problem }}"
depth: 80
meaning: >-
  The file exists but cannot be parsed. It was cut short by a download or copy, is a Git LFS pointer or an error page in
  place of the real file, or is in another format than the loader expects.
docs: https://huggingface.co/docs/huggingface_hub/guides/download
signatures:
  # A pointer file starts with "version"; 118 is the code of "v".
  - match: Unsupported operand 118\b|invalid load key, \\?'v\\?'|cloned a repository without having git-lfs installed|invalid magic characters:? 'vers'
    facts: {problem: a Git LFS pointer}
    depth: 82
  - match: 'KeyError: 118\b'
    with: 'joblib|pickle\.py'
    facts: {problem: a Git LFS pointer}
  - match: Unsupported operand 60\b|invalid load key, \\?'<
    facts: {problem: a web page}
  - match: 'HeaderTooLarge|deserializing header: header too large'
    facts: {problem: a Git LFS pointer or not safetensors}
  - match: 'MetadataIncompleteBuffer|HeaderTooSmall|InvalidHeaderLength|incomplete metadata, file not fully covered|pickle data was truncated|The file might be corrupted|data is not within the file bounds|Consistency check failed: file should be of size|Compressed file ended before the end-of-stream marker|\(truncated file: eof|EOFError: No data left in file|Unexpected end of ZLIB input stream'
    facts: {problem: truncated}
  - match: 'Error while deserializing header|InvalidHeaderDeserialization'
    depth: 76
  - match: 'PytorchStreamReader failed locating file (?:constants|bytecode)\.pkl'
    facts: {problem: not TorchScript}
  - match: 'PytorchStreamReader failed (?:reading|locating)|Invalid magic number; corrupt file|invalid load key, |storage has wrong (?:byte )?size|state dictionary of the model you are trying to load is corrupted'
    depth: 78
  - match: 'EOFError: Ran out of input'
    with: 'torch/serialization|joblib'
    facts: {problem: empty or truncated}
  - match: INVALID_PROTOBUF|Protobuf parsing failed|No graph was found in the protobuf|ModelProto does not have a graph|Error parsing message with type '(?:onnx|tensorflow)\.|Can't parse \S+ as binary proto|not an sstable \(bad magic number\)|\(file signature not found\)|could not parse ModelProto from|model_proto->ParseFromArray
    depth: 76
  - match: 'gguf_init\w*: (?:invalid magic|failed to read (?:magic|header|key-value|tensor))|GGUF magic invalid|invalid model file .{0,200}\(bad magic|SHA256 checksum does not (?:not )?match'
  - match: It looks like the config file at '(?P<path>[^']+)' is not a valid JSON file
    depth: 70
  - match: 'expected value at line 1 column 1|EOF while parsing a \w+ at line|Expecting value: line 1 column 1'
    with: 'tokenization_\w+\.py|tokenizer\.json'
    depth: 62
  - match: 'Failed to unpack archive file\. The file format is not valid|java\.util\.zip\.ZipException|BadZipFile: (?:File is not a zip|Bad CRC|Bad magic)|tarfile\.ReadError: |archive_read_(?:next_header|open_filename|data_block)\(\) failed'
    depth: 60
  - match: 'Unable to load weights from pytorch checkpoint file|Unable to load vocabulary from file'
    depth: 46
  - match: 'File \S+ is incomplete: failed to read|Unsupported model binary version|failed to read (?:tensor data|magic)|unexpectedly reached end of file|unexpected EOF, expected \d+ more bytes'
    depth: 74
    facts: {problem: truncated}
  - match: '(?:model|checkpoint|weights?|archive|engine)(?: file)?\b.{0,80}\b(?:is|are|appears to be|seems) (?:corrupt|truncated|incomplete|damaged)|(?:checksum|digest|hash) mismatch'
    depth: 52
  - match: 'A load persistent id instruction was encountered|protobuf\.message\.DecodeError: (?:Error parsing|Truncated) message|Expected hasRecord\("version"\) to be true|SafetensorError: .{0,40}(?:InvalidOffset|InvalidHeader)'
    depth: 56
    unless: 'grpc'
  - match: 'Downloaded model files are still corrupted for'
  - match: 'pickle exhausted before end of frame'
  - match: 'Input is not in the \.gz format|not an sstable \(bad magic number\)'
    depth: 74
details:
  - '(?:Load model from|could not parse ModelProto from) (?P<path>[\w./@+=-]*\w)'
remedy: |
  {% if problem == 'not TorchScript' -%}
  The server loads TorchScript, but this file came from `torch.save`. Export it with `torch.jit.trace(model, example).save("model.pt")`. With TorchServe you can instead archive the model's class with `--model-file`.

  To confirm: `unzip -l FILE` lists no `constants.pkl`.
  {%- else -%}
  {% if problem and 'LFS' in problem -%}
  Fetch the real files in the checkout that the model was copied from, then rebuild the image or archive:

  ```sh
  git lfs install && git lfs pull
  ```
  {%- elif problem == 'a web page' -%}
  The download saved an HTML or XML page. Use the direct link (`/resolve/`, not `/blob/`, on Hugging Face), with credentials, and `curl -fL`.
  {%- else -%}
  Delete the file, and any cached copy, and fetch it again: {% if runtime == 'ollama' %}`ollama rm MODEL`, then `ollama pull MODEL`{% else %}from Hugging Face, `hf download MODEL --force-download`, with `--local-dir FOLDER` if the server loads it from a folder and not from the cache{% endif %}. If it recurs, look for a full disk or for servers that write one cache at the same time. If the source has the same checksum, export the model again in the format that this server loads.
  {%- endif %}

  To confirm, compare size and checksum with the source. A Git LFS pointer is about 130 bytes and starts with `version`.

  ```sh
  {{ here.exec }}sh -c 'f="{{ path or 'FILE' }}"; ls -lL "$f"; sha256sum "$f"; head -c 64 "$f" | od -c'
  ```
  {%- if problem and 'LFS' in problem %}

  Setting `weights_only=False` does not help.
  {%- endif %}
  {%- endif %}
examples:
  - log: |
      Traceback (most recent call last):
        File "/app/serve.py", line 9, in load
          state = torch.load(path)
      _pickle.UnpicklingError: Weights only load failed. In PyTorch 2.6, we changed the default value of the `weights_only` argument in `torch.load` from `False` to `True`.
      Please file an issue with the following so that we can make `weights_only=True` compatible with your use case: WeightsUnpickler error: Unsupported operand 118
    facts: {problem: a Git LFS pointer}
  - log: "_pickle.UnpicklingError: invalid load key, 'v'."
  - log: |
      Traceback (most recent call last):
        File "/venv/lib/python3.11/site-packages/joblib/numpy_pickle.py", line 577, in _unpickle
          obj = unpickler.load()
      KeyError: 118
  - log: "_pickle.UnpicklingError: invalid load key, '<'."
  - log: 'safetensors_rust.SafetensorError: Error while deserializing header: HeaderTooLarge'
  - log: 'safetensors._safetensors_rust.SafetensorError: Error while deserializing header: incomplete metadata, file not fully covered'
  - log: 'safetensors_rust.SafetensorError: Error while deserializing header: InvalidHeaderDeserialization'
  - log: 'RuntimeError: PytorchStreamReader failed locating file constants.pkl: file not found'
  - log: 'RuntimeError: PytorchStreamReader failed reading zip archive: failed finding central directory'
  - log: |
      Traceback (most recent call last):
        File "/venv/lib/python3.11/site-packages/torch/serialization.py", line 1246, in _legacy_load
          magic_number = pickle_module.load(f, **pickle_load_args)
      EOFError: Ran out of input
  - log: 'onnxruntime.capi.onnxruntime_pybind11_state.InvalidProtobuf: [ONNXRuntimeError] : 7 : INVALID_PROTOBUF : Load model from /models/ner.onnx failed:Protobuf parsing failed.'
    facts: {path: /models/ner.onnx}
  - log: "gguf_init_from_file_impl: invalid magic characters: 'tjgg', expected 'GGUF'"
  - log: "OSError: It looks like the config file at '/mnt/models/config.json' is not a valid JSON file."
  - log: |
      Traceback (most recent call last):
        File "/venv/lib/python3.11/site-packages/transformers/tokenization_utils_fast.py", line 111, in __init__
          fast_tokenizer = TokenizerFast.from_file(fast_tokenizer_file)
      Exception: expected value at line 1 column 1
  - log: 'java.util.zip.ZipException: invalid entry size (expected 102400 but got 51200 bytes)'
  - log: "OSError: Unable to load weights from pytorch checkpoint file for '/mnt/models/pytorch_model.bin' at '/mnt/models/pytorch_model.bin'."
  - log: 'RuntimeError: File model.bin is incomplete: failed to read a buffer of size 64 at position 128'
  - log: 'OSError: the checkpoint is corrupt'
  - log: 'safetensors_rust.SafetensorError: InvalidOffset'
  - log: "RuntimeError: Downloaded model files are still corrupted for acme/chat-8b after 3 attempts."
  - log: "_pickle.UnpicklingError: pickle exhausted before end of frame"
  - log: "java.io.IOException: Input is not in the .gz format"
near_misses:
  - '_pickle.UnpicklingError: Weights only load failed. WeightsUnpickler error: Unsupported global: GLOBAL models.Net was not an allowed global by default.'
  - 'json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)'
  - 'KeyError: 118'
  - 'EOFError: Ran out of input'
