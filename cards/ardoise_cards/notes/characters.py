"""Normalising and unescaping untrusted text, and the characters that a name may hold."""

import html
import re
import unicodedata

# Control characters, line breaks, direction overrides and non-characters. `str.isprintable` would
# also refuse the joiners and direction marks of emoji, Persian and Hebrew, and emoji newer than Python.
UNFIT_FOR_A_NAME = re.compile(r"[\0-\x1f\x7f-\x9f\u2028\u2029\u202d\u202e\ud800-\udfff\ufeff\ufffe\uffff]")
_LONG_RUN_OF_MARKS = re.compile(r"[^\w\0-\xff]{100}")
_ZERO_WIDTH = re.compile("[\u200b\u2060\ufeff]")
_START_OF_LINE = re.compile(rf"^(?:[^\S\n]|{_ZERO_WIDTH.pattern})++", re.MULTILINE)
_LONG_CODE = re.compile(r"&#([0-9]{10,})")


def composed(text: str) -> str:
    """Normalise to NFC, unless the text has a long run of accents, which takes quadratic time to sort."""
    return (
        text if not text.isascii() and _LONG_RUN_OF_MARKS.search(text) else unicodedata.normalize("NFC", text)
    )


def plain_lines(text: str) -> str:
    """End each line with a line feed, and remove any zero-width space or byte order mark before its text.

    Pasting from a web page or joining files leaves these marks, which would hide what a line begins with.
    """
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not _ZERO_WIDTH.search(text):
        return text
    return _START_OF_LINE.sub(lambda start: _ZERO_WIDTH.sub("", start[0]), text)


def unescape(text: str) -> str:
    """Decode HTML entities. A long numeric one is shortened first, since Python refuses huge numbers."""
    if "&" not in text:
        return text
    return html.unescape(_LONG_CODE.sub(lambda code: "&#0" + code[1].lstrip("0")[:9], text))


def forbidden_in_name(text: str) -> str | None:
    """The first character that no name may hold."""
    found = UNFIT_FOR_A_NAME.search(text)
    return found[0] if found else None


def visible(text: str) -> str:
    """Remove format characters, such as joiners and direction marks, which show nothing themselves."""
    return text if text.isascii() else "".join(sign for sign in text if unicodedata.category(sign) != "Cf")
