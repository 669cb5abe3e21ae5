"""What a learner may see of a question. Keys and the solution appear only once it is closed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ardoise.services.questions import attempts, part_view, question_clock, spoken
from ardoise.services.questions.attempts import Answers, Submission
from ardoise.services.questions.part_view import PartView
from ardoise.services.questions.wording import Writer
from ardoise.store.tables import AttemptRow, QuestionRow
from ardoise_engine import choices
from ardoise_engine.answers.verdict import Status
from ardoise_engine.marking import is_readable
from ardoise_engine.question import Mistake, Part, Question
from ardoise_engine.standing import Standing, standing, until_closed
from ardoise_engine.symbols import Symbols, symbols_for
from ardoise_engine.text import Text


@dataclass(frozen=True)
class Diagnosis:
    name: str
    explanation: str
    note: str | None
    """The id of the note that explains the mistake. It may give the answer, so it is None while open."""
    part_id: str
    """The first part in which the mistake was made."""
    exercise: str | None
    """The key of an authored exercise, whose `note` may be one of its author's."""
    option: str
    """The wrong option that the explanation is about, if it does not name it itself."""


@dataclass(frozen=True, eq=False)
class QuestionView:
    """Few callers need all of a question, so whatever takes time is worked out when it is asked for."""

    id: int
    family: str
    title: str
    heading: str
    hints_left: int
    standing: Standing
    credit: float | None
    mistakes: list[Diagnosis]
    """The mistakes of all tries or, while the question is open, of the last try that counted."""
    quiz_id: int | None
    card_id: int | None
    is_fixed: bool
    is_spoken: bool
    """The parts of a spoken question are its links. It shows none until the learner has answered aloud."""
    _question: Question
    _writer: Writer
    _answered: Sequence[tuple[Part, AttemptRow | None]]
    _draft: Answers | None
    _hints_used: int

    @cached_property
    def statement(self) -> str:
        return self._writer.block(self._question.statement, self._question.figure)

    @cached_property
    def parts(self) -> list[PartView]:
        return [
            part_view.with_answer(part, self.standing.is_closed, attempt, self._draft, self._writer)
            for part, attempt in self._answered
        ]

    @cached_property
    def hints(self) -> list[str]:
        return [self._writer.block(hint) for hint in self._question.hints[: self._hints_used]]

    @cached_property
    def solution(self) -> str | None:
        if not self.standing.is_closed:
            return None
        return self._writer.block(self._question.solution, self._question.solution_figure)

    @property
    def symbols(self) -> Symbols:
        return symbols_for(self._question)

    @property
    def seconds(self) -> int:
        """The time that an interview round allows."""
        return question_clock.allowed_seconds(self._question)

    @property
    def missed_links(self) -> list[PartView]:
        """A question that was never reached has missed nothing."""
        is_missed = self.is_spoken and self.standing in (Standing.MISSED, Standing.SHOWN)
        return [part for part in self.parts if part.status is not Status.CORRECT] if is_missed else []


def view(row: QuestionRow, language: str, as_of_request: str | None = None) -> QuestionView:
    """`as_of_request` shows the question as that submission left it, so that a retry gets the same reply."""
    question, history = row.question, attempts.submissions(row)
    requests = [next(iter(submission.values())).request_id for submission in history]
    if as_of_request:
        history = history[: requests.index(as_of_request) + 1]
    history = history[: len(until_closed(question, list(map(attempts.marks, history))))]
    if row.outcome and not as_of_request:
        reached = Standing(row.outcome)
    else:
        reached = standing(
            question, [attempts.marks(submission) for submission in history], row.hints_used > 0
        )
    closed = reached.is_closed
    counted = [  # An unreadable try did not count, unless it was handed in or committed offline.
        tried
        for tried, request in zip(history, requests, strict=False)
        if not request or is_readable(question, attempts.marks(tried)) or _is_partly_marked(tried)
    ]
    latest = {name: a for tried in (counted if closed else history[-1:]) for name, a in tried.items()}
    draft = None if as_of_request else attempts.draft_of(row)
    writer = Writer.of(question, language)
    parts = () if spoken.hides_links(row, question) else question.parts
    return QuestionView(
        id=row.id,
        family=row.family,
        title=question.title[language],
        heading=question.heading(language),
        hints_left=len(question.hints) - row.hints_used,
        standing=reached,
        credit=row.credit if closed else None,
        mistakes=diagnoses(question, counted if closed else counted[-1:], closed, writer),
        quiz_id=row.quiz_id,
        card_id=row.card_id,
        is_fixed=question.is_fixed,
        is_spoken=question.is_spoken,
        _question=question,
        _writer=writer,
        _answered=[(part, latest.get(part.id)) for part in parts],
        _draft=draft,
        _hints_used=row.hints_used,
    )


def _is_partly_marked(tried: Submission) -> bool:
    """An unreadable try that can be made again has no mark at all, so this one was a last try."""
    return any(each.boxes or each.verdict not in (None, Status.INVALID) for each in tried.values())


def diagnoses(
    question: Question, tries: Sequence[Submission], closed: bool, writer: Writer
) -> list[Diagnosis]:
    found: dict[tuple[str, Text | None], Diagnosis] = {}
    for part in question.parts:
        for mistake in _mistakes_made(part, [tried[part.id] for tried in tries if part.id in tried]):
            wording = mistake.explanation if closed else mistake.nudge or mistake.explanation
            note = mistake.note if closed else None
            # In a family, one name is one mistake. An author may use a name again with another explanation.
            same = mistake.name, mistake.explanation if question.is_authored else None
            exercise = question.family if question.is_authored else None
            said, option = writer.phrase(wording), writer.option_of(part, mistake)
            found.setdefault(same, Diagnosis(mistake.name, said, note, part.id, exercise, option))
    return list(found.values())


def _mistakes_made(part: Part, tries: Sequence[AttemptRow]) -> list[Mistake]:
    """An attempt records one mistake, but several wrong options may be ticked."""
    named = [attempt for attempt in tries if attempt.mistake]
    if part.is_multiple:
        return [mistake for attempt in named for mistake in choices.mistakes_ticked(part, attempt.typed)]
    return [mistake for mistake in part.mistakes if mistake.name in {attempt.mistake for attempt in named}]
