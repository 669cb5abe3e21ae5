import json

import pytest
from sympy import Rational

from ardoise_engine.families.regression import line_mse
from ardoise_engine.marking import Mark, Standing, mark_submission, standing
from ardoise_engine.question import from_stored, to_stored

# Residuals 0.4, -0.7, 0.2, 0.1: SSE 0.7, MSE 0.175.
TOY = line_mse.FAMILY.question_from(
    line_mse.Given((1, 2, 3, 4), (2, 2, 4, 5), Rational(1, 2), Rational(11, 10))
)
RIGHT, WRONG, COARSE, UNREADABLE = "0,175", "3", "0,18", "sept"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ([], Standing.UNANSWERED),
        ([RIGHT], Standing.UNAIDED),
        ([WRONG], Standing.RETRY),
        ([WRONG, RIGHT], Standing.RETRIED),
        ([WRONG, WRONG], Standing.MISSED),
        ([UNREADABLE], Standing.UNREADABLE),
        ([UNREADABLE, "", UNREADABLE, RIGHT], Standing.UNAIDED),
        ([COARSE], Standing.IMPRECISE),
        ([COARSE, RIGHT], Standing.UNAIDED),
        ([COARSE, COARSE], Standing.RETRY),
        ([COARSE, COARSE, COARSE], Standing.MISSED),
    ],
)
def test_only_readable_misses_count(typed, expected):
    submissions = [mark_submission(TOY, {"mse": text}, "fr") for text in typed]
    assert standing(TOY, submissions, hinted=False) is expected


def test_a_right_answer_after_a_hint_is_not_unaided():
    assert standing(TOY, [mark_submission(TOY, {"mse": RIGHT}, "fr")], hinted=True) is Standing.HINTED


def test_an_unreadable_submission_does_not_tell_which_other_parts_are_right():
    marks = mark_submission(TOY, {"sse": "?", "mse": RIGHT}, "fr")
    assert marks == {"sse": Mark("invalid"), "mse": Mark(None)}


def test_a_wrong_step_is_flagged_but_does_not_cost_the_question():
    marks = mark_submission(TOY, {"residuals": ["-0,4", "0,7", "-0,2", "-0,1"], "mse": RIGHT}, "fr")
    assert marks["residuals"] == Mark("incorrect", "flipped")
    assert standing(TOY, [marks], hinted=False) is Standing.UNAIDED


@pytest.mark.parametrize(
    ("typed", "mistake"),
    [("0,7", "no 1/n"), ("0,233", "sample divisor"), ("0,23", "sample divisor"), ("5", None)],
)
def test_a_mistake_is_named_even_when_rounded(typed, mistake):
    assert mark_submission(TOY, {"mse": typed}, "fr")["mse"] == Mark("incorrect", mistake)


def test_a_question_comes_back_whole_from_json():
    assert from_stored(json.loads(json.dumps(to_stored(TOY)))) == TOY
