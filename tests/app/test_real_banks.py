"""Teachers' own banks, where they are beside the repository."""

import csv
import math
import re
from random import Random
from xml.etree import ElementTree

import pytest

from ardoise_cards.exchange.banks import conversion, gift, moodle_xml, texts
from ardoise_cards.exchange.text import read_text
from ardoise_engine.answers.verdict import judge
from tests.banks import drawn, fields
from tests.others_files import others_file

pytestmark = pytest.mark.sqlite


def banks():
    with others_file("banks/INDEX.tsv").open(encoding="utf-8") as index:
        return [others_file(f"banks/{row['file']}") for row in csv.DictReader(index, delimiter="\t")]


def questions_of(path):
    return (moodle_xml if path.suffix == ".xml" else gift).read(read_text(path.read_bytes()))


@pytest.mark.long
def test_nine_tenths_of_the_supported_questions_arrive_with_their_maths_typeset(ardoise):
    supported = arrived = 0
    for path in banks():
        questions, report = questions_of(path), ardoise.bring(path)
        left_out = [each for each in report.skipped if not str(each.reason).startswith("Imported")]
        assert report.notes_added + len(left_out) == len(questions), path.name
        untypeset = {
            each.what for each in report.skipped if each.reason in (texts.BAD_FORMULA, texts.STRAY_TEX)
        }
        supported += sum(each.type in conversion.SUPPORTED_TYPES for each in questions)
        arrived += report.notes_added - len(untypeset)
        assert not ardoise.bring(path).changes_anything, path.name
    assert arrived >= 0.9 * supported > 300


def test_the_keys_of_calculated_questions_are_those_of_their_formulas():
    """These formulas read the same in Python, since their remainders are of positive whole numbers."""
    checked = 0
    for path in (each for each in banks() if each.suffix == ".xml"):
        elements = ElementTree.parse(path).getroot().iterfind("question[@type='calculated']")
        calculated = (each for each in questions_of(path) if each.type == "calculated")
        for element, question in zip(elements, calculated, strict=True):
            formula = element.findtext("answer[@fraction='100']/text")
            if "^" not in formula:
                drawing = drawn(
                    fields(conversion.convert(question))["definition"], Random(checked).randrange(99)
                )
                values = {name: float(eval(value)) for name, value in drawing.given.items()}
                key = eval(re.sub("[{}]", "", formula), {"sqrt": math.sqrt}, values)
                expected = drawing.parts[0].expected
                assert judge(expected, f"{key:.12f}", "en").status == "correct", question.name
                assert judge(expected, f"{2 * key + 1:.12f}", "en").status == "incorrect", question.name
                checked += 1
    assert checked >= 24
