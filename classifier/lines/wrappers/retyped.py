"""Undoes what web pages, exports and word processors do to the characters of a log."""

import html
import re

from ingest.colours import strip_pasted_colours

_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
# Only what HTML escapers write. On a whole line, `html.unescape` would also rewrite `&copy=1` in a URL.
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|#0?3[49]|#x2[27]);")
# A row of CloudWatch's CSV, pasted without its header. SageMaker's may end with #015 and the stream's name.
_ROW = re.compile(r'\d{13},(?P<quote>"?)(?P<message>.*?)(?:#015)?(?P=quote)(?:,[\w-]+/i-\w+)?$')


def restore(text: str) -> str:
    if row := _ROW.match(text):
        text = row["message"].replace('""', '"') if row["quote"] else row["message"]
    if not text.isascii():
        text = text.translate(_TYPOGRAPHY)
    if "&" in text:
        text = _ENTITY.sub(lambda found: html.unescape(found[0]), text)
    return strip_pasted_colours(text)
