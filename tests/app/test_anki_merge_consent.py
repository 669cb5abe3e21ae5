"""A merge of reviews can be previewed and undone, and is held back if it may be someone else's."""

import json

import pytest

from tests.app.both_sides import study_in_turns, tables, undo_import
from tests.real_anki import add_note, answer, export_package
from tests.running import invoke


def test_a_preview_saves_nothing_and_an_undo_takes_back_only_ankis_reviews(ardoise, both, card):
    expected = study_in_turns(both, card, with_progress=True)
    before = tables(ardoise)
    assert both.bring_back(dry_run=True).reviews_added == 2
    assert not both.bring_back(with_history=False).changes_anything
    assert tables(ardoise) == before
    report = both.bring_back()
    ardoise.answer(both.shown(card), rating=3)
    undo_import(ardoise, report, 409)
    ardoise.post("/study/undo")
    undo_import(ardoise, report)
    assert tables(ardoise) == before
    both.bring_back()
    assert both.memory(card) == expected


def test_a_refused_undo_does_not_advise_deleting_the_learners_own_decks(ardoise, both, card):
    study_in_turns(both, card, with_progress=True)
    report = both.bring_back()
    ardoise.answer(both.shown(card), rating=3)
    refusal = ardoise.client.delete(f"/api/v1/imports/{report.import_id}").text
    assert "set its due date" in refusal
    assert "Delete" not in refusal


@pytest.mark.parametrize("own_work", ["answer", "known"])
def test_a_classmates_progress_is_left_out_until_the_learner_vouches_for_it(admin, own_work):
    classmate = admin.invited("classmate")
    for _ in range(3):
        classmate.answer(classmate.next(), rating=4)
    package = classmate.package(deck=admin.next()["deck"], with_progress=True)
    admin.wait(hours=1)
    if own_work == "answer":
        admin.answer(admin.next(), rating=1)
    else:
        admin.change("known", admin.next())
    before = tables(admin)

    def send(**query):
        return admin.client.post(
            "/api/v1/imports", query_string={"name": "a.apkg", **query}, data=package
        ).json

    reply = send()
    assert (reply["id"], reply["reviews"], reply["unrelated"], tables(admin)) == (None, 0, 1, before)
    assert ["someone else" in each["reason"] for each in reply["skipped"]] == [True]
    reply = send(merge_histories=True)
    assert (reply["reviews"], reply["merged"], reply["skipped"]) == (3, 3, [])


def test_a_doubtful_package_still_adds_its_new_cards_with_their_history(ardoise, anki, both, card):
    both.here(card, 20, 4)
    before = ardoise.state(card)
    both.export()
    anki.sched.suspend_cards([both.twin(card)])
    answer(anki, *add_note(anki, "a", "b", deck="theirs").card_ids(), 3)
    report = both.bring_back()
    assert (report.cards_added, report.reviews_added, report.unrelated_cards) == (1, 1, 1)
    assert (ardoise.state(card), ardoise.get("/imports")["total"]) == (before, 2)


def test_one_answer_given_here_vouches_for_the_whole_package(ardoise, both):
    ardoise.own_deck("mine", 2)
    new, studied = both.cards()
    both.here(studied, 20, 3)
    both.export(with_progress=True)
    both.here(new, 10, 3)
    both.there(new, 5, 3)
    report = both.bring_back()
    assert (report.merged_cards, report.unrelated_cards) == ({new["id"]}, 0)


def test_the_command_says_whether_it_merges(ardoise, anki, both, card):
    both.here(card, 20, 3)
    both.export()
    both.there(card, 10, 3)

    def printed(*options):
        database = {"ARDOISE_DATABASE_URL": ardoise.config.database_url}
        return invoke(ardoise.folder, "import", export_package(anki), *options, **database).stdout

    assert "add --merge-histories" in printed()
    assert json.loads(printed("--json"))["unrelated"] == 1
    assert "take the file's progress: 1." in printed("--merge-histories")
    assert ardoise.state(card).reviews == 2
