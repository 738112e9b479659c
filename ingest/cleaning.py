"""Makes any text fit to store."""

from ingest.limits import MAX_LINE_BYTES, MAX_NAME_CHARS

REPLACEMENT = "\ufffd".encode()
CUT_MARK = b" [cut by whydown]"


def encode(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def clean_lines(text: bytes) -> bytes:
    """Gives valid UTF-8 with no NUL, no CRLF and no over-long line. The number of lines stays the same."""
    if not text.isascii():
        text = text.decode(errors="replace").encode()
    if b"\0" in text:
        text = text.replace(b"\0", REPLACEMENT)
    if b"\r" in text:
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
    if len(text) > MAX_LINE_BYTES:
        text = b"\n".join(_cut(line) for line in text.split(b"\n"))
    return text


def count_lines(text: bytes) -> int:
    """`replace` finds a byte with memchr, which makes this several times as quick as `count`."""
    return len(text) - len(text.replace(b"\n", b""))


def clean_name(value: object) -> str:
    """Gives a pod's name or the like from metadata that may hold anything."""
    if not isinstance(value, str):
        return ""
    name = value[:MAX_NAME_CHARS]
    if not name.isprintable():
        name = "".join(char if char.isprintable() else "\ufffd" for char in name)
    # Several names share an entry of an index, which Postgres limits in bytes.
    return name if name.isascii() else name.encode()[:MAX_NAME_CHARS].decode(errors="ignore")


def _cut(line: bytes) -> bytes:
    if len(line) <= MAX_LINE_BYTES:
        return line
    return line[:MAX_LINE_BYTES].decode(errors="ignore").encode() + CUT_MARK
