"""Practice, weak points, history and worksheets."""

import re
from collections import Counter
from itertools import pairwise

import pytest

from ardoise.services.core import deck_settings
from ardoise.services.library import exercise_resolver
from ardoise_engine.families import catalogue
from tests.app.following import set_goal
from tests.course.bundled import CONCEPTS, DEFINITIONS, NOTES


def families(quiz):
    return [question["family"] for question in quiz["questions"]]


def exercises_and_cards(quiz):
    """The families that are asked, and how many of the questions are multiple-choice cards."""
    cards = [key for key in families(quiz) if key.startswith("choice:")]
    return set(families(quiz)) - set(cards), len(cards)


def test_a_quiz_interleaves_its_families_and_is_created_once(ardoise):
    chosen = ("line-mse", "split-gain", "wilson", "task-type")
    quiz = ardoise.quiz(*chosen, length=12, request_id="q")
    assert sorted(families(quiz)) == sorted(3 * chosen)
    assert all(one != other for one, other in pairwise(families(quiz)))
    assert len({question["statement"] for question in quiz["questions"]}) == 12
    assert ardoise.quiz(*chosen, length=12, request_id="q") == quiz


def test_a_quiz_on_the_whole_course_draws_on_each_deck_in_proportion(ardoise):
    asked = set(families(ardoise.quiz(length=17)))
    assert len(asked) == 17
    with ardoise.database.reading() as session:
        by_deck = [topic.exercises.keys() for topic in exercise_resolver.topics(session, ardoise.learner)]
    assert sum(map(len, by_deck)) == len(NOTES) - len(CONCEPTS)
    for held in by_deck:
        assert len(asked & held) == pytest.approx(17 * len(held) / sum(map(len, by_deck)), abs=1.5)


def test_a_quiz_and_a_worksheet_on_the_goal_ask_the_exercises_of_its_decks(ardoise):
    assert "no goal" in ardoise.quiz(deck="::goal", status=422)["error"]["message"]
    set_goal(ardoise, 20, "ml::svm")
    asked = families(ardoise.quiz(deck="::goal", length=6))
    assert sorted(asked) == sorted(2 * ["svm-margin", "svm-dual", "kernel-value"])
    sheet = ardoise.client.get("/worksheet?seed=1&length=3&topic=::goal").text
    assert "Gaussian kernel" in sheet.rpartition("</select>")[2]
    assert re.search(r'<option value="::goal"[^>]* selected>', sheet)
    ardoise.submit_form("/decks/switch", deck="::course::ml::svm", is_on="", back="/decks")
    assert "Choose another topic" in ardoise.quiz(deck="::goal", status=422)["error"]["message"]


def test_the_goal_is_a_topic_only_while_it_covers_some_exercises_and_not_all(ardoise):
    def is_offered():
        return (
            "::goal" in re.search(r'(?s)<select id="topic".*?</select>', ardoise.client.get("/quiz").text)[0]
        )

    assert not is_offered()
    set_goal(ardoise, 20)
    assert not is_offered()
    set_goal(ardoise, 20, "ml::svm")
    assert is_offered()


def test_a_family_that_no_note_names_is_still_asked_on_the_whole_course(ardoise):
    ardoise.sql("UPDATE cards SET retired_at = '2027-01-01 00:00:00'")
    assert sorted(families(ardoise.quiz(length=len(catalogue())))) == list(catalogue())


def test_a_quiz_on_a_deck_takes_its_families_or_says_it_has_none(ardoise):
    asked = exercises_and_cards(ardoise.quiz(deck="ml::svm", length=8))
    assert asked == ({"svm-margin", "svm-dual", "kernel-value"}, 4)
    ardoise.sql("UPDATE cards SET retired_at = '2027-01-01 00:00:00'")
    assert "no exercises" in ardoise.quiz(deck="ml::svm", status=422)["error"]["message"]
    ardoise.quiz("nope", status=404)


