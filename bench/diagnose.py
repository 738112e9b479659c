"""`whydown diagnose` on a real API server, to which a stand-in for the kubelet serves the logs."""

import json
import shutil
import subprocess
import time
from statistics import median

from bench.figures import show
from bench.load import check, expected_of, make_pods
from bench.rig import WHYDOWN, Rig

_PODS = 50
_LINES = 2000


def diagnose(rig: Rig) -> None:
    from tests.whydown.diagnosing.kubelet import Kubelet, running
    from tests.whydown.watching.control_plane import ControlPlane

    case = f"`diagnose` of {_PODS} pods with {rig.scaled(_LINES):,} lines each, whole process"
    if not shutil.which("kube-apiserver"):
        show(case, "skipped: it needs `kube-apiserver`, `kube-scheduler` and `etcd`")
        return
    (folder := rig.folder / "kubernetes").mkdir()
    kube, pods, seconds = ControlPlane(folder), make_pods(_PODS), []
    try:
        kube.start()
        kubelet = Kubelet(kube)
        for pod in pods:
            pod.now = time.time() - 30  # A server that fell silent long ago with requests in hand would be hung.
            kubelet.run("default", pod.name, running())
            kubelet.log_lines("default", pod.name, pod.lines(rig.scaled(_LINES)))
        for _ in range(rig.rounds + 1):
            started = time.perf_counter()
            answer = subprocess.check_output([*WHYDOWN, "diagnose", "--json", "--kubeconfig", kube.admin])
            seconds.append(time.perf_counter() - started)
            check(json.loads(answer)["incidents"], expected_of(pods))
        kubelet.stop()
    finally:
        kube.stop()
    show(case, f"**{median(seconds[1:]):.1f} s**")
