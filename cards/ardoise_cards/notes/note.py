"""A note is what an author writes; each of its slots is a card with its own schedule."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from ardoise_cards.notes import cloze

LANGUAGES = ("fr", "en")
ANY_LANGUAGE = "*"

Translations = Mapping[str, str]
Fields = Mapping[str, Translations]


class Kind(StrEnum):
    BASIC = "basic"
    REVERSED = "reversed"
    CLOZE = "cloze"
    CHOICE = "choice"
    CHAIN = "chain"
    EXERCISE = "exercise"
    ANKI = "anki"
    """A note in HTML, whose fields and cards are defined by an Anki note type."""


# The fields of each kind, in the order in which they are written. `extra` may be left out.
# An exercise has only one of its two: the id of a built-in `family`, or an author's own `definition`.
FIELDS_OF = {
    Kind.BASIC: ("question", "answer", "extra"),
    Kind.REVERSED: ("question", "answer", "extra"),
    Kind.CLOZE: ("text", "extra"),
    Kind.CHOICE: ("question", "choices", "extra"),
    Kind.CHAIN: ("question", "chain", "extra"),
    Kind.EXERCISE: ("family", "definition"),
}


@dataclass(frozen=True, slots=True)
class Note:
    id: str
    kind: Kind
    fields: Fields
    """The names are those that `FIELDS_OF` gives for the kind, or those of the Anki note type."""
    tags: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    revised: datetime | None = None


@dataclass(frozen=True)
class Passage:
    """One idea of a deck's lesson. The deck's notes that share a tag with it link to it."""

    id: str
    fields: Fields
    """The fields are `title` and `lesson`."""
    tags: tuple[str, ...] = ()


def in_language(translations: Translations, language: str) -> str:
    """The text in the given language, or else in the only language available."""
    return translations.get(language) or next(iter(translations.values()), "")


def field_text(fields: Fields, name: str, language: str) -> str:
    return in_language(fields.get(name, {}), language)


def read_alike(first: Fields, second: Fields) -> bool:
    """Whether the fields say the same in each language. A shared text equals that text written twice."""
    if first == second:
        return True
    for name in first.keys() | second.keys():
        one, other = first.get(name, {}), second.get(name, {})
        if one != other and any(in_language(one, code) != in_language(other, code) for code in LANGUAGES):
            return False
    return True


def slots(note: Note) -> list[str]:
    return slots_of(note.kind, note.fields)


def slots_of(kind: str, fields: Fields) -> list[str]:
    match kind:
        case Kind.REVERSED:
            return ["forward", "reverse"]
        case Kind.CLOZE:
            return [f"c{number}" for number in cloze.numbers(field_text(fields, "text", ANY_LANGUAGE))]
    return ["forward"]
