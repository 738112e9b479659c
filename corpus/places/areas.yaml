# What an error means in each area of a program. The first rule that fits decides; with none, the cause is unknown.
# docs/places.md describes the keys. The words are kinds of complaint, never one release's message.
words:
  # The types that code raises on purpose, to turn something down.
  refusal: 'ValueError|TypeError|NotImplementedError|\w*Validation\w*|ArgumentTypeError|ArgumentError|\w*Unsupported\w*|IllegalArgumentException|NumberFormatException'
  # Those, and the types that code uses for a refusal and for its own faults alike.
  check: '<refusal>|RuntimeError|AssertionError'
  unsupported: 'unsupported|not (?:yet |currently |be )?(?:support|implement)|n.t (?:yet )?(?:support|implement)|only (?:\S+ ){0,7}support|support(?:s|ed)? (?:\S+ ){0,3}only|only works|no longer support|no implementation|not compatible|incompatible'
  setting: '(?<![\w-])--[a-z][\w-]+|\b(?-i:VLLM|SGLANG|TS|HF|NCCL|CUDA)_[A-Z_]{3,}|\b\w+_(?:backend|mode)=|speculative_config|num_speculative_tokens|hf_overrides|tensorizer[_ ](?:uri|argument)|model_loader_extra_config|load.format|loader backend'
  parallel: '\b(?:tensor|pipeline|expert|context|data|model)[ _-]parallel|\b(?:attn_|moe_)?(?:tp|pp|ep|dcp)(?:[ _-](?:size|world)|\d*\b)|world[ _]size|per[ _](?:partition|rank)|every rank|pipeline stages?'
  uneven: 'divi[sd]|multiple of|\beven|\bsplit|\bshard|must be \d|less than|greater than|exceeds|larger than| % '
  absent: 'not (?:be )?found|not contain a valid|not exist|n.t exist|no such|(?:cannot|can.t|could ?n.t|could not|unable to) (?:find|locate)|\bmissing\b|\bno (?:\S+ ){1,4}found'
  files: '\bfiles?\b|\bpath\b|director|folder|\brepo|\burl\b|\.(?:json|safetensors|bin|pt|gguf|mar|yaml)\b'
  damaged: 'corrupt|truncated|incomplete|checksum|sha-?256|\bmagic\b|not a valid (?:\S+ )?(?:file|json)|failed to parse|too small to be|unaligned|not (?:\S+ ){0,2}aligned|overlaps|overlapping|(?:invalid|bad|not a complete\w*) (?:\S+ )?manifest|short (?:\S+ )?read|trailing bytes|not valid UTF|error decoding JSON'
  gpu-generation: '\bsm_?\d{2,3}|compute capabilit|\bgfx\d|hopper|blackwell|ampere|\bMI\d{3}|\bSM \d\d|\b(?:turing|volta|pascal)\b|(?:cuda|gpu|npu|device) (?:arch|capabilit)|NVL\w+ multicast|multicast memory'
  failed: '\bfail(?:ed|ure|s)\b|\berror (?:while |when |in )?\w+ing\b|unable to|could ?n.t|could not|cannot|can.t'
  rejected: 'invalid|unkn?own|unrecogni[sz]ed|(?:cannot|can.t) recogni[sz]e|illegal|not (?:a )?valid|not allowed|\bmust\b|should be|(?:cannot|can.t) (?:be|start|contain|use)|\brequire[sd]?\b|out of range|mutually exclusive|conflicts? with|(?:is|are) not set|<unsupported>'
  option: '(?<![\w-])--[a-z][\w-]+|\b(?-i:VLLM|SGLANG|NIM|OLLAMA|TRTLLM|DYN|LLAMA_ARG|MLSERVER|BENTOML|RAY)_(?-i:[A-Z_]{3,})|environment variable|command.line'
  engine-setting: '\b(?:max|min|num|enable|disable)[_-](?:\w+[_-])?(?:tokens|len|length|seqs|size|gpus|replicas|blocks|prefill|caching|requests)\b|batch_sizes|\b(?:attention|executor|moe|quantization) backend|(?:reasoning|tool.call) parser|speculative|chunked.prefill|prefix.caching|kv.cache.(?:reuse|dtype|type|quant)|(?:served.)?model.name|storage (?:type|uri)|(?:block|page).size|mem.fraction|memory.utilization'
  model-file: '\.(?:safetensors|gguf|onnx(?:_data)?|pt|pth|ckpt|engine|plan|pb|pbtxt|mar|nemo|tiktoken|joblib)\b|\b(?:\w*config|tokenizer\w*|vocab|index|modules|params)\.(?:json|model|txt)\b|model\w*\.bin|(?:model|weights?|checkpoint|tokenizer|vocab\w*|engine|gguf)[ _-](?:files?|path|dir\w*|folder|repo\w*|store|artifacts?|manifest|weights)|saved.?model|safetensors files?|GGUF format|(?<!/v\d)[/\\](?:models?|checkpoints?|engines?|snapshots|blobs)[/\\]|file magic'
  model-part: '(?<![/\w.-])(?:models?|architectures?|model_type|quanti[sz]\w+|activation|rope|projector|tokenizer|head.(?:size|dim)|sliding.window|attention|operator|opset|pooling|task|[dD]type|tensor type)(?![/\w])'
  gpu: '\b(?:GPUs?|VRAM|cuda\d*|hip|rocm\d*|vulkan\d*|metal|sycl\d*|npu|xpu|HBM)\b|device memory|IOGPU|\bvk::'
  no-memory: 'out.?of.?(?:\w+ )?memory|(?:insufficient|not enough|no available) (?:\w+ ){0,2}(?:memory|VRAM)|(?:failed|unable) to alloc|alloc\w* (?:of size \d+ )?fail|requires more (?:\w+ )?memory|\bOOM\b'
  # What only a program's authors can get wrong: how a tensor lies in memory, or the order of its own calls.
  own-affair: '(?:must be|is not|requires|expected) (?:an? )?contiguous|must be on (?:the )?(?:gpu|cuda)|(?:must be|is not|expected) an? (?:\w+ ){0,2}subclass|(?:should|must) (?:not|never) be called|should not call|called (?:on|while|without|twice)\b(?!.*weight.update)|already (?:been )?initiali[sz]ed|out of sync with|(?:from|in) (?:\w+ )?state \S+$|before (?:CUDA.)?graph capture'
  request-part: '\b(?:messages?|roles?|tool_choice|tool calls?|response_format|json.schema|grammar|prompt|image_url|request (?:body|payload)|temperature|top_[pk]|logprobs)\b(?![''"]?:)'
  # What a server can be started with or without, whichever model it serves.
  feature: '\blora\b|speculat|microbatch|(?:sequence|data).parallel|prefix.cach|cuda.?graph|chunked.prefill|\beplb\b|elastic.ep|redundant experts|offload|kv.cache|cache (?:storage|pages)|page_size|\bbackend\b|16 activations'
  in-config: '\b(?:in|from) (?:the )?(?:\w+ )?config\b|\b(?:draft|text|vision|hf)[ _]config\b|config\.json'
  argument: '\breturn_\w+|`\w+(?:=[^`]*)?`|\b(?:options?|mode|backend|kwargs|arguments?)\b|^\w+: (?-i:[a-z]+_[a-z_]+)\b|\w\(\)|\bsize (?:dict\w* )?must|not a valid field'
  data: 'texts?|images?|videos?|audios?|messages?|chat|conversations?|inputs?|prompts?|questions?|context|words|box(?:es)?|points|labels|masks?|annotations?|waveforms?|frames|tables?'
