"""Cards as spoken questions: which ones can be asked aloud, and the question that each becomes.

Each link is a part with two options, which the learner picks by ticking it or not. So a spoken question is
stored, marked and scored like any other.
"""

import re
from dataclasses import dataclass

from sqlalchemy import and_, func, literal_column, select, union
from sqlalchemy.orm import Session

from ardoise.errors import RefusalError
from ardoise.services.core import decks
from ardoise.services.core.learners import Learner
from ardoise.store import search
from ardoise.store.tables import CardRow, NoteRow, OverlayRow, StateRow
from ardoise_authoring.definition import first_words
from ardoise_cards.notes import lists, spans
from ardoise_cards.notes.note import LANGUAGES, Fields, Kind, field_text
from ardoise_engine.answers.specification import Specification
from ardoise_engine.question import Part, Question
from ardoise_engine.text import Text
from ardoise_messages import Message

KEY_PREFIX = "spoken:"
"""The spoken questions of a card are stored under a key that starts with this."""
KINDS = (Kind.BASIC, Kind.CHAIN)
NOT_SAID, SAID = "0", "1"

_WHY_WORDS = ("why", "pourquoi")
_WHY = re.compile(rf"(?<![^\W_])(?:{'|'.join(_WHY_WORDS)})(?![^\W_])", re.IGNORECASE)
_INTRODUCTION = re.compile(r"\A[^\n]*:\s*\n")
# The kind is a literal, since a bound parameter would not match the partial index.
_CHAIN_NOTES = select(NoteRow.id).where(NoteRow.kind == literal_column(f"'{Kind.CHAIN}'"))
_OPTIONS = (Message("I missed it"), Message("I said it"))


@dataclass(frozen=True)
class SpokenCard:
    note_id: int
    deck_id: int
    is_chain: bool
    is_studied: bool


def is_key(key: str) -> bool:
    return key.startswith(KEY_PREFIX)


def askable(session: Session, learner: Learner) -> list[SpokenCard]:
    """The chains, and the cards whose question asks why, unless they are deleted or suspended.

    The search index finds the notes that hold the word, so no other note is read.
    """
    noted = union(
        *(_CHAIN_NOTES.filter_by(owner_id=owner) for owner in (learner.id, None)),
        search.notes_with_any(session, learner.id, _WHY_WORDS),
    )
    query = (
        select(CardRow.note_id, CardRow.deck_id, NoteRow.kind, NoteRow.fields)
        .add_columns(OverlayRow.fields, StateRow.stability)
        .join(CardRow.note)
        .outerjoin(OverlayRow, and_(OverlayRow.user_id == learner.id, OverlayRow.note_id == CardRow.note_id))
        .outerjoin(StateRow, and_(StateRow.user_id == learner.id, StateRow.card_id == CardRow.id))
        .where(CardRow.note_id.in_(noted), NoteRow.kind.in_(KINDS), CardRow.retired_at.is_(None))
        .where(~func.coalesce(StateRow.suspended, False))
        .order_by(CardRow.position, CardRow.id)
    )
    visible = decks.names(session, learner)
    return [
        SpokenCard(note_id, deck_id, kind == Kind.CHAIN, stability is not None)
        for note_id, deck_id, kind, fields, edited, stability in session.execute(query)
        if deck_id in visible and (kind == Kind.CHAIN or _asks_why(edited or fields))
    ]


def title(fields: Fields) -> Text:
    """A title is plain text, so it leaves out any formula that would show as TeX."""
    questions = (field_text(fields, "question", language) for language in LANGUAGES)
    return Text(*(first_words(_without_long_formulas(question)) for question in questions))


def question(fields: Fields, key: str, seed: int) -> Question:
    answers = [field_text(fields, "chain" if "chain" in fields else "answer", each) for each in LANGUAGES]
    points = [_points(answer) for answer in answers]
    if len(set(map(len, points))) > 1:
        # A tick must mean the same in both languages, and these two lists do not match.
        points = [[answer] for answer in answers]
    options = tuple(Text(*map(option.text, LANGUAGES)) for option in _OPTIONS)
    parts = tuple(
        Part(
            id=f"link{number}",
            label=Text(*link),
            expected=Specification(SAID, "count"),
            step=False,
            cell_labels=(),
            options=options,
            guessable=True,
            may_be_zero=False,
            follows=None,
            mistakes=(),
        )
        for number, link in enumerate(zip(*points, strict=True), 1)
    )
    return Question(
        family=key,
        seed=seed,
        given={},
        title=title(fields),
        statement=Text(*(field_text(fields, "question", language) for language in LANGUAGES)),
        figure=None,
        parts=parts,
        hints=(),
        solution=Text(*(field_text(fields, "extra", language) for language in LANGUAGES)),
        solution_figure=None,
        is_authored=True,
        is_untitled=True,
        is_fixed=True,
        is_spoken=True,
    )


def _without_long_formulas(text: str) -> str:
    for span in reversed([*spans.find_spans(text)]):
        if span.kind != "code" and re.search("[_^{]", span.content):
            text = f"{text[: span.start]}…{text[span.end :]}"
    return text


def _asks_why(fields: Fields) -> bool:
    return any(_WHY.search(spans.prose(text)) for text in fields.get("question", {}).values())


def _points(answer: str) -> list[str]:
    """The items of an answer that is a list, or else the whole answer.

    A line that ends in a colon may introduce the list, and stays with the first item.
    """
    introduction = found[0] if (found := _INTRODUCTION.match(answer)) else ""
    try:
        first, *others = lists.links(answer.removeprefix(introduction))
    except RefusalError:
        return [answer]
    return [introduction + first, *others]
