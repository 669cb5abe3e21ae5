"""The work on the path of an answer, which decides how many learners one server can take."""

import pytest

from tests.app.work import statements


def transactions(learner, path, method="GET", **options):
    with statements(learner) as seen:
        assert learner.client.open(path, method=method, **options).status_code == 200
    return sum(statement.startswith("BEGIN") for statement, _ in seen)


def test_a_rating_takes_one_transaction(admin):
    card = admin.next()
    action = {"action": "answer", "request_id": "one", "card_id": card["id"], "seq": 0, "rating": 3}
    assert transactions(admin, "/api/v1/study/actions", "POST", json={"actions": [action]}) == 1


def test_an_exercise_is_read_in_one_transaction_and_saved_in_another_with_its_marks_in_the_reply(admin):
    question = admin.reach_exercise()["question"]
    form = {f"part-{name}": key for name, key in admin.keys(question).items()} | {"request_id": "one"}
    path = f"/questions/{question['id']}/answer"
    assert transactions(admin, path, "POST", data=form, headers={"Ardoise-Panel": "1"}) == 2
    assert admin.sql("SELECT outcome FROM questions") == [("unaided",)]


@pytest.mark.parametrize("rating", [1, 4])
def test_the_undo_that_follows_from_the_cached_queue_is_the_one_in_the_log(ardoise, rating):
    def offered():
        return ardoise.client.post("/api/v1/study/day", json={}).json["undo"]

    assert offered() is None
    ardoise.answer(ardoise.next(), rating=rating)
    from_cache = offered()
    ardoise.settle(new_per_day=30)  # Any other write discards the cached queue.
    assert from_cache is not None
    assert offered() == from_cache


def test_the_parts_of_a_page_that_are_rendered_once_still_follow_the_learner(admin):
    student = admin.invited("student")
    for learner, teaches in ((admin, True), (student, False), (admin, True)):
        assert ('href="/classes"' in learner.client.get("/settings").text) == teaches
