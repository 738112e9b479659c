"""Sorts a program's errors into its paths, and prints each as its log would."""

import builtins
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec
import yaml

from bench.errors.source import Error, errors_in

_SUFFIXES = (".py", ".cc", ".h", ".java")
_INSTALLED = "/usr/local/lib/python3.12/dist-packages/"
# Triton's statuses, as it prints them and as gRPC names them.
_STATUSES = {
    "INVALID_ARG": ("Invalid argument", "INVALID_ARGUMENT"),
    "NOT_FOUND": ("Not found", "NOT_FOUND"),
    "UNAVAILABLE": ("Unavailable", "UNAVAILABLE"),
    "UNSUPPORTED": ("Unsupported", "UNIMPLEMENTED"),
    "ALREADY_EXISTS": ("Already exists", "ALREADY_EXISTS"),
}


class CodePath(msgspec.Struct, forbid_unknown_fields=True):
    files: str
    callers: list[str] = []


class Form(msgspec.Struct, forbid_unknown_fields=True):
    files: str = ""
    path: str = ""
    prefix: str = ""
    raised: str = ""
    logged: str = ""


class Program(msgspec.Struct, forbid_unknown_fields=True):
    skip: str
    paths: dict[str, CodePath]
    forms: list[Form]


class Listed(NamedTuple):
    error: Error
    path: str


def programs() -> dict[str, Program]:
    return msgspec.convert(yaml.safe_load(Path(__file__).with_name("programs.yaml").read_bytes()), dict[str, Program])


def list_errors(program: Program, folders: list[Path]) -> list[Listed]:
    """A message that several files repeat on one path is listed once."""
    listed: dict[tuple[str, str], Listed] = {}
    for error in _errors_under(folders):
        where = f"{error.file}:{error.function}"
        path = next((name for name, path in program.paths.items() if re.search(path.files, where)), None)
        if path and not re.search(program.skip, where) and not _is_abstract(error):
            listed.setdefault((path, error.message), Listed(error, path))
    return list(listed.values())


def as_logged(program: Program, listed: Listed, *, last_frame_only: bool = False) -> str:
    error = listed.error
    form = next(form for form in program.forms if _fits(form, listed))
    file = PurePosixPath(error.file)
    callers = [] if last_frame_only else program.paths[listed.path].callers
    frames = [(name, 10, function) for name, _, function in (caller.rpartition(":") for caller in callers)]
    frames = [*(frame for frame in frames if frame[0].endswith(file.suffix)), error[:3]]
    template = form.raised if error.kind else form.logged
    if template == "python":
        text = _python_stack(error, frames, has_header=not last_frame_only)
    elif template == "java":
        text = _java_stack(error, frames)
    else:
        status, grpc = _STATUSES.get(error.kind, ("Internal", "INTERNAL"))
        names = {"name": file.name, "module": _module(error.file), "status": status, "grpc": grpc, "newline": "\n"}
        text = template.format(line=error.line, message=error.message, **names)
    return "".join(f"{form.prefix}{line}\n" for line in text.splitlines())


def _errors_under(folders: list[Path]) -> Iterator[Error]:
    for folder in map(Path.resolve, folders):
        for path in sorted(path for path in folder.rglob("*") if path.suffix in _SUFFIXES):
            yield from errors_in(path, path.relative_to(folder.parent).as_posix())


def _is_abstract(error: Error) -> bool:
    """Only someone who extends the program can meet it."""
    return error.kind == "NotImplementedError" and bool(
        re.search(r"(?i)subclass|must implement|overrid", error.message)
    )


def _fits(form: Form, listed: Listed) -> bool:
    error = listed.error
    has_template = bool(form.raised if error.kind else form.logged)
    return has_template and form.path in ("", listed.path) and bool(re.search(form.files, error.file))


def _module(file: str) -> str:
    return str(PurePosixPath(file.rpartition("/java/")[2]).with_suffix("")).replace("/", ".")


def _python_stack(error: Error, frames: list[tuple[str, int, str]], *, has_header: bool) -> str:
    lines = ["Traceback (most recent call last):"] if has_header else []
    for file, line, function in frames:
        lines += [f'  File "{PurePosixPath(_INSTALLED, file)}", line {line}, in {function}', "    ..."]
    # A library's own class is printed with its module. Nearly all keep theirs in one of these two.
    package = error.file.partition("/")[0]
    module = "errors" if package == "huggingface_hub" else "exceptions"
    kind = error.kind if hasattr(builtins, error.kind) else f"{package}.{module}.{error.kind}"
    return "\n".join([*lines, f"{kind}: {error.message}"])


def _java_stack(error: Error, frames: list[tuple[str, int, str]]) -> str:
    lines = [f"\tat {_module(file)}.{name}({PurePosixPath(file).name}:{line})" for file, line, name in frames]
    return "\n".join([f"{_module(error.file).rpartition('.')[0]}.{error.kind}: {error.message}", *reversed(lines)])
