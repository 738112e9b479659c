# What chats, editors, notebooks and terminal dashboards add to a log that is copied through them.
prefixes:
  # A Markdown quotation, list or code fence
  - match: '>(?: (?!kubectl |docker )|$)'
  - match: '(?:[-*] |`{1,3}|\*\*|")(?=\[?\d{4}-\d\d-\d\d[T ]\d|[IWEF]\d{4} \d\d:|Traceback \(|[\w.]+(?:Error|Exception): |\[?(?:ERROR|WARN|INFO))'
  # An editor's line numbers
  - match: '\s*\d{1,7}[ \t]+(?=\[?\d{4}-\d\d-\d\d[T ]|[IWEF]\d{4} \d\d:)'
  # The file's name, as `grep -r` prints it
  - match: '[\w./-]{1,300}\.(?:log|out|err):(?=\{"|\[?\d{4}-\d\d-\d\d[T ]|[IWEF]\d{4} \d\d:)'
  # pytest's mark on an exception
  - match: 'E {3,}(?=[\w.]+(?:Error|Exception)\b)'
  # The frame of k9s
  - match: '│ (?=\d{4}-\d\d-\d\d[T ]|[IWEF]\d{4} \d\d:|[\[(]\w|[A-Z]{4,8}\b|Traceback \(|\s*File "|[\w.]+: |\s*Warning  )'
