"""Drawing an exercise's numbers until they meet its conditions and make a fair question."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from ardoise_authoring import choices, expectations
from ardoise_authoring.boxes import Box
from ardoise_authoring.definition import Condition, Definition
from ardoise_authoring.draws import Choose
from ardoise_authoring.expectations import Expectation, UnfairError
from ardoise_authoring.givens import Given
from ardoise_authoring.scope import at_line
from ardoise_authoring.values import Values
from ardoise_engine.answers.tree import Variable
from ardoise_engine.formulas import keys, work
from ardoise_engine.formulas.evaluation import evaluate, holds
from ardoise_engine.formulas.scalars import Data, Expression, UndefinedError
from ardoise_messages import Message, RefusalError

MAX_TRIES = 3000

_FALSE = Message(
    "This condition is never or almost never true. Loosen it, or change the ranges under “Given:”."
)
_MAX_VALUES_SHOWN = 8
_TRIES_FOR_CHECK_BOXES = 200
_STEPS_FOR_CHECK_BOXES = 30_000


@dataclass(frozen=True)
class Variant:
    values: dict[str, Data]
    expectations: dict[str, Expectation]
    """By the name of the box."""


def draw(definition: Definition, choose: Choose, rejections: Counter[Message]) -> Variant:
    """`rejections` counts the reasons for which numbers were thrown away."""
    try:
        for _ in range(MAX_TRIES):
            if isinstance(outcome := attempt(definition, choose), Variant):
                return outcome
            rejections[outcome] += 1
    except work.TooMuchWorkError:
        if not rejections:
            raise
    raise RefusalError(rejections.most_common(1)[0][0])


def attempt(definition: Definition, choose: Choose) -> Variant | Message:
    """One draw, or the reason to throw it away.

    An undefined formula is an error only if no condition throws the draw away, so that `Where: a != b`
    guards `1 / (a - b)` wherever it is written.
    """
    work.spend(5 + 3 * len(definition.steps))
    values = Values()
    values.update({name: Expression(Variable(letter)) for name, letter in definition.variables.items()})
    failures = []
    for step in definition.steps:
        try:
            with at_line(step.line):
                if isinstance(step, Given):
                    values.update(step.values(values, choose))
                elif isinstance(step, Condition) and not holds(evaluate(step.formula, values)):
                    return _FALSE.at(step.line)
                elif isinstance(step, Box) and step.formula:
                    values[step.name] = evaluate(step.formula, values)
        except UndefinedError as error:
            failures.append(error)
            names = step.names if isinstance(step, Given) else [step.name] if isinstance(step, Box) else []
            values.failures |= dict.fromkeys(names, error)
    try:
        if failures:
            raise failures[0]
        return _variant(definition, values)
    except UnfairError as error:
        return error.message
    except UndefinedError as error:
        raise _with_numbers(error, definition, values) from None


@lru_cache(maxsize=256)
def with_check_boxes(definition: Definition) -> frozenset[str]:
    """The names of the choices in which some draw has several right options.

    They show check boxes in every draw, or the kind of box would tell how many options are right. Conditions
    often exclude each other, as `x < 0` and `x > 0` do, so this tries numbers, and always the same ones.
    """
    possible = [box.name for box in definition.boxes if _may_be_several(box.options)]
    found: set[str] = set()
    choose = Random(0).randrange
    with work.limited(_STEPS_FOR_CHECK_BOXES):
        for _ in range(_TRIES_FOR_CHECK_BOXES):
            if len(found) == len(possible):
                break
            with suppress(RefusalError):  # Once the steps are spent, every try is refused at once.
                if isinstance(outcome := attempt(definition, choose), Variant):
                    found.update(name for name in possible if outcome.expectations[name].right_options[1:])
    return frozenset(found)


def _may_be_several(options: Sequence[choices.Option]) -> bool:
    """An `[otherwise]` is right only with the other `[otherwise]` options."""
    sources = [option.source for option in options if option.source != "0"]
    return sources.count(None) > 1 or len(sources) - sources.count(None) > 1


def _variant(definition: Definition, values: dict[str, Data]) -> Variant:
    expected = {}
    for box in definition.boxes:
        with at_line(box.line):
            if box.options:
                expected[box.name] = expectations.of_choice(
                    box, choices.right_options(box.options, values), values
                )
            else:
                expected[box.name] = expectations.of_value(
                    box, values, list(definition.variables.values()), definition.has_distinct_mistakes
                )
    for wording in definition.wordings():
        for slot in wording.slots:
            slot.value(values)
    return Variant(values, expected)


def _with_numbers(error: UndefinedError, definition: Definition, values: dict[str, Data]) -> UndefinedError:
    names = [name for name in definition.drawn_names if name in values.keys()]  # noqa: SIM118
    if not names:
        return error
    shown = "; ".join(f"{name} = {keys.plain(values[name])[:60]}" for name in names[:_MAX_VALUES_SHOWN])
    return UndefinedError(
        "%(problem)s This happens with %(values)s. Correct the formula, change the ranges, or exclude such "
        "numbers with “Where:”.",
        problem=error.message,
        values=shown,
    ).at(error.message.line)
