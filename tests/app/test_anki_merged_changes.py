"""Resets, claims, dates and suspensions, when a card comes back from Anki."""

import pytest

from ardoise_cards.scheduling.state import Phase, State
from tests.real_anki import answer


@pytest.mark.parametrize("side", ["here", "anki"])
def test_a_reset_on_either_side_forgets_what_came_before_it_on_both(ardoise, anki, both, card, side):
    both.here(card, 40, 4)
    both.export(with_progress=True)
    both.there(card, 35, 3)
    both.here(card, 30, 3)
    if side == "here":
        both.change(card, 25, "reset")
    else:
        anki.sched.schedule_cards_as_new([both.twin(card)])
        both.date_last_entry(both.moment(25))
    assert (both.bring_back().reviews_added, ardoise.state(card)) == (1, State())
    both.there(card, 20, 2)
    both.here(card, 10, 3)
    both.bring_back()
    assert both.memory(card) == both.ankis_memory((20, 2), (10, 3))


def test_an_answer_in_anki_is_the_check_of_a_known_card(ardoise, anki, both, card):
    both.change(card, 20, "known")
    both.export(with_progress=True)
    assert not both.bring_back().changes_anything
    answer(anki, both.twin(card), 1)
    both.bring_back(merge_histories=True)
    state = ardoise.state(card)
    assert (state.is_claimed, state.phase, state.lapses) == (False, Phase.LEARNING, 0)
    assert both.memory(card) == both.ankis_memory((0, 1))


@pytest.mark.parametrize("change", ["known", "reschedule"])
def test_a_claim_or_a_date_given_here_outlasts_an_earlier_answer_in_anki(ardoise, both, card, change):
    both.export()
    both.there(card, 10, 3)
    both.change(card, 5, change, due_day=str(both.day(-50)))
    before = ardoise.state(card)
    both.bring_back(merge_histories=change == "known")
    after = ardoise.state(card)
    assert (after.due_day, after.is_claimed, after.reviews) == (before.due_day, before.is_claimed, 1)


def test_a_suspension_in_anki_is_taken_until_the_learner_decides_here(ardoise, anki, both, card):
    both.here(card, 20, 4)
    before = ardoise.state(card)
    both.export()
    anki.sched.suspend_cards([both.twin(card)])
    assert both.bring_back(merge_histories=True).merged_cards == {card["id"]}
    assert vars(ardoise.state(card)) == vars(before) | {"suspended": True}
    ardoise.change("resume", card)
    assert not both.bring_back().changes_anything


def test_a_card_suspended_here_gets_its_reviews_and_stays_suspended(ardoise, both, card):
    both.export()
    both.change(card, 20, "suspend")
    both.there(card, 10, 3)
    report = both.bring_back()
    assert ["suspended here" in str(each.reason) for each in report.skipped] == [True]
    assert (ardoise.state(card).suspended, ardoise.state(card).reviews) == (True, 1)


def test_a_preview_in_a_filtered_deck_and_a_manual_date_change_nothing(ardoise, anki, both, card):
    both.here(card, 5, 4)
    before, shown = ardoise.state(card), both.shown(card)
    both.export(with_progress=True)
    anki.sched.set_due_date([both.twin(card)], "40")
    assert not both.bring_back().changes_anything
    filtered = anki.sched.get_or_create_filtered_deck(0)
    filtered.name, filtered.config.search_terms[0].search = "cram", "deck:mine"
    filtered.config.reschedule = False
    anki.sched.add_or_update_filtered_deck(filtered)
    answer(anki, both.twin(card), 1)
    assert (both.bring_back().reviews_added, ardoise.state(card)) == (1, before)
    assert not both.bring_back().changes_anything
    ardoise.answer(shown, rating=3)
