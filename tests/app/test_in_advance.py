"""Exercises that are drawn in advance, and answered without a connection."""

import json
import re
from datetime import timedelta
from random import Random
from uuid import uuid4

import pytest

from ardoise.errors import ConflictError, NotFoundError, RefusalError
from ardoise.services.core.card_events import Action
from ardoise.services.questions import in_advance
from ardoise.services.transfer import imports
from ardoise.web import offline_exercise
from ardoise_authoring import gallery
from ardoise_engine.families import catalogue
from ardoise_messages import Message
from tests.app import publishing, work
from tests.app.authored import DOUBLE, FIXED, bring, page
from tests.app.own_notes import edit

PAIR = "Given:\n  n = 3 to 9\nQ: Take <<n>>.\nAnswer: third = 10 + 1/3\nAnswer: half = 1/2\n"
THRICE = DOUBLE.replace("twice <<", "thrice <<").replace("2 * n", "3 * n + 100")
RIGHT = {"third": "31/3", "half": "0.5"}


def exercise(user, text=PAIR):
    bring(user, f"## one\n{text}")
    [card] = user.get("/cards", deck="mine")["cards"]
    return card


def draw(user, card):
    return in_advance.draw(user.database, user.learner, [card["id"]], user.now, Random())[card["id"]]


def keys(user, question):
    return user.keys({"id": question.id})


def in_full(marked):
    """With the parts of its view that are worked out only when they are asked for."""
    view = marked.question
    shown = {name: getattr(view, name) for name in dir(view) if not name.startswith("_")}
    return vars(marked) | {"question": shown}


def commit(user, question_id, answers, at=None, request_id=None, language="en"):
    action = Action(request_id or str(uuid4()), at or user.now, 30_000)
    return in_advance.commit(user.database, user.learner, question_id, answers, action, language)


def ratings(user):
    return [rating for (rating,) in user.sql("SELECT rating FROM events WHERE kind = 'review' ORDER BY id")]


def test_a_question_is_drawn_once_and_is_the_one_that_review_then_asks(ardoise):
    card = exercise(ardoise, DOUBLE)
    question = draw(ardoise, card)
    assert draw(ardoise, card) == question
    assert ardoise.next(deck="mine")["question"]["id"] == question.id
    assert draw(ardoise, card) == question
    assert ardoise.sql("SELECT count(*) FROM questions") == [(1,)]


@pytest.mark.parametrize(
    ("answers", "standing", "rated"),
    [
        (RIGHT, "unaided", [3]),
        (RIGHT | {"half": "7"}, "missed", [1]),
        (RIGHT | {"third": "10"}, "rounded", [2]),
        ({}, "shown", [1]),
        ({"third": " ", "half": ""}, "shown", [1]),
        (RIGHT | {"half": ""}, "shown", [1]),
        (RIGHT | {"half": "1//2"}, "unmarked", []),
        ({"third": "7", "half": "1//2"}, "missed", [1]),
    ],
)
def test_the_one_try_closes_the_question_and_counts_once(ardoise, answers, standing, rated):
    card = exercise(ardoise)
    question = draw(ardoise, card)
    marked = commit(ardoise, question.id, answers, request_id="once")
    assert in_full(commit(ardoise, question.id, answers, request_id="once")) == in_full(marked)
    assert (marked.question.standing, ratings(ardoise)) == (standing, rated)
    with pytest.raises(ConflictError, match="already finished"):
        commit(ardoise, question.id, RIGHT)
    assert draw(ardoise, card).id != question.id
    assert "Expected:" in page(ardoise, f"/questions/{question.id}") or standing == "unaided"
    ardoise.agrees_with_its_log()


def test_the_readable_parts_of_a_last_try_show_their_marks(ardoise):
    marked = commit(ardoise, draw(ardoise, exercise(ardoise)).id, {"third": "7", "half": "1//2"})
    assert [part.status for part in marked.question.parts] == ["incorrect", "invalid"]


def test_an_unreadable_answer_puts_off_an_exercise_that_has_no_other_numbers(ardoise):
    card = exercise(ardoise, FIXED)
    commit(ardoise, draw(ardoise, card).id, {"sides": "6)"})
    assert (ardoise.next(deck="mine"), ratings(ardoise)) == (None, [])
    ardoise.wait(days=1)
    assert ardoise.next(deck="mine")["id"] == card["id"]


