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


def own_digest(folder: Path | None) -> str:
    """Changes when a file of the user's own causes does. It is empty if there are none."""
    paths = cause_files(folder) if folder else []
    return _digest(paths) if paths else ""


def own_digest_of(catalog: Catalog) -> str:
    """Gives what `own_digest` gave when the catalog was loaded."""
    return catalog.version.partition("+")[2]


def load_catalog(own_causes: Path | None = None) -> Catalog:
    own = own_digest(own_causes)
    built_in, runtimes = cause_files(CORPUS / "causes"), sorted((CORPUS / "runtimes").glob("*.yaml"))
    others = [*sorted((CORPUS / "places").glob("*.yaml")), CORPUS / "remedies.yaml"]
    version = _digest([*built_in, *runtimes, *others, *_CODE]) + (f"+{own}" if own else "")
    path = cache_path("catalog", version.encode())
    with contextlib.suppress(OSError, msgspec.DecodeError):
        return Catalog(msgspec.msgpack.decode(path.read_bytes(), type=schema.Contents), version)

    from classifier.catalog.parsing import parse_files

    contents, problems = parse_files(built_in + (cause_files(own_causes) if own_causes else []), runtimes)
    if own != own_digest(own_causes):
        # A file was saved meanwhile, so these contents must not be cached under this version.
        return load_catalog(own_causes)
    if problems:
        raise CatalogError("\n".join(problems))
    write_cache(path, msgspec.msgpack.encode(contents))
    return Catalog(contents, version)


def _digest(paths: list[Path]) -> str:
    try:
        return hashlib.sha256(b"\0".join(map(Path.read_bytes, paths))).hexdigest()[:12]
    except OSError as error:
        raise CatalogError(f"{error.filename}: {error.strerror}") from None
