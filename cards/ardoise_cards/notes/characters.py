"""Two functions of the standard library, made safe for a stranger's text."""

import html
import re
import unicodedata

_HEAP_OF_MARKS = re.compile(r"[^\w\0-\xff]{100}")
_LONG_CODE = re.compile(r"&#([0-9]{10,})")


def composed(text: str) -> str:
    """In NFC; but a heap of accents is left as it is, since sorting them takes quadratic time."""
    return text if not text.isascii() and _HEAP_OF_MARKS.search(text) else unicodedata.normalize("NFC", text)


def unescape(text: str) -> str:
    """Python refuses to read a number of thousands of digits. Nine are already beyond Unicode."""
    if "&#" in text:
        text = _LONG_CODE.sub(lambda code: "&#0" + code[1].lstrip("0")[:9], text)
    return html.unescape(text)
