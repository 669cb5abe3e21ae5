"""From a note to what draws its questions. No other service knows the engine's families.

In a quiz, a multiple-choice card is an exercise too, whose draws only shuffle its options.
So is a card that is asked aloud.
"""

import hashlib
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache, partial

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session, joinedload, object_session

from ardoise.errors import ConflictError, NotFoundError
from ardoise.services.core import card_lookup, decks
from ardoise.services.core.learners import Learner
from ardoise.services.library import authored, choice_cards, homework_exercises, spoken_cards
from ardoise.store import notes, overlays
from ardoise.store.database import Database
from ardoise.store.due import EXERCISE_NOTES
from ardoise.store.tables import CardRow, NoteRow
from ardoise_cards.notes.note import ANY_LANGUAGE, Kind, field_text
from ardoise_engine.families import catalogue
from ardoise_engine.question import Question
from ardoise_engine.text import Text
from ardoise_messages import Message

_AUTHORED_KEY = re.compile(r"(?:note|choice|spoken):([0-9]{1,9}):[0-9a-f]{8}")
_KEY_PREFIXES: dict[str, str] = {
    Kind.CHOICE: choice_cards.KEY_PREFIX,
    **dict.fromkeys(spoken_cards.KINDS, spoken_cards.KEY_PREFIX),
}


@dataclass(frozen=True)
class Exercise:
    key: str
    """The key is stored with each question. Weak points, mistakes and exported variants are grouped by it."""
    title: Text
    draw: Callable[[int], Question]
    """Draws a question from a seed. An authored exercise may raise RefusalError."""


@dataclass(frozen=True)
class MissingExercise:
    """A note names a family that this installation does not have, or has a definition that does not read."""

    key: str
    message: Message


@dataclass(frozen=True)
class Topic:
    """A deck that holds exercises."""

    deck: str
    path: str
    title: str
    exercises: dict[str, Exercise]


def key_of(note: NoteRow) -> str:
    """The key that the note names, or else one that belongs to this note alone and outlasts its edits."""
    if "family" in note.fields:
        return field_text(note.fields, "family", "")
    # Undoing an import frees its row ids. The digest keeps another note from inheriting their questions.
    identity = f"{note.owner_id}/{note.namespace}/{note.permanent_id}"
    prefix = _KEY_PREFIXES.get(note.kind, "note:")
    return f"{prefix}{note.id}:{hashlib.sha256(identity.encode()).hexdigest()[:8]}"


def note_id_in(key: str) -> int | None:
    """The id of the note of an authored exercise or a card, or None for a family."""
    found = _AUTHORED_KEY.fullmatch(key)
    return int(found[1]) if found else None


def note_to_edit(database: Database, learner: Learner, key: str) -> int | None:
    """Like `note_id_in`, but None for an exercise from homework, whose note is the teacher's."""
    if (note_id := note_id_in(key)) is None:
        return None
    with database.reading() as session:
        return session.scalar(
            notes.visible_to(learner.id).filter_by(id=note_id).with_only_columns(NoteRow.id)
        )


def is_from_homework(note: NoteRow) -> bool:
    return "family" in note.fields and note_id_in(key_of(note)) is not None


def resolve(note: NoteRow) -> Exercise | MissingExercise:
    """A note that is from homework must still be in its session, where its exercise is looked up."""
    key = key_of(note)
    if is_from_homework(note):
        return _from_homework(note, key)
    if "family" not in note.fields:
        text = field_text(note.fields, "definition", "")
        if isinstance(title := authored.title(text), Message):
            return MissingExercise(key, title)
        return Exercise(key, title, authored.Drawer(key, text))
    missing = Message(
        "The exercise “%(name)s” is not installed. Suspend this card, "
        "or install the version of Ardoise that has it.",
        name=key,
    )
    return installed().get(key) or MissingExercise(key, missing)


def of_choice_card(session: Session, learner: Learner, card: CardRow) -> Exercise:
    """The card is asked in the learner's own wording, if they have edited it."""
    key, title = key_of(card.note), choice_cards.title(card.deck)
    fields = overlays.seen_by(session, learner.id, card.note).fields
    return Exercise(key, title, partial(choice_cards.question, fields, key, title))


def of_spoken_card(session: Session, learner: Learner, card: CardRow) -> Exercise:
    key, fields = key_of(card.note), overlays.seen_by(session, learner.id, card.note).fields
    return Exercise(key, spoken_cards.title(fields), partial(spoken_cards.question, fields, key))


@cache
def installed() -> Mapping[str, Exercise]:
    """Every built-in family, by key. The first call imports numpy and sympy."""
    return {key: Exercise(key, family.title, family.question) for key, family in catalogue().items()}


