"""Fills a cause's templates in."""

import logging
import re
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import jinja2

log = logging.getLogger(__name__)
# A backslash stays only before a name, as in a Windows path, where it can escape no quote, space or line end.
_UNSAFE = re.compile(r"[^\w .,:/@=+%~^\\-]|\\(?!\\?\.{0,2}\w|\.\.\\\w)")


@cache
def compile_template(source: str, *, strict: bool) -> "jinja2.Template":
    return _environment(strict).from_string(source)


def render(source: str, values: Mapping[str, Any], *, strict: bool = False) -> str | None:
    """Gives None if the template fails, or if it is `strict` and prints a missing value."""
    try:
        return compile_template(source, strict=strict).render(values).strip()
    except Exception as error:  # A user's template may raise anything, and the incident must still show.
        log.debug("a template failed: %r", error)
        return None


def inert(value: Any) -> Any:
    """Removes what a shell, YAML or Markdown would act on: a remedy is made to be pasted."""
    if isinstance(value, list):
        return [inert(item) for item in value]
    return _UNSAFE.sub("", value) if isinstance(value, str) else value


@cache
def _environment(strict: bool) -> "jinja2.Environment":
    from jinja2 import ChainableUndefined
    from jinja2.sandbox import SandboxedEnvironment

    class Unprintable(ChainableUndefined):
        __str__ = ChainableUndefined._fail_with_undefined_error

    return SandboxedEnvironment(undefined=Unprintable if strict else ChainableUndefined)
