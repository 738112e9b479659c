"""The outside programs that some tests need."""

import shutil

import pytest


def need(*programs):
    if missing := [name for name in programs if not shutil.which(name)]:
        pytest.skip(f"not on PATH: {', '.join(missing)}")
