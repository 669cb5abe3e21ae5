"""Exporting decks to Anki."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import islice
from typing import IO

from sqlalchemy import Integer, bindparam, select
from sqlalchemy.orm import Session

from ardoise.errors import RefusalError
from ardoise.services.core import decks
from ardoise.services.core.learners import Learner
from ardoise.services.library import exercise_resolver
from ardoise.services.library.exercise_resolver import Exercise, MissingExercise
from ardoise.services.questions import samples
from ardoise.services.transfer.anki_media import OutgoingMedia
from ardoise.services.transfer.import_job import Advance
from ardoise.store import anki_notes, bulk, log, note_copies, overlays, review_history, sqlite
from ardoise.store.database import Database
from ardoise.store.note_copies import Identity
from ardoise.store.overlays import Wording
from ardoise.store.tables import CardRow, DeckRow, NoteRow, OverlayRow, StateRow
from ardoise_cards.exchange.anki.fields import Variant, exercise_fields, text_fields
from ardoise_cards.exchange.anki.model import AnkiCard, AnkiNote, NoteType, guid
from ardoise_cards.exchange.anki.note_types import NOTE_TYPES, in_order
from ardoise_cards.exchange.anki.writer import write_package
from ardoise_cards.notes.note import Kind
from ardoise_engine.question import Question

POOL_SIZE = 20
_NOTES_AT_ONCE = 1000
_MOST_FAILED_DRAWS = 3
# After this many repeats for each variant found, an exercise is unlikely to have another.
_REPEATS_PER_VARIANT = 6

_IDS = bindparam("ids", expanding=True, type_=Integer)
_NOTES = (
    select(NoteRow.id, NoteRow.kind, NoteRow.namespace, NoteRow.permanent_id, NoteRow.anki_guid)
    .add_columns(NoteRow.note_type_id, NoteRow.media_names, NoteRow.fields, NoteRow.tags, NoteRow.revised_at)
    .where(NoteRow.id.in_(_IDS))
)
_EDITS = (
    select(NoteRow, OverlayRow)
    .join(OverlayRow, OverlayRow.note_id == NoteRow.id)
    .where(OverlayRow.user_id == bindparam("user"))
)

_Card = tuple[int, str, str, int]
"""A card's id, slot, deck name and position."""


@dataclass(frozen=True)
class ExportCounts:
    notes: int
    cards: int


def export(
    database: Database,
    learner: Learner,
    target: IO[bytes],
    deck: str | None,
    now: datetime,
    with_progress: bool = False,
    advance: Advance = lambda _done, _total: None,
) -> ExportCounts:
    sqlite.require_recent()  # A package is a SQLite file, even if the database is PostgreSQL.
    with database.reading() as session:
        swaps = note_copies.identity_swaps(session, learner.id)
        cards, media = _cards(session, learner, deck, swaps), OutgoingMedia(session, learner)
        edited = {
            row.id: overlays.wording(row, own) for row, own in session.execute(_EDITS, {"user": learner.id})
        }
        written = ExportCounts(len(cards), sum(map(len, cards.values())))

        def notes() -> Iterator[AnkiNote]:
            remaining, done = iter(cards.items()), 0
            while batch := dict(islice(remaining, _NOTES_AT_ONCE)):
                yield from _notes(session, learner, batch, media, with_progress, swaps, edited)
                advance(done := done + len(batch), written.notes)

        write_package(target, notes(), written.cards, media.files(), learner.policy, now)
    return written


def _cards(
    session: Session, learner: Learner, deck: str | None, swaps: Mapping[Identity, Identity]
) -> dict[int, list[_Card]]:
    """The cards to export, by note id and in queue order."""
    # A learner's copy of a shared note suspends the original's cards, and is exported in their place.
    suspended = (
        select(CardRow.id, NoteRow.namespace, NoteRow.permanent_id)
        .join(CardRow.note)
        .join(StateRow, StateRow.card_id == CardRow.id)
        .where(StateRow.user_id == learner.id, StateRow.suspended, NoteRow.owner_id.is_(None))
    )
    replaced = {key for key, namespace, name in session.execute(suspended) if (namespace, name) in swaps}
    query = (
        select(CardRow.note_id, CardRow.id, CardRow.slot, DeckRow.name, CardRow.position)
        .join(CardRow.deck)
        .where(CardRow.deck_id.in_(decks.ids_under(session, learner, deck)), CardRow.retired_at.is_(None))
        .order_by(CardRow.position, CardRow.id)
    )
    by_note = defaultdict(list)
    for note_id, card_id, slot, name, position in session.connection().execute(query):
        if card_id not in replaced:
            by_note[note_id].append((card_id, slot, name, position))
    return by_note


