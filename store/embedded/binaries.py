"""Finds Postgres's programs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from store.database.connection import StoreError
from store.database.schema import OLDEST_POSTGRES

_USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
)


def find_binaries(wanted: int | None = None, folder: Path | None = None) -> Path:
    """Gives the folder of the `wanted` major version, or else of the newest. `folder` is the only one to look in."""
    versions = {version: place for place in ([folder] if folder else _places()) if (version := _version(place))}
    usable = [version for version in versions if version >= OLDEST_POSTGRES and wanted in (None, version)]
    if usable:
        return versions[max(usable)]
    found = f"found only version {', '.join(map(str, sorted(versions)))}" if versions else "found none"
    need = f"the data was written by Postgres {wanted}" if wanted else f"it needs Postgres {OLDEST_POSTGRES} or newer"
    raise StoreError(
        f"whydown cannot run its own database: {need}, and it {found}{f' in {folder}' if folder else ''}. Install it:\n"
        f"  Debian, Ubuntu:  sudo apt install postgresql{f'-{wanted}' if wanted else ''}\n"
        f"  Homebrew:        brew install postgresql@{wanted or 17}\n"
        f"  conda-forge:     conda install -c conda-forge postgresql{f'={wanted}' if wanted else ''}\n"
        "Or set WHYDOWN_POSTGRES_BIN to the folder that holds initdb, or WHYDOWN_DATABASE_URL to a server."
    )


def _places() -> list[Path]:
    places = [place for pattern in _USUAL_PLACES for place in Path("/").glob(pattern)]
    # The Makefile installs conda-forge's build inside the environment.
    places += [Path(sys.prefix, "postgres", "bin"), Path(os.environ.get("CONDA_PREFIX", sys.prefix), "bin")]
    return places + ([Path(on_path).resolve().parent] if (on_path := shutil.which("initdb")) else [])


def _version(folder: Path) -> int | None:
    if not (folder / "initdb").is_file():
        return None
    try:
        printed = subprocess.run([folder / "postgres", "--version"], capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    return int(found[1]) if (found := re.search(r"\) (\d+)", printed)) else None