everywhere:
  - {cause: unknown, phases: [stopping]}
  # The interpreter's own complaints are a bug, whoever's code they are in.
  - cause: unknown
    raises: 'AttributeError|NameError|UnboundLocalError|ZeroDivisionError|RecursionError|StopIteration|NullPointerException|ClassCastException'
  - cause: unknown
    says: 'object (?:is not|has no|of type|cannot be|does not support|can.t be)|unexpected keyword argument|\(\) .{0,80}positional arguments?\b|keyword-only|multiple values for|unsupported operand|not supported between|values to unpack|cannot unpack|(?<!_)indices must be|unhashable|not .?NoneType|NoneType. is not|index out of range|can only concatenate|an empty sequence|iterable argument is empty'
  # So is what its authors thought could not happen.
  - cause: unknown
    says: '(?:should|must) (?:not|never) (?:happen|be reached)|unreachable|(?<!or an )internal error|(?:this is|likely|indicates) a bug|file (?:an issue|a bug)|should have (?:already|been)|should be checked|before calling|(?:must|should)(?: only)? be (?:called|resolved)|by this point|(?:not|never) been (?:initiali[sz]ed|created)|(?:is|were|was) not initiali[sz]ed|nullptr|must not be null|out of bounds index'
  - {cause: unknown, raises: '<check>', says: '<own-affair>'}
  # It only passes on what another process said.
  - {cause: unknown, says: 'see (?:the )?(?:\w+ ){0,3}above|above error|logged the reason|original errors|(?:worker|rank) \S+ failed'}
  - {cause: deps.compiler-missing, about: '\b(?:gcc|nvcc|ninja|cmake|compiler)\b', says: '(?:to|must|should) be installed|is not installed'}
  - {cause: deps.version-mismatch, raises: 'ImportError', says: '[<>]=? ?\d|upgrade|newer|or (?:later|higher|above)'}
  - cause: deps.module-missing
    says: '(?:to|must|should) be installed|is not installed|pip install|missing requirements|(?:please|need to|have to) install|(?:make sure|ensure) .{1,60} (?:is|are) installed|; install \w|package is required|(?:library|package) not found. please install'
    unless: '[<>]=? ?\d|upgrade|\bversion \d|CustomResource|\bdriver|failed to build|during pip'
  - {cause: deps.version-mismatch, says: '\b(?:install|upgrade|update|requires?) \S+ ?(?:version )?>=? ?\d+\.\d|(?:current|installed) version of \S+ does not|\buse \S+ version >=? ?\d|requires at least version|install a compatible version|requires (?:py)?torch \d'}