@pytest.mark.parametrize("language", ["fr", "en"])
@pytest.mark.parametrize("kind", ["family", "text"])
@pytest.mark.sqlite
def test_every_exercise_can_be_solved_through_its_page_which_shows_no_key_before(ardoise, language, kind):
    ardoise.sql("UPDATE users SET language = ?", language)
    if kind == "family":
        keys = list(catalogue())
    else:
        with ardoise.database.reading() as session:
            notes = [card.note for card in exercise_resolver.cards(session, ardoise.learner)]
        keys = [exercise_resolver.key_of(note) for note in notes if note.permanent_id in DEFINITIONS]
        assert len(keys) == len(DEFINITIONS)
    quiz = ardoise.quiz(*keys)
    assert sorted(families(quiz)) == sorted(keys)
    for question in quiz["questions"]:
        path = f"/questions/{question['id']}"
        before = ardoise.client.get(path).text
        typed = {f"part-{name}": key for name, key in ardoise.keys(question).items()}
        assert all(f'name="{name}"' in before for name in typed)
        after = ardoise.client.post(
            f"{path}/answer", data={"request_id": path, **typed}, follow_redirects=True
        )
        [solution] = re.findall(r'</summary>\s*<div class="content">(.{60})', after.text, re.DOTALL)
        assert solution not in before
    assert ardoise.get(f"/quizzes/{quiz['id']}")["score"] == len(keys)


def test_help_and_second_tries_earn_half_and_the_misses_can_be_redone(ardoise):
    quiz = ardoise.quiz("line-mse", length=4)
    clean, hinted, retried, skipped = quiz["questions"]
    ardoise.post(f"/quizzes/{quiz['id']}/redo", 422)
    ardoise.client.post(f"/api/v1/questions/{hinted['id']}/hints", json={"number": 1})
    ardoise.submit(retried, {"mse": "1000"})
    for question in (clean, hinted, retried):
        ardoise.solve(question)
    ardoise.give_up(skipped)
    done = ardoise.get(f"/quizzes/{quiz['id']}")
    assert [question["credit"] for question in done["questions"]] == [1, 0.5, 0.5, 0]
    assert (done["score"], done["out_of"], done["finished_at"]) == (2, 4, ardoise.now.isoformat())
    again = ardoise.post(f"/quizzes/{quiz['id']}/redo", 201)
    assert families(again) == 3 * ["line-mse"]


def test_showing_the_solution_marks_what_was_filled_in(ardoise):
    [question] = ardoise.quiz("linear-predict")["questions"]
    ardoise.submit(question, {"prediction": ardoise.keys(question)["prediction"]})
    assert "An answer is missing" in ardoise.client.get(f"/questions/{question['id']}").text
    shown = ardoise.give_up(question)["question"]
    assert (shown["credit"], [part["status"] for part in shown["parts"]]) == (0.5, [None, "correct", None])


def test_a_failed_condition_is_named_at_once_but_the_example_waits(ardoise):
    [question] = ardoise.quiz("build-blind-split")["questions"]
    _step, part = ardoise.submit(question, {"left": ["0", "0"]})["question"]["parts"]
    assert "empty" in part["message"]
    assert "key" not in part
    ardoise.give_up(question)
    assert "For example:" in ardoise.client.get(f"/questions/{question['id']}").text


def test_a_quiz_updates_a_due_exercise_and_brings_a_missed_one_forward(ardoise):
    def event_of(outcome):
        return outcome(*ardoise.quiz("line-mse")["questions"])["event"]

    ardoise.grade(ardoise.reach_exercise(), 3)
    assert event_of(ardoise.solve) is None
    assert event_of(ardoise.give_up)["due_day"] == "2027-03-02"
    ardoise.wait(days=1)
    assert event_of(ardoise.solve)["rating"] == 3


