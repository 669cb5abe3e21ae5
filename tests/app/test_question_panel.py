"""The part of a question's page that the review asks for, having the statement already."""

import re
from uuid import uuid4

import pytest

from tests.app.authored import DOUBLE, bring
from tests.app.own_notes import edit

PANEL = {"Ardoise-Panel": "1"}
HINTED = f"{DOUBLE}Hint: Add it to itself.\n"


@pytest.fixture
def card(ardoise):
    bring(ardoise, f"## one\n{HINTED}")
    [card] = day(ardoise)["cards"]
    return card


def day(user):
    return user.client.post("/api/v1/study/day?deck=mine", json={}).json


def press(user, question, action, **fields):
    form = {"request_id": str(uuid4()), **fields}
    reply = user.client.post(f"/questions/{question['id']}/{action}", data=form, headers=PANEL)
    assert (reply.status_code, "<html" in reply.text) == (200, False)
    return reply.text


def keys(user, question):
    return {f"part-{name}": key for name, key in user.keys(question).items()}


def events(user):
    return user.sql("SELECT id, seq, rating FROM events WHERE kind = 'review' ORDER BY id")


def event_in(panel):
    return tuple(map(int, re.search(r'data-event="(\d+)" data-seq="(\d+)"', panel).groups()))


def test_the_device_has_the_form_that_the_server_would_give(ardoise, card):
    def without_tokens(panel):
        return re.sub(r'(name="(?:request_id|asked_at)" value=)"[^"]*"', r"\1", panel)

    asked = ardoise.client.get(f"/questions/{card['exercise']['id']}?deck=mine", headers=PANEL).text
    assert without_tokens(card["exercise"]["panel"]) == without_tokens(asked)
    assert ("Hint</button>" in asked, "Add it to itself" in asked) == (True, False)
    assert day(ardoise)["opened_question_ids"] == []


@pytest.mark.parametrize("work", ["hint", "try", "draft"])
def test_the_day_names_a_question_that_is_worked_on_until_it_is_finished(ardoise, card, work):
    question = card["exercise"]
    [name] = ardoise.keys(question)
    if work == "hint":
        assert "Add it to itself" in press(ardoise, question, "hint", number=1)
    elif work == "try":
        assert "one more try" in press(ardoise, question, "answer", **{f"part-{name}": "1000"})
    else:
        boxes = {"boxes": [{"part": name, "text": "1"}]}
        assert (
            ardoise.client.patch(f"/api/v1/questions/{question['id']}/draft", json=boxes).status_code == 200
        )
    assert day(ardoise)["opened_question_ids"] == [question["id"]]
    assert "data-comes-back" in press(ardoise, question, "solution")
    assert day(ardoise)["opened_question_ids"] == []


def test_the_marks_name_their_event_even_to_a_second_device(ardoise, card):
    question = card["exercise"]
    first, second = (press(ardoise, question, "answer", **keys(ardoise, question)) for _ in range(2))
    assert events(ardoise) == [(*event_in(first), 3)]
    assert (event_in(second), "data-comes-back" in first) == (event_in(first), False)
    assert "That was easy" in first
    easy = press(ardoise, question, "easy")
    assert (events(ardoise)[-1], "That was easy" in easy) == ((*event_in(easy), 4), False)


@pytest.mark.parametrize("is_replacement_answered", [False, True])
def test_a_question_that_an_edit_has_replaced_is_still_marked_but_makes_no_second_review(
    ardoise, card, is_replacement_answered
):
    fields = {"definition": {"*": HINTED.replace("twice <<", "two times <<")}}
    edit(ardoise, ardoise.get(f"/notes/{card['note_id']}"), fields=fields)
    [replacement] = (each["exercise"] for each in day(ardoise)["cards"])
    assert replacement["id"] != card["exercise"]["id"]
    ardoise.wait(seconds=1)
    if is_replacement_answered:
        press(ardoise, replacement, "answer", **keys(ardoise, replacement))
    assert "Correct" in press(ardoise, card["exercise"], "answer", **keys(ardoise, card["exercise"]))
    assert len(events(ardoise)) == 1
    ardoise.agrees_with_its_log()


def test_a_refusal_comes_as_data_for_the_review_to_show(ardoise):
    reply = ardoise.client.get("/questions/99", headers=PANEL)
    assert reply.json == {"error": {"status": 404, "message": "There is no question 99."}}


@pytest.mark.parametrize(
    ("cells", "notice"), [(["1", ""], "An answer is missing"), (["1", "2/"], "not be read")]
)
def test_a_vector_with_an_empty_box_is_called_missing_and_not_unreadable(ardoise, cells, notice):
    bring(ardoise, "## pair\nQ: Give the pair.\nAnswer: v = [1, 2]\n")
    [card] = day(ardoise)["cards"]
    assert notice in press(ardoise, card["exercise"], "answer", **{"part-v": cells})