def by_key(key: str) -> Exercise:
    """A built-in family. `find` knows a learner's authored exercises too."""
    if key not in installed():
        raise NotFoundError(
            "There is no family named “%(name)s”. The families are: %(names)s.",
            name=key,
            names=", ".join(installed()),
        )
    return installed()[key]


def find(session: Session, learner: Learner, key: str) -> Exercise:
    if note_id_in(key) is None:
        return by_key(key)
    card = card_of(session, learner, key)
    if card is None:
        raise NotFoundError("This exercise is no longer among your cards. Choose another.")
    exercise = _of_card(session, learner, card)
    if isinstance(exercise, MissingExercise):
        raise ConflictError(exercise.message)
    return exercise


def available(session: Session, learner: Learner, keys: Collection[str]) -> dict[str, Exercise]:
    """Those of these exercises that the learner can still be asked, by key."""
    of_notes = [key for key in keys if note_id_in(key) is not None]
    found = [_of_card(session, learner, card) for card in cards_of(session, learner, of_notes)]
    families = {key: installed()[key] for key in keys if key not in of_notes and key in installed()}
    return families | {each.key: each for each in found if isinstance(each, Exercise)}


def card_of(session: Session, learner: Learner, key: str) -> CardRow | None:
    """The learner's card for an exercise. If several notes name one family, this is the first."""
    return cards_by_key(session, learner, [key]).get(key)


def cards_by_key(session: Session, learner: Learner, keys: Collection[str]) -> dict[str, CardRow]:
    """Like `card_of`, for several exercises at once."""
    return {key_of(card.note): card for card in reversed(cards_of(session, learner, keys))}


def cards(session: Session, learner: Learner, deck: str | None = None) -> list[CardRow]:
    """The exercise cards of a deck, or of all decks, in teaching order."""
    return _cards(session, learner, deck)


def topics(session: Session, learner: Learner, deck: str | None = None) -> list[Topic]:
    """The topics of a deck, or of all decks, in teaching order. Missing exercises are left out."""
    by_deck: dict[str, Topic] = {}
    for card in cards(session, learner, deck):
        if isinstance(exercise := resolve(card.note), Exercise):
            topic = Topic(
                card.deck.name, decks.path_of(card.deck), decks.title(card.deck, learner.language), {}
            )
            by_deck.setdefault(topic.path, topic).exercises[exercise.key] = exercise
    return list(by_deck.values())


def _from_homework(note: NoteRow, key: str) -> Exercise | MissingExercise:
    session = object_session(note)
    text = session and homework_exercises.definition(session, note.owner_id, key)
    if not text or isinstance(title := authored.title(text), Message):
        return MissingExercise(key, homework_exercises.UNAVAILABLE)
    return Exercise(key, title, homework_exercises.Drawer(key, text))


def _of_card(session: Session, learner: Learner, card: CardRow) -> Exercise | MissingExercise:
    if card.note.kind in spoken_cards.KINDS:
        return of_spoken_card(session, learner, card)
    return of_choice_card(session, learner, card) if card.note.kind == Kind.CHOICE else resolve(card.note)


def cards_of(session: Session, learner: Learner, keys: Collection[str]) -> list[CardRow]:
    """All the learner's cards for these exercises."""
    if not keys:
        return []
    note_ids = [note_id for key in keys if (note_id := note_id_in(key)) is not None]
    is_named = NoteRow.id.in_(note_ids) | NoteRow.fields[("family", ANY_LANGUAGE)].as_string().in_(keys)
    found = _cards(session, learner, None, is_named)
    if any(key.startswith(choice_cards.KEY_PREFIX) for key in keys):
        found += card_lookup.cards_of_notes(session, learner, note_ids, [Kind.CHOICE])
    if any(map(spoken_cards.is_key, keys)):
        found += card_lookup.cards_of_notes(session, learner, note_ids, spoken_cards.KINDS)
    return [card for card in found if key_of(card.note) in keys]


def _cards(
    session: Session, learner: Learner, deck: str | None, *conditions: ColumnElement[bool]
) -> list[CardRow]:
    # Written this way, the condition uses the index of exercises and not that of all the learner's notes.
    is_visible = func.coalesce(NoteRow.owner_id, learner.id) == learner.id
    query = (
        select(CardRow)
        .options(joinedload(CardRow.note), joinedload(CardRow.deck))
        .where(CardRow.note_id.in_(EXERCISE_NOTES.where(is_visible, *conditions)))
        .where(CardRow.retired_at.is_(None))
        .order_by(CardRow.position, CardRow.id)
    )
    deck_ids = set(decks.ids_under(session, learner, deck))
    found = session.scalars(query).all()
    # A learner's edited copy of a shared exercise is asked in place of the original.
    copied = {card.note.copy_of for card in found}
    return [
        card
        for card in found
        if card.deck_id in deck_ids
        and (card.note.owner_id or f"{card.note.namespace}/{card.note.permanent_id}" not in copied)
    ]
