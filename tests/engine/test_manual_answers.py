"""Every answer that the README and the manual show gets the verdict that they give it."""

import json
import re
from math import factorial
from pathlib import Path

import pytest

from ardoise_engine.answers.specification import Specification
from ardoise_engine.answers.verdict import judge
from ardoise_engine.text import Text
from tests.app.rounds import TICKED_LINKS
from tests.authoring.writing import draw, marks

ROOT = Path(__file__).parents[2]
BOTH = ("fr", "en")
DOMAINS = {"p": "unit"} | dict.fromkeys("xabrω", "real")
MATRIX = "[[4, 10], [10, 30]]"
FORTY_METRES = Specification("40", unit=Text("m", "m"))

# Each row is a key, a verdict, and the answers that get it in both languages.
EXAMPLES = [
    ("7/40", "correct", ["0,175", "0.175", "17,5 %", "1.75e-1", "1,75×10^-1", "1,75.10^-1"]),
    ("7/40", "correct", ["7/40", r"\frac{7}{40}"]),
    ("12300", "correct", ["12 300"]),
    ("745/1000000", "correct", ["0,000 745"]),
    ("17/8", "correct", ["8.5/4"]),
    ("1/2", "correct", ["½"]),
    ("9", "correct", ["3^2", "3²", "3**2", "w = 9", "G ≈ 9"]),
    ("2^(-1/2)", "correct", ["√2/2", "1/2 √2"]),
    ("2^(1/2)", "correct", ["sqrt(2)", "racine(2)"]),
    ("ln(4)/2", "correct", ["ln 2"]),
    ("ln(3)/ln(2)", "correct", ["log2(3)", "log_2 3"]),
    ("ln(5)/ln(10)", "correct", ["log10(5)"]),
    ("1/exp(2)", "correct", ["e^-2", "exp(-2)"]),
    ("1/(1+exp(-2))", "correct", ["σ(2)", "sigmoid(2)"]),
    ("pi+pi", "correct", ["2π", "2 pi"]),
    ("4*pi*r^3/3", "correct", ["4/3 πr³"]),
    ("1/2", "correct", ["sin 30°", "sin(30 deg)", "cos(pi/3)"]),
    ("1/2", "incorrect", ["sin 30"]),
    ("cos(x)^2-sin(x)^2", "correct", ["cos(2x)"]),
    ("1-cos(x)^2", "correct", ["sin^2(x)", "sin²x"]),
    ("pi/6", "correct", ["arcsin(1/2)", "30°"]),
    ("pi/4", "correct", ["Arctan 1"]),
    ("asin(3/10)", "correct", ["0.305", "17.5°"]),
    ("10", "correct", ["5!/(3!2!)"]),
    ("120", "correct", ["factorial(5)"]),
    (str(factorial(69)), "correct", ["69!"]),
    ("sqrt((1-x)^2)", "correct", ["abs(x-1)", "|x-1|"]),
    ("ω", "correct", ["ω", "omega", r"\omega"]),
    ("a*b+b*a", "correct", ["2ab"]),
    ("x^2+x", "correct", ["x(x+1)"]),
    ("x", "invalid", ["sin π/6", "sin^-1(x)", "|2|x|-1|", "1.5×10-3", "acos(x)", "7/40 = 0,175"]),
    ("14", "correct", ["2*7", "2 × 7"]),
    ("ln(4)", "correct", ["2 ln 2"]),
    ("2*p-2*p^2", "correct", ["2p(1-p)"]),
    ("ln(27)/ln(16)", "correct", ["3/4 log2(3)"]),
    ("ln(27)/ln(16)-1", "correct", ["3/4 log2(3) - 1", "3/4*log2(3)-1"]),
    ("[1/2, 11/10]", "correct", ["(0,5 ; 1,1)", "(0.5, 1.1)"]),
    ("[-1, 2]", "correct", ["[-1.  2.]", "[-1, 2]"]),
    (MATRIX, "correct", ["[4 10; 10 30]", MATRIX, "4 10\n10 30", r"\begin{pmatrix}4&10\\10&30\end{pmatrix}"]),
    ("-4", "correct", ["-2^2", "$-4$", "-4."]),
    ("512", "correct", ["2^3^2"]),
    ("x", "invalid", ["1/2x", "e^2x", "ln 2x"]),
    ("x*x", "correct", ["x^2"]),
    ("3", "invalid", ["1/2√2", "1 1/2", "1.5e -3", "log 8"]),
    ("[3/2, 2]", "invalid", ["(1,5,2)"]),
    ("1/3", "imprecise", ["1.33/4"]),
    ("1/6", "correct", ["0,167"]),
    ("1/6", "imprecise", ["0,17", "0,166"]),
    ("1/6", "incorrect", ["0,168", "167/1000"]),
    ("12345.67", "correct", ["12300", "1.23e4"]),
    ("12345.67", "imprecise", ["12000"]),
    ("12345.67", "incorrect", ["10000"]),
]
TICKED_OPTIONS = ['"0,2"', '["0", "2"]']
CASES = [
    *(
        (Specification(key, domains=DOMAINS), answer, language, status)
        for key, status, answers in EXAMPLES
        for answer in answers
        for language in BOTH
    ),
    (Specification("1250"), "1,250", "en", "invalid"),
    (Specification("1/50"), "2.10^-2", "fr", "invalid"),
    *((Specification("7/40", "number"), "(1+6)/40", language, "invalid") for language in BOTH),
    *((Specification("17/8", "number"), "8.5/4", language, "correct") for language in BOTH),
    *(
        (FORTY_METRES, answer, language, "correct")
        for answer in ("40", "40 m", "0,04 km")
        for language in BOTH
    ),
    (FORTY_METRES, "80", "en", "incorrect"),
]


@pytest.mark.parametrize(("expected", "answer", "language", "status"), CASES)
def test_an_example_gets_its_verdict(expected, answer, language, status):
    assert judge(expected, answer, language).status == status


@pytest.mark.parametrize("ticked", TICKED_OPTIONS)
def test_an_example_of_check_boxes_ticks_the_first_and_third_options(ticked):
    question = draw("Q: Which are even?\nAnswer: even\nChoices:\n- [x] 2\n- [ ] 3\n- [x] 4")
    assert marks(question, even=json.loads(ticked)) == {"even": "correct"}


@pytest.mark.parametrize("page", ["README.md", "docs/answers.md", "docs/quizzes.md", "docs/api.md"])
def test_no_example_of_the_pages_about_answers_is_left_out(page):
    text = re.sub(r"```.*?```", "", (ROOT / page).read_text("utf-8"), flags=re.DOTALL)
    spans = re.findall(r"`([^`]+)`", text)
    shown = {span for span in spans if re.search(r"[0-9½]", span) and not re.search(r"/api/|--|://", span)}
    assert shown <= {answer for _, answer, _, _ in CASES}.union(TICKED_OPTIONS, TICKED_LINKS)
