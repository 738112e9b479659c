id: deps.system-library-too-old
summary: The system's C or C++ library is too old
title: "The system's libraries are too old: {{ needed }} is missing"
depth: 80
across_models: true
meaning: >-
  A binary was built on a newer Linux than the one it runs on, or an old libstdc++ (often conda's) is loaded ahead of
  the system's.
docs: https://gcc.gnu.org/onlinedocs/libstdc++/manual/abi.html
signatures:
  - match: version \\?[`'‘"]?(?P<needed>(?:GLIBCXX|GLIBC|CXXABI|GOMP|GCC)_[\w.]*\w)\\?['’"`]? not found
    unless: '(?:User|Runtime|Import)Warning:'
  - match: 'version (?P<needed>(?:GLIBCXX|GLIBC|CXXABI)_[\w.]*\w) not defined in file'
details:
  - '(?P<loaded>/[\w./+-]+\.so[\d.]*): version .{1,2}(?:GLIBC|CXXABI|GOMP|GCC)'
tables:
  # Each row: an image, then the last part of its newest GLIBC_2.x and GLIBCXX_3.4.x.
  bases:
    - [Ubuntu 20.04, 31, 28]
    - [Ubuntu 22.04, 35, 30]
    - [Ubuntu 24.04, 39, 33]
remedy: |
  {% set column = 1 if needed and needed.startswith('GLIBC_2.') else 2 if needed and needed.startswith('GLIBCXX_3.4.') else 0 -%}
  {% set fits = bases | selectattr(column, 'ge', needed.split('.')[column] | int) | list if column else [] -%}
  {% if column != 1 and loaded and not loaded.startswith(('/lib', '/usr/lib')) -%}
  `{{ loaded }}` is loaded instead of the system's copy. Take its folder out of `LD_LIBRARY_PATH`, or update it. In a conda environment (pack it again for Triton):

  ```sh
  conda install -c conda-forge libstdcxx-ng libgomp
  ```
  {%- else -%}
  Move to a newer base image{% if fits %} ({{ fits[0][0] }} or later has `{{ needed }}`){% endif %}, or rebuild the binary on the image that runs it. Do not upgrade glibc in place.
  {%- endif %}

  To confirm, list the versions that the library offers{% if needed %}; `{{ needed }}` is not among them{% endif %}:

  ```sh
  {{ here.exec }}grep -aoE '(GLIBC|GLIBCXX|CXXABI|GOMP|GCC)_[0-9.]+' {{ loaded or 'LIBRARY' }} | sort -uV
  ```
examples:
  - log: "ImportError: /opt/conda/lib/libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by /opt/tritonserver/backends/python/triton_python_backend_stub)"
    facts: {needed: GLIBCXX_3.4.30, loaded: /opt/conda/lib/libstdc++.so.6}
  - log: 'E0302 10:15:01.000100 1 model_lifecycle.cc:642] "failed to load ''ranker'' version 1: Not found: unable to load shared library: /lib/x86_64-linux-gnu/libc.so.6: version `GLIBC_2.34'' not found (required by /opt/tritonserver/backends/fil/libtriton_fil.so)"'
    facts: {needed: GLIBC_2.34}
  - log: './server: relocation error: ./server: symbol _ZTVNSt7__cxx1115basic_stringbufIcEE, version GLIBCXX_3.4.21 not defined in file libstdc++.so.6 with link time reference'
near_misses:
  - '/bin/bash: /opt/conda/lib/libtinfo.so.6: no version information available (required by /bin/bash)'
  - 'Libc version: glibc-2.35'
