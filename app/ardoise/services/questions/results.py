"""A quiz's results, and the history of quizzes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from sqlalchemy import case, func, select

from ardoise.services.core.learners import Learner
from ardoise.services.library import choice_cards, exercise_resolver, lessons
from ardoise.services.library.lessons import PassageLink
from ardoise.services.questions import hand_in, homework, question_view
from ardoise.services.questions.homework import Homework
from ardoise.services.questions.part_view import PartView
from ardoise.services.questions.question_view import Diagnosis, QuestionView
from ardoise.store.database import Database
from ardoise.store.tables import ItemRow, MarkRow, QuestionRow, QuizRow
from ardoise_engine.answers.verdict import Status
from ardoise_engine.marking import is_begun
from ardoise_engine.standing import Standing


@dataclass(frozen=True)
class Skill:
    title: str
    score: float
    asked: int


@dataclass(frozen=True)
class PastQuiz:
    id: int
    kind: str
    feedback_at_end: bool
    created_at: datetime
    deadline: datetime | None
    finished_at: datetime | None
    length: int
    score: float
    out_of: int
    """The number of questions that have a credit. In old quizzes, a wholly unreadable answer has none."""
    homework: Homework | None


@dataclass(frozen=True)
class Results(PastQuiz):
    questions: list[QuestionView]
    corrections: dict[int, float | None]
    """The marks of closed questions that a teacher overrode, by id. None stands for a dropped question."""
    has_ended: bool
    """Every question is closed, or the attempt is handed in and waits for its marks."""

    @cached_property
    def misses(self) -> list[QuestionView]:
        """The closed questions that were not solved unaided on the first try, lowest credit first."""
        missed = [q for q in self._counted if q.standing.is_closed and q.standing is not Standing.UNAIDED]
        return sorted(missed, key=lambda q: (q.standing is Standing.UNFINISHED, q.credit is None, q.credit))

    @cached_property
    def untried(self) -> list[QuestionView]:
        return [q for q in self._unfinished if not q.credit and not any(is_begun(p.typed) for p in q.parts)]

    @property
    def incomplete(self) -> int:
        return len(self._unfinished) - len(self.untried)

    @property
    def unreadable(self) -> int:
        """How many questions lost marks to a value that could not be read."""

        def is_unreadable(part: PartView) -> bool:
            return not part.step and Status.INVALID in (part.status, *(box.status for box in part.boxes))

        scored = [q for q in self.questions if q.credit is not None and q.credit < 1]
        return sum(any(map(is_unreadable, question.parts)) for question in scored)

    @property
    def _counted(self) -> list[QuestionView]:
        return [q for q in self.questions if self.corrections.get(q.id, 0) is not None]

    @property
    def _unfinished(self) -> list[QuestionView]:
        return [q for q in self._counted if q.standing is Standing.UNFINISHED]

    @property
    def skills(self) -> list[Skill]:
        """The score on each exercise, and on each deck's multiple-choice cards together, weakest first.

        Spoken questions, and those that were not tried, are left out.
        """
        earned: dict[tuple[str, str], list[float]] = {}
        for question in self.questions:
            if question.credit is not None and not question.is_spoken and question not in self.untried:
                key = "" if _is_card(question) else question.family
                earned.setdefault((key, question.title), []).append(question.credit)
        skills = [Skill(title, sum(each), len(each)) for (_, title), each in earned.items()]
        return sorted(skills, key=lambda skill: skill.score / skill.asked)

    @property
    def spoken(self) -> list[QuestionView]:
        """The spoken questions that the learner has ticked, or passed on."""
        return [
            q for q in self.questions if q.is_spoken and (q.missed_links or q.standing is Standing.UNAIDED)
        ]

    @property
    def spoken_score(self) -> float:
        return sum(question.credit or 0 for question in self.spoken)

    @property
    def links_said(self) -> tuple[int, int]:
        """How many links the learner ticked, and out of how many."""
        total = sum(len(question.parts) for question in self.spoken)
        return total - sum(len(question.missed_links) for question in self.spoken), total

    @property
    def main_mistake(self) -> tuple[QuestionView, Diagnosis] | None:
        """The most frequent mistake, and its question. A tie goes to the one that cost the most credit."""
        # Why a card's option is wrong cannot be understood away from the card.
        made = [(q, mistake) for q in self.misses if not _is_card(q) for mistake in q.mistakes]
        times = Counter((q.family, mistake.name) for q, mistake in made)
        return max(made, key=lambda one: times[one[0].family, one[1].name], default=None)


@dataclass(frozen=True)
class History:
    total: int
    quizzes: list[PastQuiz]


def show(database: Database, learner: Learner, quiz_id: int, now: datetime) -> Results:
    hand_in.end_overdue(database, learner, now)
    with database.reading() as session:
        quiz = hand_in.find_quiz(session, learner, quiz_id)
        assigned, changed = homework.describe(session, quiz), homework.corrections(session, quiz)
    corrections = {row.id: changed[row.id] for row in quiz.questions if row.outcome and row.id in changed}
    views = [question_view.view(row, learner.language) for row in quiz.questions]
    questions = [replace(view, credit=corrections.get(view.id, view.credit)) for view in views]
    earned = [question.credit for question in questions if question.credit is not None]
    summary = _past_quiz(quiz, len(questions), sum(earned), len(earned), assigned)
    has_ended = bool(assigned and assigned.marks_at) or all(row.outcome for row in quiz.questions)
    return Results(**vars(summary), questions=questions, corrections=corrections, has_ended=has_ended)


def repeatable(database: Database, learner: Learner, questions: Sequence[QuestionView]) -> set[str]:
    """The exercises that the learner can be asked again. Homework may ask some that they do not have.

    A built-in family is taken to be installed, as on other results pages, since checking would load sympy.
    """
    keys = {each.family for each in questions}
    of_notes = {key for key in keys if exercise_resolver.note_id_in(key) is not None}
    with database.reading() as session:
        return (keys - of_notes) | set(exercise_resolver.available(session, learner, of_notes))


def lessons_for(
    database: Database, learner: Learner, questions: Sequence[QuestionView]
) -> dict[int, tuple[PassageLink, str]]:
    """The passage that explains each question, with its text, by question id. A deleted card has none."""
    if not questions:
        return {}
    with database.reading() as session:
        cards = exercise_resolver.cards_by_key(session, learner, {each.family for each in questions})
        passages = lessons.passages_with_text(session, list(cards.values()), learner.language)
    by_family = {family: passages[card.id] for family, card in cards.items() if card.id in passages}
    return {each.id: by_family[each.family] for each in questions if each.family in by_family}


def history(database: Database, learner: Learner, now: datetime, limit: int, offset: int = 0) -> History:
    """The latest quiz comes first."""
    hand_in.end_overdue(database, learner, now)
    is_counted = QuestionRow.outcome.is_not(None) & ItemRow.is_dropped.is_not(True)
    earned = case((is_counted, func.coalesce(MarkRow.override, QuestionRow.credit)))
    page = (
        select(QuizRow, func.count(), func.sum(earned), func.count(earned))
        .join(QuizRow.questions)
        .outerjoin(MarkRow, MarkRow.question_id == QuestionRow.id)
        .outerjoin(ItemRow, ItemRow.id == MarkRow.item_id)
        .where(QuizRow.user_id == learner.id)
        .group_by(QuizRow.id)
        .order_by(QuizRow.id.desc())
        .limit(limit)
        .offset(offset)
    )
    total = select(func.count()).select_from(QuizRow).filter_by(user_id=learner.id)
    with database.reading() as session:
        found = [
            _past_quiz(quiz, length, score or 0, marked, homework.describe(session, quiz))
            for quiz, length, score, marked in session.execute(page).all()
        ]
        return History(session.execute(total).scalar_one(), found)


def _is_card(question: QuestionView) -> bool:
    return question.family.startswith(choice_cards.KEY_PREFIX)


def _past_quiz(quiz: QuizRow, length: int, score: float, out_of: int, assigned: Homework | None) -> PastQuiz:
    return PastQuiz(
        id=quiz.id,
        kind=quiz.kind,
        feedback_at_end=quiz.feedback_at_end,
        created_at=quiz.created_at,
        deadline=quiz.deadline,
        finished_at=quiz.finished_at and min(quiz.finished_at, quiz.deadline or quiz.finished_at),
        length=length,
        # A half rounds up, as on the mark sheet: 0.625 is 0.63.
        score=round(score + 1e-9, 2),
        out_of=out_of,
        homework=assigned,
    )
