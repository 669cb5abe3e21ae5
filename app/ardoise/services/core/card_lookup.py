"""Finding a card that a learner may see."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, TypeVar

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, contains_eager, joinedload

from ardoise.errors import NotFoundError, RefusalError
from ardoise.services.core import decks
from ardoise.services.core.learners import Learner
from ardoise.store import visibility
from ardoise.store.tables import CardRow, NoteRow
from ardoise_cards.notes.note import Kind

_VISIBLE = (
    select(CardRow)
    .join(CardRow.note)
    .options(contains_eager(CardRow.note))
    .where(visibility.of_card(bindparam("user")))
)
_CARD = _VISIBLE.where(CardRow.id == bindparam("card"))
_CARDS = _VISIBLE.where(CardRow.id.in_(bindparam("cards")))
_KINDS = (
    select(CardRow.id, NoteRow.kind)
    .join(CardRow.note)
    .where(visibility.of_card(bindparam("user")), CardRow.id.in_(bindparam("cards")))
)
_WHOLE = (
    select(CardRow)
    .options(joinedload(CardRow.note), joinedload(CardRow.deck))
    .filter_by(id=bindparam("card"))
)
_Found = TypeVar("_Found")


class RatedCard(NamedTuple):
    """All that scheduling needs of a card. A write holds its lock for less time than with a whole row."""

    id: int
    kind: str


def with_note_and_deck(session: Session, card_id: int) -> CardRow:
    """For an id that comes from one of the learner's own rows, so it checks nothing."""
    return session.scalars(_WHOLE, {"card": card_id}).one()


def find_card(session: Session, learner: Learner, card_id: int) -> CardRow:
    return _found(session.scalar(_CARD, {"card": card_id, "user": learner.id}), card_id)


def _found(card: _Found | None, card_id: int) -> _Found:
    if card is None:
        raise NotFoundError("There is no card %(id)s.", id=card_id)
    return card


def visible_cards(session: Session, learner: Learner, card_ids: Sequence[int]) -> dict[int, CardRow]:
    return {card.id: card for card in session.scalars(_CARDS, {"cards": card_ids, "user": learner.id})}


def find_cards(session: Session, learner: Learner, card_ids: Sequence[int]) -> Sequence[CardRow]:
    cards = visible_cards(session, learner, card_ids)
    if missing := set(card_ids).difference(cards):
        raise NotFoundError("There is no card %(id)s.", id=min(missing))
    return list(cards.values())


def rated_cards(session: Session, learner: Learner, card_ids: Sequence[int]) -> dict[int, RatedCard]:
    rows = session.connection().execute(_KINDS, {"cards": card_ids, "user": learner.id})
    return {card_id: RatedCard(card_id, kind) for card_id, kind in rows}


def find_rated_card(session: Session, learner: Learner, card_id: int) -> RatedCard:
    return as_rated(rated_cards(session, learner, [card_id]).get(card_id), card_id)


def as_rated(found: RatedCard | None, card_id: int) -> RatedCard:
    """Refuses a card that was not found, or that takes no rating."""
    card = _found(found, card_id)
    if card.kind == Kind.EXERCISE:
        raise RefusalError("An exercise is marked by the server: send its answers, not a rating.")
    return card


def require_cards(session: Session, learner: Learner, card_ids: Sequence[int]) -> None:
    is_visible = visibility.of_card(learner.id)
    found = session.scalars(select(CardRow.id).join(CardRow.note).where(CardRow.id.in_(card_ids), is_visible))
    if missing := set(card_ids).difference(found):
        raise NotFoundError("There is no card %(id)s.", id=min(missing))


def cards_of_notes(
    session: Session, learner: Learner, note_ids: Collection[int], kinds: Collection[Kind]
) -> list[CardRow]:
    """The learner's cards, suspended or not, for those of the notes that are of one of these kinds."""
    query = (
        select(CardRow)
        .options(joinedload(CardRow.note), joinedload(CardRow.deck))
        .where(CardRow.note_id.in_(note_ids), CardRow.retired_at.is_(None))
    )
    visible = decks.names(session, learner)
    return [card for card in session.scalars(query) if card.note.kind in kinds and card.deck_id in visible]
