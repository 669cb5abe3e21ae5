"""Reviews made in Anki come back to the same cards. Anki's own backend says what the memory should be."""

from datetime import timedelta
from random import Random

import pytest

from ardoise.store import reviews
from ardoise_cards.scheduling.state import Phase
from tests.app.both_sides import BothSides, study_in_turns, undo_import
from tests.app.own_notes import edit
from tests.app.publishing import publish
from tests.real_anki import add_note, answer, export_package


@pytest.mark.parametrize("with_progress", [False, True])
@pytest.mark.parametrize("origin", ["course", "own", "anki"])
def test_reviews_of_both_sides_count_once_in_the_order_of_time(ardoise, anki, both, origin, with_progress):
    deck = "ml::criteres" if origin == "course" else "mine"
    if origin == "own":
        ardoise.own_deck("mine", 1)
    elif origin == "anki":
        add_note(anki, "a", "b")
        both.bring_back()
    card = next(each for each in both.cards(deck) if each["kind"] != "exercise")
    expected = study_in_turns(both, card, deck, with_progress=with_progress)
    report = both.bring_back(merge_histories=origin == "anki" or not with_progress)
    assert (report.cards_added, report.reviews_added, report.skipped) == (0, 2, [])
    assert (report.merged_cards, both.memory(card)) == ({card["id"]}, expected)
    state = ardoise.state(card)
    assert (state.reviews, state.last_review_day) == (5, both.day(9))
    assert state.due_day == both.day(9 - state.interval_days)
    assert not both.bring_back().changes_anything
    with ardoise.database.reading() as session:
        [history] = reviews.histories(session, ardoise.learner.id)
    assert [(each.rating, each.elapsed_days) for each in history] == [
        (3, 0),
        (3, 5),
        (1, 5),
        (2, 10),
        (3, 11),
    ]


@pytest.mark.parametrize("origin", ["markdown", "anki"])
def test_two_accounts_merge_into_a_published_card_apart(admin, anki, origin):
    student = admin.invited("student")
    both = BothSides(student, anki)
    if origin == "anki":
        note = add_note(anki, "a", "b", deck="class")
        admin.bring(export_package(anki))
        anki.remove_notes([note.id])
    else:
        admin.own_deck("class", 1)
    publish(admin)
    [card], other = both.cards("class"), admin.invited("other")
    other.answer(card | {"seq": 0}, rating=4)
    theirs = other.state(card)
    both.here(card, 40, 3)
    both.export("class", with_progress=True)
    answer(anki, *anki.find_cards(""), 3)
    both.date_last_entry(both.moment(30))
    both.here(card, 20, 1)
    report = both.bring_back()
    assert (report.cards_added, report.reviews_added) == (0, 1)
    assert both.memory(card) == both.ankis_memory((40, 3), (30, 3), (20, 1))
    assert other.state(card) == theirs
    undo_import(student, report)
    assert (student.state(card).reviews, other.state(card)) == (2, theirs)
    other.agrees_with_its_log()


@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_answers_and_imports_ends_with_ankis_memory(ardoise, anki, both, seed):
    """A package may be imported days after it was made, so the next one holds reviews from before then."""
    rng = Random(seed)
    ardoise.own_deck("mine", 2, "Cloze: {{1::a{n}}} {{2::b}}")
    answers = {card["id"]: [(90, 3)] for card in both.cards()}
    for card in both.cards():
        both.here(card, 90, 3)
    both.export(with_progress=bool(seed))
    package = None
    for days_ago in range(80, 0, -8):
        for card_id in rng.choices(list(answers), k=4):
            answers[card_id].append((days_ago, rng.randint(1, 4)))
            rng.choice([both.here, both.there])({"id": card_id}, *answers[card_id][-1])
        if package and rng.random() < 0.6:
            both.on(days_ago - 1, lambda path=package: ardoise.bring(path, merge_histories=not seed))
        package = export_package(anki)
    both.bring_back(merge_histories=not seed)
    for card in both.cards():
        given = answers[card["id"]]
        assert (card["reviews"], both.memory(card)) == (len(given), both.ankis_memory(*given))


@pytest.mark.parametrize("has_fsrs", [True, False])
@pytest.mark.parametrize("earlier", [[], [(30, 3), (30, 3), (12, 3)]])
def test_a_card_studied_only_in_anki_since_takes_ankis_date(ardoise, anki, both, card, has_fsrs, earlier):
    anki.set_config("fsrs", has_fsrs)
    for each in earlier:
        both.here(card, *each)
    both.export(with_progress=True)
    theirs = answer(anki, both.twin(card), 4)
    assert both.bring_back().reviews_added == 1
    assert ardoise.state(card).due_day == both.ankis_day(theirs.ivl)
    assert both.memory(card) == both.ankis_memory(*earlier, (0, 4))


@pytest.mark.parametrize("with_progress", [False, True])
def test_ankis_state_is_not_taken_if_it_missed_an_answer(ardoise, anki, both, card, with_progress):
    both.here(card, 30, 4)
    both.export(with_progress=with_progress)
    both.here(card, 12, 3)
    answer(anki, both.twin(card), 3)
    both.bring_back(merge_histories=not with_progress)
    assert both.memory(card) == both.ankis_memory((30, 4), (12, 3), (0, 3))
    # The answer counts against today's reviews, even if the card was new in Anki.
    assert ardoise.sql("SELECT phase_before FROM events WHERE anki_figures IS NOT NULL") == [("review",)]


