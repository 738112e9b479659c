id: gpu.hardware-fault
summary: A GPU has a hardware fault
title: "A GPU has a hardware fault (Xid {{ xid }})"
depth: 96
shared: node
outage:
  fallout_of: [gpu.hardware-fault, gpu.node-unhealthy]
  unknown_fallout: 'cuda|cublas|cudnn|nccl|nvml|\bgpu'
  alone_if: {xid: ['63', '92', '94']}
impact: down
meaning: >-
  The driver reports a fault in the card, its memory or its links. The model is not to blame, and restarting the pod
  on the same GPU seldom helps.
docs: https://docs.nvidia.com/deploy/xid-errors/analyzing-xid-catalog.html
signatures:
  - match: 'NVRM: Xid \([^)\n]*\): (?P<xid>48|6[1-4]|74|79|9[245]|119|12[03]|136|14[0349]|15[456])\b'
    any_level: true
  - match: 'XidCriticalError: Xid=(?!(?:13|31|43|45|68|109)\b)(?P<xid>\d+)'
    any_level: true
  - match: '\b(?:detected xid|xid error|xid errors|xid code)[ :=]+(?P<xid>48|64|74|79|9[45]|119|120|140)\b'
  - match: 'fallen off the bus|GPU is lost|GPU_IS_LOST|NVMLError_GpuIsLost|GPU requires reset|RmInitAdapter failed'
    any_level: true
  - match: 'Unable to determine the device handle for GPU[^\n]{0,40}Unknown Error'
  - match: 'uncorrectable ECC error (?:encountered|detected)|ECC_UNCORRECTABLE|cudaErrorECCUncorrectable|uncorrectable double bit error'
  - match: 'uncorrectable NVLink error|NVLINK_UNCORRECTABLE|cudaErrorNvlinkUncorrectable|SXid \([^)\n]*\): \d+, Fatal'
  - match: 'Invalid access of peer GPU memory over nvlink or a hardware error|HW Exception by GPU node'
    depth: 76
details:
  - 'Xid \((?:PCI:)?(?P<gpu>[\w:.]+)\)'
  - 'on Device=(?P<gpu>[\w-]+)'
tables:
  xids:
    '48': a double-bit memory error
    '62': a halt of the GPU's internal micro-controller
    '63': a memory row that awaits remapping, which alone needs no immediate action
    '64': a memory row that could not be remapped
    '74': an NVLink error
    '79': a GPU that fell off the PCIe bus
    '92': a high rate of single-bit memory errors, which alone needs no immediate action
    '94': a contained memory error, for which restarting the pod is enough
    '95': an uncontained memory error
    '119': a timeout in the GPU's firmware
    '120': an error in the GPU's firmware
    '136': a link that failed to train
    '140': a memory error that could not be recovered
    '143': a GPU that failed to initialize
    '144': an NVLink error
    '149': an NVLink error
    '154': a notice of the recovery action that another Xid calls for
    '155': an NVLink error
    '156': the retirement of a part of the GPU, which needs a reset
remedy: |
  {% if xid and xids.get(xid) %}Xid {{ xid }} is {{ xids.get(xid) }}. {% endif %}{% if gpu %}The GPU is `{{ gpu }}`. {% endif %}{{ 'If it keeps coming back, move' if xid in ['63', '92', '94'] else 'Move' }} the work off the node{% if here.kubernetes %}:

  ```sh
  {% if not node -%}
  kubectl get pod {{ target }} -o wide    # shows NODE
  {% endif -%}
  kubectl cordon {{ node or 'NODE' }}
  kubectl drain {{ node or 'NODE' }} --ignore-daemonsets --delete-emptydir-data
  ```
  {%- else %}.{% endif %}

  On the node, confirm with `dmesg -T | grep -i xid` and `nvidia-smi -q -d ECC,ROW_REMAPPER`, save the output of
  `nvidia-bug-report.sh`, then reboot. If the fault returns, have the GPU or the instance replaced.
examples:
  - log: 'NVRM: Xid (PCI:0000:3b:00): 79, pid=5120, GPU has fallen off the bus.'
    facts: {xid: '79', gpu: '0000:3b:00'}
  - log: 'I0302 10:15:01.120044       1 health.go:171] XidCriticalError: Xid=48 on Device=GPU-0a1b; marking device as unhealthy.'
  - log: 'ERROR health check failed: XID error 95 on GPU 3'
  - log: 'Unable to determine the device handle for GPU 0000:3B:00.0: GPU is lost.  Reboot the system to recover this GPU'
  - log: 'Unable to determine the device handle for GPU0000:3B:00.0: Unknown Error'
  - log: 'RuntimeError: CUDA error: uncorrectable ECC error encountered'
  - log: 'RuntimeError: CUDA error: uncorrectable NVLink error detected during the execution'
  - log: 'RuntimeError: CUDA error: Invalid access of peer GPU memory over nvlink or a hardware error'
near_misses:
  - 'NVRM: Xid (PCI:0000:3b:00): 13, Graphics SM Warp Exception on (GPC 0, TPC 1, SM 0): Out Of Range Address'
  - 'NVRM: Xid (PCI:0000:3b:00): 45, pid=5120, Ch 00000010'
  - '| GPU  Name        Persistence-M| Bus-Id        Disp.A | Volatile Uncorr. ECC |'
