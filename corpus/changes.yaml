# What whydown compares between a failing start and a healthy one. docs/changes.md describes the format.

values:
  - {what: vLLM version, match: '(?:vLLM (?:API )?server version|█ ▀▄▀ █  version|LLM engine \(v) ?(?P<value>\d[\w.+-]*)'}
  - {what: model architecture, match: 'Resolved architecture: (?P<value>\w+)'}
  - {what: attention backend, match: 'Using (?P<value>[\w -]{2,40}?)(?: attention)? backend(?: on V1 engine\.|\.| out of )'}
  - {what: platform, match: 'Automatically detected platform (?P<value>\w+)', early: true}
  - {what: NCCL version, match: '(?:is using nccl==|NCCL version )(?P<value>\d+(?:\.\d+)+)'}
  - {what: model revision, match: 'Serving revision (?P<value>[0-9a-f]{7,40}) of model '}
  # Where the Hugging Face cache keeps a commit.
  - {what: model revision, match: '/models--[\w.-]+/snapshots/(?P<value>[0-9a-f]{40})'}
  - {what: TorchServe version, match: 'Torchserve version: (?P<value>[\w.+-]+)'}
  - {what: Python version, match: 'Python runtime: (?P<value>[\w.+-]+)'}
  - {what: Triton version, match: '\| server_version +\| (?P<value>[\w.+-]+)'}
  - {what: gunicorn version, match: 'Starting gunicorn (?P<value>\d[\w.+-]*)'}
  - {what: worker class, match: 'Using worker: (?P<value>[\w.]+)'}
  - {what: workers, match: 'Starting uvicorn with (?P<value>\d+) workers'}
  - {what: BentoML service, match: 'BentoServer from "(?P<value>[^"\n]+)"', early: true}
  - {what: Ollama version, match: 'Listening on \S+:\d+ \(version (?P<value>\d[\w.+-]*)\)'}
  - {what: compute library, match: 'msg="inference compute" .*?\blibrary=(?P<value>\w+)'}
  - {what: CUDA version of the driver, match: 'msg="inference compute" .*?\bdriver=(?P<value>\d[\d.]*)'}
  - {what: llama.cpp build, match: '\bbuild(?::| =) (?P<value>\d+ \([0-9a-f]{7,10}\))', early: true}
  - {what: model, match: "load_model: loading model '(?P<value>[^'\\n]+)'"}
  - {what: model architecture, match: 'print_info: arch += (?P<value>\S+)'}
  - {what: quantization, match: 'print_info: file type += (?P<value>\S.*)'}
  - {what: context size, match: '(?:llama_context: n_ctx +=|new slot, n_ctx =) (?P<value>\d+)'}
  - {what: slots, match: 'initializing slots, n_slots = (?P<value>\d+)'}
  - {what: GPU, match: 'Device 0: (?P<value>[^,\n]+), compute capability ', early: true}
  - {what: number of GPUs, match: 'found (?P<value>\d+) CUDA devices', early: true}
  # NVIDIA's images, and nvidia-smi.
  - {what: NVIDIA image version, match: 'NVIDIA Release (?P<value>\d[\w.-]*)', early: true}
  - {what: driver version, match: '(?:with kernel driver version|Driver Version:) (?P<value>\d+(?:\.\d+)+)', early: true}
  - {what: CUDA version of the driver, match: 'Driver Version: [\d.]+ +CUDA Version: (?P<value>\d+\.\d+)', early: true}
  - {what: CUDA version, match: '(?:^CUDA Version|Using CUDA) (?P<value>\d+(?:\.\d+)+)', early: true}
  - {what: CUDA version, match: 'NCCL version [\d.]+\+cuda(?P<value>\d+\.\d+)'}
  # As programs print their libraries: `torch==2.8.0`, `PyTorch version 2.8.0 available`, pip's `Successfully installed`.
  - {what: torch version, match: '(?i)\b(?:py)?torch(?:==| version:? |-(?=\d))(?P<value>\d+(?:\.\d+)+(?:\+\w+)?)', early: true}
  - {what: transformers version, match: '(?i)(?<![\w-])transformers(?:==| version:? |-(?=\d))(?P<value>\d+(?:\.\d+)+)', early: true}
  - {what: numpy version, match: '(?i)\bnumpy(?:==| version:? |-(?=\d))(?P<value>\d+(?:\.\d+)+)', early: true}