areas:
  settings:
    - {cause: unknown, phases: [serving]}
    - &old-gpu {cause: gpu.arch-unsupported, says: '(?:requires?|only|needs?)\b.{0,80}<gpu-generation>'}
    - &gpu-count {cause: model.parallelism-invalid, says: '<parallel>.*(?:available|visible) (?:GPUs|devices)', facts: {kind: gpus}}
    - &uneven-split {cause: model.parallelism-invalid, says: '(?=.*<parallel>).*(?:divi[sd]|multiple of| % |\beven(?:ly)? (?:shard|split))'}
    - {cause: model.parallelism-invalid, about: '<parallel>', says: '\b(?:KV|number of\b.{0,20}) heads'}
    - {cause: model.config-invalid, raises: 'AssertionError|KeyError', says: '\brope_', facts: {kind: json}}
    - {cause: model.config-invalid, says: '<in-config>|JSONDecodeError', unless: '<option>|config file', facts: {kind: json}}
    # A model's own files are read while its settings are checked.
    - {cause: unknown, says: 'Expecting value|for ModelConfig\s+Value error, (?:Expecting|Unterminated|Extra data)'}
    - {cause: unknown, says: 'already (?:registered|failed)|not been resolved|was called outside'}
    - {cause: server.bad-arguments, raises: 'KeyError', says: '\w \w+ \w', facts: &refused {problem: refused}}
    - {cause: server.bad-arguments, raises: '<check>|FileNotFoundError|\w*Exception|\w*MetricsCache\w+', facts: *refused}
    - {cause: server.bad-arguments, raises: '$', unless: 'skip|already', facts: *refused}
  platform:
    - {cause: unknown, phases: [serving]}
    - *old-gpu
    - {cause: gpu.arch-unsupported, says: '\b(?:GCN|GPU|CUDA) arch', unless: 'amdsmi'}
    - {cause: model.unsupported, says: 'no valid .{0,40}backend'}
    - {cause: gpu.not-visible, says: 'no (?:GPU|device)|ordinal|hardware not available|nvml.{0,40}failed|amdsmi|invalid (?:\w+ )?device.(?:index|id)'}
    - {cause: model.parallelism-invalid, says: 'device.*(?:out of range|local_rank)', facts: {kind: gpus}}
    - {cause: unknown, raises: 'TypeError'}
    - {cause: model.unsupported, raises: '<check>', about: 'architecture|quantization|head.sizes?', says: '<unsupported>|supports'}
    - &refused-setting {cause: server.bad-arguments, raises: '<check>', says: '<setting>', facts: *refused}
    - {cause: server.bad-arguments, raises: '<check>', says: 'backend|plugin|device|<unsupported>', unless: '^\w+: expected', facts: *refused}
    - {cause: server.bad-arguments, raises: 'ValueError', facts: *refused}
  engine:
    - {cause: request.input-invalid, raises: 'VLLMValidationError', facts: &parameter {problem: parameter}}
    - &no-answer {cause: server.worker-timeout, raises: 'TimeoutError'}
    - {cause: server.worker-timeout, says: 'within (?:the )?timeout|timeout waiting|didn.t finish'}
    - {cause: request.not-allowed, raises: '<refusal>|RuntimeError', says: 'cannot \w+.{0,40} (?:while|during) |already (?:active|in progress|running|awake|asleep|sleeping|prepared)|cannot scale|without a matching|requested, but no|has not been prepared|\bwake them|requires .{0,40} first$|called before'}
    - {cause: ray.placement-unsatisfied, says: 'placement group|\bno .{1,40} in (?:the )?Ray cluster|not enough (?:\w+ ){0,2}(?:resources|nodes)|\bnodes?\b.{0,30}(?:homogeneous|missing or dead)'}
    - {cause: unknown, phases: [serving]}
    - {cause: model.config-invalid, raises: '<check>', says: '<in-config>', facts: {kind: json}}
    - {cause: process.silent-exit, says: '\b(?:exited|terminated) (?:\w+ )?with'}
    - *gpu-count
    - *uneven-split
    - {cause: model.parallelism-invalid, says: '(?:\b|local_)rank\b.{0,40}out of (?:bounds|range)|error computing .{0,30}(?:device|gpu)', facts: {kind: gpus}}
    - {cause: model.parallelism-invalid, about: '<parallel>', says: 'not match|mismatch'}
    - {cause: gpu.kv-cache-too-small, says: '(?:not enough|insufficient|no available|too small|too little).{0,60}(?:kv.?cache|cache blocks|memory pool)|(?:kv.?cache|memory pool).{0,60}(?:too small|not enough|insufficient)|no room for.{0,30}\bKV|no prompt fits|cannot hold even one'}
    - {cause: host.out-of-memory, says: 'available memory on node'}
    - {cause: model.unsupported, raises: '<refusal>', says: '^\w+: model \S+ (?:implements neither|does not implement)'}
    - *old-gpu
    - *refused-setting
    - {cause: server.bad-arguments, raises: '<refusal>|RuntimeError', says: '<unsupported>|\brequires\b', unless: 'not implemented$', facts: *refused}
    - {cause: server.bad-arguments, raises: '<check>', about: '<feature>|<parallel>', says: '<unsupported>|\brequires\b', facts: *refused}
    - {cause: server.bad-arguments, raises: '<check>', says: '(?:cannot|can.t) be (?:combined|used|enabled)|mutually exclusive|(?:page|block)_size|not (?:configured|enabled)|please (?:set|specify|pass|enable)|^\w+: \w+ must be (?:non-negative|positive|in [(\[])|(?:identical|the same|matching) (?:\w+ ){0,2}configuration', facts: *refused}
    - {cause: server.bad-arguments, raises: '<check>', about: '<engine-setting>', says: '<rejected>|exceeds', facts: *refused}
    - {cause: server.bad-arguments, raises: 'ValueError', phases: [starting], says: 'invalid \w+(?: \w+)*[:=]|unknown|exceeds|out of range|insufficient|\bis set but|\w_\w+ \(\S+\) must be', unless: 'duplicate|notification', facts: *refused}
  # What an operator asks of a running engine: sleep, pause, profile, scale or take new weights.
  control:
    - *no-answer
    - {cause: request.not-allowed, raises: '<refusal>|RuntimeError', unless: '\bfailed\b|unexpected'}
    - {cause: request.not-allowed, raises: 'AssertionError', says: '<unsupported>'}
  ranks:
    - {cause: unknown, phases: [serving]}
    - {cause: server.bad-arguments, raises: '<check>', about: '<feature>', says: '<unsupported>', facts: *refused}
    - {cause: server.bad-arguments, raises: '<check>', says: 'partition.(?:string|list)|must be (?:positive|>= 1)', facts: *refused}
    - {cause: model.parallelism-invalid, says: 'world.size', facts: {kind: ranks}}
    - {cause: model.parallelism-invalid, raises: '<check>', says: '<parallel>|_parallel_size|partition|divisible', unless: 'initiali[sz]ed|\bfailed\b|closed'}
    - *refused-setting
    - {cause: gpu.nccl-failure, raises: 'RuntimeError|TimeoutError|Dist\w+', says: 'nccl|gloo|communicator|barrier|process group'}
  kv-transfer:
    - {cause: server.bad-arguments, raises: '<refusal>', phases: [starting, loading], facts: *refused}
    - {cause: network.kv-transfer-failed, says: 'handshake|transfer|remote|peer|connect|timed? ?out|bootstrap|session|<unsupported>', unless: 'abort'}
  adapter:
    - {cause: unknown, raises: 'AssertionError', says: '\bshould have|must be an? \w+ instance'}
    - {cause: server.bad-arguments, raises: '<check>', says: '(?:need to|must) specify.{0,20}<option>', facts: *refused}
    - {cause: request.model-not-found, says: '(?:LoRA|adapters?) (?:\S+ ){0,3}(?:does not exist|not loaded)'}
    - {cause: model.adapter-invalid, raises: '<check>|KeyError|Exception', says: 'lora|adapter|rank|target.module|peft'}
    - {cause: model.adapter-invalid, raises: 'ValueError|RuntimeError', says: 'module|tensors|configuration|\bhead\b|slots'}
  model-config:
    - &missing-file {cause: model.files-missing, says: '(?=.*<files>).*<absent>', unless: '\b(?:key|field|attribute)s?\b'}
    - {cause: model.unsupported, raises: '<check>', says: '<unsupported>|(?:unknown|unrecognized) (?:model|architecture|quantization)', unless: 'for field'}
    - &config-key {cause: model.config-invalid, raises: 'KeyError', says: '\w \w+ \w', facts: {kind: json}}
    - {cause: model.config-invalid, raises: '<refusal>|JSONDecodeError|AssertionError', facts: {kind: json}}
  # Transformers defines what a model's configuration may hold. What it turns down is invalid, not merely unsupported.
  model-definition:
    - *missing-file
    - {cause: model.unsupported, raises: '<refusal>', says: '(?:unknown|unrecognized|unsupported) (?:model|architecture)'}
    - {cause: code.option-invalid, raises: '<check>', says: 'to be provided|exactly one of|\b(?:you|we) can only|please (?:use|specify)'}
    - {cause: model.config-invalid, raises: '<check>|JSONDecodeError', facts: {kind: json}}
    - *config-key
  model-building:
    - *gpu-count
    - {cause: model.parallelism-invalid, raises: '<check>', says: '(?=.*<parallel>).*<uneven>'}
    - *old-gpu
    - &refused-feature {cause: server.bad-arguments, raises: '<check>', about: '<feature>', says: '<unsupported>|\b(?:requires?|needs|supports|unknown)\b|cannot (?:be combined|be used|use)|not been validated', facts: *refused}
    - &cannot-split {cause: model.parallelism-invalid, raises: '<check>', says: '(?=.*<parallel>).*(?:<unsupported>|\b(?:requires?|needs?|supports?)\b)', facts: {kind: unsupported}}
    - *refused-setting
    - {cause: model.config-invalid, raises: '<check>', says: '\bconfig\.\w+[=`]', facts: {kind: json}}
    - {cause: model.config-invalid, raises: '<check>', says: '\b(?:requires?|needs)\b.{0,40}(?:config\.|<in-config>|to be (?:specified|set|even|a\b))', unless: '<unsupported>', facts: {kind: json}}
    - {cause: model.unsupported, raises: '<check>', says: '<unsupported>|\b(?:requires?|needs?|supports|serves)\b|cannot be quantized'}
    - {cause: model.unsupported, raises: 'NotImplementedError|\w*Unsupported\w*'}
    - {cause: model.config-invalid, raises: '<refusal>', facts: {kind: json}}
    - {cause: model.config-invalid, raises: 'AssertionError', says: '^AssertionError: .*(?:config|checkpoint|must|should|expect|only|<rejected>|has to be|out of bounds|divi[sd]|not match|make sure|\bsize\b|\bheads\b|experts|window)', facts: {kind: json}}
    - {cause: model.config-invalid, raises: '<check>', says: '\bno \w+ layers? found', facts: {kind: json}}
  kernel:
    - *uneven-split
    - *cannot-split
    - {cause: model.parallelism-invalid, raises: '<check>', says: '<parallel>.{0,20}must be', facts: {kind: unsupported}}
    - *old-gpu
    - *refused-setting
    - *refused-feature
    - {cause: model.unsupported, raises: 'NotImplementedError'}
    # A kernel also checks what its own caller hands it, so the complaint must be about the model's sizes or types.
    - {cause: model.unsupported, raises: '<refusal>|RuntimeError', says: '<unsupported>|\b(?:requires?|supports|built for)\b|hidden.size|\bheads?\b|head_|experts|dtype|multiple of'}
  quantization:
    - &quantized-split {cause: model.parallelism-invalid, says: '(?=.*<parallel>).*<uneven>', facts: {kind: quantized}}
    - *cannot-split
    - *old-gpu
    - *refused-setting
    - &this-platform {cause: gpu.arch-unsupported, about: '(?:this|current) platform|\b(?:AMD|NVIDIA) GPUs', says: '<unsupported>|available'}
    - {cause: host.cpu-unsupported, says: '\b(?:AMX|AVX\w*) support'}
    - *refused-feature
    - {cause: model.weights-mismatch, says: '(?:never|not) (?:been )?loaded|checkpoint (?:is missing|lacks|(?:did|does) not (?:provide|contain))'}
    - {cause: model.config-invalid, raises: '<refusal>', says: '<absent>.{0,60}config|must be a (?:positive|dict|list|string|bool)', unless: '<unsupported>', facts: {kind: json}}
    - {cause: model.weights-mismatch, about: 'shape|dimension|\bweight\b|\.dim\(', says: 'not match|mismatch|expected.*got|unexpected', unless: '<unsupported>|divisible|multiple of'}
    - {cause: model.unsupported, raises: '<refusal>', facts: &quantization {kind: quantization}}
    - {cause: model.unsupported, raises: 'RuntimeError|AssertionError|ImportError|Exception|\w+Warning', says: '<unsupported>|\b(?:requires?|needs|expects)\b|dtype (?:must|should|to) be|\bquant_type|group_?size\b.{0,20}must be (?!provided)|divisible|multiple of|must be (?:even|\d)|has been removed|can only|does not satisfy|cannot (?:use|serve)', facts: *quantization}
    - {cause: deps.module-missing, raises: 'ImportError', says: 'failed to import'}
  # This reads the checkpoint's own description of its quantization.
  quantization-config:
    - *old-gpu
    - *refused-setting
    - {cause: model.unsupported, raises: '<check>', says: '<unsupported>|unknown', facts: *quantization}
    - {cause: model.config-invalid, raises: '<check>', facts: {kind: json}}
  # The server quantizes the weights as it loads them only if it is told to.
  online-quantization:
    - *uneven-split
    - *old-gpu
    - {cause: server.bad-arguments, raises: '<check>', facts: *refused}
  # These mostly check the tensors that the server's own code hands them.
  quantization-helpers:
    - *quantized-split
    - *old-gpu
    - *refused-setting
    - *this-platform
    - *refused-feature
    - {cause: model.unsupported, raises: '<check>', says: '<unsupported>', facts: *quantization}
    - {cause: model.unsupported, raises: '<refusal>', says: '\brequires?\b|divisible|multiple of', facts: *quantization}
    - {cause: model.weights-mismatch, raises: 'ValueError', says: 'checkpoint|unexpected'}
    - {cause: model.files-corrupt, raises: 'ValueError', says: '^\w+: invalid '}
  # This checks a packed copy of the weights against its own index.
  weight-pack:
    - *refused-setting
    - {cause: model.files-missing, raises: 'FileNotFoundError'}
    - {cause: host.disk-full, raises: 'OSError', says: 'space'}
    - {cause: model.unsupported, raises: '<refusal>', says: '<unsupported>|\brequires\b|architecture'}
    - {cause: model.files-corrupt, raises: 'ValueError'}
  weights:
    - &damaged-file {cause: model.files-corrupt, says: '<damaged>', unless: 'incomplete (?:checkpoint|weights|expert|load)'}
    - {cause: model.files-missing, raises: 'FileNotFoundError'}
    - {cause: model.files-missing, says: '(?=.*<files>).*<absent>', unless: 'tensor\b|\bkeys?\b|param'}
    - *uneven-split
    - *refused-setting
    - {cause: server.bad-arguments, raises: '<refusal>', about: '\b(?:loader|streamer|backend)\b', says: '\bmust be\b|<unsupported>', facts: *refused}
    - {cause: model.unsupported, raises: '<refusal>|RuntimeError', says: '<unsupported>|unknown dtype|\brequires\b|architecture'}
    - {cause: model.weights-mismatch, raises: 'KeyError', says: '\w\.\w'}
    - cause: model.weights-mismatch
      raises: '<check>|KeyError'
      says: '(?=.*(?:weight|tensor|checkpoint|param|shape|\bkeys?\b|expert|shard|scale|layer)).*(?:unexpected|unknown|unrecognized|duplicate|mismatch|match|expected|invalid|out of range|not loaded|must|<absent>|\bno\b|shape)'
    - {cause: model.weights-mismatch, raises: 'ValueError', says: 'not (?:match|fit)|mismatch|differ|inconsistent|expected.*got'}
    - {cause: model.weights-mismatch, raises: '<check>|', about: '\bloaded\b|weight', says: 'rather than|different|\bbut\b|not match|not divisible'}
    - {cause: model.files-missing, raises: '<check>', says: 'is not a (?:\w+ )?(?:file|shard)|directory is invalid|\bfound \S+ files'}
    - {cause: server.bad-arguments, raises: '<refusal>', says: '(?:invalid|unknown) \w+ choice|available choices', facts: *refused}
    - {cause: network.connection-failed, says: '(?:<failed>) (?:to )?connect'}
    - {cause: model.config-invalid, raises: 'ValueError', says: '(?:not (?:specified )?in|<absent>.{0,40}) (?:the )?config|multiple config files', facts: {kind: json}}
    - {cause: model.files-corrupt, raises: 'ValueError', about: 'GGUF|index|header', says: '<absent>|outside|disagree'}
    - {cause: host.disk-full, raises: 'OSError', says: 'insufficient (?:free )?space'}
  # A model's own code for taking in its weights checks little but whether they fit.
  weight-fitting:
    - *damaged-file
    - {cause: model.files-missing, raises: 'FileNotFoundError'}
    - *uneven-split
    - *refused-setting
    - *this-platform
    - {cause: model.unsupported, raises: '<check>', says: '<unsupported>|unknown dtype|\brequires\b|architecture'}
    - {cause: model.config-invalid, raises: 'ValueError', says: 'not in (?:the )?config', facts: {kind: json}}
    - {cause: model.weights-mismatch, raises: 'ValueError|KeyError'}
    - {cause: model.weights-mismatch, raises: '<check>|', says: 'weight|tensor|checkpoint|param|shape|\bkeys?\b|expert|shard|scale'}
  model-files:
    - {cause: network.connection-failed, says: 'n.t connect|(?:internet|your) connection|connection error'}
    - {cause: model.files-missing, says: 'offline mode', unless: 'cannot pass', facts: {kind: offline}}
    - &wrong-type {cause: code.option-invalid, raises: '<refusal>', says: '^\w*TypeError|must be a (?:string|list)'}
    - {cause: model.files-corrupt, raises: '\w*Corrupted\w*|\w*Pars\w+Error|JSONDecodeError|UnicodeDecodeError|DDUFInvalid\w+'}
    - {cause: model.files-missing, raises: '\w*NotFound\w*|Incomplete\w+|NotA\w+Error'}
    - *damaged-file
    - *missing-file
    - {cause: model.files-missing, raises: 'OSError|EnvironmentError|ValueError', says: 'can.t load|does not appear to have|not a local folder|no file matching|find a checkpoint'}
    - {cause: access.file-permission, raises: 'OSError', says: 'PermissionError'}
    - {cause: code.option-invalid, raises: 'OSError', says: 'designed to be instantiated'}
    - {cause: model.files-corrupt, says: 'invalid (?:index|shard|checkpoint|entry)|checkpoint index|not contain the valid metadata'}
    - {cause: network.unexpected-response, raises: 'FileMetadataError|TooManyRedirects'}
    - {cause: network.unexpected-response, says: '(?:from|by) (?:the )?server', unless: '^AssertionError'}
    - *refused-setting
    - {cause: model.unsupported, raises: '<refusal>', says: '(?=.*(?:model|architecture|tokenizer|processor|config|gguf)).*(?:<unsupported>|unrecognized|unknown|not currently imported|invalid type|cannot determine|\bno .{1,30} known)'}
    - {cause: model.files-missing, says: '(?:invalid|must be).{0,40}(?:repo|uri\b|url\b)|repo\w* id', unless: 'repo.type'}
    - {cause: model.unsupported, raises: '<refusal>', about: 'GGUF', says: '\brequires\b|\bmust\b|expected an? '}
    - &bad-option {cause: code.option-invalid, raises: '<refusal>', says: '`\w+(?:=\w+)?`|argument|\b[a-z]+_[a-z_]+\b|\bmust be\b|\byou (?:need|have|must|cannot|can.t)\b|<unsupported>|\binvalid\b|not available|^\w+: cannot '}
  model-name:
    - *wrong-type
    - {cause: model.files-missing, raises: '<refusal>'}
  packages:
    - {cause: deps.module-missing, raises: 'ImportError|ModuleNotFoundError|PackageNotFoundError', says: 'requires|not found'}
  load-options:
    - *old-gpu
    - {cause: gpu.not-visible, says: '(?:requires?|needs?|needed).{0,20}\b(?:GPU|accelerator)|GPU is (?:required|needed)|no GPU|only (?:supported|available) (?:on|with) (?:\w+ )?GPU'}
    - {cause: model.unsupported, raises: '<refusal>', about: 'checkpoints?\b', says: '<unsupported>', unless: 'device_map'}
    - {cause: deps.module-missing, raises: 'ImportError'}
    - {cause: code.option-invalid, raises: '<check>|KeyError|Exception', unless: 'raised an error'}
  model-options:
    - {cause: model.unsupported, raises: '<refusal>', says: 'does not support'}
    - *bad-option
  model-running:
    - {cause: request.too-long, raises: 'ValueError', about: 'sequence length', says: 'max_position|\bmaximum\b|exceeds'}
    - {cause: code.option-invalid, raises: '<check>', says: '(?:must|has to|have to) be (?:specified|provided|passed|given)|\b(?:is|are) (?:required|passed)|at least one of|only use one of'}
    - {cause: model.config-invalid, raises: 'ValueError|AssertionError', says: '`config\.\w+`', facts: {kind: json}}
    - {cause: code.tensor-mismatch, raises: 'ValueError|AssertionError', says: 'shape|dimension|\bdims?\b|_dim\b|\brank \d|\bsize\b|dtype|(?:do|does) not match|length|seq_len|\bnumber of|multiple of'}
    - {cause: model.config-invalid, raises: 'ValueError', says: '\bconfig\b', facts: {kind: json}}
    - {cause: code.option-invalid, raises: 'ValueError|NotImplementedError'}
  # The caller has no part in turning the model's output into the answer.
  answer:
    - {cause: unknown, raises: '<check>'}
  request:
    - {cause: unknown, says: 'disconnected|cancell?ed|aborted'}
    - &not-written {cause: unknown, raises: 'NotImplementedError', says: 'not implemented(?: yet)?\.?$'}
    # The server failed at its own part, and says nothing of the request.
    - {cause: unknown, raises: 'ValueError', says: '^\w+: failed to (?:score|embed|generate|aggregate|compute)|\b(?:engine|result|batch)\b.{0,30} not (?:available|found)|generated tokens?\b'}
    # Some modules check the model's output too.
    - {cause: unknown, says: '^[\w.]+: (?:expected|unexpected|no|\S+) \w*outputs?\b|(?<!be )returned|did not produce|in the result|subclass|hidden states must|batch of embeddings|\b(?:computed|(?<!pre-)rendered)\b(?! prompt)|\bprocessor\b.{0,60}(?:mismatch|not match)|(?:invalid|unknown) (?:modality|multimodal item)', unless: 'structured outputs'}
    - {cause: server.bad-arguments, raises: '<refusal>', phases: [starting, loading], says: '<setting>|chat.template|parser', facts: *refused}
    - {cause: unknown, phases: [starting, loading]}
    - {cause: deps.module-missing, raises: 'ImportError', says: 'install|not found'}
    - {cause: server.overloaded, raises: 'Queue\w+Error|MaxQueued\w+'}
    - {cause: request.model-not-found, says: '(?:model|adapter) (?:\S+ ){0,2}(?:(?:is |was |has )?(?:not found|not loaded|never been loaded)|does not exist)|no longer loaded'}
    - &too-long {cause: request.too-long, says: '(?:prompt|input) tokens exceed|(?:context|sequence|prompt|input|model) length.{0,120}(?:exceed|longer|however)|(?:exceed|longer than).{0,60}(?:context|max_model_len|model length)|(?:prompt|input) is too long|\btokens\b.{0,60}(?:exceeds?|more than|over the) .{0,20}(?:max_\w+|token limit)|\b\d+ (?:prompt )?tokens\b.{0,60}(?:\blimit\b|at most|more than)|reduce the length|must fit (?:\S+ tokens|within .{0,20}token limit)'}
    - {cause: request.too-large, says: '(?:exceed|over the).{0,80}(?:bytes?|[KMG]i?B)\b|exceeds (?:the )?maximum allowed (?:size|duration|count)|size exceeded'}
    - &no-template {cause: model.config-invalid, says: '(?:no|without a|not have a) (?:\S+ )?chat.template\b|chat.template (?:is )?(?:missing|not set)', facts: {kind: chat}}
    - {cause: model.config-invalid, raises: '<check>', says: '<in-config>|(?:tokenizer|checkpoint) does not (?:define|encode)|checkpoint.s tokenizer', facts: {kind: json}}
    - {cause: server.worker-timeout, raises: 'TimeoutError|HTTPException', says: 'time[d ]*out'}
    - {cause: server.bad-arguments, raises: '<refusal>', says: '^(?:\w+: )+(?:(?-i:[A-Z]+_[A-Z_]+)|--[\w-]+) must', facts: *refused}
    - {cause: request.not-allowed, raises: '<refusal>|RuntimeError', says: '(?<![\w-])--[a-z][\w-]+|does not (?:support|provide|serve)|\bthis (?:model|checkpoint|server)\b|(?:text-only|multimodal) model|only supported (?:for|with|on)|requires? .{0,40}(?:tokenizer|parser|chat.template)|\b(?:disable|do not set) \W?enable_|(?:currently not|not currently|not yet) supported|is (?:disabled|not enabled|only enabled)|initialized with \w+=|skip_tokenizer_init|has no \w+ support'}
    - {cause: request.not-allowed, raises: '<refusal>', about: '<feature>', says: '<unsupported>|cannot be (?:combined|used)'}
    - {cause: request.not-allowed, raises: '\w*Sleeping\w*'}
    - {cause: request.input-invalid, raises: '<refusal>|Invalid\w+|BadInput|TemplateError|JSONDecodeError|\w+(?:Encoding|Mismatch|Entity|Decision)Error|VLLMClientError|CodecError|\w*(?:Tool|Request|Input)\w*Error', facts: *parameter}
    - {cause: request.input-invalid, raises: 'HTTPException|PipelineException|KeyError', says: '<rejected>|<absent>|decode error|expected', facts: *parameter}
    - {cause: request.input-invalid, raises: 'RuntimeError', says: 'placeholder|cannot decode|length mismatch|(?:image|audio|video)\w*.{0,60}(?:invalid|mismatch)', facts: *parameter}
    - {cause: request.input-invalid, raises: 'AssertionError', says: '^\w+: (?:the )?(?:all )?(?:audio|video|image|prompt|rid)s? (?:\S+ ){0,3}(?:must|should)|only accept|no frames', facts: *parameter}
    - {cause: request.input-invalid, says: '(?:<failed>) (?:to )?(?:(?:decode|load) )?(?:audio|video|image)\b|(?:audio|video|image)[ _]decod\w+[ _]fail|\bbad_(?:audio|video|image)', facts: *parameter}
  # Transformers checks its caller's options and the data that the caller passes on in the same functions.
  preprocessing:
    - {cause: deps.module-missing, raises: 'ImportError'}
    - *too-long
    - *no-template
    - *not-written
    - {cause: model.code-untrusted, says: 'trust_remote_code'}
    - {cause: code.option-invalid, raises: '<refusal>|KeyError', says: '<argument>', unless: '`<data>`|placeholder|\b(?:role|content|annotations|coordinates)\b'}
    - {cause: code.option-invalid, raises: '<refusal>', phases: [starting, loading]}
    - {cause: unknown, phases: [starting, loading]}
    - {cause: request.input-invalid, raises: 'TemplateError|PipelineException', facts: *parameter}
    - {cause: request.input-invalid, raises: '<refusal>', says: '\b<data>\b|placeholder|\b(?:role|content|coordinates|dictionaries|shape|batch|dimensions?|tensor|sampling.rate)\b', facts: *parameter}
    - {cause: code.option-invalid, raises: '<refusal>'}
  # These get nothing but their caller's options.
  call-options:
    - {cause: model.files-missing, raises: '\w*NotFoundError'}
    - {cause: code.option-invalid, raises: '<refusal>|HfUriError|\w*ExportError|FileExistsError'}
  hub-login:
    - *wrong-type
    - {cause: access.model-hub, says: 'token|log(?:ged)? ?in|oidc', unless: 'log out'}
  inference-client:
    - *wrong-type
    - &call-timed-out {cause: network.connection-failed, raises: '\w*TimeoutError'}
    - {cause: access.model-hub, says: 'log ?in\b'}
    - {cause: code.option-invalid, raises: '<refusal>|FileNotFoundError'}
  inference-answer:
    - *call-timed-out
    - {cause: network.unexpected-response, raises: 'ValueError', unless: 'should be provided'}
  # Triton
  model-repository:
    - &backend-option {cause: server.bad-arguments, says: 'invalid \w+ storage path|(?:parse|malformed).{0,20}backend config|backend config parameter|file-?system (?:type from|not)|model control|startup model|bucket name', facts: *refused}
    - &no-file {cause: model.files-missing, says: '(?:<files>).{0,80}(?:not exist|not found|not a dir)|(?:failed to|unable to) (?:open|stat|find).{0,40}<files>|stat\(\) of|path is empty', unless: 'for write'}
    - {cause: unknown, says: 'unable to find .{0,30}configuration'}
    - {cause: model.config-invalid, says: 'Poll failed|must |invalid|unexpected|unknown|model config|not unique'}
  model-load:
    # What the Python backend passes on is the model's own code.
    - {cause: unknown, says: '(?-i:\b[A-Z]\w*(?:Error|Exception))\b'}
    - {cause: server.worker-timeout, says: 'timed out'}
    - {cause: host.process-limit, says: 'failed to fork'}
    - {cause: model.files-corrupt, says: 'could not be parsed', unless: 'config'}
    - &not-now {cause: request.not-allowed, says: 'not allowed if|already (?:been )?registered|conflicting mapping|is currently (?:un)?loading|not been served|polling is disabled|load / unload|server does not support'}
    - &no-memory {cause: host.out-of-memory, says: '<no-memory>', unless: '<gpu>|shared.memory'}
    - {cause: gpu.out-of-memory, says: 'memory limit set for'}
    - {cause: deps.version-mismatch, says: 'unable to find .{0,200}entrypoint'}
    - {cause: deps.shared-library-missing, says: 'Not found: unable to load shared library|unable to find .{1,200} for repo agent'}
    - *backend-option
    - *no-file
    - {cause: access.object-store, says: 'credential'}
    - {cause: access.object-store, says: '<failed> (?:to )?(?:get|list|download|open|check|read)\b.{0,30}\b(?:objects?|blob|metadata|contents|(?:file|directory|exists) at)\b'}
    - {cause: access.file-permission, says: '<failed> (?:to )?create .{0,20}(?:folder|directory)|file for write|execute permission'}
    - {cause: request.model-not-found, says: '(?:Not found|Unavailable): (?:model )?''[^'']+'',? (?:version \d+ )?(?:is not (?:found|at ready)|has no available)'}
    - {cause: model.config-invalid, says: 'label file'}
    - {cause: model.files-missing, says: 'Not found: ', unless: '\bdll\b'}
    - {cause: request.input-invalid, says: 'Invalid argument: .*(?:\bin request\b|request input|model name|(?:load|file|config) parameter)', facts: *parameter}
    - {cause: model.config-invalid, says: 'Invalid argument: ', unless: 'canonicalize|TRITONREPOAGENT_'}
    - {cause: model.config-invalid, says: 'json\.exception', facts: {kind: json}}
    - {cause: model.unsupported, says: 'Unsupported: ', unless: 'tracing|file-?system|operation|localization'}
  triton-start:
    - *no-memory
    - {cause: model.files-missing, says: 'failed to (?:stat|open) (?:file|dir)'}
    - {cause: server.bad-arguments, says: 'server: (?:Invalid argument|Unsupported|Already exists|Not found)', facts: *refused}
  triton-request:
    - {cause: request.too-large, says: 'exceeds the maximum|too large'}
    - *not-now
    - {cause: request.not-allowed, says: 'server is stopping'}
    - {cause: unknown, says: 'output tensor|response parameter|already has data'}
    - {cause: request.not-allowed, says: 'StatusCode\.UNIMPLEMENTED', unless: '\] (?:unsupported|invalid) '}
    - {cause: request.input-invalid, says: 'StatusCode\.UNIMPLEMENTED', facts: *parameter}
    - {cause: request.model-not-found, says: 'StatusCode\.NOT_FOUND|\[404\]'}
    # Over HTTP, a model's own exception is a 400 too in older releases.
    - {cause: unknown, says: 'Failed to process the request|\] .*(?-i:\b[A-Z]\w*Error): '}
    - *no-memory
    - {cause: request.input-invalid, says: 'StatusCode\.INVALID_ARGUMENT|shape does not match|(?:invalid|unexpected) .{0,40}for input|specified with the request|(?:\[400\]|Infer failed:).*(?:input|parameter|invalid|unexpected|expected|parse)'}
  # llama.cpp and Ollama
  gguf-load:
    - {cause: model.unsupported, says: '<unsupported>|unknown|key not found|(?:invalid|wrong) (?:\w+ )?type|wrong array length'}
    - {cause: model.files-missing, says: 'no such file|missing (?:\w+ )?shard|shards, expected|split (?:count|file)|failed to load GGUF split'}
    - {cause: model.weights-mismatch, says: 'tensor.{0,100}(?:not found|shape|duplicate)|missing tensor'}
    - {cause: model.files-corrupt, says: '<damaged>|invalid (?:data|model)|failed to read|read error|file (?:size|bounds)'}
  llama-request:
    - {cause: request.too-long, says: 'context (?:size|shift)|too (?:long|large)', unless: 'image'}
    - {cause: request.not-allowed, says: '<option>|(?:model|server) does not support|is not supported - hint'}
    - {cause: request.input-invalid, says: '<rejected>|missing|expected|parse (?:grammar|error|messages|tools)|json\.exception|schema|template|cannot have', unless: 'failed to parse input at|<gpu>', facts: *parameter}
  model-pull:
    - {cause: model.unsupported, says: 'newer version|sharded GGUF|not compatible'}
    - {cause: access.model-hub, says: '\b40[13]\b|unauthorized'}
    - {cause: model.files-missing, says: '<absent>|\b404\b|tag is not available'}
    - {cause: network.connection-failed, says: 'time[d ]*out|\bEOF\b|\b50[234]\b|connection'}
  # TF Serving
  servable-load:
    - {cause: server.bad-arguments, says: 'batch', about: 'invalid.argument|failed.precondition', facts: *refused}
    - {cause: model.files-missing, says: 'fail\w+: not.found: ', unless: 'registered|\bkey\b|\bop\b'}
    - {cause: model.files-corrupt, says: 'data.loss|out.of.range: read less'}
    - {cause: model.unsupported, says: 'unimplemented|not registered', unless: 'scheme'}
    - {cause: server.bad-arguments, says: 'file system scheme', facts: *refused}
  # TEI
  backend-start:
    - {cause: model.unsupported, says: '<unsupported>|unknown variant', unless: '<gpu-generation>|compute cap'}
    - {cause: model.weights-mismatch, says: 'cannot find tensor|shape mismatch'}
    - {cause: model.config-invalid, says: '(?:missing|duplicate) field|invalid type: ', facts: {kind: json}}
  # TorchServe
  model-archive:
    - {cause: server.bad-arguments, says: 'not been configured', facts: *refused}
    - &unknown-model {cause: request.model-not-found, raises: '\w*NotFoundException', unless: '\burl\b|\bat:|store'}
    - &conflict {cause: request.not-allowed, says: 'already (?:registered|exists)|is disabled|(?:can.t|cannot) remove|not (?:allowed|match any allowed)'}
    - {cause: model.files-missing, raises: '\w*NotFoundException|DownloadArchiveException'}
    - {cause: request.model-not-found, says: 'version not found'}
    - &too-few-gpus {cause: model.parallelism-invalid, says: 'enough gpu', facts: {kind: gpus}}
    - {cause: model.files-corrupt, says: '\bzip|unzip|unpack|<damaged>', unless: 'yaml|json|manifest'}
    - {cause: model.config-invalid, raises: 'Invalid\w+Exception|IllegalArgumentException|(?:Json\w+|Parser|Scanner)Exception', facts: {kind: archive}}
    - {cause: deps.install-failed, says: 'virtual env|package install', unless: 'invalid.{0,40}path'}
  worker-launch:
    - {cause: server.port-in-use, says: 'already in use'}
    - {cause: server.worker-timeout, says: 'time[d ]*out'}
    - {cause: model.backend-missing, says: '(?:socket|library) not found'}
    - {cause: server.bad-arguments, says: 'from file', facts: *refused}
  handler-loading:
    - {cause: model.files-missing, says: '(?=.*<files>).*(?:<absent>|has no)', unless: 'yaml|\bkey\b'}
    - {cause: model.config-invalid, says: 'yaml|config|mapping|\bpt2\b|name is not defined', facts: {kind: archive}}
    - {cause: model.handler-invalid, raises: 'ValueError|ImportError', says: 'class|module|handler|entry point'}
  torchserve-request:
    - *conflict
    - *unknown-model
    - {cause: server.worker-timeout, raises: 'RequestTimeoutException'}
    - {cause: request.not-allowed, raises: 'MethodNotAllowedException|ResourceNotFoundException'}
    - {cause: request.input-invalid, raises: 'BadRequestException|IllegalArgumentException', facts: *parameter}
    - {cause: request.input-invalid, says: 'invalid HTTP', facts: *parameter}
  torchserve-frontend:
    - {cause: server.bad-arguments, says: 'invalid configuration', facts: *refused}
    - {cause: host.out-of-memory, says: 'out of memory'}
    - {cause: server.worker-timeout, says: 'timed out'}
    - *too-few-gpus
    - {cause: deps.install-failed, says: 'virtual env|pip '}
    - {cause: model.config-invalid, says: 'parse.{0,20}config', facts: {kind: archive}}
    - {cause: request.model-not-found, says: 'model (?:version )?not found', unless: 'snapshot'}
  elsewhere: []