def test_an_exercise_keeps_its_own_steps_and_its_open_question(ardoise, anki, both):
    exercise = ardoise.reach_exercise()
    both.export(exercise["deck"])
    both.there(exercise, 3, 3)
    assert both.bring_back().reviews_added == 1
    assert (ardoise.state(exercise).phase, both.memory(exercise)) == (Phase.REVIEW, both.ankis_memory((3, 3)))
    ardoise.solve(exercise["question"])
    assert both.memory(exercise) == both.ankis_memory((3, 3), (0, 3))


def test_a_card_studied_in_both_languages_gets_both_histories(both, card):
    for language in ("fr", "en"):
        both.export(lang=language)
    for days_ago, language in ((30, "fr"), (20, "en"), (10, "fr")):
        both.there(card, days_ago, 3, language)
    assert both.bring_back().reviews_added == 3
    assert both.memory(card) == both.ankis_memory((30, 3), (20, 3), (10, 3))
    assert not both.bring_back().changes_anything


def test_reviews_follow_a_note_to_the_learners_copy_and_never_reach_both(ardoise, both):
    first = next(each for each in both.cards("ml::arbres") if each["kind"] == "cloze")
    note = ardoise.get(f"/notes/{first['note_id']}")
    both.here(first, 20, 3)
    both.export("ml::arbres", with_progress=True)
    both.there(first, 10, 3)
    text = {code: each + " {{9::more}}" for code, each in note["fields"]["text"].items()}
    copy = edit(ardoise, note, fields=note["fields"] | {"text": text})
    assert both.bring_back().merged_cards == {copy["card_ids"][0]}
    assert both.memory({"id": copy["card_ids"][0]}) == both.ankis_memory((20, 3), (10, 3))

    # Once the copy is deleted, Anki's note stands for the original, whose history went with the copy.
    ardoise.client.delete(f"/api/v1/notes/{copy['id']}")
    report = both.bring_back()
    assert not report.changes_anything
    assert ["your own copy" in str(each.reason) for each in report.skipped] == [True]


def test_answers_and_resets_of_one_millisecond_are_recognised_on_their_return(ardoise, both):
    ardoise.own_deck("mine", 5)
    ardoise.wait(days=-3)
    for card in both.cards() * 2:
        ardoise.answer(both.shown(card), rating=3)
    ardoise.change("reset", *both.cards())
    ardoise.wait(days=3)
    both.export(with_progress=True)
    assert not both.bring_back().changes_anything


def test_a_review_from_a_clock_that_is_ahead_counts_once(ardoise, both, card):
    both.export()
    both.there(card, -1, 3)
    assert both.bring_back().reviews_added == 1
    for hours in (1, 48):
        ardoise.wait(hours=hours)
        assert not both.bring_back().changes_anything


def test_an_answer_undone_after_the_export_does_not_come_back(ardoise, anki, both, card):
    both.here(card, 30, 4)
    both.here(card, 20, 1)
    both.export(with_progress=True)
    both.on(20, lambda: ardoise.post("/study/undo"))
    assert not both.bring_back().changes_anything
    answer(anki, both.twin(card), 3)
    assert both.bring_back().reviews_added == 1
    assert (both.memory(card), ardoise.state(card).lapses) == (both.ankis_memory((30, 4), (0, 3)), 0)


def test_a_review_counts_on_the_learners_study_day(ardoise, anki, both, card):
    ardoise.settle(time_zone="Asia/Kathmandu", rollover_hour=4)
    both.here(card, 20, 3)
    both.export()
    for seconds in (-1, 1):
        answer(anki, both.twin(card), 3)
        both.date_last_entry(ardoise.learner.policy.start_of(both.day(5)) + timedelta(seconds=seconds))
    both.bring_back(merge_histories=True)
    with ardoise.database.reading() as session:
        days = reviews.days_studied(session, ardoise.learner.id, both.day(10), both.day(0))
    assert (days, ardoise.state(card).last_review_day) == ({both.day(6), both.day(5)}, both.day(5))


def test_a_merged_history_is_shown_and_exported_in_the_order_of_time(ardoise, anki, both, card):
    expected = study_in_turns(both, card)
    both.bring_back(merge_histories=True)
    page = ardoise.client.get(f"/cards/{card['id']}").text
    times = [part.partition('"')[0] for part in page.split('<time datetime="')[1:]]
    assert (len(times), times) == (6, sorted(times, reverse=True))
    anki.remove_notes(anki.find_notes(""))
    anki.db.execute("DELETE FROM revlog")
    both.export(with_progress=True)
    assert anki.db.list("SELECT ease FROM revlog ORDER BY id") == [3, 3, 1, 2, 3]
    assert both.memory(card) == expected
    assert not both.bring_back().changes_anything


def test_an_open_tab_is_refused_only_for_a_card_that_was_merged(ardoise, both):
    ardoise.own_deck("mine", 2)
    merged, untouched = map(both.shown, both.cards())
    assert ardoise.next(deck="mine")["id"] == merged["id"]
    both.export()
    both.there(merged, 0, 4)
    both.bring_back()
    assert ardoise.next(deck="mine")["id"] == untouched["id"]
    ardoise.answer(merged, 409, rating=3)
    ardoise.answer(untouched, rating=3)
