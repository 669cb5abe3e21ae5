"""Finding cards."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import contains_eager, joinedload

from ardoise.errors import NotFoundError
from ardoise.services import contents, decks, lessons
from ardoise.services.learners import Learner
from ardoise.store import log
from ardoise.store.database import Database
from ardoise.store.search import fold
from ardoise.store.tables import CardRow, EventRow, NoteRow
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling.state import EventKind


@dataclass(frozen=True)
class FoundCard:
    id: int
    deck: str
    kind: str
    tags: list[str]
    front: str
    back: str
    reviews: int


@dataclass(frozen=True)
class Found:
    total: int
    cards: list[FoundCard]


@dataclass(frozen=True)
class CourseNote:
    deck_title: str
    front: str
    """Empty for a cloze, whose back is the whole text."""
    back: str
    lesson: lessons.PassageLink | None


def find(database: Database, learner: Learner, words: str, limit: int, offset: int = 0) -> Found:
    """Cards whose note holds every word, in either language."""
    reviews = (
        select(func.count())
        .where(EventRow.user_id == learner.id, EventRow.card_id == CardRow.id)
        .where(EventRow.kind == EventKind.REVIEW, log.stands())
        .scalar_subquery()
    )
    with database.reading() as session:
        conditions = [
            CardRow.deck_id.in_(decks.ids_under(session, learner, None)),
            CardRow.retired_at.is_(None),
            *(NoteRow.search_text.contains(word, autoescape=True) for word in set(fold(words).split())),
        ]
        total = session.execute(
            select(func.count(CardRow.id)).join(CardRow.note).where(*conditions)
        ).scalar_one()
        page = (
            select(CardRow, reviews)
            .join(CardRow.note)
            .options(contains_eager(CardRow.note), joinedload(CardRow.deck))
            .where(*conditions)
            .order_by(CardRow.position, CardRow.id)
            .limit(limit)
            .offset(offset)
        )
        cards = []
        for card, count in session.execute(page):
            shown, note = contents.card_faces(session, learner, card), card.note
            cards.append(
                FoundCard(card.id, card.deck.name, note.kind, note.tags, shown.front, shown.back, count)
            )
        return Found(total, cards)


def course_note(database: Database, learner: Learner, note_id: str) -> CourseNote:
    """Also a retired one, since stored questions go on pointing to it."""
    query = (
        select(CardRow)
        .join(CardRow.note)
        .where(NoteRow.owner_id.is_(None), NoteRow.permanent_id == note_id)
        .order_by(CardRow.position)
        .limit(1)
    )
    with database.reading() as session:
        card = session.scalar(query)
        if card is None:
            raise NotFoundError("The course has no card “%(name)s”.", name=note_id)
        shown = contents.card_faces(session, learner, card)
        front = "" if card.note.kind == Kind.CLOZE else shown.front
        lesson = lessons.passage_of(session, card, learner.language)
        return CourseNote(decks.title(card.deck, learner.language), front, shown.back, lesson)
