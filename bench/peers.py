"""What whydown is compared with."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime

import psycopg

from bench.load import Pod
from bench.wire import Lines


def copy_seconds(url: str, batches: Sequence[tuple[Pod, Lines]]) -> float:
    """Binary COPY of the bare lines: a row each, one index, a commit for each batch. The rows are built beforehand."""
    ids = {pod.name: number for number, (pod, _) in enumerate(batches)}
    rows = [[(ids[pod.name], datetime.fromtimestamp(at, UTC), line) for at, line in lines] for pod, lines in batches]
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("CREATE TABLE lines (run int8, at timestamptz, text text); CREATE INDEX ON lines (run, at)")
        started = time.perf_counter()
        for batch in rows:
            with connection.cursor().copy("COPY lines FROM STDIN (FORMAT binary)") as copy:
                copy.set_types(["int8", "timestamptz", "text"])
                for row in batch:
                    copy.write_row(row)
        return time.perf_counter() - started


def drain_rate(lines: Sequence[str]) -> float:
    """Gives Drain3's lines a second, with its defaults, on lines that are already in memory."""
    # Only `make bench` installs it, and the other cases run without.
    from drain3 import TemplateMiner
    from drain3.template_miner_config import TemplateMinerConfig

    miner = TemplateMiner(config=TemplateMinerConfig())
    started = time.perf_counter()
    for line in lines:
        miner.add_log_message(line)
    return len(lines) / (time.perf_counter() - started)
