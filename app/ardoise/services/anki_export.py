"""Exporting decks to Anki."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import IO

from sqlalchemy import select
from sqlalchemy.orm import Session, contains_eager

from ardoise.services import contents, decks, samples
from ardoise.services.anki_media import OutgoingMedia
from ardoise.services.import_job import Advance
from ardoise.services.learners import Learner
from ardoise.store import anki_notes, log, overlays
from ardoise.store.database import Database
from ardoise.store.tables import CardRow, EventRow, NoteRow, StateRow
from ardoise_cards.exchange.anki import note_types
from ardoise_cards.exchange.anki.fields import Variant, exercise_fields, text_fields
from ardoise_cards.exchange.anki.model import AnkiCard, AnkiNote, guid
from ardoise_cards.exchange.anki.writer import write_package
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling.state import EventKind, PastReview, Phase, Rating, State
from ardoise_engine.families import catalogue
from ardoise_engine.question import Question

POOL_SIZE = 20


@dataclass(frozen=True)
class Written:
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
) -> Written:
    with database.reading() as session:
        deck_ids = decks.ids_under(session, learner, deck)
        query = (
            select(NoteRow)
            .join(NoteRow.cards)
            .join(CardRow.deck)
            .options(contains_eager(NoteRow.cards).contains_eager(CardRow.deck))
            .where(CardRow.deck_id.in_(deck_ids), CardRow.retired_at.is_(None))
            .order_by(CardRow.position, CardRow.id)
        )
        rows, media, notes = session.scalars(query).unique().all(), OutgoingMedia(session, learner), []
        states = _states(session, learner, deck_ids) if with_progress else {}
        reviews = _reviews(session, learner, deck_ids) if with_progress else {}
        for row in rows:
            cards = [
                AnkiCard(
                    card.slot, card.deck.name, card.position, states.get(card.id), reviews.get(card.id, ())
                )
                for card in row.cards
            ]
            notes.append(_anki_note(session, learner, row, cards, media))
            advance(len(notes), len(rows))
        write_package(target, notes, media.files(), learner.policy, now)
    return Written(len(notes), sum(len(note.cards) for note in notes))


def _anki_note(
    session: Session, learner: Learner, row: NoteRow, cards: list[AnkiCard], media: OutgoingMedia
) -> AnkiNote:
    seen, language = overlays.seen_by(session, learner.id, row), learner.language
    if row.anki_guid is not None:
        own_type = anki_notes.note_type(session, row)
        texts = anki_notes.texts(own_type, row.fields)
        note = AnkiNote(row.anki_guid, own_type, texts, seen.tags, seen.revised_at, cards)
        media.gather(note, row.media_names)
        return note
    if row.kind == Kind.EXERCISE:
        family = contents.family_of(row)
        variants = [_variant(question, language) for question in _pool(family)]
        fields = exercise_fields(catalogue()[family].title[language], variants)
    else:
        fields = text_fields(Kind(row.kind), seen.fields, language, media.illustrate)
    return AnkiNote(
        guid=guid(row.namespace, row.permanent_id, row.kind, language),
        note_type=note_types.NOTE_TYPES[row.kind],
        fields=note_types.in_order(row.kind, fields),
        tags=seen.tags,
        revised=seen.revised_at,
        cards=cards,
    )


def _states(session: Session, learner: Learner, deck_ids: Collection[int]) -> dict[int, State]:
    query = (
        select(StateRow).join(CardRow).where(StateRow.user_id == learner.id, CardRow.deck_id.in_(deck_ids))
    )
    return {
        row.card_id: log.state_in(row) for row in session.scalars(query.execution_options(yield_per=1000))
    }


def _reviews(session: Session, learner: Learner, deck_ids: Collection[int]) -> dict[int, list[PastReview]]:
    names = ("card_id", "kind", "at", "rating", "phase_before", "duration_ms", "state", "anki_figures")
    is_logged = EventRow.kind.in_([EventKind.REVIEW, EventKind.CRAM, EventKind.RESET]) & log.stands()
    query = (
        select(*(getattr(EventRow, name) for name in names))
        .join(CardRow)
        .where(EventRow.user_id == learner.id, CardRow.deck_id.in_(deck_ids), is_logged)
        .order_by(EventRow.card_id, EventRow.seq)
    )
    reviews = defaultdict(list)
    for card_id, kind, at, rating, phase, duration_ms, state, figures in session.execute(query):
        before, after = (Phase(phase), log.state_from(state)) if kind == EventKind.REVIEW else (None, None)
        reviews[card_id].append(
            PastReview(at, rating and Rating(rating), before, duration_ms or 0, after, figures)
        )
    return reviews


@cache
def _pool(family: str) -> list[Question]:
    """From the first seeds, so that every export holds the same different variants."""
    questions = (catalogue()[family].question(seed) for seed in range(10 * POOL_SIZE))
    pool: dict[str, Question] = {}
    for question in questions:
        pool.setdefault(question.statement.en, question)
        if len(pool) == POOL_SIZE:
            break
    return list(pool.values())


def _variant(question: Question, language: str) -> Variant:
    figures = [figure[language] if figure else "" for figure in (question.figure, question.solution_figure)]
    return Variant(samples.front(question, language), samples.back(question, language), *figures)
