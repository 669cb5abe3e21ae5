"""Finding one of a learner's stored questions."""

from collections.abc import Sequence
from typing import Any, TypeVar

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, joinedload

from ardoise.errors import NotFoundError
from ardoise.services.core.learners import Learner
from ardoise.store.database import Database
from ardoise.store.tables import AttemptRow, QuestionRow

_Found = TypeVar("_Found")

_QUESTION = (
    select(QuestionRow)
    .filter_by(id=bindparam("question"), user_id=bindparam("user"))
    .options(joinedload(QuestionRow.attempts))
)
_CONTENT = select(QuestionRow.content).filter_by(id=bindparam("question"), user_id=bindparam("user"))
_OPEN = (
    select(QuestionRow)
    .filter_by(user_id=bindparam("user"), outcome=None, replaced_at=None)
    .where(QuestionRow.card_id.in_(bindparam("cards")))
)
_OPEN_WITH_ATTEMPTS = _OPEN.options(joinedload(QuestionRow.attempts))
_OPENED_IN_REVIEW = (
    select(QuestionRow.id)
    .filter_by(user_id=bindparam("user"), outcome=None, replaced_at=None, drawn_from=None)
    .where(QuestionRow.card_id.is_not(None))
)
_ANSWERED = select(AttemptRow.question_id).filter_by(
    user_id=bindparam("user"), request_id=bindparam("request")
)


def find(session: Session, learner: Learner, question_id: int) -> QuestionRow:
    rows = session.scalars(_QUESTION, {"question": question_id, "user": learner.id})
    return _found(rows.unique().one_or_none(), question_id)


def content(database: Database, learner: Learner, question_id: int) -> dict[str, Any]:
    """The stored question, without what the learner has done with it."""
    row = _found(database.first(_CONTENT, question=question_id, user=learner.id), question_id)
    stored: dict[str, Any] = row.content
    return stored


def _found(value: _Found | None, question_id: int) -> _Found:
    if value is None:
        raise NotFoundError("There is no question %(id)s.", id=question_id)
    return value


def open_for_card(session: Session, learner: Learner, card_id: int) -> QuestionRow | None:
    return open_for_cards(session, learner, [card_id]).get(card_id)


def open_for_cards(
    session: Session, learner: Learner, card_ids: Sequence[int], with_attempts: bool = False
) -> dict[int, QuestionRow]:
    rows = session.scalars(
        _OPEN_WITH_ATTEMPTS if with_attempts else _OPEN, {"user": learner.id, "cards": card_ids}
    )
    return {row.card_id: row for row in rows.unique() if row.card_id}


def opened_in_review(session: Session, learner: Learner) -> Sequence[int]:
    """The ids of the unfinished questions that may hold a draft, a hint or a try."""
    return session.connection().scalars(_OPENED_IN_REVIEW, {"user": learner.id}).all()


def answered_by(session: Session, learner: Learner, request_id: str | None) -> int | None:
    """The id of the question that this request already answered, if the request is a retry."""
    return session.connection().scalar(_ANSWERED, {"user": learner.id, "request": request_id})
