"""What the manual and the editor's help say about exercises is true."""

import re
from pathlib import Path

import pytest

from ardoise.services.library import course
from ardoise_authoring import boxes, checking, definition, displays, drawing, expectations, scope, templates
from ardoise_authoring.gallery import examples
from ardoise_cards.notes.definitions import MAX_DEFINITION_CHARACTERS
from ardoise_cards.notes.lists import MAX_OPTIONS
from ardoise_cards.notes.sections import EXERCISE_FIELDS, definition_entries
from ardoise_engine.formulas import distributions, lists, parser, work
from ardoise_engine.formulas.functions import FUNCTIONS
from tests.engine.reading import mark_part
from tests.running import invoke

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "exercises.md").read_text("utf-8")
*DEFINITIONS, DECK = re.findall(r"```markdown\n(.*?)\n```", PAGE, re.DOTALL)


def read(text):
    return definition.read(definition_entries(text))


def drawn(text):
    return drawing.question(read(text), "", 0)


def rows(first_heading):
    table = re.search(rf"^\| {first_heading} \|.*\n\|-.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)[1]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()]


def quoted(cell):
    return re.findall("`(.*?)`", cell)


@pytest.mark.parametrize("text", DEFINITIONS, ids=range(len(DEFINITIONS)))
def test_an_example_passes_the_check_and_its_keys_are_accepted(text):
    checking.check(read(text))
    for part in drawn(text).parts:
        unit = f" {part.expected.unit.en}" if part.expected.requires_unit else ""
        typed = part.expected.key if part.options else [box.expected.key + unit for box in part.boxes]
        assert mark_part(part, typed, "en").status == "correct"


def test_the_counts_are_as_stated():
    [room], [disc] = ([text for text in DEFINITIONS if word in text] for word in ("A room", "a disc"))
    assert f"this exercise has {checking.check(read(room)).variants}." in PAGE
    assert f"the same {checking.check(read(disc.replace('3 to 12', '2 to 12'))).variants} variants" in PAGE
    assert f"has {len(examples('en'))} model-written" in PAGE


def test_the_example_deck_is_valid_and_its_question_can_be_printed(tmp_path):
    (tmp_path / "geometry.md").write_text(DECK, "utf-8")
    [deck] = course.check(tmp_path)
    assert [note.kind for note in deck.notes] == ["basic", "exercise"]
    printed = invoke(tmp_path / "data", "question", "triangle.area", "--file", tmp_path / "geometry.md")
    assert "A triangle has a base of" in printed.stdout


def test_every_draw_of_the_reference_can_be_drawn():
    for draw in (draw for row in rows("Draw") for draw in quoted(row[0])):
        assert checking.check(read(f"Given: a = {draw}\nQ: <<a>>\nAnswer: 1")).variants > 1, draw


def test_formulas_have_the_stated_values():
    for formula, value, _ in rows("Formula"):
        assert drawn(f"Q: ?\nAnswer: a = {quoted(formula)[0]}").parts[0].expected.key == quoted(value)[0]


def test_values_print_as_stated():
    for written, english, french in rows("Written"):
        statement = drawn(f"Q: {quoted(written)[0]}\nAnswer: 1").statement
        assert (statement.en, statement.fr.split()) == (english, french.split())


def test_answers_are_marked_as_stated():
    for setting, key, *typed in rows("Setting"):
        [part] = drawn("\n".join(["Q: ?", f"Answer: {quoted(key)[0]}", *quoted(setting)])).parts
        for status, cell in zip(("correct", "imprecise", "incorrect"), typed, strict=True):
            assert [text for text in quoted(cell) if mark_part(part, text, "en").status != status] == []


def test_the_limits_are_those_of_the_code():
    assert [int(most.replace(",", "")) for _, most in rows("What")] == [
        *(MAX_DEFINITION_CHARACTERS, scope.MAX_NAMES, definition.MAX_VARIABLES, definition.MAX_BOXES),
        *(expectations.MAX_CELLS, boxes.MAX_MISTAKES, MAX_OPTIONS, lists.MAX_CELLS, parser.MAX_NESTING),
        *(displays.MAX_CURVES, templates.MAX_DIGITS, distributions.MAX_TRIALS),
        *(distributions.MAX_DEGREES_OF_FREEDOM, checking.RAREST_SHARE, work.MAX_STEPS),
    ]


def test_the_manual_and_the_editors_help_name_every_field_and_function():
    assert {call.partition("(")[0] for row in rows("Kind") for call in quoted(row[1]) if "(" in call} == {
        *FUNCTIONS
    }
    assert {name for row in rows("Field") for name in quoted(row[0])} == {*EXERCISE_FIELDS}
    template = (ROOT / "app/ardoise/web/templates/exercise_reference.html").read_text("utf-8")
    entries = " ".join(re.findall(r"call entry\((.*?)\) %}", template)).replace(r"\n", " ")
    assert {*FUNCTIONS, *displays.DISPLAYS, *EXERCISE_FIELDS} - set(re.findall(r"\w+", entries)) == set()
