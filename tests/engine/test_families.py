"""What every family must do, whichever it is."""

import json

import pytest

from ardoise_cards.notes.markup import problems
from ardoise_engine.answers.specification import key_forms
from ardoise_engine.families import catalogue
from ardoise_engine.marking import Mark, Standing, mark_part, mark_submission, standing

pytestmark = pytest.mark.parametrize("family", catalogue())
LANGUAGES = ("fr", "en")


def test_a_seed_always_draws_the_same_question(family, drawn):
    assert catalogue()[family].question(7) == drawn(family, 8)[7]


def test_the_numbers_vary(family, drawn):
    assert len({json.dumps(question.given) for question in drawn(family)}) >= 150


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_key_is_accepted_and_each_mistake_is_named(family, language, drawn):
    for question in drawn(family, 60):
        for part in question.parts:
            for value, expected in [
                (part.expected.key, Mark("correct")),
                *((mistake.value, Mark("incorrect", mistake.name)) for mistake in part.mistakes),
            ]:
                for shown in key_forms(value, language):
                    assert mark_part(part, shown, language) == expected, (question.seed, part.id, shown)


@pytest.mark.parametrize("language", LANGUAGES)
def test_all_wording_renders(family, language, drawn):
    for question in drawn(family, 60):
        texts = [question.statement, question.solution, *question.hints]
        for part in question.parts:
            texts += [part.label, *part.cell_labels, *(mistake.explanation for mistake in part.mistakes)]
        for text in texts:
            assert "<<" not in text[language]
            assert problems(text[language]) == [], text[language]


def test_answering_zero_passes_only_where_zero_is_the_lesson(family, drawn):
    passes = []
    for question in drawn(family):
        zeros = {part.id: ["0"] * max(1, len(part.cell_labels)) for part in question.parts if not part.step}
        if standing(question, [mark_submission(question, zeros, "en")], hinted=False) is Standing.UNAIDED:
            passes.append(question)
    assert all(question.given.get("criterion") == "error" for question in passes)
    assert len(passes) < len(drawn(family)) / 2