def test_an_answer_counts_on_its_day_and_is_read_in_the_language_of_its_page(ardoise):
    card = exercise(ardoise)
    question = draw(ardoise, card)
    given_at = ardoise.now + timedelta(days=1)
    ardoise.wait(days=3)
    commit(ardoise, question.id, RIGHT | {"third": "10,333"}, given_at, language="fr")
    assert ardoise.sql("SELECT rating, duration_ms FROM events") == [(3, 30_000)]
    assert ardoise.state(card).last_review_day == given_at.date()


@pytest.mark.parametrize(
    ("answers", "after_a_miss", "after_a_hint"),
    [(RIGHT, 2, 1), (RIGHT | {"half": "1//2"}, 1, 1), ({}, 1, 1), (RIGHT | {"third": "10"}, 2, 1)],
)
def test_tries_and_hints_from_before_the_connection_dropped_still_count(
    ardoise, answers, after_a_miss, after_a_hint
):
    card = exercise(ardoise, f"{PAIR}Hint: Divide.\n")
    question = draw(ardoise, card)
    ardoise.submit({"id": question.id}, RIGHT | {"half": "7"})
    commit(ardoise, question.id, answers)
    question = draw(ardoise, card)
    ardoise.client.post(f"/api/v1/questions/{question.id}/hints", json={"number": 1})
    commit(ardoise, question.id, answers)
    assert ratings(ardoise) == [after_a_miss, after_a_hint]


@pytest.mark.parametrize(
    ("sent", "committed", "rating", "tries"),
    [("0.5", "0.5", 3, 1), ("7", "7", 1, 1), ("7", "0.5", 2, 2), ("1//2", "0.5", 3, 2)],
)
def test_a_try_whose_reply_was_lost_is_not_counted_again(ardoise, sent, committed, rating, tries):
    question = draw(ardoise, exercise(ardoise))
    ardoise.post(f"/questions/{question.id}/answers", answers=RIGHT | {"half": sent}, request_id="form")
    for _ in range(2):
        commit(ardoise, question.id, RIGHT | {"half": committed}, request_id="form")
    assert ratings(ardoise) == [rating]
    assert ardoise.sql("SELECT count(*) FROM attempts WHERE part_id = 'half'") == [(tries,)]


def test_a_request_id_serves_one_question(ardoise):
    card = exercise(ardoise)
    commit(ardoise, draw(ardoise, card).id, RIGHT, request_id="once")
    with pytest.raises(ConflictError, match="already used"):
        commit(ardoise, draw(ardoise, card).id, RIGHT, request_id="once")


@pytest.mark.parametrize("change", ["reset", "known"])
def test_an_answer_is_refused_if_its_card_moved_on_and_its_question_is_not_asked_again(ardoise, change):
    card = exercise(ardoise)
    question, given_at = draw(ardoise, card), ardoise.now
    ardoise.wait(hours=1)
    ardoise.change(change, card)
    for _ in range(2):
        with pytest.raises(ConflictError, match="studied or rescheduled"):
            commit(ardoise, question.id, RIGHT, given_at, request_id="late")
    assert ratings(ardoise) == []
    assert draw(ardoise, card).id != question.id


def test_a_later_suspension_costs_no_answer_and_stands(ardoise):
    card = exercise(ardoise)
    question, given_at = draw(ardoise, card), ardoise.now
    ardoise.wait(hours=1)
    ardoise.change("suspend", card)
    commit(ardoise, question.id, RIGHT, given_at)
    assert (ratings(ardoise), ardoise.state(card).suspended) == ([3], True)


def test_undo_does_not_bring_back_a_question_whose_solution_was_seen(ardoise):
    question = draw(ardoise, exercise(ardoise))
    marked = commit(ardoise, question.id, {}, request_id="once")
    ardoise.post("/study/undo", event_id=marked.receipt.event_id)
    commit(ardoise, question.id, {}, request_id="once")
    assert ratings(ardoise) == [1]
    assert ardoise.next(deck="mine")["question"]["id"] != question.id


