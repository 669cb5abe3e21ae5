"""Finding cards."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from math import ceil

from sqlalchemy import ColumnElement, Integer, bindparam, func, select
from sqlalchemy.orm import Session

from ardoise.errors import NotFoundError, RefusalError
from ardoise.services.core import decks, learner_cache
from ardoise.services.core.learners import Learner
from ardoise.services.library import exercise_resolver, lessons, rendering
from ardoise.store import card_states, log, notes, overlays, search, tags
from ardoise.store.card_states import CardState
from ardoise.store.database import Database
from ardoise.store.decks import LIVE, levels
from ardoise.store.tables import CardRow, DeckRow, EventRow, NoteRow, OverlayRow, StateRow
from ardoise.store.tokenizer import tokenize
from ardoise_cards.notes.note import Kind
from ardoise_cards.scheduling.state import EventKind, State

MAX_QUERY_LENGTH = 500
PAGE_SIZE = 25
_MAX_TAGS_OFFERED = 1000

# This statement is built once, because building it takes longer than running it.
_USER = bindparam("user", type_=Integer)
_REVIEWS = (
    select(func.count())
    # The range keeps SQLite off the index by learner and day, which it would read whole for each card.
    .where(EventRow.user_id == _USER, EventRow.card_id == CardRow.id, EventRow.seq > 0)
    .where(EventRow.kind == EventKind.REVIEW, log.is_not_undone())
)
# Only notes and overlays are loaded as objects, which are much slower to make and to read than columns.
_DESCRIBED = (
    select(NoteRow, OverlayRow, _REVIEWS.scalar_subquery().label("review_count"))
    .add_columns(
        CardRow.id, CardRow.slot, CardRow.retired_at, DeckRow.name, DeckRow.title, StateRow.__table__
    )
    .select_from(CardRow)
    .join(CardRow.note)
    .join(CardRow.deck)
    .outerjoin(StateRow, (StateRow.card_id == CardRow.id) & (StateRow.user_id == _USER))
    .outerjoin(OverlayRow, (OverlayRow.note_id == CardRow.note_id) & (OverlayRow.user_id == _USER))
    .where(CardRow.id.in_(bindparam("cards")))
    .order_by(CardRow.position, CardRow.id)
)


@dataclass(frozen=True)
class Filter:
    """A card must match every field that is given."""

    q: str = ""
    deck: str | None = None
    tag: str | None = None
    state: str | None = None


@dataclass(frozen=True)
class FoundCard:
    id: int
    note_id: int
    deck: str
    deck_title: str
    kind: str
    tags: list[str]
    front: str
    back: str
    reviews: int
    is_own: bool
    is_edited: bool
    has_text: bool
    """False for a built-in exercise, which has nothing to edit."""
    schedule: State
    state: CardState
    due_day: date | None


@dataclass(frozen=True)
class SearchResults:
    total: int
    cards: list[FoundCard]


@dataclass(frozen=True)
class Page(SearchResults):
    number: int
    last: int


@dataclass(frozen=True)
class CourseNote:
    deck_title: str
    front: str
    """The front is empty for a cloze note, whose back holds the whole text."""
    back: str
    lesson: lessons.PassageLink | None


def find(
    database: Database, learner: Learner, wanted: Filter, now: datetime, limit: int, offset: int = 0
) -> SearchResults:
    with database.reading() as session:
        conditions = search_conditions(session, learner, wanted, now)
        total, card_ids = _total_and_ids(session, conditions, limit, offset)
        return SearchResults(total, describe(session, learner, card_ids, now))


def page(database: Database, learner: Learner, wanted: Filter, now: datetime, number: int) -> Page:
    """A number past the end gives the last page. That happens when an action has just emptied a page."""
    number = max(1, number)
    found = find(database, learner, wanted, now, PAGE_SIZE, (number - 1) * PAGE_SIZE)
    last = max(1, ceil(found.total / PAGE_SIZE))
    if number > last:
        return page(database, learner, wanted, now, last)
    return Page(found.total, found.cards, number, last)


def tags_in_use(database: Database, learner: Learner) -> list[str]:
    with database.reading() as session:
        return tags.in_use(session, learner.id, _MAX_TAGS_OFFERED)


def search_conditions(
    session: Session, learner: Learner, wanted: Filter, now: datetime
) -> list[ColumnElement[bool]]:
    if len(wanted.q) > MAX_QUERY_LENGTH:
        raise RefusalError("A search holds at most %(most)s characters.", most=MAX_QUERY_LENGTH)
    if wanted.state and wanted.state not in list(CardState):
        raise RefusalError(
            "There is no state named “%(name)s”. The states are: %(names)s.",
            name=wanted.state[:50],
            names=", ".join(CardState),
        )
    state = CardState(wanted.state) if wanted.state else None
    conditions = [card_states.is_in(state, learner.id, learner.policy.day(now))]
    # "+ 0" keeps SQLite off the index of decks, which it would walk whole to check a few matches.
    deck_id = CardRow.deck_id + 0 if wanted.q.strip() or wanted.tag else CardRow.deck_id
    conditions.append(deck_id.in_(decks.listed_ids(session, learner, wanted.deck)))
    if wanted.tag:
        conditions.append(tags.has_tag(learner.id, wanted.tag))
    if wanted.q.strip():
        titles = _family_titles(), _deck_titles(session, learner)
        conditions.append(search.matches_query(session, learner.id, wanted.q, *titles))
    return conditions


@cache
def _family_titles() -> list[search.Title[str]]:
    installed = exercise_resolver.installed().items()
    return [search.Title(key, *tokenize(f"{each.title.fr} {each.title.en}")) for key, each in installed]


@learner_cache.cached
def _deck_titles(session: Session, learner: Learner) -> list[search.Title[int]]:
    """The titles of each deck and of its parents. A level with no title is known by its name."""
    rows = session.connection().execute(LIVE, {"user": learner.id}).all()
    titles = {row.name: " ".join(row.title.values()) for row in rows if row.title}

    def shown(level: str) -> str:
        return titles.get(level, level.rpartition("::")[2])

    return [search.Title(row.id, *tokenize(" ".join(map(shown, levels(row.name))))) for row in rows]


def ids(session: Session, conditions: Sequence[ColumnElement[bool]], limit: int) -> Sequence[int]:
    query = select(CardRow.id).where(*conditions).order_by(CardRow.position, CardRow.id)
    return session.scalars(query.limit(limit)).all()


def describe(session: Session, learner: Learner, card_ids: Sequence[int], now: datetime) -> list[FoundCard]:
    """Loads all the cards in one query, and returns them in teaching order."""
    cards, today = [], learner.policy.day(now)
    found = session.execute(_DESCRIBED, {"user": learner.id, "cards": card_ids})
    for card in found:
        note, overlay = card[:2]
        wording, schedule = overlays.wording(note, overlay), log.state_in(card if card.phase else None)
        shown = rendering.note_faces(session, learner, note, card.slot, card.name, wording)
        cards.append(
            FoundCard(
                id=card.id,
                note_id=note.id,
                deck=card.name,
                deck_title=decks.title(card, learner.language),
                kind=note.kind,
                tags=wording.tags,
                front=shown.front,
                back=shown.back,
                reviews=card.review_count,
                is_own=note.owner_id is not None,
                is_edited=wording.is_edited,
                has_text=note.kind != Kind.EXERCISE or "family" not in wording.fields,
                schedule=schedule,
                state=card_states.classify(card, schedule, today),
                due_day=due_day(learner, schedule),
            )
        )
    return cards


def due_day(learner: Learner, schedule: State) -> date | None:
    return learner.policy.day(schedule.due_at) if schedule.due_at else schedule.due_day


def course_note(database: Database, learner: Learner, note_id: str, exercise: str = "") -> CourseNote:
    """The note that explains a mistake. `exercise` is the key of the exercise that links to it.

    A retired note of the course is found too, because stored questions may still refer to it.
    """
    with database.reading() as session:
        origin = notes.visible_to(learner.id).filter_by(id=exercise_resolver.note_id_in(exercise))
        linking = session.scalar(origin) if exercise else None
        note = notes.linked(session, learner.id, notes.homes_of_links(linking) if linking else [], note_id)
        if note is None and exercise:
            raise NotFoundError("The card “%(name)s” is no longer among your cards.", name=note_id)
        if note is None:
            raise NotFoundError("The course has no card “%(name)s”.", name=note_id)
        card = notes.first_card(note)
        shown = rendering.card_faces(session, learner, card)
        front = "" if card.note.kind == Kind.CLOZE else shown.front
        lesson = lessons.passage_of(session, card, learner.language)
        return CourseNote(decks.title(card.deck, learner.language), front, shown.back, lesson)


def _total_and_ids(
    session: Session, conditions: Sequence[ColumnElement[bool]], limit: int, offset: int
) -> tuple[int, Sequence[int]]:
    """The number of matches and one page of their ids, from a single run of the search."""
    found = select(CardRow.id, CardRow.position).where(*conditions).cte("found")
    total = select(func.count()).select_from(found)
    query = select(found.c.id, total.scalar_subquery().label("total")).order_by(found.c.position, found.c.id)
    rows = session.connection().execute(query.limit(limit).offset(offset)).all()
    if rows:
        return rows[0].total, [row.id for row in rows]
    has_no_match = offset == 0 and limit > 0
    return 0 if has_no_match else session.execute(total).scalar_one(), []