settings:
  # vLLM
  - within: 'non-default args: \{(?P<settings>.*)'
    pair: &python >-
      (?:^|(?<=, ))'?(?P<name>\w+)(?:=|': )(?P<value>(?:'[^']*+'|"[^"]*+"|(?P<nest>[(\[{](?:[^()\[\]{}]++|(?&nest))*+[)\]}])|[^,()\[\]{}])*+)
    unset_when_absent: true
    ignore: 'model_tag|host|\w*_(?:address|rank)'
    names: {revision: model revision}
  - within: 'LLM engine \(v[^)]*\) with config: (?P<settings>.*)'
    pair: *python
    # These hold paths and numbers that differ from one start to the next.
    ignore: '(?!speculative|quantization|device)\w+_config|tokenizer(?:_revision)?|seed|served_model_name'
    names: {revision: model revision, max_seq_len: max_model_len, device_config: device}
  # SGLang
  - within: 'server_args=(?:ServerArgs\(|\{)(?P<settings>.*)'
    pair: *python
    ignore: 'random_seed|host|\w+_port|dist_init_addr|node_rank|tokenizer_path|served_model_name'
    names: {revision: model revision, model_path: model}
  # TGI prints a line for each, and a line more for what is optional. TEI prints one line.
  - within: '\bArgs \{(?P<settings>(?:[^{}]++|\{[^{}]*+\})*+)\}'
    pair: '(?P<name>\b[a-z_]+): (?:Some\(\s*+)?(?P<value>"[^"\n]*+"|[^,\n)]++)'
    ignore: 'hostname|master_addr'
    names: {revision: model revision, model_id: model}
  # TorchServe
  - within: 'Torchserve version: .*\n(?P<settings>(?:[A-Z][\w ]+: .*\n)+)'
    pair: '^(?P<name>[A-Z][\w ]+): (?P<value>.*)'
    ignore: 'Temp directory|Config file|.* dir'
    names: {Initial Models: model, Number of GPUs: number of GPUs}
  # Triton
  - within: '\| Option +\| Value .*\n(?P<settings>(?:[+|].*\n)+)'
    pair: '^\| (?P<name>[\w\[\]{}]+) +\| (?P<value>[^|\n]*)'
    ignore: 'server_(?:id|version|extensions)'
  # Ollama. The rest of this line is other programs' variables, such as proxies.
  - within: 'server config"? env="map\[(?P<settings>.*)'
    pair: '\b(?P<name>OLLAMA_\w+):(?P<value>\[[^\]]*+\]|[^ \]]*+)'
    early: true

# Patterns of `what`, likeliest first. Whatever none matches is a setting, and ranks where `''` is.
likeliest:
  - '^image( digest)?$'
  - '^model( revision)?$'
  - 'driver|^GPU$|^platform$|^compute library$'
  - '(version|build)$'
  - '^arguments$'
  - ''
  - '^variable '
  - ' limit$|^/dev/shm'
  - ' probe$'
  - ' request$'
  - '^node$'

# What comes before all that, for the causes whose ids begin so.
suspects:
  host.out-of-memory: '^memory limit|workers'
  host.shared-memory: '^/dev/shm'
  k8s.probe-failed: ' probe$'
  k8s.unschedulable: ' (request|limit)$'
  k8s.gpu-unschedulable: 'gpu (request|limit)$'
  k8s.evicted: '^(memory|ephemeral-storage) '
  gpu.out-of-memory: &room '^model$|mem_fraction|memory_util|_len(gth)?$|max_\w*(tokens|seqs|batch)|parallel_size|tp_size|dtype|quantiz|context size|gpu limit|^GPU$'
  gpu.kv-cache: *room
  gpu.hardware-fault: '^node$'
  gpu.driver: 'driver|CUDA|^node$'
  access.: '^variable '

# By the kind of a pod's top owner. One that is not here has no undo: it would overwrite that of what it owns.
# `number_of` looks a revision's number up, for when the watcher has not said it.
undo:
  deployment:
    command: 'kubectl rollout undo -n {namespace} deployment/{controller} --to-revision={number}'
    number_of: "replicaset/{controller}-{revision} -o jsonpath='{{.metadata.annotations.deployment\\.kubernetes\\.io/revision}}'"
  statefulset:
    command: 'kubectl rollout undo -n {namespace} statefulset/{controller} --to-revision={number}'
    number_of: "controllerrevision/{revision} -o jsonpath='{{.revision}}'"
    # By default its controller waits for a broken pod to be ready before it replaces it.
    stuck_pods: 'kubectl delete pod -n {namespace} {pods} --ignore-not-found --wait=false'
  daemonset:
    command: 'kubectl rollout undo -n {namespace} daemonset/{controller} --to-revision={number}'
    number_of: "controllerrevision/{controller}-{revision} -o jsonpath='{{.revision}}'"
  rollout:
    command: 'kubectl argo rollouts undo -n {namespace} {controller} --to-revision={number}'
    number_of: "replicaset/{controller}-{revision} -o jsonpath='{{.metadata.annotations.rollout\\.argoproj\\.io/revision}}'"
  ksvc:
    command: >-
      kubectl patch -n {namespace} services.serving.knative.dev/{controller} --type=merge
      -p '{{"spec":{{"traffic":[{{"revisionName":"{revision}","percent":100}}]}}}}'
