"""How an authored question is shown and answered, whatever wrote it."""

import json
import re

import pytest

from ardoise.services.questions import samples
from ardoise_authoring.definition import MAX_BOXES
from ardoise_authoring.expectations import MAX_CELLS
from ardoise_engine.stored_question import to_stored
from tests.app.own_notes import PNG, upload
from tests.authored_questions import box, primes, question

pytestmark = pytest.mark.sqlite


def ask(ardoise, authored, **options):
    """A quiz of one question, whose content is replaced."""
    quiz = ardoise.quiz("line-mse", **options)
    asked = quiz["questions"][0]["id"]
    ardoise.sql("UPDATE questions SET content = ? WHERE id = ?", json.dumps(to_stored(authored)), asked)
    return ardoise.get(f"/quizzes/{quiz['id']}", lang="en")["questions"][0]


def page(ardoise, asked):
    return ardoise.client.get(f"/questions/{asked['id']}", follow_redirects=True).text


@pytest.fixture(autouse=True)
def in_english(ardoise):
    ardoise.settle(language="en")


def test_an_open_question_shows_nothing_of_how_many_options_are_right(ardoise):
    seen = []
    for key in ("[0, 2]", "[2]", "[0, 1, 2]"):
        asked = ask(ardoise, question(primes(key)))
        missed = ardoise.submit(asked, {"primes": "0"})["question"]
        boxes = re.search(r'<div class="parts">.*<div id="symbols"', page(ardoise, asked), re.DOTALL)[0]
        too_far = {"boxes": [{"part": "primes", "cell": 1, "text": "2"}]}
        refusal = ardoise.client.patch(f"/api/v1/questions/{asked['id']}/draft", json=too_far).json["error"]
        seen.append((asked["parts"], missed["parts"], missed["mistakes"], boxes, refusal))
    assert seen[0] == seen[1] == seen[2]
    assert (seen[0][0][0]["multiple"], seen[0][3].count('type="checkbox"')) == (True, 4)


def test_every_ticked_wrong_option_is_explained_and_the_correction_lists_the_right_ones(ardoise):
    asked = ask(ardoise, question(primes()))
    missed = ardoise.submit(asked, {"primes": ["3", "1", "0"]})["question"]
    assert [each["explanation"] for each in missed["mistakes"]] == ["Four is even.", "Nine is a square."]
    [part] = ardoise.submit(asked, {"primes": "2,3"})["question"]["parts"]
    assert (part["reading"], part["key"]) == ("five; nine", ["two; five"])


def test_without_scripts_an_exam_saves_ticks_and_their_removal(ardoise):
    asked = ask(ardoise, question(primes()), kind="exam")
    for ticks in (["1", "3"], [], ["0", "2"]):
        ardoise.wait(seconds=1)
        ardoise.submit_form(f"/questions/{asked['id']}/draft", quiz_id=1, **{"ticks-primes": [*ticks, ""]})
        assert re.findall(r'value="(\d)"[^>]* checked', page(ardoise, asked)) == ticks
    assert ardoise.post("/quizzes/1/hand-in")["score"] == 1


def test_every_text_of_an_author_keeps_its_line_breaks_and_shows_its_images(ardoise):
    name = upload(ardoise, PNG)["name"]
    words = f"one\ntwo ![a dot]({name})"
    html = f'one<br>two <img src="/media/{name}" alt="a dot">'
    part = box("pick", "0", words, [words, words], {"1": words})
    authored = question(part, statement=words, hints=[words], solution=words)
    asked = ask(ardoise, authored)
    ardoise.submit_form(f"/questions/{asked['id']}/hint", number=1)
    ardoise.submit(asked, {"pick": "1"})
    places = ["statement", "hint", "label", "0", "1", "the option that was picked", "why"]
    assert page(ardoise, asked).count(html) == len(places)
    ardoise.give_up(asked)
    places = ["statement", "the option that was picked", "why", "label", "typed", "key", "solution"]
    assert page(ardoise, asked).count(html) == len(places)
    assert ardoise.client.get("/statistics").text.count(html) == len(["the option that was picked", "why"])
    printed = samples.printed(authored, "en")
    assert all(html in each for each in (printed.statement, printed.solution, *printed.parts[0].options))


def test_a_figure_has_its_controls_only_outside_the_form(ardoise):
    figure = "![](figure:descent)"
    asked = ask(ardoise, question(box("pick", "0", options=[figure, "none"]), statement=figure))
    option = asked["parts"][0]["options"][0]
    assert ("<input" in asked["statement"], "<svg" in option, "<input" in option) == (True, True, False)


def test_an_authors_markup_stays_text(ardoise):
    markup = "<script>alert(1)</script>"
    part = box("η", "0", markup, [markup, f"{markup}\n\n{markup}"], {"1": markup})
    asked = ask(ardoise, question(part, title=markup, statement=markup, solution=markup))
    for _ in range(2):
        ardoise.submit_form(f"/questions/{asked['id']}/answer", **{"part-η": "1"})
        assert markup not in page(ardoise, asked)
    for address in ("/quiz/1", "/statistics"):
        html = ardoise.client.get(address).text
        assert ("&lt;script&gt;" in html, markup in html) == (True, False)


@pytest.mark.parametrize(("key", "typed"), [("[5]", "5"), ("[[5]]", "5"), ("[[5]]", "[[5]]")])
def test_a_list_or_a_matrix_of_one_cell_is_answered_in_its_box(ardoise, key, typed):
    asked = ask(ardoise, question(box("x", key)))
    ardoise.submit_form(f"/questions/{asked['id']}/answer", **{"part-x": typed})
    assert ardoise.get("/quizzes/1")["score"] == 1


def test_every_box_of_the_largest_question_is_saved_in_one_request(ardoise):
    parts = [box(f"x{n}", str(list(range(MAX_CELLS)))) for n in range(MAX_BOXES)]
    asked = ask(ardoise, question(*parts), kind="exam")
    boxes = [{"part": part.id, "cell": cell, "text": "1"} for part in parts for cell in range(MAX_CELLS)]
    reply = ardoise.client.patch(f"/api/v1/questions/{asked['id']}/draft", json={"boxes": boxes})
    assert reply.json["readiness"] == "ready"


def test_as_markdown_check_boxes_say_so_and_an_option_keeps_its_lines():
    authored = question(box("pick", "[0, 1]", "Pick", ["a\nb", "c", "d"]), statement="one\ntwo")
    front = "one\ntwo\n\n- Pick *Tick every right answer.*\n  - a\n    b\n  - c\n  - d"
    assert samples.front(authored, "en") == front
    assert samples.back(authored, "en") == "- **Pick**: a\n  b; c\n\nSolution"
