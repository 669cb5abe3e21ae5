"""Every family, over many seeds."""

import json
from collections import Counter
from math import prod

import pytest

from ardoise_engine.families import catalogue
from tests.engine.contract import assert_sound
from tests.engine.reading import distinct, mark_part

pytestmark = pytest.mark.parametrize("family", catalogue())

WIDE = ("line-mse", "normal-solve", "split-gain", "margin-loss")
WITH_CHOICES = ("gd-stability", "pick-model", "split-compare", "svm-dual", "svm-margin", "task-type")
ZERO_IS_THE_LESSON = {
    "split-gain": {"gain"},
    "margin-loss": {"zero_one", "hinge", "hinge_slope"},
    "shrink": {"l1"},
}


def test_a_seed_always_draws_the_same_question(family, drawn):
    assert catalogue()[family].question(7) == drawn(family, 8)[7]


def test_the_numbers_vary(family, drawn):
    questions = (
        drawn(family, 1000) if family == "margin-loss" else drawn(family, 400 if family in WIDE else 200)
    )
    assert len({json.dumps(question.given) for question in questions}) >= (200 if family in WIDE else 30)
    if family in WIDE:
        assert len({json.dumps(question.given) for question in questions[:300]}) >= 150


@pytest.mark.sweep
def test_keys_pass_mistakes_are_named_and_all_wording_renders_in_both_languages(family, drawn):
    for question in distinct(drawn(family, 60 if family in WIDE else 40)):
        assert_sound(question)


def test_answering_zero_passes_only_where_zero_is_the_lesson_and_in_under_half_the_draws(family, drawn):
    passes = [
        part.id
        for question in drawn(family)
        for part in question.required
        if not part.options and mark_part(part, ["0"] * prod(part.expected.shape), "en").status == "correct"
    ]
    assert set(passes) == ZERO_IS_THE_LESSON.get(family, set())
    assert all(passes.count(name) < len(drawn(family)) / 2 for name in passes)


def test_only_the_listed_families_have_choices_and_no_option_is_right_in_half_the_draws(family, drawn):
    keys = Counter(
        (part.id, part.expected.key) for question in drawn(family) for part in question.parts if part.options
    )
    assert bool(keys) == (family in WITH_CHOICES), "WITH_CHOICES must list the families that have a choice."
    assert [key for key, draws in keys.items() if draws >= len(drawn(family)) / 2] == []
