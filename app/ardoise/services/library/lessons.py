"""A deck's lesson, and the passage of it that explains a card."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy.orm import Session

from ardoise.errors import NotFoundError
from ardoise.services.core import decks
from ardoise.services.core.learners import Learner
from ardoise.services.library import pictures
from ardoise.store.database import Database
from ardoise.store.decks import Origin, passages_in
from ardoise.store.tables import CardRow, PassageRow
from ardoise_cards.notes.markup import render
from ardoise_cards.notes.note import field_text


@dataclass(frozen=True)
class PassageLink:
    deck: str
    anchor: str
    title: str
    """The title is HTML."""


@dataclass(frozen=True)
class Lesson:
    deck: decks.Deck
    passages: list[tuple[PassageLink, str]]
    """Each passage comes with its text, as HTML."""
    next_deck: decks.Deck | None


def contents(database: Database, learner: Learner) -> list[tuple[decks.Deck, list[PassageLink]]]:
    with database.reading() as session:
        return [
            (deck, [_link(deck.name, row, learner.language) for row in rows])
            for deck, rows in _lessons(session, learner)
            if not (learner.is_course_away and deck.origin is Origin.COURSE)
        ]


def lesson(database: Database, learner: Learner, name: str) -> Lesson:
    with database.reading() as session:
        lessons = _lessons(session, learner)
    # A card links to its passage by the deck's name, so a name opens every lesson under that name.
    places = [place for place, (deck, _) in enumerate(lessons) if name in (deck.name, deck.path)]
    if not places:
        raise NotFoundError("There is no lesson for this deck.")
    deck, rows = lessons[places[0]][0], [row for place in places for row in lessons[place][1]]
    passages = [(_link(deck.name, row, learner.language), text_of(row, learner.language)) for row in rows]
    return Lesson(deck, passages, next((following for following, _ in lessons[places[0] + 1 :]), None))


def passages_with_text(
    session: Session, cards: Sequence[CardRow], language: str
) -> dict[int, tuple[PassageLink, str]]:
    """The passage that explains each card, with its text, by card id."""
    return {
        card.id: (_link(card.deck.name, row, language), text_of(row, language))
        for card, row in _explained(session, cards)
    }


def passage_of(session: Session, card: CardRow, language: str) -> PassageLink | None:
    return passages_of(session, [card], language).get(card.id)


def passages_of(session: Session, cards: Sequence[CardRow], language: str) -> dict[int, PassageLink]:
    """The passage that explains each card, by card id."""
    return {card.id: _link(card.deck.name, row, language) for card, row in _explained(session, cards)}


def _explained(session: Session, cards: Sequence[CardRow]) -> Iterator[tuple[CardRow, PassageRow]]:
    rows = passages_in(session, list({card.deck_id for card in cards}))
    for card in cards:
        if row := explaining([row for row in rows if row.deck_id == card.deck_id], card.note.tags):
            yield card, row


def explaining(lesson: Collection[PassageRow], tags: Sequence[str]) -> PassageRow | None:
    """The first passage with a note's first tag, else with its second, and so on."""
    return next((row for tag in tags for row in lesson if tag.lower() in map(str.lower, row.tags)), None)


def title_of(passage: PassageRow, language: str) -> str:
    """The title is HTML."""
    return _title_html(field_text(passage.fields, "title", language))


def text_of(passage: PassageRow, language: str) -> str:
    """The text is HTML."""
    return _text_html(field_text(passage.fields, "lesson", language), language)


def _lessons(session: Session, learner: Learner) -> list[tuple[decks.Deck, list[PassageRow]]]:
    visible = decks.visible(session, learner)
    rows = passages_in(session, [deck_id for deck in visible for deck_id in deck.ids])
    return [(deck, own) for deck in visible if (own := [row for row in rows if row.deck_id in deck.ids])]


def _link(deck: str, row: PassageRow, language: str) -> PassageLink:
    return PassageLink(deck, row.anchor, title_of(row, language))


@lru_cache(maxsize=1000)
def _title_html(title: str) -> str:
    return render(title, inline=True)


@lru_cache(maxsize=128)
def _text_html(text: str, language: str) -> str:
    return render(text, illustrate=pictures.in_pages(language))
