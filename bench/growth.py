"""How time and memory grow when one thing is ten times as much."""

from pathlib import Path

from bench import wire
from bench.bulk import timed_ingest
from bench.figures import show
from bench.load import expected_of, make_pods
from bench.rig import Rig, run_scan
from bench.scans import write_log
from classifier.catalog import load_catalog

_CAUSE = """
id: own.cause-{n}
summary: Trouble {n}
depth: 70
meaning: Made up for a benchmark.
remedy: None.
signatures:
"""


def growth(rig: Rig) -> None:
    lines = rig.scaled(400_000)
    base = {"lines": lines, "pods": 20, "workloads": 20, "padding": 0}
    once = _serve(rig, **base)
    many_pods = _serve(rig, **base | {"pods": 200})
    comparisons = {
        "lines": (once, _serve(rig, **base | {"lines": 10 * lines})),
        "pods": (once, many_pods),
        "incidents": (many_pods, _serve(rig, **base | {"pods": 200, "workloads": 200})),
        "line length": (once, _serve(rig, **base | {"padding": 1350})),
        "causes": (once, _serve(rig, **base, causes=_more_causes(rig.folder / "causes"))),
    }
    for name, (small, large) in comparisons.items():
        memory = f"server {small[1]:.0f} → {large[1]:.0f} MB, worker {small[2]:.0f} → {large[2]:.0f} MB"
        show(f"Server, 10× the {name}", f"{small[0]:.1f} → {large[0]:.1f} s: **{large[0] / small[0]:.1f}×**; {memory}")

    results = []
    for size in (lines * 3 // 2, lines * 15):
        pods, path = make_pods(4), rig.folder / "growth.log"
        write_log(path, pods, size)
        results.append(run_scan(path, expected_of(pods)))
        path.unlink()
    (short, little), (long, much) = results
    show("`scan`, 10× the lines", f"{short:.1f} → {long:.1f} s: **{long / short:.1f}×**; {little:.0f} → {much:.0f} MB")


def _serve(rig: Rig, lines: int, pods: int, workloads: int, padding: int, causes: Path | None = None) -> list[float]:
    """Gives the seconds, and the server's and the worker's peak megabytes."""
    senders = make_pods(pods, workloads=workloads, padding=padding)
    # Fluent Bit cuts by bytes, so longer lines come fewer to a request.
    batches = wire.batches(senders, lines, 2000 * 600 // (600 + padding))
    requests = [wire.request(pod, batch, "msgpack") for pod, batch in batches]
    env = {"WHYDOWN_CAUSES_DIR": str(causes or "")}
    with rig.server(**env):
        pass  # The first start compiles the catalog, which later ones find cached.
    with rig.server(**env) as server:
        return [timed_ingest(server, requests, expected_of(senders)), *server.peak_megabytes()]


def _more_causes(folder: Path) -> Path:
    folder.mkdir()
    for number, cause in enumerate([*load_catalog().causes.values()] * 9):
        signatures = (
            f"  - match: 'subsystem {number} refused step {step} for (?P<what>\\S+)'\n"
            for step in range(len(cause.signatures) or 1)
        )
        (folder / f"{number}.yaml").write_text(_CAUSE.format(n=number) + "".join(signatures))
    return folder
