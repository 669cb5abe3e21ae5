"""What every question must do, whichever its family."""

import json
from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

from ardoise.config import bundled
from ardoise_cards.notes.course import read_course
from ardoise_cards.notes.markup import problems
from ardoise_engine import rules
from ardoise_engine.answers.evaluation import constant
from ardoise_engine.answers.instructions import key_forms
from ardoise_engine.answers.specification import read_key
from ardoise_engine.answers.verdict import compare_values
from ardoise_engine.marking import Mark
from ardoise_engine.stored_question import from_stored, to_stored
from tests.engine.reading import mark_part

CONCEPT_NOTES = {
    note.id for deck in read_course(bundled("cards/decks")) for note in deck.notes if note.kind != "exercise"
}
problems = cache(problems)


def assert_sound(question):
    assert from_stored(json.loads(json.dumps(to_stored(question)))) == question
    assert len(question.hints) >= 2
    is_one_choice = len(question.parts) == 1 and question.parts[0].options
    assert is_one_choice or any(part.step for part in question.parts)
    assert any(part.mistakes for part in question.parts)
    assert {mistake.note for part in question.parts for mistake in part.mistakes} <= {None, *CONCEPT_NOTES}
    _assert_each_part_follows_from_the_keys(question)
    for language in ("fr", "en"):
        _assert_marks(question, language)
        _assert_renders(question, language)


def _assert_marks(question, language):
    for part in question.parts:
        for shown in {part.expected.key, *key_forms(part.expected, language)}:
            assert mark_part(part, shown, language) == Mark("correct"), (question.seed, part.id, shown)
        for mistake in (mistake for mistake in part.mistakes if mistake.value):
            # In a step or a choice, two mistakes may give one value, which then names neither.
            is_shared = [other.value for other in part.mistakes].count(mistake.value) > 1
            for shown in set(_ways_to_type(part, mistake.value, language)):
                mark = mark_part(part, shown, language)
                expected = [("incorrect", None if is_shared else mistake.name)]
                # On its own, a step cannot always tell a mistake from the key with too few digits.
                expected += [("imprecise", None)] * part.step
                assert (mark.status, mark.mistake) in expected, (question.seed, part.id, shown)


def _ways_to_type(part, value, language):
    forms = key_forms(replace(part.expected, key=value), language)
    if part.is_constructed:  # A rounded example is another example, which may fail another condition.
        return [value, forms[0]]
    return [value, *forms] if part.expected.form == "any" or "sqrt" not in value else forms[1:]


def _assert_each_part_follows_from_the_keys(question):
    earlier, shapes = {}, {}
    for part in question.parts:
        key = read_key(part.expected.key)
        if part.follows:
            followed = (
                rules.authored_value(part.follows, part.given, earlier, shapes)
                if question.is_authored
                else rules.value(part.follows, earlier)
            )
            assert compare_values(followed, key) == "correct", (question.seed, part.id)
        if not part.expected.domains:
            earlier[part.id] = tuple(map(constant, key.cells))
            shapes[part.id] = part.expected.shape


def _assert_renders(question, language):
    texts = [question.statement, question.solution, *question.hints]
    for part in question.parts:
        texts += [part.label, *part.cell_labels, *part.options, *(m.explanation for m in part.mistakes)]
        texts += [mistake.nudge for mistake in part.mistakes if mistake.nudge]
    for text in (text[language] for text in texts):
        assert problems(text) == [], text
        assert not any(flaw in text for flaw in ("<<", "+ -", "- -", r"\log(", r"\log ")), text
    for figure in filter(None, (question.figure, question.solution_figure)):
        drawing = ElementTree.fromstring(figure[language].replace("<br>", "")).find("svg")
        assert drawing.get("aria-label")
        assert "nan" not in "".join(element.get("d", "") for element in drawing.iter())
