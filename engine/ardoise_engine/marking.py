"""Marking one submission: each box, what follows from the learner's own values, and the likely mistakes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ardoise_engine import choices, follow_through, rules
from ardoise_engine.answers.evaluation import constant
from ardoise_engine.answers.specification import Typed, read
from ardoise_engine.answers.tree import Grid
from ardoise_engine.answers.verdict import Status, compare
from ardoise_engine.diagnosis import Evidence, diagnose
from ardoise_engine.follow_through import Boxes, Working
from ardoise_engine.question import Part, Question
from ardoise_messages import RefusalError

_WORST_FIRST = (Status.INCORRECT, None, Status.INVALID, Status.IMPRECISE, Status.CORRECT)


@dataclass(frozen=True)
class Mark:
    status: Status | None
    """The status is None for a blank part, and for one left unmarked because another was unreadable."""
    mistake: str | None = None
    followed: bool = False
    """The answer is incorrect, but follows correctly from an earlier wrong value."""
    boxes: tuple["Mark", ...] = ()
    """The mark of each box of a vector or matrix. It is empty if all boxes have the same mark."""

    @property
    def is_read(self) -> bool:
        return all(mark.status not in (None, Status.INVALID) for mark in (self, *self.boxes))


Marks = Mapping[str, Mark]


def mark_submission(question: Question, answers: Mapping[str, Typed], language: str) -> Marks:
    """A mark for each required part, and for each step that was filled in."""
    typed = {part.id: answers.get(part.id, "") for part in question.required}
    typed |= {name: text for name, text in answers.items() if is_filled(text)}
    marks = _mark_parts(question.parts, typed, language)
    if not is_readable(question, marks):
        # An unreadable submission uses up no try, so it must not tell which of the other parts are right.
        return {name: Mark(None if mark.is_read else Status.INVALID) for name, mark in marks.items()}
    return marks


def mark_handed_in(question: Question, answers: Mapping[str, Typed], language: str) -> Marks:
    """Mark a handed-in draft. There is no second try, so every readable box is marked on its own."""
    by_box = {part.id for part in question.required if not part.is_constructed}
    typed = {
        name: text for name, text in answers.items() if (is_begun if name in by_box else is_filled)(text)
    }
    return _mark_parts(question.parts, typed, language)


def is_readable(question: Question, marks: Marks) -> bool:
    """Whether every required part could be marked. A step is optional, so it holds nothing up."""
    return all(part.id in marks and marks[part.id].is_read for part in question.required)


def is_filled(typed: Typed) -> bool:
    return bool(typed) and all(cell.strip() for cell in ([typed] if isinstance(typed, str) else typed))


def is_begun(typed: Typed) -> bool:
    return bool("".join(typed).strip())


def read_part(part: Part, typed: Typed, language: str) -> Grid:
    """Raises RefusalError if the answer cannot be read. Check boxes are read by `choices.picked`."""
    if part.options:
        choices.picked(part, typed)
    if part.expected.shape == (1, 1) and isinstance(typed, str):
        typed = [typed]  # A form sends its only box as one text, which would be read as a list.
    return read(part.expected, typed, language)


def _mark_parts(parts: Sequence[Part], typed: Mapping[str, Typed], language: str) -> Marks:
    """A part that matches its key is right whatever came before, so only the others need follow-through."""
    alone = {
        part.id: _read_and_mark(part, typed[part.id], language, None) for part in parts if part.id in typed
    }
    marks = {name: mark for name, (_, mark) in alone.items()}
    doubtful = {name for name, mark in marks.items() if mark.status is not Status.CORRECT}
    if not doubtful:
        return marks
    evidence: dict[str, Evidence] = {}
    earlier: dict[str, Working] = {}
    used = follow_through.leading_to(doubtful, parts)
    for part in parts:
        carried = follow_through.carried(part, earlier) if part.id in doubtful | used else None
        boxes: Boxes = alone[part.id][0] if part.id in alone else ()
        if part.id in doubtful and carried and follow_through.earns_credit(part, carried, earlier):
            boxes, marks[part.id] = _read_and_mark(part, typed[part.id], language, carried)
        if part.id in marks and (seen := _evidence(part, boxes, marks[part.id], carried)):
            evidence[part.id] = seen
        if part.id in used and any(boxes):
            mark = marks[part.id]
            is_wrong = any(box.status in (Status.INCORRECT, Status.IMPRECISE) for box in (mark, *mark.boxes))
            earlier[part.id] = follow_through.answered(part, boxes, carried, is_wrong)
        elif part.id in used:
            earlier[part.id] = follow_through.skipped(part, carried)
    named = diagnose(parts, evidence)
    return marks | {name: _with_mistake(marks[name], mistake) for name, mistake in named.items()}


def _read_and_mark(part: Part, typed: Typed, language: str, carried: Working | None) -> tuple[Boxes, Mark]:
    """No boxes are returned for an answer that cannot be cut into the expected ones."""
    if part.is_multiple:
        return (), _mark_ticks(part, typed)
    try:
        answer = read_part(part, typed, language)
        if answer.shape != part.expected.shape:
            return (), Mark(Status.INCORRECT)
        boxes = [Grid((), (cell,)) for cell in answer.cells]
        if part.is_constructed:
            return boxes, _mark_example(part, answer)
        return boxes, _combined([_mark_box(part, index, box, carried) for index, box in enumerate(boxes)])
    except RefusalError:
        if part.is_constructed or isinstance(typed, str) or not 1 < len(typed) == len(part.boxes):
            return (), Mark(Status.INVALID)
        return _mark_readable_boxes(part, typed, language, carried)


def _mark_ticks(part: Part, typed: Typed) -> Mark:
    """Check boxes get one mark, since a mark for each box would tell which ones to change."""
    try:
        if choices.picked(part, typed) == choices.right_options(part):
            return Mark(Status.CORRECT)
    except RefusalError:
        return Mark(Status.INVALID)
    return Mark(Status.INCORRECT, next((each.name for each in choices.mistakes_ticked(part, typed)), None))


def _mark_readable_boxes(
    part: Part, typed: Sequence[str], language: str, carried: Working | None
) -> tuple[Boxes, Mark]:
    boxes: list[Grid | None] = [None] * len(typed)
    marks = [Mark(Status.INVALID if text.strip() else None) for text in typed]
    for index, (box, text) in enumerate(zip(part.boxes, typed, strict=True)):
        with suppress(RefusalError):
            if (answer := read_part(box, text, language)).shape == ():
                boxes[index], marks[index] = answer, _mark_box(part, index, answer, carried)
    return boxes, _combined(marks)


def _mark_box(part: Part, index: int, answer: Grid, carried: Working | None) -> Mark:
    """An answer that follows from an accepted rounding of an earlier part is fully correct."""
    status = compare(part.boxes[index].expected, answer)
    if status is Status.CORRECT or carried is None or carried.compare(index, answer) is not Status.CORRECT:
        return Mark(status)
    return Mark(status, followed=status is Status.INCORRECT) if carried.has_error else Mark(Status.CORRECT)


def _combined(boxes: Sequence[Mark]) -> Mark:
    status = min((box.status for box in boxes), key=_WORST_FIRST.index)
    wrong = [box for box in boxes if box.status is Status.INCORRECT]
    followed = bool(wrong) and all(box.followed for box in wrong) and all(box.is_read for box in boxes)
    return Mark(status, followed=followed, boxes=tuple(boxes) if len(set(boxes)) > 1 else ())


def _with_mistake(mark: Mark, mistake: str) -> Mark:
    """Attach a mistake to a mark. A value that comes from a mistake is incorrect, however close it is."""
    boxes = [
        Mark(Status.INCORRECT) if box.status is Status.IMPRECISE else box for box in mark.boxes or [mark]
    ]
    return replace(_combined(boxes), mistake=mistake)


def _mark_example(part: Part, answer: Grid) -> Mark:
    # The conditions are tested in order, since a later one may be defined only if the earlier ones hold.
    for mistake in part.mistakes:
        if mistake.unless and not rules.holds(mistake.unless, {part.id: tuple(map(constant, answer.cells))}):
            return Mark(Status.INCORRECT, mistake.name)
    return Mark(Status.CORRECT)


def _evidence(part: Part, boxes: Boxes, mark: Mark, carried: Working | None) -> Evidence | None:
    whole = [box for box in boxes if box]
    if part.is_constructed or mark.status is None or not whole or len(whole) < len(boxes):
        return None
    follows = (
        carried is not None
        and carried.has_error
        and all(carried.compare(index, box) is not Status.INCORRECT for index, box in enumerate(whole))
    )
    return Evidence(Grid(part.expected.shape, tuple(box.cells[0] for box in whole)), mark.status, follows)