def test_a_miss_schedules_an_exercise_not_yet_studied_for_tomorrow_whatever_follows_it(ardoise):
    missed, solved = ardoise.quiz("wilson", length=2)["questions"]
    event = ardoise.give_up(missed)["event"]
    assert (event["rating"], event["due_day"]) == (None, "2027-03-02")
    assert ardoise.solve(solved)["event"] is None
    ardoise.settle(new_per_day=0)
    assert ardoise.next() is None
    ardoise.wait(days=1)
    assert ardoise.next()["question"]["family"] == "wilson"


def test_a_clean_success_is_the_first_review_of_an_exercise_and_a_second_try_is_not(ardoise):
    [clean], [retried] = (ardoise.quiz(family)["questions"] for family in ("wilson", "line-mse"))
    event = ardoise.solve(clean)["event"]
    assert (event["rating"], event["seq"], event["due_at"]) == (3, 1, None)
    assert event["due_day"] > "2027-03-02"
    ardoise.submit(retried, {"mse": "1000"})
    event = ardoise.solve(retried)["event"]
    assert (event["rating"], event["due_day"]) == (None, "2027-03-02")
    ardoise.agrees_with_its_log()


def test_a_choice_found_at_the_second_try_is_rated_again(ardoise):
    while (card := ardoise.next(deck="ml::regression")) and (card["question"] or {}).get(
        "family"
    ) != "task-type":
        ardoise.grade(card, 3 if card["question"] else 4)
    wrong = (int(ardoise.keys(card["question"])["task"]) + 1) % 3
    ardoise.submit(card["question"], {"task": str(wrong)})
    assert ardoise.solve(card["question"])["event"]["rating"] == 1


def test_weak_points_are_the_families_missed_until_two_clean_answers_clear_them(ardoise):
    assert "no weak points" in ardoise.quiz(kind="weak", status=422)["error"]["message"]
    for question in ardoise.quiz("wilson", "shrink", "line-mse")["questions"]:
        (ardoise.solve if question["family"] == "line-mse" else ardoise.give_up)(question)
    for _ in range(2):
        quiz = ardoise.quiz(kind="weak", length=2)
        assert sorted(families(quiz)) == ["shrink", "wilson"]
        for question in quiz["questions"]:
            ardoise.solve(question)
    ardoise.quiz(kind="weak", status=422)


@pytest.mark.parametrize(("count", "length"), [(1, 4), (3, 4), (4, 4), (4, 7), (6, 6), (2, 50)])
def test_a_quiz_on_weak_points_asks_each_of_them_in_equal_shares_and_nothing_else(ardoise, count, length):
    weak = ["svm-dual", "wilson", "shrink", "line-mse", "task-type", "split-gain"][:count]
    for question in ardoise.quiz(*weak)["questions"]:
        ardoise.give_up(question)
    asked = Counter(families(ardoise.quiz(kind="weak", length=length)))
    assert set(asked) == set(weak)
    assert max(asked.values()) - min(asked.values()) <= 1


def test_the_form_takes_any_length_up_to_fifty(ardoise):
    assert re.search(r'<input[^>]* name="length"[^>]* max="50"', ardoise.client.get("/quiz").text)
    ardoise.submit_form("/quiz", kind="exam", length="50", minutes_each="6")
    assert ardoise.get("/quizzes")["quizzes"][0]["length"] == 50
    for length in ("51", "0", ""):
        assert (
            "1 to 50" in ardoise.submit_form("/quiz", 422, kind="weak", length=length, minutes_each="2").text
        )


def switch_off(ardoise, deck):
    options = {"new_per_day": None, "reviews_per_day": None, "exam_day": None}
    deck_settings.change(ardoise.database, ardoise.learner, deck, ardoise.now, is_off=True, **options)


