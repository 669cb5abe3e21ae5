"""Marking one submission: each part, its likely mistake, and what follows from the learner's own values."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from ardoise_engine import rules
from ardoise_engine.answers.evaluation import constant
from ardoise_engine.answers.messages import UnreadableError
from ardoise_engine.answers.specification import Typed, read, read_key
from ardoise_engine.answers.tree import Grid
from ardoise_engine.answers.verdict import Status, compare, compare_values
from ardoise_engine.question import Part, Question
from ardoise_engine.rules import Cells


@dataclass(frozen=True)
class Mark:
    status: Status | None
    """None for a readable part left unmarked because another was unreadable."""
    mistake: str | None = None
    followed: bool = False
    """Incorrect, but right given an earlier wrong value."""


Marks = Mapping[str, Mark]


def mark_submission(question: Question, answers: Mapping[str, Typed], language: str) -> Marks:
    """A mark for each required part, and for each step that was filled in."""
    typed = {part.id: answers.get(part.id, "") for part in question.required}
    typed |= {name: text for name, text in answers.items() if is_filled(text)}
    marks = _mark_parts(question, typed, language)
    if not is_readable(marks):
        # This submission is free, so it must not tell which of the other parts are right.
        return {name: mark if mark.status is Status.INVALID else Mark(None) for name, mark in marks.items()}
    return marks


def mark_handed_in(question: Question, answers: Mapping[str, Typed], language: str) -> Marks:
    """With no second chance to come, whatever was filled in and can be read is marked."""
    return _mark_parts(question, {name: text for name, text in answers.items() if is_filled(text)}, language)


def is_readable(marks: Marks) -> bool:
    return all(mark.status is not Status.INVALID for mark in marks.values())


def is_filled(typed: Typed) -> bool:
    return bool(typed) and all(cell.strip() for cell in ([typed] if isinstance(typed, str) else typed))


def read_part(part: Part, typed: Typed, language: str) -> Grid:
    """Raises UnreadableError."""
    if part.options and typed not in [str(index) for index in range(len(part.options))]:
        raise UnreadableError("choice")
    return read(part.expected, typed, language)


def mark_part(part: Part, typed: Typed, language: str) -> Mark:
    return _read_and_mark(part, typed, language)[1]


def _read_and_mark(part: Part, typed: Typed, language: str) -> tuple[Grid | None, Mark]:
    try:
        answer = read_part(part, typed, language)
        return answer, _mark_example(part, answer) if part.is_constructed else _mark_value(part, answer)
    except UnreadableError:
        return None, Mark(Status.INVALID)


def _mark_value(part: Part, answer: Grid) -> Mark:
    status = compare(part.expected, answer)
    if status is Status.CORRECT:
        return Mark(status)
    likeness = [(compare(replace(part.expected, key=m.value), answer), m) for m in part.mistakes if m.value]
    suspects = [mistake for match, mistake in likeness if match is Status.CORRECT]
    if status is Status.INCORRECT:
        suspects += [mistake for match, mistake in likeness if match is Status.IMPRECISE]
    return Mark(Status.INCORRECT, suspects[0].name) if suspects else Mark(status)


def _mark_example(part: Part, answer: Grid) -> Mark:
    if answer.shape != part.expected.shape:
        return Mark(Status.INCORRECT)
    # In order, since an early condition keeps the later ones defined.
    for mistake in part.mistakes:
        if mistake.unless and not rules.holds(mistake.unless, {part.id: _cells(answer)}):
            return Mark(Status.INCORRECT, mistake.name)
    return Mark(Status.CORRECT)


def _mark_parts(question: Question, typed: Mapping[str, Typed], language: str) -> Marks:
    marks = {}
    used = {name for part in question.parts if part.follows for name in rules.parts_in(part.follows)}
    values: dict[str, Cells] = {}  # As the learner has them; a skipped step is worked out from the others.
    astray: set[str] = set()
    for part in question.parts:
        carried = _carried(part, values)
        is_astray = bool(part.follows and rules.parts_in(part.follows) & astray)
        if part.id in typed:
            answer, mark = _read_and_mark(part, typed[part.id], language)
            if answer and answer.shape == part.expected.shape:
                mark = _allow_for(mark, answer, carried, is_astray) if carried else mark
                carried = _cells(answer) if part.id in used else None
                is_astray = mark.status is not Status.CORRECT
            marks[part.id] = mark
        if part.id in used:
            values[part.id] = carried or _cells(read_key(part.expected.key))
        if is_astray:
            astray.add(part.id)
    return marks


def _carried(part: Part, values: Mapping[str, Cells]) -> Cells | None:
    with suppress(UnreadableError):  # A wrong value may have no root or no inverse.
        return rules.value(part.follows, values) if part.follows else None
    return None


def _allow_for(mark: Mark, answer: Grid, carried: Cells, is_astray: bool) -> Mark:
    """Following from an accepted rounding is fully right. Zero follows from zero, and earns nothing."""
    if (
        mark.status is Status.CORRECT
        or not any(carried)
        or compare_values(carried, answer) is not Status.CORRECT
    ):
        return mark
    return replace(mark, followed=mark.status is Status.INCORRECT) if is_astray else Mark(Status.CORRECT)


def _cells(grid: Grid) -> Cells:
    return tuple(constant(cell) for cell in grid.cells)
