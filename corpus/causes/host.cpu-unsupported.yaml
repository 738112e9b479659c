id: host.cpu-unsupported
summary: The program was not built for this CPU
depth: 76
impact: down
across_models: true
meaning: >-
  A binary uses instructions that this node's CPU lacks, such as AVX2 or AVX-512, or was built for another
  architecture altogether, such as arm64 on an amd64 node.
docs: https://docs.docker.com/build/building/multi-platform/
signatures:
  - match: 'Illegal instruction|illegal hardware instruction|trap invalid opcode'
    unless: 'an illegal instruction was encountered|\bXid\b|Warp Exception|CUDA error|Cuda Runtime'
  - match: '(?:signal:? |Signals\.|was sent |killed by |received |caught )SIGILL|SIGILL (?:received|\(0x|\(@0x)|^SIGILL: '
  - match: '\b(?:with|by|to|caught|received|got|on|fatal) signal[ :(]+4\b|Signal \(4\) received|signal:? 4 \(SIG'
    any_level: true
  - match: 'Worker with pid \d+ was terminated due to signal 4\b|was sent code 132\b'
    any_level: true
  - match: 'exit(?:ed)?(?: with)?[ _]?(?:code|status)[ :=("]+(?:132|-4)\b(?!\.\d)|returncode[ :=(]+(?:132|-4)\b(?!\.\d)|with return code[ :=(]+(?:132|-4)\b(?!\.\d)|terminated with (?:132|-4)\b(?!\.\d)|Exited \(132\)'
    any_level: true
  - match: 'exec format error|cannot execute binary file'
    facts: {problem: architecture}
    depth: 82
  - match: 'compiled to use (?P<instructions>\w+) instructions, but these aren''t available|built using (?P<built_with>\w+) instructions, which your CPU|CPU does not support (?P<level>x86-64-v\d)|CPU ISA level is lower than required|built with baseline optimizations|can only be run on AMD64 processors with v\d'
    depth: 86
  - match: 'Error: .{0,80}\b(?:CPU|(?<!image )(?<!video )(?<!audio )(?<!This )processor) (?:does not|doesn.t) support|Missing required CPU features'
    depth: 66
  - match: 'bad CPU type in executable'
  - match: '(?:exit status|exit code:?|running:) (?:0xc000001d|3221225501)\b'
remedy: |
  {% if problem == 'architecture' -%}
  Build the image for the node's architecture. An image built on an Apple laptop is arm64 by default.

  ```sh
  {% if here.kubernetes %}kubectl get nodes -L kubernetes.io/arch{% else %}uname -m   # on the machine that runs it{% endif %}
  docker buildx build --platform linux/amd64 .
  ```

  If the two already agree, the entry point is a script with no `#!` first line, or is empty.
  {%- else -%}
  See which instructions the node has{% if instructions or built_with or level %}; this build needs {{ instructions or built_with or level }}{% endif %}:

  ```sh
  {{ here.exec }}sh -c 'grep -oE "avx[0-9a-z_]*|amx[0-9a-z_]*" /proc/cpuinfo | sort -u'
  ```

  {% if here.kubernetes %}Pin the pod to nodes{% else %}Move to a machine{% endif %} with a newer CPU, or use a build for this one (compile without `-march=native`). In a virtual
  machine, pass the host's CPU type through. `PYTHONFAULTHANDLER=1` shows which import dies.
  {%- endif %}
examples:
  - log: 'Illegal instruction (core dumped)'
  - log: 'subprocess.CalledProcessError: Command ''[''python3'', ''-m'', ''probe'']'' died with <Signals.SIGILL: 4>.'
  - log: 'ERROR shard-manager: text_generation_launcher: Shard process was signaled to shutdown with signal 4 rank=0'
  - log: '[2026-03-02 10:15:01 +0000] [1] [WARNING] Worker with pid 14 was terminated due to signal 4'
  - log: 'Container server terminated: reason=Error exit_code=132'
  - log: 'exec /usr/local/bin/python3: exec format error'
    facts: {problem: architecture}
  - log: 'Fatal glibc error: CPU does not support x86-64-v2'
  - log: '[10:02:11] INFO: Service exited with code 256 (by signal 4)'
  - log: 'RuntimeError: This CPU does not support AVX2'
  - log: "zsh: bad CPU type in executable: ./server"
  - log: 'Error: llama runner process has terminated: exit status 0xc000001d'
near_misses:
  - 'RuntimeError: CUDA error: an illegal instruction was encountered'
  - 'This TensorFlow binary is optimized to use available CPU instructions in performance-critical operations.'
  - 'ERROR worker exited with code 4'
