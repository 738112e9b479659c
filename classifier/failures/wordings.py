"""Says which errors in unknown words are the same error, by giving them one key."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PureWindowsPath

from classifier.failures.depth import is_symptom
from classifier.failures.diagnose import Finding
from classifier.failures.fingerprint_v2 import subject_of, wording_of
from classifier.records import Frame

# Two or three errors that differ in a word may well be two or three troubles.
_LEAST_VARIANTS = 5
_LEAST_WORDS, _MOST_WORDS = 3, 40
_NEAR_LINES = 100


def key_by_wording(findings: list[Finding]) -> None:
    """Takes findings in the order of their lines."""
    unknown = [finding for finding in findings if not finding.cause]
    for finding in unknown:
        if finding.message.cut_short and finding.message.frames:
            finding.core = f"A traceback ends before its exception, in {_place(finding.message.frames[-1])}"
        finding.key = wording_of(finding.core)
    if len({finding.key for finding in unknown}) >= _LEAST_VARIANTS:
        _mask_the_word_that_varies([finding for finding in unknown if _may_vary(finding)])


def _place(frame: Frame) -> str:
    return f"{PureWindowsPath(frame.file).name}, line {frame.line}"


def _may_vary(finding: Finding) -> bool:
    return not finding.message.frames and not is_symptom(finding.depth) and not subject_of(finding.core)


def _mask_the_word_that_varies(findings: list[Finding]) -> None:
    """A word that keeps changing in one place of a message is a value, such as a user's name."""
    by_key: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        by_key[str(finding.key)].append(finding)
    by_template: defaultdict[str, list[str]] = defaultdict(list)
    for key in by_key:
        for template in _templates(key):
            by_template[template].append(key)
    for template, keys in sorted(by_template.items()):
        if len(keys) < _LEAST_VARIANTS:
            continue
        places = sorted((finding.line.index, key) for key in keys for finding in by_key[key])
        indexes, variants = [index for index, _ in places], [key for _, key in places]
        for finding in (finding for key in keys for finding in by_key[key]):
            index = finding.line.index
            near = variants[bisect_left(indexes, index - _NEAR_LINES) : bisect_right(indexes, index + _NEAR_LINES)]
            if len(set(near)) >= _LEAST_VARIANTS:
                finding.key = template


def _templates(wording: str) -> Iterator[str]:
    """Gives it with each word masked in turn, but for the first, which names the kind of error."""
    words = wording.split()
    for at in range(1, len(words)) if _LEAST_WORDS <= len(words) <= _MOST_WORDS else ():
        yield " ".join([*words[:at], "#", *words[at + 1 :]])
