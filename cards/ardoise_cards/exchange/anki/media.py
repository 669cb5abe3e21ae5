"""The files that an Anki note shows or plays, by the names that it knows them by."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator, Mapping
from html import unescape
from urllib.parse import unquote

from ardoise_cards.exchange.anki import templates
from ardoise_cards.exchange.anki.model import AnkiNote

SOUND = re.compile(r"\[sound:([^\[\]]{1,500})\]")
LATEX = re.compile(r"\[(latex|\$\$?)\]((?:(?!\[\1\]).)+?)\[/\1\]", re.DOTALL | re.IGNORECASE)
_SOURCE = re.compile(r"""(?<=\ssrc=")[^"<>]+|(?<=\ssrc=')[^'<>]+|(?<=\ssrc=)[^\s"'<>]+""", re.IGNORECASE)
_NAMED = re.compile(rf"{_SOURCE.pattern}|(?<=\[sound:)[^\[\]]{{1,500}}", re.IGNORECASE)
_COMPOSED_NAME = re.compile(r"""(?:src=["']?|\[sound:)[^\s"'<>\]]{0,100}\{\{|\[latex\]|\[\$""", re.IGNORECASE)
_LATEX_WRAPPING = {"latex": "%s", "$": "$%s$", "$$": r"\begin{displaymath}%s\end{displaymath}"}


def spellings(written: str) -> list[str]:
    """Some clients have written names with %20 for a space, and some files really have % in theirs."""
    name = unescape(written)
    return list(dict.fromkeys(unicodedata.normalize("NFC", each) for each in (name, unquote(name))))


def latex_source(found: re.Match[str]) -> str:
    lines = re.sub(r"<br( /)?>|<div>", "\n", found[2], flags=re.IGNORECASE)
    return unescape(templates.without_markup(lines)).replace("\u00a0", " ")


def latex_names(found: re.Match[str]) -> list[str]:
    """Anki names the image that it made of some LaTeX after its source."""
    source = _LATEX_WRAPPING[found[1].lower()] % latex_source(found)
    digest = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()
    return [f"latex-{digest}.svg", f"latex-{digest}.png"]


def names_in(note: AnkiNote) -> Iterator[str]:
    """Every name that the note might mean."""
    texts = [*note.fields, *(side for each in note.note_type.templates for side in (each.front, each.back))]
    if any(map(_COMPOSED_NAME.search, texts)):
        for card in note.cards:
            texts += templates.sides(templates.Card(note.note_type, note.fields, card.slot))
    for text in texts:
        for found in _NAMED.finditer(text):
            yield from spellings(found[0])
        for found in LATEX.finditer(text):
            yield from latex_names(found)


def renamed(html: str, new_names: Mapping[str, str]) -> str:
    def rename(found: re.Match[str]) -> str:
        return next((new_names[name] for name in spellings(found[0]) if name in new_names), found[0])

    return _NAMED.sub(rename, html) if new_names else html
