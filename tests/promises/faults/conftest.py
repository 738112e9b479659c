import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def open_folder():
    """Unlike `tmp_path`, it lets in the user that Postgres runs as under root."""
    with tempfile.TemporaryDirectory(prefix="whydown-faults-") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)