def test_an_edit_replaces_an_unopened_question_whose_offline_answer_is_still_marked(ardoise):
    card = exercise(ardoise, DOUBLE)
    old = draw(ardoise, card)
    bring(ardoise, f"## one\n{THRICE}")
    new = draw(ardoise, card)
    assert "thrice" in new.statement
    assert commit(ardoise, old.id, keys(ardoise, old)).receipt.card_id == card["id"]
    assert (ratings(ardoise), draw(ardoise, card)) == ([3], new)


def test_a_replaced_question_and_its_replacement_are_one_review(ardoise):
    card = exercise(ardoise, DOUBLE)
    old = draw(ardoise, card)
    bring(ardoise, f"## one\n{THRICE}")
    new = draw(ardoise, card)
    ardoise.wait(minutes=5)
    ardoise.solve({"id": new.id})
    ardoise.wait(minutes=5)
    with pytest.raises(ConflictError, match="studied or rescheduled"):
        commit(ardoise, old.id, keys(ardoise, old))


@pytest.mark.parametrize(("is_opened", "asked"), [(False, "thrice"), (True, "twice")])
def test_the_page_of_a_question_shows_an_edit_unless_it_was_opened_before(ardoise, is_opened, asked):
    path = f"/questions/{draw(ardoise, exercise(ardoise, DOUBLE)).id}"
    if is_opened:
        page(ardoise, path)
    bring(ardoise, f"## one\n{THRICE}")
    assert f"What is {asked}" in page(ardoise, path)
    assert asked in ardoise.next(deck="mine")["front"]


def test_an_answer_to_a_deleted_exercise_is_still_marked(ardoise):
    card = exercise(ardoise)
    question = draw(ardoise, card)
    assert ardoise.client.delete(f"/api/v1/notes/{card['note_id']}").status_code == 200
    assert commit(ardoise, question.id, RIGHT).receipt.rating == 3


@pytest.mark.parametrize("change", ["republished", "copied", "withdrawn"])
@pytest.mark.every_case
def test_an_answer_outlasts_a_change_to_a_published_exercise(admin, change):
    student = admin.invited("student")
    bring(admin, f"## one\n{DOUBLE}", deck="class")
    publishing.publish(admin)
    old, given_at = draw(student, publishing.cards(student)[0]), admin.now
    admin.wait(hours=1)
    if change == "republished":
        bring(admin, f"## one\n{THRICE}", deck="class")
        publishing.publish(admin)
    elif change == "copied":
        edit(student, publishing.note_of(student), fields={"definition": {"*": THRICE}})
    else:
        publishing.withdraw(admin)
    card = None if change == "withdrawn" else student.next(deck="class")
    receipt = commit(student, old.id, keys(student, old), given_at).receipt
    assert receipt.rating == 3
    assert card is None or ("thrice" in card["front"] and card["id"] == receipt.card_id)


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.sqlite
@pytest.mark.sweep
@pytest.mark.long
def test_every_family_and_every_example_has_its_boxes_in_front_and_its_answers_behind(ardoise, language):
    ardoise.settle(language=language)
    examples = gallery.examples(language)
    bring(ardoise, "".join(f"## e{n}\n{each.definition}\n" for n, each in enumerate(examples)))
    rows = ardoise.sql("SELECT cards.id FROM cards JOIN notes ON notes.id = note_id WHERE kind = 'exercise'")
    card_ids = [card_id for (card_id,) in rows]
    drawn = in_advance.draw(ardoise.database, ardoise.learner, card_ids, ardoise.now, Random(1))
    assert len(drawn) >= len(examples) + len(catalogue())
    for question in drawn.values():
        with ardoise.app.test_request_context(f"/?lang={language}"):
            shown = offline_exercise.as_json(question)
        for side in ("front", "back"):
            assert set(re.findall(r'data-part="(.*?)"', shown[side])) == set(ardoise.parts(shown))
        assert all(form in shown["back"] for part in question.parts for form in part.key)
        assert question.solution in shown["back"]
        assert not question.solution or question.solution not in shown["front"]


def test_questions_that_are_already_drawn_cost_two_reads_however_many_they_are(ardoise):
    bring(ardoise, "".join(f"## e{n}\n{DOUBLE}" for n in range(5)))
    card_ids, learner = [card["id"] for card in ardoise.get("/cards", deck="mine")["cards"]], ardoise.learner
    in_advance.draw(ardoise.database, learner, card_ids, ardoise.now, Random())
    with work.statements(ardoise) as seen:
        in_advance.draw(ardoise.database, learner, card_ids, ardoise.now, Random())
    assert [text.split()[0] for text, _ in seen if not text.startswith(("BEGIN", "SET"))] == [
        "SELECT",
        "SELECT",
    ]


