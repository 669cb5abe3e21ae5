"""What an Anki package holds, whether it is being read or written."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from ardoise_cards.scheduling.state import PastReview, State

_FIRST_SLOTS = ("forward", "reverse")


@dataclass(frozen=True)
class Field:
    name: str
    id: int | None = None


@dataclass(frozen=True)
class Template:
    name: str
    front: str
    back: str
    id: int | None = None


@dataclass(frozen=True)
class NoteType:
    id: int
    name: str
    fields: tuple[Field, ...]
    templates: tuple[Template, ...]
    is_cloze: bool = False
    css: str = ""
    modified: int = 0
    """A Unix time in seconds. Anki takes a type's new styling only if this time has risen."""
    sort_field: int = 0
    latex_header: str = ""
    latex_footer: str = ""
    latex_as_svg: bool = False
    stock_kind: int = 0

    def __hash__(self) -> int:
        """A type is looked up for each note, and hashing all of its parts is slow."""
        return hash((self.id, self.name, self.modified))

    @cached_property
    def digest(self) -> bytes:
        """Stands for the whole type, whose templates and styling are often far longer than a note."""
        return hashlib.sha256(repr(self).encode()).digest()

    def slot(self, ordinal: int) -> str:
        if self.is_cloze:
            return f"c{ordinal + 1}"
        return _FIRST_SLOTS[ordinal] if ordinal < len(_FIRST_SLOTS) else f"t{ordinal + 1}"

    def template(self, slot: str) -> Template | None:
        place = 0 if self.is_cloze else ordinal(slot)
        return self.templates[place] if place < len(self.templates) else None


@dataclass(frozen=True, slots=True)
class AnkiCard:
    slot: str
    deck: str
    position: int
    state: State | None = None
    reviews: Sequence[PastReview] = ()
    has_memory: bool = False
    """Whether the package gave the state's memory, which Anki keeps only while FSRS is on."""


@dataclass(frozen=True, slots=True)
class AnkiNote:
    guid: str
    note_type: NoteType
    fields: Sequence[str]
    """The HTML of each field, in the order of the type's fields."""
    tags: Sequence[str]
    revised: datetime
    """When the text last changed. Using the time of the export would overwrite edits made in Anki."""
    cards: Sequence[AnkiCard]


def ordinal(slot: str) -> int:
    return _FIRST_SLOTS.index(slot) if slot in _FIRST_SLOTS else int(slot[1:]) - 1


def guid(namespace: str, note_id: str, kind: str, language: str) -> str:
    """A note's permanent guid, from which `origin` finds the note again.

    The guid holds the kind because Anki refuses to change a note's type. It holds the language because Anki
    ignores a second note with the same guid.
    """
    return f"ardoise:{namespace}:{note_id}:{kind}:{language}"


def origin(guid: str) -> tuple[str, str] | None:
    """The namespace and id of a note that Ardoise exported."""
    match guid.split(":"):
        case ["ardoise", namespace, note_id, _, _]:
            return namespace, note_id
    return None
