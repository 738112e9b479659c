"""Undoes what web pages and word processors do to the characters of a log."""

import re

_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "#34": '"', "#39": "'", "#x27": "'", "apos": "'"}
_ENTITY = re.compile(f"&({'|'.join(_ENTITIES)});")
_COLOUR_WITHOUT_ESCAPE = re.compile(r"(?:\^\[)?\[(?:[0-4]|[39]\d|\d\d?;[\d;]{1,20})m")


def restore(text: str) -> str:
    if not text.isascii():
        text = text.translate(_TYPOGRAPHY)
    if "&" in text:
        text = _ENTITY.sub(lambda found: _ENTITIES[found[1]], text)
    return _COLOUR_WITHOUT_ESCAPE.sub("", text) if "[0m" in text else text
