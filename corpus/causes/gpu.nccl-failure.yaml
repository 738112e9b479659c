id: gpu.nccl-failure
summary: Communication between GPUs failed
depth: 47
shared: node
outage:
  fallout_of: [gpu.hardware-fault, gpu.node-unhealthy]
meaning: >-
  NCCL or torch.distributed could not connect the ranks of a model that spans several GPUs, or one rank stopped
  answering. The ranks that report it are often bystanders of the one that failed.
docs: https://docs.nvidia.com/deeplearning/nccl/user-guide/docs/troubleshooting.html
signatures:
  - match: 'NCCL error|(?-i:nccl(?:System|Internal|UnhandledCuda|Remote)Error)|ncclInvalid(?:Usage|Argument)|NCCL communicator was aborted|Failed, NCCL|NCCL operation [^\n]{0,80}failed'
    unless: 'NCCL INFO|ASYNC_ERROR_HANDLING='
  - match: 'Watchdog caught collective operation timeout|Some NCCL operations have failed or timed out|NCCL''s watchdog got stuck|Heartbeat monitor timed out|Timeout at NCCL work'
    facts: {problem: timeout}
    depth: 48
  - match: 'DistBackendError|DistStoreError|DistNetworkError'
    depth: 43
  - match: 'Timed out after \d+ seconds waiting for clients|client socket has timed out after|Timed out initializing process group|is setting up NCCL communicator and retrieving ncclUniqueId'
    facts: {problem: rendezvous}
    depth: 62
  - match: 'Gloo connectFullMesh|Bootstrap : no socket interface found|socket(?:Start|Poll)Connect[^\n]{0,100}(?:failed|returned)|gloo/transport[^\n]{0,160}Unable to find (?:address|interface) for'
    unless: 'retrying'
    facts: {problem: rendezvous}
    depth: 62
  - match: 'gloo/transport/tcp/[^\n]{0,80}(?:Connection closed by peer|Connection reset by peer|Timed out waiting|Read error)'
    facts: {problem: timeout}
    depth: 29
  - match: 'Duplicate GPU detected : rank'
    any_level: true
    facts: {problem: duplicate}
    depth: 64
  - match: 'peer access is not supported between these two devices|custom_all_reduce\.cuh:\d+ ''invalid argument'''
    facts: {problem: peer-access}
    depth: 56
  - match: 'Call to ibv_(?:reg_mr|create_[cq][qp])\w* failed'
    any_level: true
    facts: {problem: rdma}
    depth: 62
  - match: 'RuntimeError: Socket Timeout'
    facts: {problem: rendezvous}
  # A rank says this when the one that holds the store has gone.
  - match: '\[c10d\] (?:recvValue|sendBytes) failed on SocketImpl'
    any_level: true
    depth: 11
remedy: |
  {% if problem == 'timeout' -%}
  One rank died or hung while the others waited. Read every rank's log from before this line, and check each {{ here.unit }} for
  a kill for lack of memory and each node for Xid errors. If it hangs at every start, go on:

  {% elif problem == 'rendezvous' -%}
  The ranks did not find each other. Check that all the ranks are running and agree on the head's address and the world size.

  {% elif problem == 'duplicate' -%}
  Two ranks were given the same GPU. Request one GPU per rank, and select it by `LOCAL_RANK`.

  {% elif problem == 'peer-access' -%}
  These GPUs cannot reach each other's memory. Start with step 2; in vLLM and SGLang add `--disable-custom-all-reduce`.

  {% elif problem == 'rdma' -%}
  RDMA could not lock memory. Give the container the `IPC_LOCK` capability and an unlimited `memlock`.

  {% endif -%}
  Set `NCCL_DEBUG=INFO` and read the first `NCCL WARN`. The usual causes:

  1. **/dev/shm** is the default 64 MiB. {% if here.kubernetes %}Mount an `emptyDir` with `medium: Memory` there.{% else %}In a container, enlarge it (Docker: `--shm-size 2g`).{% endif %}
  2. **Peer-to-peer is broken** on the node. If `NCCL_P2P_DISABLE=1` helps, check its ACS and IOMMU settings.
  3. **Across nodes, the wrong interface or a blocked port.** Set `NCCL_SOCKET_IFNAME` and `GLOO_SOCKET_IFNAME` (often `eth0`), and allow all ports between the {{ here.unit }}s.

  ```sh
  {{ here.exec }}sh -c 'df -h /dev/shm; nvidia-smi topo -m'
  ```
examples:
  - log: 'RuntimeError: NCCL error: unhandled system error (run with NCCL_DEBUG=INFO for details)'
  - log: '[rank1]:[E302 10:15:01.120044 ProcessGroupNCCL.cpp:616] [Rank 1] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=88, OpType=ALLREDUCE, Timeout(ms)=600000) ran for 600021 milliseconds before timing out.'
  - log: 'torch.distributed.DistStoreError: wait timeout after 600000ms'
  - log: 'torch.distributed.DistStoreError: Timed out after 601 seconds waiting for clients. 1/2 clients joined.'
  - log: 'RuntimeError: Gloo connectFullMesh failed with [../third_party/gloo/gloo/transport/tcp/pair.cc:144] no error'
  - log: 'RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.3.7]:41022'
  - log: 'Duplicate GPU detected : rank 0 and rank 1 both on CUDA device 3b000'
  - log: 'Failed: Cuda error /workspace/csrc/custom_all_reduce.cuh:455 ''invalid argument'''
  - log: 'llm-0:71:71 [0] misc/ibvwrap.cc:262 NCCL WARN Call to ibv_reg_mr failed with error Cannot allocate memory'
  - log: 'RuntimeError: Socket Timeout'
  - log: "[W302 10:15:01.100000000 TCPStore.cpp:125] [c10d] recvValue failed on SocketImpl(fd=9, addr=[localhost]:40000, remote=[localhost]:29500): failed to recv, got 0 bytes"
near_misses:
  - 'llm-0:71:71 [0] NCCL INFO NET/Plugin: Could not find: libnccl-net.so. Using internal network plugin.'
  - 'llm-0:71:71 [0] misc/ibvwrap.cc:63 NCCL WARN Failed to open libibverbs.so[.1]'
  - '[rank0]:[W302 10:15:01.120044 ProcessGroupNCCL.cpp:1250] Warning: WARNING: process group has NOT been destroyed before we destruct ProcessGroupNCCL.'
