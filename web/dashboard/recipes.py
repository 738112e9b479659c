"""The shippers' configurations from deploy/, with this server's address filled in."""

from typing import NamedTuple
from urllib.parse import urlsplit

from web.dashboard.rendering import HERE

_EXAMPLE_ADDRESS = "http://whydown:8400"
_TLS = "    tls                       On\n    tls.verify_hostname       On\n"
_FROM_SOURCE = "Written from its source, but not run against whydown."
_SHIPPERS = (
    ("Grafana Alloy", "config.alloy", _FROM_SOURCE),
    ("Promtail", "promtail.yaml", _FROM_SOURCE),
    ("Vector", "vector.yaml", _FROM_SOURCE),
    ("Fluentd", "fluentd.conf", "Tested with Fluentd 1.14."),
    ("OpenTelemetry Collector", "otel-collector.yaml", _FROM_SOURCE),
)


class Recipe(NamedTuple):
    shipper: str
    configuration: str
    how_tested: str


def fluent_bit_configuration(address: str) -> str:
    url = urlsplit(address)
    secure = url.scheme == "https"
    text = (HERE / "fluent-bit.conf").read_text("utf-8").replace("WHYDOWN_HOST, WHYDOWN_PORT, ", "")
    if secure:
        text = text.replace("${WHYDOWN_PORT}\n", "${WHYDOWN_PORT}\n" + _TLS)
    port = url.port or (443 if secure else 80)
    text = text.replace(" /api/v1/", f" {url.path.rstrip('/')}/api/v1/")
    return text.replace("${WHYDOWN_HOST}", url.hostname or "").replace("${WHYDOWN_PORT}", str(port))


def fluent_bit_parsers() -> str:
    return (HERE / "fluent-bit-parsers.conf").read_text("utf-8")


def other_recipes(address: str) -> list[Recipe]:
    def filled(file: str) -> str:
        text = (HERE / "shippers" / file).read_text("utf-8").replace(_EXAMPLE_ADDRESS, address)
        return text.replace("host whydown\n", f"host {urlsplit(address).hostname}\n")

    return [Recipe(shipper, filled(file), how_tested) for shipper, file, how_tested in _SHIPPERS]
