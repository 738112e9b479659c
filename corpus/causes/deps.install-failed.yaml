id: deps.install-failed
summary: Installing the model's requirements failed
title: "Installing {{ requirement }} at start-up failed"
depth: 62
meaning: >-
  The server installs Python packages when it starts or loads a model, and the installer failed. The index may be out
  of reach, or a pin may have no build for this Python, or two pins may conflict.
docs: https://pip.pypa.io/en/stable/topics/dependency-resolution/
signatures:
  - match: 'Could not find a version that satisfies the requirement (?P<requirement>[\w.-]+)'
  - match: 'No matching distribution found for (?P<requirement>[\w.-]+)'
  - match: 'ResolutionImpossible|because these package versions have conflicting dependencies|No solution found when resolving|UnsatisfiableError|ResolvePackageNotFound|PackagesNotFoundError'
    facts: {kind: conflict}
  - match: '(?:Failed building wheel for|Could not build wheels for|Failed to build installable wheels for some pyproject\.toml based projects) \(?(?P<requirement>[\w.-]+)|error: metadata-generation-failed'
    facts: {kind: build}
  - match: 'Could not install packages due to an (?:OS|Environment)Error|Could not open requirements file|ERROR: Invalid requirement|requires a different Python: |is not a supported wheel on this platform|THESE PACKAGES DO NOT MATCH THE HASHES|error: externally-managed-environment'
    depth: 63
  # The servers' own reports, which the installer's message explains if it is shown.
  - match: 'Custom pip package installation failed for(?: model)? (?P<model>[\w.-]*\w)|Virtual environment creation failed for model'
    depth: 50
    any_level: true
  - match: Failed to set ?up runtime environment|runtime_env setup failed|Runtime env setup for app '[^']*' failed
    with: '\b(?:pip|conda|uv|virtualenv)\b'
    depth: 50
  - match: failed to install required packages
    depth: 48
  - match: 'Command ''.{0,200}\bpip3?\b.{0,8}install\b.{0,600}returned non-zero'
    depth: 48
  - match: 'error: subprocess-exited-with-error|error: legacy-install-failure|CondaEnvException|Pip subprocess error'
    depth: 50
    facts: {kind: build}
remedy: |
  {% if kind == 'conflict' -%}
  The pins cannot all be met. Loosen one of those that the installer names.
  {%- elif kind == 'build' -%}
  {% if requirement %}`{{ requirement }}`{% else %}A package{% endif %} has no wheel for this Python, and building it failed. Pin a version that has one, or add `build-essential` and `python3-dev` to the image.
  {%- else -%}
  Likeliest first:

  1. The {{ here.unit }} cannot reach the package index (pip then says `from versions: none`). Allow egress, or set `PIP_INDEX_URL`.
  2. The pinned version{% if requirement %} of `{{ requirement }}`{% endif %} has no build for this Python or platform. A `+cu121` or `+cpu` pin needs PyTorch's own index as `--extra-index-url`.
  3. The requirements file is missing or misspelt, or the install folder is not writable.
  {%- endif %}

  To confirm, and to see the installer's whole message:

  ```sh
  {{ here.exec }}python -m pip install --dry-run -r REQUIREMENTS_FILE
  ```

  Installing the requirements when the image is built removes this failure from start-up.
examples:
  - log: 'ERROR: Could not find a version that satisfies the requirement torch==2.1.0+cu118 (from versions: 2.2.0, 2.2.1)'
    facts: {requirement: torch}
  - log: 'ERROR: No matching distribution found for tensorflow==2.8.0'
  - log: 'ERROR: Cannot install numpy==2.1.0 and scipy==1.10.1 because these package versions have conflicting dependencies.'
  - log: 'ERROR: Could not build wheels for pycocotools, which is required to install pyproject.toml-based projects'
  - log: "ERROR: Could not open requirements file: [Errno 2] No such file or directory: '/opt/ml/model/code/requirements.txt'"
  - log: '2025-03-02T10:15:01,100 [ERROR] main org.pytorch.serve.wlm.ModelManager - Custom pip package installation failed for model ocr:'
  - log: 'ray.exceptions.RuntimeEnvSetupError: Failed to set up runtime environment. Failed to install pip requirements'
  - log: "subprocess.CalledProcessError: Command '['/usr/bin/python3', '-m', 'pip', 'install', '-r', 'requirements.txt']' returned non-zero exit status 1."
  - log: 'error: subprocess-exited-with-error'
near_misses:
  - "ERROR: pip's dependency resolver does not currently take into account all the packages that are installed. This behaviour is the source of the following dependency conflicts."
  - "WARNING: Running pip as the 'root' user can result in broken permissions"
  - 'Successfully installed numpy-1.26.4'