def test_an_exercise_that_no_longer_reads_gives_its_reason(ardoise):
    card = exercise(ardoise)
    question = draw(ardoise, card)
    ardoise.sql(
        "UPDATE notes SET fields = ? WHERE permanent_id = 'one'", json.dumps({"definition": {"*": "?"}})
    )
    assert isinstance(draw(ardoise, card), Message)
    assert "can no longer be read" in ardoise.client.get(f"/questions/{question.id}").text
    assert commit(ardoise, question.id, RIGHT).receipt.rating == 3


def test_a_hint_taken_during_a_check_is_kept_though_the_question_was_drawn_before_the_claim(ardoise):
    card = exercise(ardoise, f"{PAIR}Hint: Divide.\n")
    question = draw(ardoise, card)
    ardoise.change("known", card)
    ardoise.wait(days=2)
    assert draw(ardoise, card) == question
    ardoise.client.post(f"/api/v1/questions/{question.id}/hints", json={"number": 1})
    assert draw(ardoise, card) == question
    assert commit(ardoise, question.id, RIGHT).question.standing == "hinted"


def test_a_hint_from_before_a_claim_does_not_fail_its_check(ardoise):
    card = exercise(ardoise, f"{PAIR}Hint: Divide.\n")
    question = draw(ardoise, card)
    ardoise.client.post(f"/api/v1/questions/{question.id}/hints", json={"number": 1})
    ardoise.change("known", card)
    ardoise.wait(days=2)
    assert commit(ardoise, question.id, RIGHT).question.standing == "unaided"


def test_a_draw_in_advance_shows_on_no_page_and_in_no_figure(ardoise):
    card = exercise(ardoise)
    paths = ["/", "/statistics", "/quiz", "/api/v1/statistics", f"/cards/{card['id']}"]

    def seen():
        return [re.sub(r"[0-9a-f-]{36}", "", page(ardoise, path)) for path in paths]

    before = seen()
    draw(ardoise, card)
    assert seen() == before


def test_a_draw_in_advance_does_not_prevent_undoing_an_import(ardoise):
    question = draw(ardoise, exercise(ardoise))
    [(import_id,)] = ardoise.sql("SELECT id FROM imports")
    imports.undo(ardoise.database, ardoise.learner, import_id)
    with pytest.raises(NotFoundError, match="no longer among your cards"):
        commit(ardoise, question.id, RIGHT)


def test_the_verdict_names_the_exercise(ardoise):
    question = draw(ardoise, exercise(ardoise, DOUBLE))
    marked = commit(ardoise, question.id, keys(ardoise, question))
    with ardoise.app.test_request_context():
        assert offline_exercise.verdict(marked) == "“Doubling”: right."
        assert "Expected:" in offline_exercise.as_json(question)["back"]


@pytest.mark.parametrize("feedback_at_end", [False, True])
def test_the_question_of_a_quiz_is_neither_given_nor_marked(ardoise, feedback_at_end):
    card = exercise(ardoise, DOUBLE)
    [asked] = ardoise.quiz(deck="mine", length=1, feedback_at_end=feedback_at_end)["questions"]
    assert draw(ardoise, card).id != asked["id"]
    day = ardoise.client.post("/api/v1/study/day", json={"days": 3}).json
    given = [each["exercise"]["id"] for each in day["cards"] if each["exercise"]]
    assert given
    assert asked["id"] not in given
    assert ardoise.client.get(f"/questions/{asked['id']}", headers={"Ardoise-Panel": "1"}).status_code == 422
    with pytest.raises(RefusalError, match="daily review"):
        commit(ardoise, asked["id"], {})
    assert ardoise.sql("SELECT outcome FROM questions WHERE id = ?", asked["id"]) == [(None,)]


def test_another_learner_s_question_is_not_found(admin):
    question = draw(admin, exercise(admin))
    with pytest.raises(NotFoundError):
        commit(admin.invited("student"), question.id, RIGHT)
