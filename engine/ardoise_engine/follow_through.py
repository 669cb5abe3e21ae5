"""Follow-through: carrying a learner's own values into later parts, so that an error costs only once."""

from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

from ardoise_engine import rules
from ardoise_engine.answers.arithmetic import Value
from ardoise_engine.answers.evaluation import constant
from ardoise_engine.answers.specification import read_key
from ardoise_engine.answers.tree import Grid, Node, variables
from ardoise_engine.answers.verdict import Status, compare, compare_values
from ardoise_engine.question import Part
from ardoise_engine.rules import Cell, Cells
from ardoise_messages import RefusalError

Boxes = Sequence[Grid | None]
"""An answer, box by box. None stands for a box that is blank or unreadable."""


@dataclass(frozen=True)
class Working:
    """The value of a part in the learner's own working."""

    written: Cells
    unrounded: Cells
    """A learner who writes 0.833 may well go on with the 5/6 that is still in the calculator."""
    has_error: bool
    """The value is wrong, or is computed from a wrong value."""
    part: Part

    def compare(self, index: int, box: Grid) -> Status:
        statuses = {compare_cells(self.part, [cells[index]], box) for cells in (self.written, self.unrounded)}
        return min(statuses, key=[Status.CORRECT, Status.IMPRECISE, Status.INCORRECT].index)


def carried(part: Part, earlier: Mapping[str, Working]) -> Working | None:
    """What the learner's earlier values give for this part."""
    inputs = _inputs(part, earlier)
    sources = [value.part for value in inputs.values()]
    written = follow(part, {name: value.written for name, value in inputs.items()}, sources)
    if written is None:
        return None
    unrounded = None
    if any(value.unrounded != value.written for value in inputs.values()):
        unrounded = follow(part, {name: value.unrounded for name, value in inputs.items()}, sources)
    return Working(written, unrounded or written, any(value.has_error for value in inputs.values()), part)


def earns_credit(part: Part, value: Working, earlier: Mapping[str, Working]) -> bool:
    """A zero takes no work, so it earns credit only if it is a usual answer and has a nonzero input."""
    has_inputs = any(any(each.written) for each in _inputs(part, earlier).values())
    return any(value.written) or (part.may_be_zero and has_inputs)


def skipped(part: Part, value: Working | None) -> Working:
    """The value of an unanswered part: what follows from the earlier parts, or else the key."""
    key = cells_of(part.expected.key)
    return value or Working(key, key, has_error=False, part=part)


def answered(part: Part, boxes: Boxes, value: Working | None, is_wrong: bool) -> Working:
    """The value of an answered part. A blank or unreadable box is filled in as for an unanswered part."""
    assumed = skipped(part, value)
    keys = [part.expected.key, *(mistake.value for mistake in part.mistakes if mistake.value)]
    known = [assumed.unrounded, *map(cells_of, keys)]

    def both(index: int, box: Grid | None) -> tuple[Cell, Cell]:
        if box is None:
            return assumed.written[index], assumed.unrounded[index]
        written = _cell(box.cells[0])
        sources = (c[index] for c in known if compare_cells(part, [c[index]], box) is not Status.INCORRECT)
        return written, next(sources, written)

    written, unrounded = zip(*(both(index, box) for index, box in enumerate(boxes)), strict=True)
    return Working(written, unrounded, is_wrong or (assumed.has_error and None in boxes), part)


def follow(part: Part, values: Mapping[str, Cells], parts: Sequence[Part]) -> Cells | None:
    """The part's value, given values for the parts that it follows from."""
    if not part.follows:
        return None
    with suppress(RefusalError):  # A wrong value may have no root or no inverse.
        if part.given is None:
            return rules.value(part.follows, values)
        shapes = {each.id: each.expected.shape for each in parts if each.id in part.follows_from}
        cells = rules.authored_value(part.follows, part.given, values, shapes)
        letters = {letter for cell in cells if isinstance(cell, Node) for letter in variables(cell)}
        if len(cells) == len(part.boxes) and letters <= part.expected.domains.keys():
            return cells
    return None


def compare_cells(part: Part, cells: Sequence[Cell], answer: Grid) -> Status:
    """Mark an answer as if these cells were the part's key."""
    if not part.expected.domains:
        return compare_values(cast(Sequence[Value], cells), answer, part.expected)
    with suppress(RefusalError):
        return compare(replace(part.expected, key=rules.as_key(cells)), Grid((len(cells),), answer.cells))
    return Status.INCORRECT


def used_later(parts: Sequence[Part]) -> set[str]:
    """The ids of the parts that a later part is computed from."""
    return {name for part in parts for name in part.follows_from}


def leading_to(ids: Set[str], parts: Sequence[Part]) -> set[str]:
    """The ids of the parts that these are computed from, directly or not."""
    found: set[str] = set()
    for part in reversed(parts):
        if part.id in ids or part.id in found:
            found |= part.follows_from
    return found


def cells_of(key: str) -> Cells:
    return tuple(map(_cell, read_key(key).cells))


def _cell(node: Node) -> Cell:
    return node if variables(node) else constant(node)


def _inputs(part: Part, earlier: Mapping[str, Working]) -> dict[str, Working]:
    return {name: earlier[name] for name in part.follows_from}
