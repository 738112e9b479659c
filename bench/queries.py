"""Pages and routes, on a large database."""

import random
import time
from collections.abc import Callable

import psycopg

from bench import wire
from bench.figures import percentile, show
from bench.load import check, expected_of, make_pods
from bench.rig import Rig, Server


def queries(rig: Rig) -> None:
    pods, copies = make_pods(4, workloads=4), rig.scaled(50)
    requests = [wire.request(pod, lines, "msgpack") for pod, lines in wire.batches(pods, 1_000_000)]
    many = make_pods(rig.scaled(10_000), seed=2, workloads=10_000)
    failures = [wire.request(pod, list(pod.lines(30, failing=1)), "msgpack") for pod in many]
    with rig.server() as server:
        server.send(failures, shippers=16)
        for copy in range(copies):
            server.send(requests, f"copy{copy}")
        server.settle()
        check(server.incidents(), expected_of(many))
        check(server.incidents("copy0"), expected_of(pods))
        with psycopg.connect(server.database_url, autocommit=True) as connection:
            connection.execute("VACUUM ANALYZE")  # As autovacuum would have by now.
        large = [incident for copy in range(copies) for incident in server.incidents(f"copy{copy}")]
        positions = [
            server.get(f"incidents/{each['id']}/failures?limit=1")["failures"][0]["position"] for each in large
        ]
        stored = f"{server.lines_stored() / 1e6:.0f} million lines, {len(many) + len(large):,} incidents"
        lists = ["/", "/?sort=count", "/?cause=gpu.out-of-memory", "/?q=memory"]

        def change() -> None:
            server.send([wire.request(many[0], list(many[0].lines(1, failing=1)), "json")])
            server.settle()

        after_change = _p95(server, lists, change)
        show("Incident list, page, first view after a change", f"p95 **{after_change * 1000:.0f} ms**, with {stored}")
        cases = {
            "Incident list, REST, 100 of them": ["/api/v1/incidents?limit=100"],
            "Incident page": [f"/incidents/{incident['id']}" for incident in large],
            "Log context": [f"/api/v1/logs?around={position}&limit=200" for position in positions],
            "Search of a million lines, for text that is not there": [
                f"/api/v1/logs?cluster=copy{copy}&q=no+such+words" for copy in range(copies)
            ],
        }
        for case, paths in cases.items():
            show(case, f"p95 **{_p95(server, paths) * 1000:.0f} ms**, with {stored}")


def _p95(server: Server, paths: list[str], before: Callable[[], None] = lambda: None) -> float:
    server.fetch(paths[0])
    seconds = []
    for path in random.Random(1).choices(paths, k=40):
        before()
        started = time.perf_counter()
        server.fetch(path)
        seconds.append(time.perf_counter() - started)
    return percentile(seconds, 95)
