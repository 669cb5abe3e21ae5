"""Exporting decks to Anki."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache

from sqlalchemy import select
from sqlalchemy.orm import contains_eager

from ardoise.services import contents, decks, samples
from ardoise.services.learners import Learner
from ardoise.services.pictures import AnkiMedia
from ardoise.store import overlays
from ardoise.store.database import Database
from ardoise.store.overlays import Wording
from ardoise.store.tables import CardRow, NoteRow
from ardoise_cards.exchange.anki.fields import Variant, exercise_fields, text_fields
from ardoise_cards.exchange.anki.package import AnkiCard, AnkiNote, guid, write_package
from ardoise_cards.notes.note import Kind
from ardoise_engine.families import catalogue
from ardoise_engine.question import Question

POOL_SIZE = 20


@dataclass(frozen=True)
class Package:
    content: bytes
    notes: int
    cards: int


def export_anki(database: Database, learner: Learner, deck: str | None, now: datetime) -> Package:
    with database.reading() as session:
        query = (
            select(NoteRow)
            .join(NoteRow.cards)
            .join(CardRow.deck)
            .options(contains_eager(NoteRow.cards).contains_eager(CardRow.deck))
            .where(CardRow.deck_id.in_(decks.ids_under(session, learner, deck)), CardRow.retired_at.is_(None))
            .order_by(CardRow.position)
        )
        rows = [(row, overlays.seen_by(session, learner.id, row)) for row in session.scalars(query).unique()]
    media = AnkiMedia(database, learner)
    notes = [_anki_note(row, seen, learner.language, media) for row, seen in rows]
    return Package(write_package(notes, media.files, now), len(notes), sum(len(note.cards) for note in notes))


def _anki_note(row: NoteRow, seen: Wording, language: str, media: AnkiMedia) -> AnkiNote:
    if row.kind == Kind.EXERCISE:
        family = contents.family_of(row)
        variants = [_variant(question, language) for question in _pool(family)]
        fields = exercise_fields(catalogue()[family].title[language], variants)
    else:
        fields = text_fields(Kind(row.kind), seen.fields, language, media.illustrate)
    return AnkiNote(
        guid=guid(row.namespace, row.permanent_id, row.kind, language),
        kind=row.kind,
        fields=fields,
        tags=seen.tags,
        revised=seen.revised_at,
        cards=[AnkiCard(card.slot, card.deck.name, card.position) for card in row.cards],
    )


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
