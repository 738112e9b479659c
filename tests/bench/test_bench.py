"""The benchmarks still run. They check their own incidents and counts; no timing is asserted."""

import subprocess
import sys

import pytest

from tests.support.paths import ROOT


@pytest.mark.usefixtures("postgres_binaries")
def test_the_benchmarks_run_at_a_tiny_size():
    command = [sys.executable, "-m", "bench", "small", "bulk", "history", "--scale", "0.01", "--rounds", "1"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    assert "| `scan` of " in result.stdout
    assert "| Bulk, gzipped msgpack |" in result.stdout
