"""The formulas that a stored question carries: how a part follows from others, and what an example must meet.

An authored exercise writes them in the language of `formulas`. A Python family writes the same language with
Python's habits: indices start at 0, a matrix or a list of lists is the flat list of its cells, and `and`,
`or` and `not` take a comparison of lists as true if it is true in every cell. A choice is the index of its
option.
"""

from collections.abc import Mapping, Sequence, Set
from functools import lru_cache

from ardoise_engine.answers.arithmetic import Value
from ardoise_engine.answers.tree import Node, Variable
from ardoise_engine.formulas import evaluation, keys, lists, scalars, statistics, work
from ardoise_engine.formulas.evaluation import evaluate
from ardoise_engine.formulas.functions import FUNCTIONS, Function
from ardoise_engine.formulas.parser import KEYWORDS, parse
from ardoise_engine.formulas.scalars import Data, Expression, Number
from ardoise_engine.formulas.tree import Call, Formula, Operation, names_in

Cell = Value | Node
"""A number, or the tree of an expression in variables."""
Cells = tuple[Cell, ...]
"""A scalar is one cell."""
Shapes = Mapping[str, tuple[int, ...]]


def value(formula: str, parts: Mapping[str, Cells]) -> Cells:
    """The value of a family's formula. Raises RefusalError where the parts' values leave it undefined."""
    return _cells(_by_family(formula, parts))


def holds(condition: str, parts: Mapping[str, Cells]) -> bool:
    return evaluation.holds(_by_family(condition, parts))


def authored_value(
    formula: str, given: Mapping[str, str], parts: Mapping[str, Cells], shapes: Shapes
) -> Cells:
    """The value of an author's formula. `given` has a formula for each name that is not a part."""
    with work.limited():
        names = {name: _shaped(parts[name], shapes[name]) for name in shapes}
        for name, text in given.items():
            letters = names_in(parse(text)) - {"pi"}
            names[name] = evaluate(parse(text), {letter: Expression(Variable(letter)) for letter in letters})
        return _cells(evaluate(parse(formula), names))


def as_key(cells: Sequence[Cell]) -> str:
    """The cells as the key of a vector."""
    return keys.plain(_shaped(cells, (len(cells),)))


@lru_cache(maxsize=1024)
def names(formula: str) -> Set[str]:
    return names_in(parse(formula.replace(",", ", ")))


def _by_family(formula: str, parts: Mapping[str, Cells]) -> Data:
    used = {name: _joined(_shaped(parts[name], (len(parts[name]),))) for name in names(formula)}
    return evaluate(_parse_as_family(formula), used, _FAMILY_FUNCTIONS)


def _shaped(cells: Sequence[Cell], shape: tuple[int, ...]) -> Data:
    flat = tuple(Number(cell) if isinstance(cell, Value) else scalars.from_tree(cell, {}) for cell in cells)
    if len(shape) == 2:
        return tuple(flat[start : start + shape[1]] for start in range(0, len(flat), shape[1]))
    return flat if shape else flat[0]


def _cells(data: Data) -> Cells:
    return tuple(
        cell.tree if isinstance(cell, Expression) else scalars.number(cell).value
        for cell in lists.cells(data)
    )


@lru_cache(maxsize=1024)
def _parse_as_family(formula: str) -> Formula:
    # In Python, a comma is never a decimal mark.
    return _translated(parse(formula.replace(",", ", ")))


def _translated(formula: Formula) -> Formula:
    if not isinstance(formula, Operation | Call):
        return formula
    operands = tuple(map(_translated, formula.operands))
    match formula:
        case Operation("list" | "index" as function):
            return Call(function, operands)
        case Operation(operator) if operator in KEYWORDS:
            return Operation(operator, tuple(Call("all", (operand,)) for operand in operands))
        case Operation(operator):
            return Operation(operator, operands)
        case Call("min" | "max", (_,)):
            return operands[0]
    return Call(formula.function, operands)


def _joined(*items: Data) -> Data:
    cells = tuple(cell for item in items for cell in lists.cells(item))
    return cells[0] if len(cells) == 1 else cells


_FAMILY_FUNCTIONS = FUNCTIONS | {
    "list": Function("…", _joined),
    "index": Function("list, index", lambda items, index: lists.cells(items)[int(scalars.fraction(index))]),
    "all": Function("condition", lambda condition: scalars.whole(evaluation.holds(condition))),
    "sum": Function("list", lambda items: statistics.total(tuple(lists.cells(items)))),
}
