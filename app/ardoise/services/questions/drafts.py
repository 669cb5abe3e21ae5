"""A question's draft, which several tabs and requests share. These steps run inside a transaction.

Each box keeps what was typed in it last, in whatever order the requests are handled.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from enum import StrEnum
from math import prod

from ardoise.errors import RefusalError
from ardoise.services.questions import attempts, part_view
from ardoise.services.questions.attempts import Answers
from ardoise.store.tables import QuestionRow
from ardoise_engine.answers.specification import Typed
from ardoise_engine.marking import is_filled
from ardoise_engine.question import Question


@dataclass(frozen=True)
class Box:
    part: str
    cell: int
    """Counted from 0, row by row. A single value or a choice is cell 0, and so is a set of check boxes."""
    text: str
    typed_at: datetime
    """This time only orders the changes to a box. The deadline is checked against the request's arrival."""


class Readiness(StrEnum):
    BLANK = "blank"
    PARTIAL = "partial"
    UNREADABLE = "unreadable"
    READY = "ready"
    CLOSED = "closed"


@dataclass(frozen=True)
class Draft:
    """The saved answers, with nothing that reveals whether they are right."""

    answers: Mapping[str, Typed]
    readiness: Readiness


def view(row: QuestionRow) -> Draft:
    question, draft = row.question, attempts.draft_of(row)
    typed = _saved_answers(row)
    filled = [part for part in question.required if is_filled(typed.get(part.id, ""))]
    if row.outcome:
        readiness = Readiness.CLOSED
    elif draft and not all(part_view.can_be_read(part, typed[part.id], draft.language) for part in filled):
        readiness = Readiness.UNREADABLE
    elif filled == question.required:
        readiness = Readiness.READY
    elif any("".join(text).strip() for text in typed.values()):
        readiness = Readiness.PARTIAL
    else:
        readiness = Readiness.BLANK
    return Draft(typed, readiness)


def require_parts(question: Question, names: Iterable[str]) -> None:
    known = [part.id for part in question.parts]
    if unknown := sorted(set(names) - set(known)):
        raise RefusalError(
            "This question has no part “%(name)s”. Its parts are: %(names)s.",
            name=unknown[0],
            names=", ".join(known),
        )


def unsaved_boxes(row: QuestionRow, boxes: Iterable[Box], is_over: bool) -> list[Box]:
    """The boxes that are newer than the draft, oldest first. If `is_over`, unchanged boxes are left out."""
    question = row.question
    sizes, found = _box_counts(question), []
    for box in sorted(boxes, key=lambda box: box.typed_at):
        require_parts(question, [box.part])
        if box.cell >= sizes[box.part]:
            raise RefusalError(
                "The cells of “%(name)s” are numbered from 0 to %(last)s.",
                name=box.part,
                last=sizes[box.part] - 1,
            )
        saved_at, typed_at = _typing_times(row, box.part, sizes[box.part])[box.cell], box.typed_at.timestamp()
        is_same = _cells(_saved_answers(row).get(box.part, ""), sizes[box.part])[box.cell] == box.text
        if typed_at >= saved_at and not (is_same and is_over):
            found.append(box)
    return found


def fill(row: QuestionRow, boxes: Iterable[Box], language: str, arrived_at: datetime) -> None:
    """Saves these boxes only. Times are capped at `arrived_at`, or a fast clock would block later changes."""
    sizes, by_part = _box_counts(row.question), _saved_answers(row)
    for box in boxes:
        size = sizes[box.part]
        cells, times = _cells(by_part.get(box.part, ""), size), _typing_times(row, box.part, size)
        cells[box.cell], times[box.cell] = box.text, min(box.typed_at, arrived_at).timestamp()
        by_part[box.part] = cells if size > 1 else cells[0]
        row.typed_at = {**(row.typed_at or {}), box.part: times}
    row.note_opening(arrived_at)
    row.draft = asdict(Answers(by_part, language))


def replace(row: QuestionRow, answers: Answers, at: datetime) -> None:
    """Replaces the draft, emptying any part not given. A part that was typed after `at` is kept."""
    saved, by_part, times = _saved_answers(row), dict(answers.by_part), dict(row.typed_at or {})
    for name, size in _box_counts(row.question).items():
        if max(_typing_times(row, name, size)) > at.timestamp():
            by_part[name] = saved.get(name, "")
        else:
            times[name] = size * [at.timestamp()]
    row.note_opening(at)
    row.typed_at = times
    row.draft = asdict(Answers(by_part, answers.language))


def _box_counts(question: Question) -> Mapping[str, int]:
    return {part.id: 1 if part.options else prod(part.expected.shape) for part in question.parts}


def _saved_answers(row: QuestionRow) -> dict[str, Typed]:
    draft = attempts.draft_of(row)
    return dict(draft.by_part) if draft else {}


def _cells(typed: Typed, size: int) -> list[str]:
    cells = [typed] if isinstance(typed, str) else list(typed)
    return (cells + size * [""])[:size]


def _typing_times(row: QuestionRow, part: str, size: int) -> list[float]:
    return list((row.typed_at or {}).get(part, size * [0]))
