# Requests, as uvicorn, gunicorn, nginx and TorchServe log them. A probe is no request: a hung server answers it too.
traffic:
  answered:
    - 'HTTP/(?<!/health HTTP/)(?<!/healthz HTTP/)(?<!/ready HTTP/)(?<!/readyz HTTP/)(?<!/live HTTP/)(?<!/livez HTTP/)(?<!/ping HTTP/)(?<!/metrics HTTP/)[12](?:\.[01])?\\?" [23]\d\d\b'
  refused:
    - 'HTTP/[12](?:\.[01])?\\?" 4\d\d\b'
  failed:
    - 'HTTP/(?<!/health HTTP/)(?<!/healthz HTTP/)(?<!/ready HTTP/)(?<!/readyz HTTP/)(?<!/live HTTP/)(?<!/livez HTTP/)(?<!/ping HTTP/)(?<!/metrics HTTP/)[12](?:\.[01])?\\?" 5\d\d\b'
chatter:
  - '/(?:healthz?|readyz?|livez?|ping) HTTP/[\d.]+" 5\d\d'
