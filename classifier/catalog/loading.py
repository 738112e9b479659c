"""Loads the catalog. Checking its files takes seconds, so the result is cached by their content."""

import contextlib
import hashlib
from pathlib import Path
from typing import TypeVar

import msgspec

import corpus
from classifier.catalog import schema
from classifier.catalog.compiled import Catalog
from ingest.matching import cues
from ingest.matching.sieve import cache_path, write_cache

CORPUS = Path(corpus.__file__).parent
# What is cached depends on these too.
_CODE = (Path(schema.__file__), Path(__file__).with_name("parsing.py"), Path(cues.__file__))
T = TypeVar("T")


class CatalogError(Exception):
    """Says what is wrong with the files, a problem a line, each as `file:line: what`."""


def read_corpus_file(name: str, shape: type[T]) -> T:
    """Reads one of the files beside the causes and runtimes."""
    import yaml

    return msgspec.convert(
        yaml.load((CORPUS / name).read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)), shape
    )


def is_built_in(cause_id: str) -> bool:
    return (CORPUS / "causes" / f"{cause_id}.yaml").is_file()


def cause_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise CatalogError(f"{folder}: no such folder")
    # A mounted ConfigMap keeps a second copy of each file in a hidden folder.
    files = [path for path in folder.rglob("*") if path.suffix in (".yaml", ".yml") and path.is_file()]
    return sorted(path for path in files if not any(part[0] == "." for part in path.relative_to(folder).parts))


def load_catalog(own_causes: Path | None = None) -> Catalog:
    causes = cause_files(CORPUS / "causes") + (cause_files(own_causes) if own_causes else [])
    runtimes = sorted((CORPUS / "runtimes").glob("*.yaml"))
    try:
        sources = [path.read_bytes() for path in (*causes, *runtimes, CORPUS / "remedies.yaml", *_CODE)]
    except OSError as error:
        raise CatalogError(f"{error.filename}: {error.strerror}") from None
    content = b"\0".join(sources)
    version = hashlib.sha256(content).hexdigest()[:12]
    path = cache_path("catalog", version.encode())
    with contextlib.suppress(OSError, msgspec.DecodeError):
        return Catalog(msgspec.msgpack.decode(path.read_bytes(), type=schema.Contents), version)

    from classifier.catalog.parsing import parse_files

    contents, problems = parse_files(causes, runtimes)
    if problems:
        raise CatalogError("\n".join(problems))
    write_cache(path, msgspec.msgpack.encode(contents))
    return Catalog(contents, version)
