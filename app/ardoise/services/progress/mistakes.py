"""The diagnosed mistakes that a learner makes most, in review, quizzes and practice alike."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import distinct, exists, func, select
from sqlalchemy.orm import Session

from ardoise.services.core.learners import Learner
from ardoise.services.library import choice_cards, exercise_resolver
from ardoise.services.library.exercise_resolver import Exercise
from ardoise.services.questions import homework
from ardoise.services.questions.wording import Writer
from ardoise.store import log
from ardoise.store.tables import AttemptRow, EventRow, QuestionRow
from ardoise.store.tables.exercises import PLACEMENT

_MOST_SHOWN = 5


@dataclass(frozen=True)
class FrequentMistake:
    family: str
    title: str
    name: str
    explanation: str
    """The explanation is HTML."""
    option: str
    """The wrong option that the explanation is about, if it does not name it itself."""
    note: str | None
    """The id of the note that explains the mistake."""
    questions: int
    is_authored: bool


def most_frequent(
    session: Session, learner: Learner, deck: str | None, since: datetime
) -> list[FrequentMistake]:
    """A mistake counts once per question. Open questions are skipped: an explanation may give the answer.

    So are authored exercises that have left the learner's cards, which can no longer be practised.
    """
    questions, latest = func.count(distinct(QuestionRow.id)), func.max(AttemptRow.id)
    was_logged = exists().where(EventRow.question_id == QuestionRow.id)
    query = (
        select(QuestionRow.family, latest, questions)
        .join_from(QuestionRow, AttemptRow, AttemptRow.question_id == QuestionRow.id)
        .where(QuestionRow.user_id == learner.id, QuestionRow.closed_at >= since)
        .where(AttemptRow.mistake.is_not(None), ~was_logged | was_logged.where(log.is_not_undone()))
        # Why a card's option is wrong cannot be understood away from the card.
        .where(~QuestionRow.family.startswith(choice_cards.KEY_PREFIX))
        .where(~QuestionRow.quiz.has(kind=PLACEMENT), homework.is_no_trial())
        .group_by(QuestionRow.family, AttemptRow.mistake)
        .order_by(questions.desc(), latest.desc())
    )
    if deck:
        cards = exercise_resolver.cards(session, learner, deck)
        query = query.where(QuestionRow.family.in_([exercise_resolver.key_of(card.note) for card in cards]))
    rows = session.execute(query).all()
    authored = {key for key, _, _ in rows if exercise_resolver.note_id_in(key)}
    current = exercise_resolver.available(session, learner, authored)
    shown = [row for row in rows if row.family in current or row.family not in authored][:_MOST_SHOWN]
    return [
        _frequent_mistake(session, attempt_id, count, current.get(key), learner.language)
        for key, attempt_id, count in shown
    ]


def _frequent_mistake(
    session: Session, attempt_id: int, questions: int, authored: Exercise | None, language: str
) -> FrequentMistake:
    attempt = session.get_one(AttemptRow, attempt_id)
    # The stored question has the wording, so no family is imported, nor sympy with it.
    question = session.get_one(QuestionRow, attempt.question_id).question
    [part] = [part for part in question.parts if part.id == attempt.part_id]
    mistake = next(mistake for mistake in part.mistakes if mistake.name == attempt.mistake)
    writer = Writer.of(question, language)
    return FrequentMistake(
        question.family,
        (authored or question).title[language],
        mistake.name,
        writer.phrase(mistake.explanation),
        writer.option_of(part, mistake),
        mistake.note,
        questions,
        question.is_authored,
    )
