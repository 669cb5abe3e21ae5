"""Finding and renaming the media files that an Anki note refers to."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from urllib.parse import unquote

from ardoise_cards.exchange.anki import templates
from ardoise_cards.exchange.anki.model import AnkiNote, NoteType
from ardoise_cards.notes.characters import composed, unescape

LATEX = re.compile(r"\[(latex|\$\$?)\]((?:(?!\[\1\]).)+?)\[/\1\]", re.DOTALL | re.IGNORECASE)
_SOURCE = re.compile(r"""(?<=\ssrc=")[^"<>]+|(?<=\ssrc=')[^'<>]+|(?<=\ssrc=)[^\s"'<>]+""", re.IGNORECASE)
_NAMED = re.compile(rf"{_SOURCE.pattern}|(?<=\[sound:)[^\[\]]{{1,500}}", re.IGNORECASE)
_COMPOSED_NAME = re.compile(r"""(?:src=["']?|\[sound:)[^\s"'<>\]]{0,100}\{\{|\[latex\]|\[\$""", re.IGNORECASE)
# By Anki's convention, the name of a font, a style sheet or a script begins with an underscore.
_SHARED_FILE = re.compile(r"""(?<=["'(])_[^"'()<>{}\n]{1,200}\.\w{2,5}(?=["')])""")
_LATEX_WRAPPING = {"latex": "%s", "$": "$%s$", "$$": r"\begin{displaymath}%s\end{displaymath}"}


def spellings(written: str) -> list[str]:
    """The names that a reference may mean: %20 may stand for a space, or be part of the file's name."""
    name = unescape(written)
    return list(dict.fromkeys(composed(each) for each in (name, unquote(name))))


def latex_source(found: re.Match[str]) -> str:
    lines = re.sub(r"<br( /)?>|<div>", "\n", found[2], flags=re.IGNORECASE)
    return unescape(templates.without_markup(lines)).replace("\u00a0", " ")


def latex_names(found: re.Match[str]) -> list[str]:
    """The possible names of the image that Anki made from some LaTeX. They hold a hash of the source."""
    source = _LATEX_WRAPPING[found[1].lower()] % latex_source(found)
    digest = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()
    return [f"latex-{digest}.svg", f"latex-{digest}.png"]


def names_in(note: AnkiNote) -> Iterator[list[str]]:
    """For each file that the note uses, the names that it might have."""
    in_templates, composes_names = _in_templates(note.note_type)
    yield from in_templates
    texts, whole = list(note.fields), "\n".join(note.fields)
    if composes_names or "[latex]" in whole or "[$" in whole:
        cards = (templates.Card(note.note_type, note.fields, card.slot) for card in note.cards)
        texts += (side for card in cards for side in templates.sides(card))
    for text in texts:
        # Most texts name no file, and the full search is slow to find that out.
        if "[" in text or ("=" in text and "src=" in text.casefold()):
            yield from _names(text)


def renamed(html: str, new_names: Mapping[str, str]) -> str:
    def rename(found: re.Match[str]) -> str:
        return next((new_names[name] for name in spellings(found[0]) if name in new_names), found[0])

    return _NAMED.sub(rename, html) if new_names else html


@lru_cache(maxsize=256)
def _in_templates(note_type: NoteType) -> tuple[list[list[str]], bool]:
    """The files that the templates refer to, and whether the templates build file names from fields."""
    text = "".join(each.front + each.back for each in note_type.templates)
    shared = map(spellings, _SHARED_FILE.findall(text + note_type.css))
    return [*_names(text), *shared], bool(_COMPOSED_NAME.search(text))


def _names(html: str) -> Iterator[list[str]]:
    written = (found[0] for found in _NAMED.finditer(html))
    yield from (spellings(name) for name in written if "{{" not in name and not name.startswith("data:"))
    yield from map(latex_names, LATEX.finditer(html))
