"""What a part expects, and reading an answer in that form. Reading does not mark the answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from math import prod
from typing import Literal

from ardoise_engine.answers import messages
from ardoise_engine.answers.arithmetic import approximate
from ardoise_engine.answers.decimals import (
    as_decimal,
    as_node,
    as_quotient,
    place_of_figure,
    round_at,
    shortest_accepted,
)
from ardoise_engine.answers.evaluation import constant, require_defined
from ardoise_engine.answers.grammar import parse, parse_key
from ardoise_engine.answers.notation import normalise
from ardoise_engine.answers.quantities import QuantityReader, unwanted_unit
from ardoise_engine.answers.shapes import ScalarReader, read_grid, read_key_grid
from ardoise_engine.answers.tree import (
    Call,
    Grid,
    Node,
    Number,
    Operation,
    Quantity,
    Variable,
    variables,
    walk,
)
from ardoise_engine.text import Text
from ardoise_messages import RefusalError

FACTOR = "×"
APPROXIMATE_DIGITS = 20
MAX_FUNCTIONS = 40
# The limits are lower for an expression in variables, which is evaluated at several points.
MAX_FUNCTIONS_OF_VARIABLES = 8
MAX_OPERATIONS_ON_VARIABLES = 50

Typed = str | Sequence[str]
"""One text, or one text per cell of a vector or matrix, row by row."""

AnswerForm = Literal["any", "number", "count"]
"""`any` takes any equal expression, `number` a decimal or a fraction, and `count` an unrounded one."""


@dataclass(frozen=True)
class Specification:
    key: str
    form: AnswerForm = "any"
    domains: Mapping[str, str] = field(default_factory=dict, hash=False)
    log_base: str | None = None
    is_approximate: bool = False
    """The key is a value with no short exact form, rounded to 20 significant digits."""
    decimals: int | None = None
    """The question asks for a rounding to this many decimals."""
    figures: int | None = None
    """The question asks for a rounding to this many significant figures."""
    tolerance: str | None = None
    """How far from the key an answer may be: a decimal ("0.02"), a share ("1%") or a factor ("×2")."""
    unit: Text | None = None
    """The unit of the key, as its author wrote it."""
    requires_unit: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        return read_key(self.key).shape

    @property
    def states_precision(self) -> bool:
        return (self.decimals, self.figures, self.tolerance) != (None, None, None)

    def place(self, value: Fraction) -> int | None:
        """The power of ten to which the question asks to round this value, if it states a rounding."""
        if self.decimals is not None:
            return -self.decimals
        return None if self.figures is None else place_of_figure(value, self.figures)

    def margin(self, value: Fraction, error: Fraction) -> Fraction:
        """How far from this value the tolerance lets an answer be, on the side of `error`."""
        if self.tolerance is None:
            return Fraction(0)
        if self.tolerance.startswith(FACTOR):
            factor = Fraction(self.tolerance.removeprefix(FACTOR))
            return abs(value) * (factor - 1 if error * value > 0 else 1 - 1 / factor)
        if self.tolerance.endswith("%"):
            return abs(value) * Fraction(self.tolerance[:-1]) / 100
        return Fraction(self.tolerance)


@lru_cache(maxsize=1024)
def read_key(key: str) -> Grid:
    """Keys are in plain syntax: `3/4*log2(3)-1`, `[-1, 2]`, `[[4, 10], [10, 30]]`."""
    return read_key_grid(key.strip(), parse_key)


@lru_cache(maxsize=1024)
def rounded(expected: Specification) -> Grid:
    """The key as a learner who obeys the question would type it. Expressions in variables are kept."""
    key = read_key(expected.key)
    cells = (
        cell if variables(cell) else as_node(_rounded_value(expected, approximate(constant(cell))))
        for cell in key.cells
    )
    return Grid(key.shape, tuple(cells))


def _rounded_value(expected: Specification, value: Fraction) -> Decimal:
    place = expected.place(value)
    if place is not None:
        # Rounding may add a figure in front: 9.996 to three figures is 10.0, not 10.00.
        return round_at(value, expected.place(Fraction(round_at(value, place))) or 0)
    digits = shortest_accepted(value)
    if expected.tolerance is not None:
        for figures in range(len(digits.as_tuple().digits) + 1, APPROXIMATE_DIGITS + 1):
            if abs(error := Fraction(digits) - value) <= expected.margin(value, error):
                break
            digits = round_at(value, place_of_figure(value, figures))
    return digits


def read(expected: Specification, typed: Typed, language: str) -> Grid:
    """Raises RefusalError for anything ambiguous, undefined, unfinished or past a limit."""

    @cache
    def scalar(text: str) -> Node:
        return parse(text, language, expected.domains)

    if not isinstance(typed, str) and len(typed) != prod(expected.shape):
        raise RefusalError(messages.WRONG_SHAPE)
    if expected.unit:
        reader = QuantityReader(expected.unit, expected.requires_unit, expected.domains, language, scalar)
        answer = reader.read(typed, expected.shape)
    else:
        answer = _read_without_unit(expected, typed, scalar)
    _require_within_limits(answer)
    for cell in answer.cells:
        require_defined(cell, expected.domains, expected.log_base)
        amount = cell.amount if isinstance(cell, Quantity) else cell
        if expected.form != "any" and as_decimal(amount) is None and as_quotient(amount) is None:
            raise RefusalError("Work it out: give a number, or the quotient of two numbers.")
    return answer


def _read_without_unit(expected: Specification, typed: Typed, scalar: ScalarReader) -> Grid:
    def cell(text: str) -> Node:
        try:
            return scalar(text)
        except RefusalError:
            if not expected.domains and (unit := unwanted_unit(text, scalar)):
                raise RefusalError("No unit is expected here: leave out “%(unit)s”.", unit=unit) from None
            raise

    if isinstance(typed, str):
        return read_grid(normalise(typed), expected.shape, cell)
    return Grid(expected.shape, tuple(cell(normalise(text)) for text in typed))


def _require_within_limits(answer: Grid) -> None:
    nodes = [node for cell in answer.cells for node in walk(cell)]
    is_symbolic = any(isinstance(node, Variable) for node in nodes)
    most = MAX_FUNCTIONS_OF_VARIABLES if is_symbolic else MAX_FUNCTIONS
    if sum(map(_is_costly, nodes)) > most:
        raise RefusalError(
            "The expression has more than %(most)s functions and powers: simplify it.", most=most
        )
    if is_symbolic and sum(isinstance(node, Operation) for node in nodes) > MAX_OPERATIONS_ON_VARIABLES:
        raise RefusalError(
            "The expression has more than %(most)s operations: simplify it.", most=MAX_OPERATIONS_ON_VARIABLES
        )


def _is_costly(node: Node) -> bool:
    match node:
        case Operation("^", _, Number() as exponent):
            return not exponent.is_integer
        case Call() | Operation("^", _, _):
            return True
    return False
