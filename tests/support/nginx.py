"""A real nginx in front of a server."""

import contextlib
import socket
import subprocess

from tests.support.programs import need
from tests.support.sites import eventually

_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    server {{
        listen 127.0.0.1:{port} {tls};
        location / {{ return 418; }}
        {location}
    }}
}}
"""


@contextlib.contextmanager
def nginx(folder, port, location, certificate=None):
    """Whatever is outside `location` answers 418."""
    need("nginx")
    tls = "ssl; ssl_certificate {}; ssl_certificate_key {}".format(*certificate) if certificate else ""
    (folder / "nginx.conf").write_text(_CONFIGURATION.format(port=port, location=location, tls=tls))
    process = subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"])

    def is_up():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        eventually(is_up)
        yield
    finally:
        process.terminate()
        process.wait()
