"""Finds what a failure's own message tells its reader to do."""

import re
from functools import cache, lru_cache

from classifier.catalog.fitting import fitting
from classifier.catalog.templates import inert

_BREAK = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|(?:[Ee]rror|Exception): |\n(?=[A-Z])|\\n")
_REQUIREMENT = re.compile(r"\w[\w.-]*(?:\[[\w,-]+\])?(?:[<>!=~]=?\d[\w.]*,?)*")
_QUOTING = re.compile(r"""^[`'"(]+|[`'")]+(?=[.,:;!?]*$)|(?<==)['"]|(?<=\w)'(?=\w)""")
_MOST_SENTENCES = 3
_LONGEST_SENTENCE = 300
_MOST_CHARS = 4000


@lru_cache(maxsize=1024)
def advice_in(message: str) -> str:
    """Gives those sentences, made inert."""
    wanted, unwanted = _patterns()
    sentences = dict.fromkeys(" ".join(each.split()) for each in _BREAK.split(message[:_MOST_CHARS]))
    advice = [
        each
        for each in sentences
        if len(each) <= _LONGEST_SENTENCE and wanted.search(each) and not unwanted.search(each)
    ]
    return " ".join(" ".join(map(_quoted, each.split())).rstrip(".") + "." for each in advice[:_MOST_SENTENCES])


def _quoted(word: str) -> str:
    """A word is given whole or not at all: with characters dropped, `vllm[audio]` would name another package."""
    word = _QUOTING.sub("", word)
    bare = word.rstrip(".,:;!?")
    end = inert(word[len(bare) :].replace(";", ","))
    if inert(bare) == bare:
        return f"{bare}{end}"
    return f"'{bare}'{end}" if _REQUIREMENT.fullmatch(bare) else "…"


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    advice, flags = fitting().advice, re.IGNORECASE | re.VERBOSE
    return re.compile(advice.match, flags), re.compile(advice.unless, flags)