def test_a_deck_that_is_switched_off_is_asked_only_if_it_is_chosen(ardoise):
    of_svm, sheet = {"svm-margin", "svm-dual", "kernel-value"}, "/worksheet?seed=1&length=34"
    printed = ardoise.client.get(sheet).text.split('id="sheet"')[1]
    for question in ardoise.quiz("svm-dual", "wilson")["questions"]:
        ardoise.give_up(question)
    switch_off(ardoise, "ml::svm")
    asked = {family for _ in range(8) for family in families(ardoise.quiz(length=50))}
    assert asked & catalogue().keys() == catalogue().keys() - of_svm
    assert not of_svm & set(families(ardoise.quiz(length=50, deck="ml")))
    assert set(families(ardoise.quiz(kind="weak"))) == {"wilson"}
    assert exercises_and_cards(ardoise.quiz(deck="ml::svm", length=5)) == (of_svm, 2)
    assert families(ardoise.quiz("svm-dual")) == ["svm-dual"]
    assert ardoise.client.get(sheet).text.split('id="sheet"')[1] == printed


def test_with_every_deck_switched_off_a_quiz_needs_its_topic(ardoise):
    for deck in ("ml", "dl", "stats"):
        switch_off(ardoise, deck)
    assert "Every deck of exercises is switched off" in ardoise.client.get("/quiz").text
    assert "switched off" in ardoise.quiz(status=422)["error"]["message"]
    assert ardoise.quiz(deck="ml")["length"] == 4


def test_the_history_lists_quizzes_latest_first(ardoise):
    first, second = ardoise.quiz("wilson"), ardoise.quiz(kind="exam")
    ardoise.solve(*first["questions"])
    listed = ardoise.get("/quizzes")["quizzes"]
    assert [(q["id"], q["kind"], q["score"], q["out_of"], q["length"]) for q in listed] == [
        (second["id"], "exam", 0, 0, 4),
        (first["id"], "practice", 1, 1, 1),
    ]
    assert ardoise.get("/quizzes", limit=1, offset=1) == {"total": 2, "quizzes": listed[1:]}


def test_results_outlive_the_family_that_drew_them(ardoise):
    quiz = ardoise.quiz("wilson")
    ardoise.give_up(*quiz["questions"])
    ardoise.sql("UPDATE questions SET family = 'gone'")
    assert "Wilson interval" in ardoise.client.get(f"/quiz/{quiz['id']}").text
    assert ardoise.client.get("/quiz").status_code == 200
    assert "no family named “gone”" in ardoise.client.post("/questions/1/again").text


def test_a_worksheet_is_reproduced_by_its_address_and_stores_nothing(ardoise):
    def sheet(address):
        return ardoise.client.get(address).text.split('id="sheet"')[1]

    address = ardoise.client.get("/worksheet?topic=ml::arbres&length=5").location
    assert sheet(address) == sheet(address)
    assert sheet(address).split("</h2>")[1] != sheet(address + "1").split("</h2>")[1]
    assert [half.count("<article") for half in sheet(address).split('id="key"')] == [5, 5]
    assert ardoise.sql("SELECT * FROM questions") == []


@pytest.mark.parametrize("topic", ["", "ml"])
def test_an_own_deck_that_repeats_an_exercise_leaves_a_worksheet_as_it_was(ardoise, topic):
    def sheet():
        return ardoise.client.get(f"/worksheet?seed=7&length=4&topic={topic}").text.split('id="sheet"')[1]

    before = sheet()
    ardoise.own_deck("ml::mine", 1, "Exercise: split-gain")
    assert sheet() == before


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("seed=abc", "“seed” must be a whole number"),
        ("seed=-1", "“seed” must be a whole number"),
        ("seed=1&length=51", "from 1 to 50"),
        ("seed=1&topic=nope", "no deck named “nope”"),
        ("seed=1&topic=family:nope", "no family named “nope”"),
    ],
)
def test_a_bad_worksheet_address_gets_its_cause(ardoise, query, cause):
    assert cause in ardoise.client.get(f"/worksheet?{query}").text
