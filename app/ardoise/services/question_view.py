"""What a learner may see of a question. Keys, diagnoses and the solution appear only once it is closed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ardoise.store.tables import AttemptRow, QuestionRow
from ardoise_cards.notes.markup import render
from ardoise_engine.answers.display import grid_tex
from ardoise_engine.answers.messages import UnreadableError, say
from ardoise_engine.answers.specification import Specification, Typed, key_forms, read
from ardoise_engine.answers.verdict import Status, judge
from ardoise_engine.marking import Mark, Standing, standing
from ardoise_engine.question import Part, Question, from_stored

Submission = Mapping[str, AttemptRow]


@dataclass(frozen=True)
class PartView:
    """Labels, the reading and the forms of the key are HTML."""

    id: str
    label: str
    shape: tuple[int, ...]
    cell_labels: list[str]
    form: str
    step: bool
    typed: Typed = ""
    status: Status | None = None
    message: str = ""
    reading: str = ""
    key: Sequence[str] = ()


@dataclass(frozen=True)
class QuestionView:
    id: int
    family: str
    title: str
    statement: str
    parts: list[PartView]
    hints: list[str]
    hints_left: int
    standing: Standing
    solution: str | None
    mistakes: list[str]
    """The explanations, as HTML, of the mistakes diagnosed on any try."""
    quiz_id: int | None
    card_id: int | None


@dataclass(frozen=True)
class Reading:
    """How a text is understood, or why it is not. It never tells right from wrong."""

    reading: str = ""
    message: str = ""


def submissions(row: QuestionRow) -> list[Submission]:
    grouped = groupby(row.attempts, key=lambda attempt: attempt.request_id)
    return [{attempt.part_id: attempt for attempt in attempts} for _, attempts in grouped]


def marks(submission: Submission) -> dict[str, Mark]:
    return {name: Mark(Status(a.verdict) if a.verdict else None, a.mistake) for name, a in submission.items()}


def view(row: QuestionRow, language: str, as_of_request: str | None = None) -> QuestionView:
    """`as_of_request` shows it as that submission left it, so that a retry gets the same reply."""
    question, history = from_stored(row.content), submissions(row)
    requests = [next(iter(submission.values())).request_id for submission in history]
    if as_of_request in requests:
        history = history[: requests.index(as_of_request) + 1]
    if row.outcome and as_of_request not in requests:
        where = Standing(row.outcome)
    else:
        where = standing(question, [marks(submission) for submission in history], row.hints_used > 0)
    latest = history[-1] if history else {}
    if where is Standing.SHOWN:
        readable = [s for s in history if all(attempt.verdict != Status.INVALID for attempt in s.values())]
        latest = readable[-1] if readable else {}
    return QuestionView(
        id=row.id,
        family=row.family,
        title=question.title[language],
        statement=render(question.statement[language]),
        parts=[_part_view(part, latest.get(part.id), where.is_closed, language) for part in question.parts],
        hints=[render(hint[language]) for hint in question.hints[: row.hints_used]],
        hints_left=len(question.hints) - row.hints_used,
        standing=where,
        solution=render(question.solution[language]) if where.is_closed else None,
        mistakes=_diagnoses(question, history, language) if where.is_closed else [],
        quiz_id=row.quiz_id,
        card_id=row.card_id,
    )


def reading_of(expected: Specification, typed: Typed, language: str, shown_in: str) -> Reading:
    try:
        return Reading(reading=_formula(grid_tex(read(expected, typed, language), shown_in)))
    except UnreadableError as error:
        return Reading(message=error.message(shown_in))


def _part_view(part: Part, attempt: AttemptRow | None, closed: bool, language: str) -> PartView:
    shown = PartView(
        id=part.id,
        label=render(part.label[language], inline=True),
        shape=part.expected.shape,
        cell_labels=[render(label[language], inline=True) for label in part.cell_labels],
        form=part.expected.form,
        step=part.step,
        key=[_formula(form) for form in key_forms(part.expected.key, language)] if closed else (),
    )
    if attempt is None:
        return shown
    status = Status(attempt.verdict) if attempt.verdict else None
    understood = reading_of(part.expected, attempt.typed, attempt.language, language)
    if status is Status.INVALID:
        message = understood.message or judge(part.expected, attempt.typed, language).message
    else:
        message = say(status, language) if status else ""
    return replace(shown, typed=attempt.typed, status=status, message=message, reading=understood.reading)


def _diagnoses(question: Question, history: Sequence[Submission], language: str) -> list[str]:
    made = {(attempt.part_id, attempt.mistake) for submission in history for attempt in submission.values()}
    texts = [
        m.explanation[language] for part in question.parts for m in part.mistakes if (part.id, m.name) in made
    ]
    return [render(text, inline=True) for text in dict.fromkeys(texts)]


def _formula(tex: str) -> str:
    return render(rf"\({tex}\)", inline=True)
