id: network.tls
summary: A certificate or TLS handshake was rejected
title: "TLS to {{ host }} fails"
depth: 68
outbound: true
meaning: >-
  The peer was reached, but no secure connection came about. Most often its certificate is signed by a private CA, or by a
  proxy that inspects traffic, and the image does not trust that CA.
docs: https://requests.readthedocs.io/en/latest/user/advanced/#ssl-cert-verification
signatures:
  - match: 'certificate has expired|certificate is not yet valid|CertificateExpiredException|invalid peer certificate: Expired|InvalidCertificate\(Expired'
    depth: 69
    facts: {problem: expired}
  - match: 'x509: certificate (?:is valid for|is not valid for any names|relies on legacy Common Name)|doesn''t contain any IP SANs|mismatch, certificate is not valid for|No subject alternative (?:DNS )?names? |no alternative certificate subject name matches|NotValidForName'
    depth: 69
    facts: {problem: name}
  - match: 'CERTIFICATE_VERIFY_FAILED|certificate verify failed|certificate signed by unknown authority|PKIX path (?:building|validation) failed|unable to find valid certification path|SSL certificate problem|unable to get local issuer certificate|self.signed certificate in certificate chain|UnknownIssuer'
    facts: {problem: untrusted}
  - match: 'SSL peer certificate or SSH remote key was not OK|Peer certificate cannot be authenticated|Problem with the SSL CA cert|error setting certificate (?:verify locations|file)|Could not find a suitable TLS CA certificate bundle|server certificate verification failed'
    facts: {problem: untrusted}
  - match: 'WRONG_VERSION_NUMBER|wrong version number|server gave HTTP response to HTTPS client|first record does not look like a TLS handshake|NotSslRecordException|Unsupported or unrecognized SSL message'
    facts: {problem: plaintext}
  # "TLS handshake error from" is a server noting a caller's failure, often a scanner or a TCP probe.
  - match: 'SSLHandshakeException|_ALERT_(?:HANDSHAKE_FAILURE|UNKNOWN_CA|BAD_CERTIFICATE|CERTIFICATE_REQUIRED|PROTOCOL_VERSION)|remote error: tls: |tls: failed to verify certificate|SSL connect error|SSL validation failed for|invalid peer certificate'
    depth: 62
  - match: 'EOF occurred in violation of protocol|UNEXPECTED_EOF_WHILE_READING'
    depth: 53
  - match: 'decryption failed or bad record mac|DECRYPTION_FAILED_OR_BAD_RECORD_MAC|tls: bad record MAC|SSL routines:|\[SSL: [A-Z_]+\]|ssl\.SSL\w*Error|exceptions\.SSLError|SSL_ERROR_S(?:SL|YSCALL)|tls: handshake failure|\bx509: |gnutls_handshake\(\) failed'
    depth: 53
    unless: 'TLS handshake error from|while SSL handshaking, client'
  - match: 'Curl returned error code (?:35|60|77)\b'
details:
  - 'Connection(?:Pool)?\(host=\\?''(?P<host>[\w.-]+)\\?'', port=(?P<port>\d+)'
  - '(?:validation failed for |for url \(|(?:Get|Post|Put|Head|Patch) \\?")https://(?P<host>[\w.-]+)(?::(?P<port>\d+))?'
  - 'connect to host (?P<host>[\w.-]+):(?P<port>\d+)'
remedy: |
  {% if problem == 'expired' -%}
  Renew the peer's certificate. If its dates look right, check the node's clock and update the image's `ca-certificates`.
  {%- elif problem == 'name' -%}
  Call the peer by a name that its certificate lists, or reissue it with {% if host %}`{{ host }}`{% else %}this name{% endif %} as a subject alternative name.
  {%- elif problem == 'plaintext' -%}
  That port speaks plain HTTP. Use `http://` or the TLS port. Check `HTTPS_PROXY` too, whose value usually starts with
  `http://`.{% if here.kubernetes %} For KServe's S3 storage, annotate the Secret with `serving.kserve.io/s3-usehttps: "0"`.{% endif %}
  {%- else -%}
  {% if problem != 'untrusted' -%}
  The peer may want a client certificate or another TLS version, or a firewall may be cutting the handshake. If the command
  below shows a private issuer instead:

  {% endif -%}
  Mount a bundle with the issuer's CA and the public ones, and point the clients at it. Do not switch verification off.

  {% set bundle = '/etc/ca/bundle.pem' -%}
  {{ here.env(SSL_CERT_FILE=bundle, REQUESTS_CA_BUNDLE=bundle, AWS_CA_BUNDLE=bundle) }}

  Java ignores these: use `keytool -importcert -cacerts -file ca.pem`. A slim image may lack `ca-certificates` altogether.
  {%- endif %}

  To see what the peer presents:

  ```sh
  {{ here.exec }}openssl s_client -connect {{ host or 'HOST' }}:{{ port or 443 }}
  ```
examples:
  - log: "ssl.SSLCertVerificationError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: certificate has expired (_ssl.c:1006)"
    facts: {problem: expired}
  - log: 'ERROR Get "https://minio.storage:9000/": x509: certificate is valid for minio.example.com, not minio.storage'
    facts: {problem: name, host: minio.storage}
  - log: "requests.exceptions.SSLError: HTTPSConnectionPool(host='huggingface.co', port=443): Max retries exceeded with url: / (Caused by SSLError(SSLCertVerificationError(1, '[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: unable to get local issuer certificate')))"
    facts: {problem: untrusted, host: huggingface.co}
  - log: "ERROR curlCode: 60, SSL peer certificate or SSH remote key was not OK"
  - log: "ssl.SSLError: [SSL: WRONG_VERSION_NUMBER] wrong version number (_ssl.c:1006)"
    facts: {problem: plaintext}
  - log: "javax.net.ssl.SSLHandshakeException: Received fatal alert: handshake_failure"
  - log: "ssl.SSLEOFError: EOF occurred in violation of protocol (_ssl.c:1006)"
  - log: 'ssl.SSLError: [SSL] record layer failure (_ssl.c:2580)'
  - log: 'Curl returned error code 35.'
near_misses:
  - "2025/03/02 10:15:01 http: TLS handshake error from 10.0.0.1:41000: EOF"
  - "InsecureRequestWarning: Unverified HTTPS request is being made to host 'minio.storage'. Adding certificate verification is strongly advised."
