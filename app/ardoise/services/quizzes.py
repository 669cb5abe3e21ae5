"""Quizzes: a run of freshly drawn questions, and its results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import cycle, islice
from random import Random

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.errors import NotFoundError, RefusalError
from ardoise.services import browse, decks, exercise_schedule, exercises, question_view
from ardoise.services.learners import Learner
from ardoise.services.question_view import QuestionView
from ardoise.store.database import Database
from ardoise.store.tables import QuestionRow, QuizRow
from ardoise_engine.families import catalogue
from ardoise_engine.marking import Standing

MAX_LENGTH = 50
_DRAWS_FOR_NOVELTY = 5


@dataclass(frozen=True)
class Topic:
    name: str
    title: str


@dataclass(frozen=True)
class Skill:
    family: str
    title: str
    right: int
    asked: int


@dataclass(frozen=True)
class Quiz:
    id: int
    created_at: datetime
    questions: list[QuestionView]

    @property
    def current(self) -> QuestionView | None:
        return next((question for question in self.questions if not question.standing.is_closed), None)

    @property
    def misses(self) -> list[QuestionView]:
        """Finished, but not right first time and unaided."""
        return [q for q in self.questions if q.standing.is_closed and q.standing is not Standing.UNAIDED]

    @property
    def score(self) -> int:
        return sum(question.standing is Standing.UNAIDED for question in self.questions)

    @property
    def skills(self) -> list[Skill]:
        """Weakest first."""
        asked = Counter((q.family, q.title) for q in self.questions if q.standing.is_closed)
        right = Counter(q.family for q in self.questions if q.standing is Standing.UNAIDED)
        skills = [Skill(family, title, right[family], count) for (family, title), count in asked.items()]
        return sorted(skills, key=lambda skill: skill.right / skill.asked)

    @property
    def main_mistake(self) -> str | None:
        named = Counter(mistake for question in self.misses for mistake in question.mistakes)
        return named.most_common(1)[0][0] if named else None


def topics(database: Database, learner: Learner) -> list[Topic]:
    """The decks that hold exercises."""
    with database.reading() as session:
        held = {card.deck.name: card.deck for card in exercise_schedule.exercise_cards(session, learner)}
        return [Topic(name, decks.title(deck, learner.language)) for name, deck in held.items()]


def start(
    database: Database,
    learner: Learner,
    request_id: str,
    length: int,
    now: datetime,
    rng: Random,
    deck: str | None = None,
    families: Sequence[str] = (),
) -> int:
    """On the families named, else on those of the deck, else on all. Returns the quiz's id."""
    if not 1 <= length <= MAX_LENGTH:
        raise RefusalError("A quiz has from 1 to %(most)s questions.", most=MAX_LENGTH)
    for family in families:
        require_family(family)
    if not families:
        with database.reading() as session:
            cards = exercise_schedule.exercise_cards(session, learner, deck)
            families = sorted({browse.family_of(card.note) for card in cards})
    if not families:
        raise RefusalError("The deck “%(name)s” has no exercises. Choose another.", name=deck)
    rows: list[QuestionRow] = []
    for position, family in enumerate(_interleaved(families, length, rng)):
        for _ in range(_DRAWS_FOR_NOVELTY):
            row = exercises.draw(learner, family, now, rng)
            if all(row.content["given"] != other.content["given"] for other in rows):
                break
        row.position = position
        rows.append(row)
    with database.writing() as session:
        quiz = session.scalar(select(QuizRow).filter_by(user_id=learner.id, request_id=request_id))
        quiz = quiz or QuizRow(user_id=learner.id, request_id=request_id, created_at=now, questions=rows)
        session.add(quiz)
    return quiz.id


def redo_misses(
    database: Database, learner: Learner, quiz_id: int, request_id: str, now: datetime, rng: Random
) -> int:
    families = [question.family for question in show(database, learner, quiz_id).misses]
    return start(database, learner, request_id, len(families), now, rng, families=families)


def show(database: Database, learner: Learner, quiz_id: int) -> Quiz:
    with database.reading() as session:
        quiz = _find(session, learner, quiz_id)
        return Quiz(
            quiz.id, quiz.created_at, [question_view.view(row, learner.language) for row in quiz.questions]
        )


def place(database: Database, learner: Learner, quiz_id: int, question_id: int) -> tuple[int, int]:
    """A question's number in its quiz, and the quiz's length."""
    with database.reading() as session:
        query = (
            select(QuestionRow.id)
            .filter_by(user_id=learner.id, quiz_id=quiz_id)
            .order_by(QuestionRow.position)
        )
        ids = session.scalars(query).all()
    return ids.index(question_id) + 1, len(ids)


def unfinished(database: Database, learner: Learner) -> int | None:
    """The latest quiz, if it still has open questions."""
    with database.reading() as session:
        quiz = session.scalar(
            select(QuizRow).filter_by(user_id=learner.id).order_by(QuizRow.id.desc()).limit(1)
        )
        return quiz.id if quiz and any(row.outcome is None for row in quiz.questions) else None


def require_family(family: str) -> None:
    if family not in catalogue():
        raise NotFoundError(
            "There is no family named “%(name)s”. The families are: %(names)s.",
            name=family,
            names=", ".join(catalogue()),
        )


def _find(session: Session, learner: Learner, quiz_id: int) -> QuizRow:
    quiz = session.get(QuizRow, quiz_id)
    if quiz is None or quiz.user_id != learner.id:
        raise NotFoundError("There is no quiz %(id)s.", id=quiz_id)
    return quiz


def _interleaved(families: Sequence[str], length: int, rng: Random) -> list[str]:
    """Equal shares, and never one family twice running if that can be avoided."""
    left = Counter(islice(cycle(rng.sample(families, len(families))), length))
    plan: list[str] = []
    while left:
        others = [family for family in left if plan[-1:] != [family]] or list(left)
        plan.append(max(others, key=lambda family: (left[family], rng.random())))
        left -= Counter(plan[-1:])
    return plan
