"""Parts a progress bar from what another writer added to its line. A bar ends with no line feed."""

import re

# tqdm's last field, such as `[00:14<00:09, 2.01it/s]`, or `[00:14, 2.01it/s]` when it knows no total.
_BAR_END = r"\[\d\d:[\d:]{2,8}(?:<[\d:?]{1,10})?, +[\d.?]{1,12} ?(?:[\w ]{1,20}/s|s/\w{1,20})(?:, [^\]]{1,200})?\]"
_GLUED = re.compile(rf"({_BAR_END}) *+(?=\S)")
_IS_BAR = re.compile(rf"{_BAR_END} *$")


def unglue(text: str) -> str:
    return _GLUED.sub("\\1\n", text) if "/s" in text or "s/" in text else text


def is_bar(text: str) -> bool:
    return bool(_IS_BAR.search(text[-300:]))
