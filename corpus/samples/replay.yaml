# Who writes each sample log, and how many minutes before it is loaded. With `restarts`, each time is a new container.
# All of it is hours old, so that loading it pages nobody.
- file: uvicorn-healthy.log
  pods: [speech-5d8f7c9b64-k2xqz, speech-5d8f7c9b64-w7hnp]
  image: registry.example.com/speech:1.8.2
  minutes_ago: [900]
- file: missing-module.log
  pods: [speech-7b6c48d5f9-m4tzl, speech-7b6c48d5f9-r9vdc]
  image: registry.example.com/speech:1.9.0
  minutes_ago: [174, 173.7, 173, 171.6, 169, 164, 159, 154, 149, 144, 139, 134, 129, 124]
  restarts: true
- file: triton-shared-memory.log
  pods: [vision-6486568f56-xrcg2]
  image: nvcr.io/nvidia/tritonserver:24.10-py3
  minutes_ago: [212, 210, 205, 200, 195]
  restarts: true
- file: triton-healthy.log
  pods: [vision-7d9c5b8f44-j3wqp]
  image: nvcr.io/nvidia/tritonserver:24.10-py3
  minutes_ago: [188]
- file: triton-healthy.log
  pods: [ocr-79c5d6b8f4-zq8sw]
  image: nvcr.io/nvidia/tritonserver:24.10-py3
  minutes_ago: [600]
- file: gpu-out-of-memory.log
  pods: [embedder-84f9d7c6b5-h6jwn, embedder-84f9d7c6b5-t2pgx]
  image: registry.example.com/embedder:3.4.1
  minutes_ago: [1130, 1122, 1119, 1101, 820, 812, 806, 801, 797, 780, 771, 420, 402, 395, 391, 388, 380, 371, 140, 131]
- file: rbac-denied.log
  pods: [gpu-scheduler-c7d6f5b48-b5lmr]
  image: registry.k8s.io/kube-scheduler:v1.34.3
  minutes_ago: [561, 546, 531, 516, 501, 486, 471, 456, 441, 426, 411, 396, 381, 366, 351,
    336, 321, 306, 291, 276, 261, 246, 231, 216, 201, 186, 171, 156, 141, 126]
- file: token-expired.log
  pods: [ranker-58c9f6d7b4-n8kfd, search-6f7d9c5b88-v4wqs, recommender-9d4b7f6c55-g7rjt]
  image: registry.example.com/ranking:2.12.0
  minutes_ago: [278, 268, 258, 248, 238, 228, 218, 208, 198, 188, 178, 168, 158, 148, 138, 128]
- file: handler-bug.log
  pods: [translate-66b8d9f7c4-c9xdm]
  image: registry.example.com/translate:0.7.3
  minutes_ago: [1290, 1010, 1004, 940, 655, 512, 507, 330]
- file: uvicorn-healthy.log
  pods: [embedder-84f9d7c6b5-h6jwn, embedder-84f9d7c6b5-t2pgx]
  image: registry.example.com/embedder:3.4.1
  minutes_ago: [1140]
- file: requests-answered.log
  pods: [embedder-84f9d7c6b5-h6jwn, embedder-84f9d7c6b5-t2pgx]
  image: registry.example.com/embedder:3.4.1
  minutes_ago: [138, 136, 134, 132, 129]
- file: requests-answered.log
  pods: [ranker-58c9f6d7b4-n8kfd, search-6f7d9c5b88-v4wqs, recommender-9d4b7f6c55-g7rjt]
  image: registry.example.com/ranking:2.12.0
  minutes_ago: [125]
- file: prompt-too-long.log
  pods: [chat-7f5c8b9d46-p5szk]
  image: vllm/vllm-openai:v0.6.6
  minutes_ago: [1200, 980, 760, 745, 500, 310, 190]
