"""Finding the formulas that an import brings and that cannot be typeset, whatever the file's format."""

import re
from functools import cache

from sqlalchemy.orm import Session

from ardoise.store import anki_notes
from ardoise_cards.exchange.anki import formulas, templates
from ardoise_cards.exchange.anki.display import Locator
from ardoise_cards.exchange.messages import Skipped
from ardoise_cards.notes import cloze, maths
from ardoise_cards.notes.note import Fields, Kind
from ardoise_cards.notes.spans import find_spans
from ardoise_messages import Message

_UNREADABLE = Message("This formula cannot be typeset. Its card is imported, and shows the formula’s source.")
_OPENING = re.compile(r"\$|\\[(\[]|\\begin|\[latex]")
_CHARACTERS_QUOTED = 80


class BadFormulas:
    """Each distinct formula is tried once, and listed once, with the first note that holds it."""

    def __init__(self, session: Session, locate: Locator) -> None:
        self._session, self._locate, self._can_be_typeset = session, locate, cache(maths.can_be_typeset)
        self.found: dict[str, Skipped] = {}

    def look_at(self, kind: str, fields: Fields, note_type_id: int | None) -> None:
        if kind == Kind.EXERCISE:  # Its formulas are checked with its numbers, when it is read.
            return
        for tex in self._in_html(fields, note_type_id) if kind == Kind.ANKI else self._in_markdown(fields):
            if tex not in self.found:
                self.found[tex] = Skipped(_quoted(tex, kind, fields), _UNREADABLE)

    def _in_html(self, fields: Fields, note_type_id: int | None) -> list[str]:
        note_type = anki_notes.type_with_id(self._session, note_type_id)
        texts = anki_notes.texts(note_type, fields)
        return formulas.shown_as_source(note_type, texts, self._can_be_typeset, self._locate)

    def _in_markdown(self, fields: Fields) -> list[str]:
        texts = (
            cloze.revealed(text) if name == "text" else text
            for name, field in fields.items()
            for text in field.values()
            if _OPENING.search(text)
        )
        spans = (span for text in texts for span in find_spans(text) if span.kind != "code")
        return [
            each.content for each in spans if not self._can_be_typeset(each.content, each.kind == "display")
        ]


def _quoted(tex: str, kind: str, fields: Fields) -> str:
    first = next((text for field in fields.values() for text in field.values() if text), "")
    first = templates.plain_text(first[:2000]) if kind == Kind.ANKI else first
    formula, words = (" ".join(text.split())[:_CHARACTERS_QUOTED] for text in (tex, first))
    return words if formula in words else f"{words} — {formula}"
