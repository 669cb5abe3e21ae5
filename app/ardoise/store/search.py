"""The text that searches are matched against."""

import unicodedata
from collections.abc import Iterable

_MARKS = str.maketrans("’‘ʼ", "'''", "*`")


def fold(text: str) -> str:
    """Without case, accents, apostrophe style, emphasis or TeX's braces around a decimal comma."""
    letters = unicodedata.normalize("NFKD", text.replace("{,}", ",").translate(_MARKS).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def search_text(texts: Iterable[str]) -> str:
    return fold("\n".join(texts))
