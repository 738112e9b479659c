import json
import shutil
import subprocess
import sys

import pytest

from tests.support.paths import ROOT
from tests.support.records import traceback
from tests.support.sites import Server

UV = shutil.which("uv") or shutil.which("uv", path=ROOT / ".tools/uv/bin")


@pytest.mark.skipif(not UV or not (ROOT / ".git").exists(), reason="this needs uv, and a git checkout")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_scan_and_serve_work_outside_the_checkout(source, tmp_path, database_url):
    def uv(*arguments):
        subprocess.run([UV, "--quiet", *arguments], cwd=tmp_path, check=True)

    uv("venv", "--python", sys.executable, "env")
    if source == "wheel":
        uv("build", "--out-dir", "dist", ROOT)
    uv("pip", "install", "--python", "env", next(tmp_path.glob("dist/*.whl"), f"git+{ROOT.as_uri()}"))
    command = [tmp_path / "env/bin/whydown"]
    scanned = subprocess.run(
        [*command, "scan", "--json"], input=traceback(), text=True, capture_output=True, cwd=tmp_path
    )
    assert json.loads(scanned.stdout)["incidents"][0]["cause"]["id"] == "deps.module-missing"
    server = Server(tmp_path / "server.log", {"WHYDOWN_DATABASE_URL": database_url}, command=command).start()
    try:
        assert "Retry_Limit" in server.http.get("/").text
        server.send(traceback())
        (incident,) = server.incidents()
        assert "opencv" in server.http.get(f"/incidents/{incident['id']}").text
    finally:
        server.stop()
