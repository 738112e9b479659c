# Requests, as uvicorn, gunicorn, nginx and Gin log them. A probe or a listing is no request: a hung server answers it too.
# Each method has its own pattern, because `re` skips ahead quickly only to a literal. A port just before the quote is
# urllib3's log of an outbound call, or TorchServe's log, which has its own patterns.
cues:
  - '"(status|status_?code|response_code)": ?"?5\d\d\b'
traffic:
  answered:
    - cue: '(\D |[^ \\])\\?"POST /'
      match: 'POST /(?<="POST /)(?<!\d "POST /)(?<!\d \\"POST /)(?!ping |health )\S*+ HTTP/[\d.]++\\?" [23]\d\d\b'
    - cue: '(\D |[^ \\])\\?"GET /'
      match: 'GET /(?<="GET /)(?<!\d "GET /)(?<!\d \\"GET /)(?!\?|v[12] |(?:[\w.-]+/)*?(?:health|read(?:y|iness)|live|(?:ping|metrics|version|stat(?:s|us)|(?:\w+_)?(?:info|loads?)|docs|openapi|favicon)\b)|(?:v\d/)?models\b)\S+ HTTP/[\d.]+\\?" [23]\d\d\b'
    - cue: '"(PUT|PATCH|DELETE) /'
      match: '"(?<!\d ")(?<!\d \\")(?:PUT|PATCH|DELETE) /\S*+ HTTP/[\d.]++\\?" [23]\d\d\b'
    - cue: '\[GIN\]'
      match: '\[GIN\] [^|\n]*\| [23]\d\d \|[^|\n]*\|[^|\n]*\| POST +\\?"/(?!api/(?:show|pull|push|create|copy|blobs|me)\b)'
    # A JSON record, with its status after its method or before it
    - cue: 'method": ?"POST"'
      match: '"POST"[^\n]*?"(?:status|status_code|statusCode|response_code)": ?"?[23]\d\d\b'
    - cue: 'method": ?"POST"'
      match: '"(?:status|status_code|statusCode|response_code)": ?"?[23]\d\d\b[^\n]*?"POST"'
  refused:
    - cue: '" 4\d\d'
      match: 'POST /(?<="POST /)(?<!\d "POST /)(?<!\d \\"POST /)(?!ping |health )\S*+ HTTP/[\d.]++\\?" 4\d\d\b'
    - cue: '" 4\d\d'
      match: 'GET /(?<="GET /)(?<!\d "GET /)(?<!\d \\"GET /)(?!\?|v[12] |(?:[\w.-]+/)*?(?:health|read(?:y|iness)|live|(?:ping|metrics|version|stat(?:s|us)|(?:\w+_)?(?:info|loads?)|docs|openapi|favicon)\b)|(?:v\d/)?models\b)\S+ HTTP/[\d.]+\\?" 4\d\d\b'
    - cue: '" 4\d\d'
      match: '"(?<!\d ")(?<!\d \\")(?:PUT|PATCH|DELETE) /\S*+ HTTP/[\d.]++\\?" 4\d\d\b'
    - cue: '\| 4\d\d \|'
      match: '\[GIN\] [^|\n]*\| 4\d\d \|[^|\n]*\|[^|\n]*\| POST +\\?"/(?!api/(?:show|pull|push|create|copy|blobs|me)\b)'
    - cue: '(status|code)": ?"?4\d\d'
      match: '"POST"[^\n]*?"(?:status|status_code|statusCode|response_code)": ?"?4\d\d\b'
    - cue: '(status|code)": ?"?4\d\d'
      match: '"(?:status|status_code|statusCode|response_code)": ?"?4\d\d\b[^\n]*?"POST"'
  failed:
    - cue: '" 5\d\d'
      match: 'POST /(?<="POST /)(?<!\d "POST /)(?<!\d \\"POST /)(?!ping |health )\S*+ HTTP/[\d.]++\\?" 5\d\d\b'
    - cue: '" 5\d\d'
      match: 'GET /(?<="GET /)(?<!\d "GET /)(?<!\d \\"GET /)(?!\?|v[12] |(?:[\w.-]+/)*?(?:health|read(?:y|iness)|live|(?:ping|metrics|version|stat(?:s|us)|(?:\w+_)?(?:info|loads?)|docs|openapi|favicon)\b)|(?:v\d/)?models\b)\S+ HTTP/[\d.]+\\?" 5\d\d\b'
    - cue: '" 5\d\d'
      match: '"(?<!\d ")(?<!\d \\")(?:PUT|PATCH|DELETE) /\S*+ HTTP/[\d.]++\\?" 5\d\d\b'
    - cue: '\| 5\d\d \|'
      match: '\[GIN\] [^|\n]*\| 5\d\d \|[^|\n]*\|[^|\n]*\| POST +\\?"/(?!api/(?:show|pull|push|create|copy|blobs|me)\b)'
    - cue: '(status|code)": ?"?5\d\d'
      match: '"POST"[^\n]*?"(?:status|status_code|statusCode|response_code)": ?"?5\d\d\b'
    - cue: '(status|code)": ?"?5\d\d'
      match: '"(?:status|status_code|statusCode|response_code)": ?"?5\d\d\b[^\n]*?"POST"'
chatter:
  - '/(?:health\w*|read(?:yz?|iness)|live(?:z|ness)?|ping) HTTP/[\d.]+\\?" [45]\d\d'
  - '/metrics/? HTTP/'