# Each rule needs a subject from model serving as well as a complaint, so that an application's own errors stay unknown.
anywhere:
  - {cause: host.shared-memory, about: 'shared.memory (?:segment|region|pool|object)|/dev/shm', says: '(?:not enough|insufficient|no) space|too small', unless: '<gpu>'}
  - {cause: gpu.kv-cache-too-small, about: 'kv.?cache', says: '<no-memory>|too small|large enough|(?:not enough|insufficient|no free) (?:\w+ ){0,3}(?:blocks|space|slots?)'}
  - {cause: host.out-of-memory, says: '(?:<no-memory>).{0,30}\b(?:CPU|host|system|pinned|\w+_Host)\b|\b(?:cpu|host|pinned)[ _](?:buffer|memory).{0,60}(?:<no-memory>)'}
  - {cause: gpu.out-of-memory, about: '<gpu>', says: '<no-memory>'}
  - {cause: gpu.out-of-memory, says: 'reported out-of-memory|memory layout cannot be allocated|unable to load full model on GPU'}
  - {cause: gpu.driver-mismatch, says: '\b(?:nvidia|cuda|gpu|rocm) driver\b.{0,60}(?:too old|insufficient|older than|not supported|incompatible|mismatch)|(?:upgrade|update) (?:your|the) (?:nvidia|cuda|gpu) driver'}
  - {cause: gpu.arch-unsupported, about: '<gpu-generation>', says: '<unsupported>|\b(?:requires?|needs?|only|too old)\b|not available|no (?:\w+ ){0,2}kernel'}
  - {cause: gpu.arch-unsupported, says: '(?:<unsupported>).{0,30}\b(?:this|current|your|the detected) (?:GPU|hardware|card)|unsupported (?:GPU|SM)\b|\bGPU (?:\S+ ){0,3}(?:is not supported|is too old)|unsupported arch\w*.{0,200}(?:kernels?/|fmha|gemm)|no (?:valid|suitable|compatible) (?:\w+ ){0,2}(?:tactic|kernel)'}
  # NIM picks a build of the model for the GPUs that it finds.
  - {cause: gpu.arch-unsupported, about: '\bprofiles?\b', says: '(?:no|not (?:find|match) an?y?) (?:\w+ ){0,2}profile.{0,60}(?:runnable|hardware|manifest|GPU)|\b(?:no|0) compatible profile'}
  - {cause: ray.placement-unsatisfied, says: '\bray does not allocate|placement group.{0,60}(?:<failed>|timed? ?out|infeasible)|(?:<failed>).{0,40}placement group'}
  - {cause: deps.compiler-missing, says: '\b(?:nvcc|gcc|g\+\+|hipcc|ninja|ptxas)\W{0,2} (?:\w+ )?(?:not (?:be )?found|not available)|(?:<failed>) (?:to )?(?:find|locate) \W?(?:nvcc|gcc|hipcc|ninja|a (?:\S+ )?compiler)'}
  - {cause: gpu.not-visible, says: '\bno (?:\w+ ){0,2}(?:GPUs?|(?:cuda|gpu|rocm|hip|neuron|npu) (?:devices?|cores?))\b (?:\w+ ){0,2}(?:found|detected|available|visible|present)|(?:<failed>) (?:to )?(?:find|detect|initiali[sz]e) (?:an?y? )?(?:GPU|CUDA|ROCm)\b|CUDA_ERROR_NOT_INITIALIZED|cuda is not available'}
  - {cause: gpu.compile-failed, about: '<failed>|\berror\b', says: 'cuda.?graph.{0,30}(?:captur|fail)|captur\w+ (?:the )?cuda.?graph|stream is capturing|during capture|(?:nvcc|nvrtc|ptxas?|jit|kernel|hipcc|shader) (?:\w+ )?(?:compil|assembl|fatal)|(?:compile|build) (?:the )?(?:\w+ )?kernel'}
  - {cause: gpu.nccl-failure, says: '\b(?:[nrh]ccl|gloo|MPI_\w+|all.?reduce|all.?gather)\b (?:\S+ ){0,3}(?:fail|timed? ?out|error)'}
  - {cause: gpu.kernel-fault, says: 'device.?lost|GPU (?:hang|page fault|address fault)|(?:cuda|hip|rocm) (?:runtime |kernel )?error:? (?:invalid (?:argument|resource handle)|an illegal)'}
  - {cause: network.kv-transfer-failed, about: '\bnixl|mooncake|kv.?(?:cache )?(?:transfer|connector|sender|receiver)', says: '<failed>|_ERR_|timed? ?out', unless: '<option>|import|install|abort'}
  - {cause: model.engine-incompatible, about: '\b(?:engine|plan)\b', says: '(?:built|serialized|generated) (?:with|for|on|by) .{0,40}(?:tensorrt|version|different)'}
  - {cause: model.unsupported, says: '(?:model|architecture).{0,60}(?:newer|your) version of|compatible with your version of'}
  - {cause: deps.version-mismatch, says: '\bversion\b.{0,60}(?:does not match|mismatch|incompatible|less than the minimum|too old)|(?:incompatible|mismatched) versions?\b|requires? a newer version', about: 'install|upgrade|package|library|torch|cuda|python|transformers|flashinfer|kernel'}
  - {cause: deps.version-mismatch, says: '(?:generated|saved|serialized|pickled|trained) (?:by|with|using) (?:an? )?(?:older|newer|different) (?:version|xgboost|scikit)'}
  - {cause: deps.module-missing, says: '^(?:Import|ModuleNotFound)Error: .{0,80}(?:is required|requires|not available)|\b(?:flash.?(?:attn|infer)|deep.?(?:gemm|ep)|xformers|bitsandbytes|aiter|nixl|lmcache|mooncake)\S* (?:\w+ ){0,3}not (?:available|found)', unless: '\bversion'}
  - {cause: model.code-untrusted, says: '(?:set|pass|use|add|requires?|enable)\b.{0,30}trust.remote.code'}
  - {cause: server.port-in-use, says: '\bport\b.{0,40}(?:not available|occupied|in use|is used by)|(?:<failed>) (?:to )?bind (?:to )?(?:\S+ ){0,2}(?:port|address|socket)'}
  - {cause: deps.shared-library-missing, says: '(?:<failed>) (?:to )?(?:load|find|open|locate) (?:\S+ ){0,3}(?:library\b|\S+\.(?:so|dll|dylib)\b)|\w\.(?:so[.\d]*|dll|dylib)\W? (?:was )?not found'}
  - {cause: model.adapter-invalid, about: '\blora\b|\bpeft\b', says: '(?:<failed>) (?:to )?(?:load|add|appl)|load\w* .{0,200}failed|mismatch|invalid (?:lora|adapter|rank)', unless: '<option>|<absent>'}
  - {cause: model.parallelism-invalid, about: '<parallel>', says: 'divi[sd]|multiple of|(?:must|should) (?:be )?(?:equal|match)|(?:larger|greater|more) than|at least as|exceeds'}
  - {cause: request.too-long, says: '(?:prompt|input|request|sequence|tokens).{0,60}(?:exceed|longer than|too (?:long|large) for).{0,40}(?:context|max\w*.(?:model|seq|input)\w*.len|token limit)'}
  - {cause: request.model-not-found, about: '\b404\b|NotFoundError: Error code', says: '\bmodel (?:\S+ )?(?:is |was )?(?:not found|does not exist)', unless: 'https?://'}
  - {cause: network.connection-failed, says: '(?:ollama|\bray) (?:server|instance|cluster) (?:is )?not (?:respond|running)|any running ray instance|download.{0,60}\s.{0,120}(?:timed out|connection (?:reset|closed))'}
  - {cause: network.unexpected-response, says: 'header [\w-]+ is (?:missing|invalid)|missing (?:content-\w+|etag) header'}
  - {cause: access.model-hub, about: '\bNGC\b|hugging.?face|modelscope', says: 'authenticat|unauthori[sz]ed|invalid (?:\w+ )?(?:token|key|credentials)|permission error'}
  - {cause: model.config-invalid, about: 'chat.template', says: '<absent>|\bno chat.template|not (?:set|defined)', unless: '<option>', facts: {kind: chat}}
  - {cause: request.input-invalid, says: 'satisfy (?:any )?optimization profile|satisfyProfile|multimodal tokens to \d+ placeholders|(?:InferenceError|InvalidInput|InvalidArgument)\b.{0,40}invalid input'}
  - {cause: code.tensor-mismatch, about: 'while running \S+ node|onnxruntime|\{\{(?:function_)?node ', says: 'cannot be reshaped|number of elements|incompatible shapes|same (?:shape|size|dimension|rank)|expected to have \d|(?:shape|dimension)s? mismatch|broadcast|mismatched dimension'}
  - {cause: request.not-allowed, says: 'model (?:does not|doesn.t) support (?:audio|vision|image|multimodal|tool)'}
  - {cause: request.not-allowed, about: '<option>', says: '"code": ?[45]\d\d|server does not support|Error code: 4\d\d|\bparam(?:eter)? requires'}
  - {cause: server.bad-arguments, says: '(?:<option>).{0,120}(?:<rejected>)|missing (?:argument|option|flag)\W{1,3}<option>|(?:<rejected>|please (?:set|use|specify|pass)).{0,120}(?:<option>)|\bNIM_\w+.{0,100}not found|unknown profiles? (?:provided|\W)', unless: '--help|\b(?:pip|nvcc|gcc|git|docker)\b|Command ', facts: *refused}
  - {cause: model.weights-mismatch, about: '(?<![/\w.-])(?:checkpoint|state.dict|weights?)\b(?![ _-](?:file|path|dir))|\w\.weight\b', says: '(?:shape|size|dimension)s? (?:mismatch|do(?:es)? not match)|mismatch\w* (?:shape|size)|(?:wrong|unexpected|incorrect) (?:shape|tensor|key|weight)|\b(?:tensor|key|weight|parameter) \S*\w\.\w\S* (?:is |was )?(?:<absent>)|missing (?:tensor|key|weight)'}
  - {cause: model.config-invalid, about: 'config\.(?:json|pbtxt)|model.settings\.json|model config', says: '(?:missing|no|unknown|invalid) (?:\S+ )?(?:key|field|attribute|value|type)\b|(?:<failed>) (?:to )?parse|malformed', facts: {kind: json}}
  - {cause: model.unsupported, says: 'key not found in model'}
  - {cause: model.files-corrupt, about: '<model-file>', says: 'corrupt|truncated|checksum|\bmagic\b|malformed|not in GGUF format|(?:invalid|not a valid) (?:\S+ ){0,2}(?:file|header|format|gguf)|(?:<failed>) (?:to )?(?:parse|decode)|unexpected (?:EOF|end of)'}
  - {cause: model.files-missing, about: '<model-file>', says: 'not (?:be )?found|(?:not|n.t) exist|no such file|(?:<failed>) (?:to )?(?:find|locate|open|stat)\b|\bis missing|not a directory|\bno (?:\S+ ){1,4}found|invalid fd|bad file descriptor', unless: 'permission|denied|\b(?:key|field|attribute|module|command)\b'}
  - {cause: model.files-missing, says: '\b(?:models?|bentos?)\b.{0,200}(?:not found|exists?) in (?:the )?(?:\w+ )?(?:store|registry|repository|cache)|not found in the (?:ollama|model) registry|download.{0,40}(?:model|weights|artifacts)[\s\S]{0,200}\b404\b'}
  - {cause: request.input-invalid, says: 'BadRequestError|\bmalformed request\b|unsupported (?:content|media).type|content.type .{1,60} not supported|status code:? 4(?:00|22)\b.{0,60}invalid|Status(?:Runtime)?Exception: INVALID_ARGUMENT|UnprocessableEntityError|invalid_request_error|TemplateError: |Jinja Exception: |JSON parse error', unless: '<gpu>|<model-file>', facts: *parameter}
  - {cause: request.input-invalid, says: '(?:invalid|malformed|missing|failed to parse|error parsing|unsupported) (?:\S+ ){0,2}(?:<request-part>)', about: '"code": ?[45]\d\d|\bsrv\b|chat|completion|grammar|\btool', facts: *parameter}
  - {cause: request.input-invalid, raises: '|ValueError', says: '^(?:\w+: )?input (?:data|tensor|shape|text|array)s? (?:must|should)', facts: *parameter}
  - {cause: server.worker-timeout, says: '(?:timed? ?out|deadline exceeded).{0,30}waiting for (?:\S+ ){0,2}(?:runner|llama-server|worker|engine|shard|replica|scheduler)|\b(?:runner|worker|engine|shard|replica)s? (?:\S+ ){0,3}(?:timed out|did not (?:start|respond) (?:with)?in)'}
  - {cause: network.connection-failed, says: '(?:<failed>) (?:to )?(?:connect to|reach) (?:the )?(?:\S+ )?(?:nats|etcd|redis|ollama|server|https?://|[\w.-]+:\d{2,5})|check etcd server'}
  - {cause: access.http-denied, says: 'unauthorized: authentication required|invalid api.key'}
  - {cause: server.overloaded, says: '\bno (?:free )?slots? (?:is |are )?available'}
  - {cause: network.connection-failed, says: '\b(?:read|write) tcp .{0,100}(?:forcibly closed|connection reset)'}
  - {cause: process.silent-exit, says: 'actor died unexpectedly', unless: '\n.*(?:Error|Exception): '}
  # A running engine's own checks use the same words as its settings.
  - {cause: unknown, phases: [serving], raises: 'AssertionError|RuntimeError|ValueError|IndexError|KeyError', unless: '<unsupported>'}
  - {cause: server.bad-arguments, says: '(?:<engine-setting>).{0,100}(?:<rejected>)|(?:<rejected>).{0,40}(?:<engine-setting>)|(?:invalid|unknown|unrecognized) (?:option|configuration|setting)s?\b|validation errors? for \w*(?:LLMConfig|Args|DeploymentConfig|AutoscalingConfig|Serve\w+Schema)\b|not a valid \w+Backend|LLM got invalid argument', unless: '\brequest|"code"|status code:? 4\d\d|\bmax_(?:new_|completion_)?tokens', facts: *refused}
  - {cause: model.unsupported, says: '(?:<model-part>).{0,60}(?:<unsupported>)|(?:<unsupported>).{0,40}(?:<model-part>)|(?:unknown|unrecogni[sz]ed) (?:\w+ )?(?:architecture|model.type|quanti[sz]|activation|projector|tokenizer|rope|tensor type)|only supported on (?:cuda|gpu)|only supports (?:model )?versions? \d|model requires flash', unless: '\brequest|"code"|\bAPI\b|model\.py|(?:audio|vision|image) input'}
  # Nothing caught it, so the process aborted.
  - {cause: process.native-crash, says: '\bGGML_(?:ASSERT|ABORT)|^Check failed: |terminate called after throwing|terminating (?:due to|with) uncaught|\.(?:c|cc|cpp|cu|m):\d+: (?:fatal error|.{0,400}Assertion [`''].*'' failed)'}