def _notes(
    session: Session,
    learner: Learner,
    by_note: Mapping[int, list[_Card]],
    media: OutgoingMedia,
    with_progress: bool,
    swaps: Mapping[Identity, Identity],
    edited: Mapping[int, Wording],
) -> Iterator[AnkiNote]:
    card_ids = [card[0] for cards in by_note.values() for card in cards] if with_progress else []
    states = log.stored_states(session, learner.id, card_ids)
    reviews = review_history.reviews(session, learner.id, card_ids)
    # Loading whole notes would take several times as long as reading these columns.
    rows = {row[0]: row for row in bulk.read(session.connection(), _NOTES, {"ids": list(by_note)})}
    note_types: dict[int, NoteType] = {}
    for note_id, places in by_note.items():
        _, kind, namespace, name, anki_guid, type_id, media_names, fields, tags, revised = rows[note_id]
        if seen := edited.get(note_id):
            fields, tags, revised = fields if anki_guid else seen.fields, seen.tags, seen.revised_at
        cards = [
            AnkiCard(slot, deck, position, states.get(key), reviews.get(key, ()))
            for key, slot, deck, position in places
        ]
        if anki_guid is None:
            if kind == Kind.EXERCISE:
                html = _exercise_html(session.get_one(NoteRow, note_id), learner.language, media)
            else:
                html = text_fields(kind, fields, learner.language, media.illustrate)
            namespace, name = swaps.get((namespace, name), (namespace, name))
            note_guid = guid(namespace, name, kind, learner.language)
            note = AnkiNote(note_guid, NOTE_TYPES[kind], in_order(kind, html), tags, revised, cards)
        else:
            if type_id not in note_types:
                note_types[type_id] = anki_notes.note_type(session, session.get_one(NoteRow, note_id))
            texts = anki_notes.texts(note_types[type_id], fields)
            note = AnkiNote(anki_guid, note_types[type_id], texts, tags, revised, cards)
            media.gather(note, media_names)
        yield note


def _exercise_html(row: NoteRow, language: str, media: OutgoingMedia) -> dict[str, str]:
    exercise = exercise_resolver.resolve(row)
    if isinstance(exercise, MissingExercise):
        title = exercise.key if "family" in row.fields else row.permanent_id
        return exercise_fields(title, [Variant(exercise.message.text(language), "")])
    try:
        variants = [_variant(each, language) for each in _pool(exercise)]
    except RefusalError as error:
        variants = [Variant(error.message.text(language), "")]
    return exercise_fields(exercise.title[language], variants, media.illustrate)


@lru_cache(maxsize=128)
def _pool(exercise: Exercise) -> list[Question]:
    """Distinct questions drawn from the first seeds, so that every export holds the same ones."""
    pool: dict[str, Question] = {}
    failures: list[RefusalError] = []
    last_new = 0
    for seed in range(10 * POOL_SIZE):
        try:
            question = exercise.draw(seed)
        except RefusalError as error:
            failures.append(error)
        else:
            if pool.setdefault(_as_asked(question), question) is question:
                last_new = seed
            is_exhausted = not question.given or seed - last_new > _REPEATS_PER_VARIANT * (len(pool) + 1)
            if question.is_authored and is_exhausted:
                break
        if len(pool) == POOL_SIZE or len(failures) == _MOST_FAILED_DRAWS:
            break
    if not pool:
        raise failures[0]
    return list(pool.values())


def _as_asked(question: Question) -> str:
    """An author may put the drawn values in the labels, the options or the figure alone."""
    if not question.is_authored:
        return question.statement.en
    return samples.front(question, "en") + (question.figure.en if question.figure else "")


def _variant(question: Question, language: str) -> Variant:
    figures = [figure[language] if figure else "" for figure in (question.figure, question.solution_figure)]
    return Variant(samples.front(question, language), samples.back(question, language), *figures)
