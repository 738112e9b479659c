"""Says in words how a container is set up. Of its variables, only the names are read."""

import re
from collections.abc import Iterator, Mapping

from ingest.cleaning import clean_name
from ingest.objects import Object, objects_at, value_at

SHM_PATH = "/dev/shm"
MASKED_ARGUMENTS = "maskedArguments"
"""A field that `whydown watch --arguments` adds to a container. Its `command` and `args` are never read."""
IMAGE, DIGEST, VARIABLES, ARGUMENTS = "image", "image digest", "variables", "arguments"
_SEPARATOR = " | "
_PROBES = ("startup", "liveness", "readiness")
_ESCAPED_BREAK = re.compile(r"\\+[nrt]")


def settings_of(pod: Object, spec: Object) -> dict[str, object]:
    """Gives what remedies quote."""
    return {
        "memory_limit": clean_name(value_at(spec, "resources", "limits", "memory")),
        "shm": _shm(pod, spec),
        "image": clean_name(spec.get("image")),
        "startup_probe": "yes" if isinstance(spec.get("startupProbe"), dict) else "no",
        "probe": _probe(spec.get("livenessProbe")),
    }


def setup_of(pod: Object, spec: Object, status: Object) -> Iterator[str]:
    """Gives what is compared between pods, in parts that become known at different times. `read_setup` reads one."""
    setup = {IMAGE: clean_name(spec.get("image")), f"{SHM_PATH} size": _shm(pod, spec)}
    for bound in ("limit", "request"):
        amounts = value_at(spec, "resources", f"{bound}s")
        for resource, amount in sorted(amounts.items()) if isinstance(amounts, dict) else ():
            setup[f"{clean_name(resource)} {bound}"] = clean_name(str(amount))
    setup |= {f"{kind} probe": _probe(spec.get(f"{kind}Probe"), in_full=True) for kind in _PROBES}
    setup[VARIABLES] = " ".join(sorted({clean_name(each.get("name")) for each in objects_at(spec, "env")}))
    yield _written(setup)
    if digest := re.search(r"sha256:[0-9a-f]+$", clean_name(status.get("imageID"))):
        yield _written({DIGEST: digest[0]})
    if isinstance(arguments := spec.get(MASKED_ARGUMENTS), str):
        yield _written({ARGUMENTS: arguments or "none"})


def read_setup(text: str) -> dict[str, str]:
    return {name: value for name, _, value in (part.partition("=") for part in text.split(_SEPARATOR)) if value}


def _written(setup: Mapping[str, str]) -> str:
    """An escaped line break would make a reader of logs take the rest for lines of their own."""
    parts = (" ".join(_ESCAPED_BREAK.sub(" ", f"{name}={value}").split()) for name, value in setup.items() if value)
    return _SEPARATOR.join(part.replace(_SEPARATOR, "|") for part in parts)


def _shm(pod: Object, spec: Object) -> str:
    mounts = objects_at(spec, "volumeMounts")
    mounted = {clean_name(each.get("name")) for each in mounts if each.get("mountPath") in (SHM_PATH, f"{SHM_PATH}/")}
    volumes = [volume for volume in objects_at(pod, "spec", "volumes") if clean_name(volume.get("name")) in mounted]
    return (clean_name(value_at(volumes[0], "emptyDir", "sizeLimit")) or "unlimited") if volumes else "default"


def _probe(probe: object, *, in_full: bool = False) -> str:
    if not isinstance(probe, dict):
        return ""
    kind = next((key for key in ("tcpSocket", "grpc", "exec") if key in probe), "")
    action = kind or f"http-get {str(value_at(probe, 'httpGet', 'path') or '/').partition('?')[0]}"
    delay, period = probe.get("initialDelaySeconds", 0), probe.get("periodSeconds", 10)
    text = f"{action} delay={delay}s period={period}s failures={probe.get('failureThreshold', 3)}"
    if not in_full:
        return text
    port = value_at(probe, kind or "httpGet", "port")
    return f"{text} timeout={probe.get('timeoutSeconds', 1)}s" + (f" port={port}" if port else "")
