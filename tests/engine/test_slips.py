"""One slip, carried through every box, is diagnosed as that slip alone, in every family."""

import re
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from ardoise_engine import rules
from ardoise_engine.answers.arithmetic import approximate
from ardoise_engine.families import catalogue
from ardoise_engine.marking import mark_handed_in
from tests.engine import careless
from tests.engine.reading import distinct, floats

pytestmark = pytest.mark.parametrize("family", catalogue())

DRAWS = 60


def by_hand(question, slip):
    """The boxes of a family that `careless` works, or None."""
    work = getattr(careless, question.family.replace("-", "_"), None)
    if work is None:
        return None
    is_words = ("options", "criterion", "knob")
    given = {name: value if name in is_words else floats(value) for name, value in question.given.items()}
    boxes = work(SimpleNamespace(**given), slip)
    return {part.id: np.ravel(boxes[part.id]) for part in question.parts}


def by_the_family(question, slip):
    """For any other family: the values that it gives the slip, carried by its own formulas."""
    boxes, exact = {}, {}
    for part in question.parts:
        wrong = next((mistake.value for mistake in part.mistakes if mistake.name == slip), None)
        if part.expected.domains:
            boxes[part.id] = wrong or part.expected.key
            continue
        if part.follows and not wrong:
            boxes[part.id] = [float(approximate(cell)) for cell in rules.value(part.follows, exact)]
        else:
            boxes[part.id] = np.ravel(floats(wrong or part.expected.key))
        exact[part.id] = tuple(Fraction(cell).limit_denominator(10**9) for cell in boxes[part.id])
    return boxes


def typed(part, cells, digits):
    """Exactly where a fraction will do, unless the learner rounds to so many digits."""

    def text(cell):
        fraction = Fraction(float(cell)).limit_denominator(10**4)
        must_be_exact = part.expected.form == "count" or part.is_constructed or fraction.denominator == 1
        if abs(fraction - cell) < 1e-11 and (must_be_exact or digits is None):
            return str(fraction)
        return f"{cell:.{(digits or 8) - 1}e}"

    if isinstance(cells, str):
        return cells
    return [text(cell) for cell in cells] if part.expected.shape else text(cells[0])


def answers(question, slip, digits=None):
    boxes = by_hand(question, slip) or by_the_family(question, slip)
    return {part.id: typed(part, boxes[part.id], digits) for part in question.parts}


def slips_of(question):
    return sorted({m.name for part in question.parts for m in part.mistakes if m.value})


def slips(questions):
    return ((question, name) for question in distinct(questions) for name in slips_of(question))


def named(marks):
    return {mark.mistake for mark in marks.values()} - {None}


def test_without_a_slip_every_box_is_right(family, drawn):
    for question in drawn(family, DRAWS):
        marks = mark_handed_in(question, answers(question, None), "en")
        assert [mark.status for mark in marks.values()] == ["correct"] * len(question.parts), question.seed


def exact_then_rounded(questions):
    for question, slip in slips(questions):
        yield question, slip, (exact := answers(question, slip))
        if (rounded := answers(question, slip, digits=3)) != exact:
            yield question, slip, rounded


@pytest.mark.sweep
def test_one_slip_carried_through_every_box_is_diagnosed_as_that_slip_alone(family, drawn):
    for question, slip, boxes in exact_then_rounded(drawn(family, DRAWS)):
        marks = mark_handed_in(question, boxes, "en")
        assert named(marks) == {slip}, (question.seed, boxes)
        # A zero earns no follow-through where zero is never the answer.
        unexplained = [
            part.id
            for part in question.parts
            if (mark := marks[part.id]).status != "correct"
            and not (mark.mistake or mark.followed)
            and (set(np.ravel(boxes[part.id])) != {"0"} or part.guessable or part.may_be_zero)
        ]
        assert not unexplained, (question.seed, slip, boxes)


def test_a_slip_is_still_diagnosed_alone_when_the_steps_are_skipped(family, drawn):
    for question, slip in slips(drawn(family, DRAWS)):
        boxes = answers(question, slip)
        marks = mark_handed_in(question, {part.id: boxes[part.id] for part in question.required}, "en")
        is_right = all(mark.status == "correct" for mark in marks.values())
        assert named(marks) == (set() if is_right else {slip}), (question.seed, boxes)


@pytest.mark.sweep
def test_no_box_on_its_own_is_taken_for_another_slip(family, drawn):
    for question in distinct(drawn(family, DRAWS)):
        found = {}  # A box that a slip leaves alone is the same for most slips.
        for slip in slips_of(question):
            for name, text in answers(question, slip).items():
                if (box := (name, str(text))) not in found:
                    found[box] = named(mark_handed_in(question, {name: text}, "en"))
                assert found[box] <= {slip}, (question.seed, name, text)


@pytest.mark.parametrize("language", ["fr", "en"])
def test_what_a_first_miss_is_told_states_no_key_and_no_right_option(family, drawn, language):
    """A number may be a key by chance, so it gives the key away only if it is one in every draw."""
    gives_away = {}
    for question in drawn(family, DRAWS):
        for mistake in (m for part in question.parts for m in part.mistakes if not m.unless):
            said = (mistake.nudge or mistake.explanation)[language]
            for part in question.parts:
                gives_away.setdefault((mistake.name, part.id), []).append(states_key(said, part, language))
    assert [where for where, draws in gives_away.items() if all(draws)] == []


def states_key(said, part, language):
    if part.options:
        right = part.options[int(part.expected.key)][language].lower()
        return len(right) > 1 and right in said.lower()
    for word, digit in {"z[eé]ro": "0", "twice|deux fois": "2"}.items():
        said = re.sub(word, digit, said)
    return part.expected.key in re.findall(r"(?<![\w^])-?\d+", said)
