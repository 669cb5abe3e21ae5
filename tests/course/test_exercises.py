"""The course's exercises that are written as text, each against its oracle in `solved/`.

An oracle's arguments name the givens that it needs. Numbers come as floats, lists as arrays, and words in
English. It returns the key of every box, steps included, by the box's name. For a box with named mistakes, it
returns a tuple of the key and then their values. A choice's key is the index of its right option, from 0.
"""

import json
from collections import Counter
from functools import cache
from importlib import import_module
from inspect import signature
from pathlib import Path

import pytest

from ardoise_engine.marking import mark_submission
from tests.authoring import writing
from tests.authoring.comparing import assert_agrees, is_word, numbers
from tests.course.bundled import CONCEPTS, DEFINITIONS
from tests.course.working import SOLVERS
from tests.engine.contract import assert_sound
from tests.engine.reading import distinct

for path in Path(__file__).with_name("solved").glob("*.py"):
    import_module(f"tests.course.solved.{path.stem}")

pytestmark = pytest.mark.sweep
each_exercise = pytest.mark.parametrize("note_id", DEFINITIONS, scope="module")


@cache
def drawn(note_id):
    return writing.draws(DEFINITIONS[note_id], 200)


def plain(given):
    if isinstance(given, dict):
        return given["en"]
    return given if is_word(given) else numbers(given)


def test_every_oracle_is_of_an_exercise_of_the_course():
    assert SOLVERS.keys() <= DEFINITIONS.keys()


@each_exercise
def test_the_keys_and_mistakes_agree_with_the_oracle_over_200_draws(note_id):
    solver = SOLVERS[note_id]
    for question in drawn(note_id):
        solved = solver(**{name: plain(question.given[name]) for name in signature(solver).parameters})
        assert solved.keys() == {part.id for part in question.parts}
        for part in question.parts:
            try:
                assert_agrees(part, solved[part.id])
            except (AssertionError, ValueError) as error:
                error.add_note(f"The box is {part.id}, and the givens are {question.given}.")
                raise


@each_exercise
def test_the_numbers_vary(note_id):
    assert len({json.dumps(question.given) for question in drawn(note_id)}) >= 30


@each_exercise
def test_keys_pass_mistakes_are_named_and_all_wording_renders_in_both_languages(note_id):
    for question in distinct(drawn(note_id)[:20]):
        assert_sound(question)


@each_exercise
def test_each_mistake_links_to_a_card_and_the_solution_has_the_draw_s_own_numbers(note_id):
    questions = drawn(note_id)
    links = [mistake.note for part in questions[0].parts if not part.options for mistake in part.mistakes]
    assert set(links) <= CONCEPTS.keys()
    assert "\nSolution.en:" in DEFINITIONS[note_id]
    assert len({question.solution.en for question in questions}) >= 20
    for text in (questions[0].title, questions[0].statement, questions[0].solution, *questions[0].hints):
        assert text.fr != text.en


@each_exercise
def test_a_learner_who_skips_the_steps_is_still_told_each_mistake_in_most_draws(note_id):
    """Where two mistakes give one value, neither is named."""
    unnamed = Counter()
    for question in drawn(note_id)[:10]:
        keys = {part.id: part.expected.key for part in question.required}
        for part in (part for part in question.required if not part.options):
            for mistake in part.mistakes:
                marks = mark_submission(question, keys | {part.id: mistake.value}, "en")
                unnamed[mistake.name] += marks[part.id].mistake != mistake.name
    assert [name for name, draws in unnamed.items() if draws > 1] == []


@each_exercise
def test_always_picking_one_option_is_right_in_under_two_draws_of_three(note_id):
    keys = Counter(
        (part.id, part.expected.key) for question in drawn(note_id) for part in question.parts if part.options
    )
    assert [key for key, draws in keys.items() if draws >= 200 * 2 / 3] == []
