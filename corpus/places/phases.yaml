# What a server was doing when it failed. The first entry that fits decides.
# `frames` is searched in each frame's MODULE:FUNCTION, and `says` in the failure's evidence and symptoms.
- phase: stopping
  frames: '(?:uvicorn/\S+|vllm/\S+|sglang/\S+|starlette/\S+):_?shutdown$|:(?:_run_exitfuncs|_exitfunc)$'
# A request may load an adapter, so the web server's frames come before the loaders'.
- phase: serving
  frames: 'starlette/routing\.py:(?:app$|handle$)|fastapi/routing\.py:(?:app|run_endpoint_function)$|flask/app\.py:dispatch_request|aiohttp/web_protocol|grpc/_server\.py|:handle_request\w*$|\.channelRead0$|ts/service\.py:predict'
  says: 'Failed to process the request|Invoking custom service failed|Exception in ASGI application|InferenceServerException: '
- phase: loading
  frames: ':(?:_?load_model\w*|_?load_weights|_?from_pretrained|load_state_dict|initialize_model|model_fn)$|model\.py:initialize$|\.(?:initModelStore|registerModel)$'
  says: 'failed to load ''|Poll failed for model|^UNAVAILABLE: |Load model failed|Failed to load model|error loading model'
# A start runs the model too, to size its cache and capture graphs.
- phase: starting
  frames: ':(?:profile_run|_dummy_run|determine_available_memory|capture_model|compile_or_warm_up_model|create_engine_config|prepare_server_args|build_async_engine_client\w*|init_app_state|lifespan|startup|init_device)$|(?:engine/core|managers/scheduler)\.py:__init__$|\.startAndWait$'
  says: 'Engine core initialization failed|failed to start|Application startup failed|Worker failed to boot|creating server: '
- phase: serving
  frames: ':(?:run_busy_loop|event_loop_\w+|execute_model|run_engine_loop|predict|inference|generate)$|model\.py:execute$'
