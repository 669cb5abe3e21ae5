"""Multiple-choice cards as quiz questions: which ones can be asked, and the question that each becomes."""

from collections.abc import Collection, Iterable
from random import Random
from typing import Any

from sqlalchemy import Select, exists, func, literal_column, select, union_all
from sqlalchemy.orm import Session

from ardoise.services.core import card_lookup, decks
from ardoise.services.core.learners import Learner
from ardoise.store.tables import CardRow, DeckRow, NoteRow, StateRow
from ardoise_cards.notes import lists
from ardoise_cards.notes.note import LANGUAGES, Fields, Kind, field_text
from ardoise_engine import choices
from ardoise_engine.answers.specification import Specification, Typed
from ardoise_engine.question import Mistake, Part, Question
from ardoise_engine.text import Text
from ardoise_messages import Message

KEY_PREFIX = "choice:"
"""The questions of a multiple-choice card are stored under a key that starts with this."""

# The kind is a literal, since a bound parameter would not match the partial index.
_CHOICE_NOTES = select(NoteRow.id).where(NoteRow.kind == literal_column(f"'{Kind.CHOICE}'"))


def counts(session: Session, learner: Learner) -> list[tuple[DeckRow, int]]:
    """The decks that have cards to ask, in teaching order, each with how many it holds itself."""
    columns = select(CardRow.deck_id, func.count().label("cards"), func.min(CardRow.position).label("first"))
    by_deck = _askable(columns, learner).group_by(CardRow.deck_id).subquery()
    query = select(DeckRow, by_deck.c.cards).join(by_deck, by_deck.c.deck_id == DeckRow.id)
    visible = decks.names(session, learner)
    rows = session.execute(query.order_by(by_deck.c.first, DeckRow.id))
    return [(deck, count) for deck, count in rows if deck.id in visible]


def notes_by_card(session: Session, learner: Learner) -> dict[int, int]:
    """The note of each card that can be asked, by the card's id."""
    return dict(session.connection().execute(_askable(select(CardRow.id, CardRow.note_id), learner)).all())


def sample(
    session: Session, learner: Learner, deck_ids: Collection[int], most: int, rng: Random
) -> list[CardRow]:
    """Up to `most` different cards of these decks, in a random order. Only those are read in full."""
    query = _askable(select(CardRow.note_id, CardRow.deck_id), learner).order_by(CardRow.position, CardRow.id)
    inside = set(deck_ids)
    note_ids = [note_id for note_id, deck_id in session.connection().execute(query) if deck_id in inside]
    chosen = rng.sample(note_ids, min(most, len(note_ids)))
    cards = card_lookup.cards_of_notes(session, learner, chosen, [Kind.CHOICE])
    return sorted(cards, key=lambda card: chosen.index(card.note_id))


def title(deck: DeckRow) -> Text:
    """A card has no title. Its deck's groups the cards of one deck in a quiz's results."""
    return Text(
        *(
            Message("%(deck)s: multiple choice", deck=decks.title(deck, language)).text(language)
            for language in LANGUAGES
        )
    )


def question(fields: Fields, key: str, title: Text, seed: int) -> Question:
    """The options are shuffled, as in review, or the right one would be known by its place."""
    french, english = (lists.options(field_text(fields, "choices", language)) for language in LANGUAGES)
    if [each.is_right for each in french] != [each.is_right for each in english]:
        french = english  # An import merges each language by itself, so the two lists may have come apart.
    order = _order(seed, len(french))
    shown = [(french[place], english[place]) for place in order]
    mistakes = [
        Mistake(mistake_name(place), _explanation(fr, en), None, str(index), None, None)
        for index, (place, (fr, en)) in enumerate(zip(order, shown, strict=True))
        if not fr.is_right and (fr.explanation or en.explanation)
    ]
    part = Part(
        id="choice",
        label=Text(*(Message("Answer").text(language) for language in LANGUAGES)),
        expected=Specification(str([fr.is_right for fr, _ in shown].index(True)), "count"),
        step=False,
        cell_labels=(),
        options=tuple(Text(fr.text, en.text) for fr, en in shown),
        guessable=True,
        may_be_zero=False,
        follows=None,
        mistakes=tuple(mistakes),
    )
    solutions = (
        _solution(options, field_text(fields, "extra", language))
        for options, language in zip(zip(*shown, strict=True), LANGUAGES, strict=True)
    )
    return Question(
        family=key,
        seed=seed,
        given={},
        title=title,
        statement=Text(*(field_text(fields, "question", language) for language in LANGUAGES)),
        figure=None,
        parts=(part,),
        hints=(),
        solution=Text(*solutions),
        solution_figure=None,
        is_authored=True,
        is_fixed=True,
    )


def mistake_name(place: int) -> str:
    """A wrong option is named after its place on the card, which is the same for every draw."""
    return f"option {place + 1}"


def wrong_options(asked: Question, answers: Iterable[Typed]) -> list[str]:
    """Names the wrong options among these answers, even those that the card does not explain."""
    [part] = asked.parts
    picked = {index for typed in answers for index in choices.indices_in(typed)} - {part.expected.key}
    order = _order(asked.seed, len(part.options))
    return [mistake_name(place) for index, place in enumerate(order) if str(index) in picked]


def _order(seed: int, count: int) -> list[int]:
    return Random(seed).sample(range(count), count)


def _explanation(french: lists.Option, english: lists.Option) -> Text:
    return Text(french.explanation or english.explanation, english.explanation or french.explanation)


def _solution(options: Collection[lists.Option], extra: str) -> str:
    """The back of the card as Markdown: each option with its verdict and explanation, then Extra."""
    paragraphs = []
    for option in options:
        paragraphs.append(f"{'✓' if option.is_right else '✗'}\u00a0{option.text}")
        if option.explanation:
            paragraphs.append("> " + option.explanation.replace("\n", "\n> "))
    return "\n\n".join([*paragraphs, extra]).strip()


def _askable(columns: Select[*tuple[Any, ...]], learner: Learner) -> Select[*tuple[Any, ...]]:
    """Keeps the learner's own cards and the shared ones, unless they are deleted or suspended."""
    notes = union_all(*(_CHOICE_NOTES.filter_by(owner_id=owner) for owner in (learner.id, None)))
    is_suspended = exists().where(
        StateRow.user_id == learner.id, StateRow.card_id == CardRow.id, StateRow.suspended
    )
    return columns.where(CardRow.note_id.in_(notes), CardRow.retired_at.is_(None), ~is_suspended)
