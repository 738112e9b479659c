# CPython, and the PyTorch launchers.
cues:
  - 'File \\*"[^\n]*line \d'
  - 'File [^\n"]*\.py:\d'
  - '\+-+ \d+ -'
  - '│ \S+:\d+ in '
  - terminate called
prefixes:
  - match: '\[(?P<rank>(?:rank|default)\d+)\]: ?'
  - match: '\[\d+,(?P<rank>\d+)\]<std(?:out|err)>:'
  - match: '\[(?P<level>[IWEF])\d{0,4} (?:[\d:.]+ )?(?P<voice>[\w./]+:\d+)\] '
  # torch.compile numbers the frame that it compiles.
  - match: '\[\d/\d(?:_\d)?\](?: (?=ptxas|Repro|Traceback|\s)| ?$)'
  # The gutter of an exception group
  - match: ' *\|(?: (?!.*\|\s*$)|$)'
# The progress bars of the Hugging Face libraries, and of the loader that vLLM and SGLang share.
steps:
  - {name: downloading the model, match: '(?:Downloading shards|Fetching \d+ files): +\d+%'}
  - {name: downloading the model, match: '\.safetensors: +\d+%\|', cue: '.safetensors: '}
  - name: loading weights
    match: '(?:checkpoint shards(?: \(\w+\))?|Multi-thread loading shards|Loading safetensors using [\w ]+): +\d+%(?: Completed |\|[^|]*)\| +(?P<done>\d+)/(?P<total>\d+)(?!.*\| +\d+/\d)'
harmless:
  - '^\s*(?:warnings\.)?warn\('
  - '^\s*(?:raise|except) [\w.]*(?:Error|Exception)\b'
  - '^\s+raise [a-z_][\w.]*(?: from \w+)?$'
  - 'CUDA kernel errors might be asynchronously reported'
  - 'For debugging consider passing CUDA_LAUNCH_BLOCKING'
  - 'Compile with .TORCH_USE_CUDA_DSA'
  - 'destroy_process_group\(\) was not called'
  - 'resource_tracker: There appear to be'
  - '^SystemExit(?:: 0)?$'
  - 'Could not cache non-existence of file'
  - 'Failed to load image Python extension'
  - 'hostname of the client socket cannot be retrieved'
  - 'leaked (?:semaphore|shared_memory) objects'
attempts:
  - '^Task exception was never retrieved'
symptoms:
  - {match: '^\s*(?:\w+\.)?(?:Base)?ExceptionGroup: ', alone: 'no'}
  - {match: '^SystemExit: [1-9]', fatal: true}
  - {match: 'elastic\.multiprocessing\.errors\.ChildFailedError', fatal: true}
  - {match: 'failed \(exitcode: 1\) local_rank', fatal: true}
  - {match: 'A process in the process pool was terminated abruptly', fatal: true}
  - {match: '^RuntimeError: Event loop is closed', alone: 'no'}
  - {match: '^Exception ignored in', alone: 'no'}
  - {match: '^asyncio\.exceptions\.CancelledError$'}
  - {match: 'Could not import module .{1,80}Are this object.s requirements'}
  - {match: 'Failed to import (?:transformers|diffusers)\.\S+ because of the following error'}
  - {match: '^\s*(?:BrokenPipe|ConnectionReset)Error: \[Errno \d+\]'}
  - {match: 'TCPStore\S* recvValue failed|Failed to check the .should dump. flag on TCPStore'}
fatal:
  - '^Fatal Python error: '
  # argparse exits after these.
  - '^[\w. -]+: error: (?:unrecognized arguments: |the following arguments are required: |argument \S+: )'
  - '^terminate called |^libc\+\+abi\S* terminating '
  - '^panic: '
  - '^Killed$'
  - '\(core dumped\)'
  - '^Exception in thread "main"'
