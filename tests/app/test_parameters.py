import re
import sys
from datetime import UTC, datetime, timedelta

import fsrs
import pytest

from ardoise.errors import ConflictError
from ardoise.services.progress import parameters
from ardoise.store import reviews
from tests.app.learners import concept_cards, review, study_in_rounds

PAGE = "/settings/parameters"
FORGETFUL = [0.5] * 8


def fit(ardoise):
    return ardoise.client.post(f"{PAGE}/fit", follow_redirects=True)


def stability_after_two_reviews(ardoise, card_id):
    review(ardoise, {card_id: 3})
    ardoise.wait(days=5)
    review(ardoise, {card_id: 3})
    return ardoise.sql("SELECT stability FROM states WHERE card_id = ?", card_id)[0][0]


def according_to_fsrs(*weights):
    scheduler, start = fsrs.Scheduler(*weights), datetime(2020, 1, 1, tzinfo=UTC)
    card, _ = scheduler.review_card(fsrs.Card(), fsrs.Rating.Good, start)
    return scheduler.review_card(card, fsrs.Rating.Good, start + timedelta(5))[0].stability


def test_a_winning_fit_schedules_the_next_reviews_until_the_defaults_are_restored(ardoise):
    study_in_rounds(ardoise, FORGETFUL)
    states = ardoise.sql("SELECT * FROM states")
    page = fit(ardoise).text
    before, after = map(float, re.findall(r"<dd>(.*?)</dd>", page.partition('id="last-fit"')[2]))
    assert (after < before, "so it was adopted" in page) == (True, True)
    assert "Fitted on 320 reviews, and tried on the 80" in page
    assert ardoise.sql("SELECT * FROM states") == states

    one, other = concept_cards(ardoise)[-2:]
    personal = according_to_fsrs(ardoise.learner.policy.fsrs_parameters)
    assert stability_after_two_reviews(ardoise, one) == pytest.approx(personal)
    assert personal < according_to_fsrs() / 2

    assert "gone back to the defaults" in ardoise.client.post(f"{PAGE}/defaults", follow_redirects=True).text
    assert stability_after_two_reviews(ardoise, other) == pytest.approx(according_to_fsrs())


def test_a_fit_that_loses_on_later_reviews_changes_nothing(ardoise):
    study_in_rounds(ardoise, [0.4] * 8 + [1, 1], cards=40)
    ardoise.sql("UPDATE users SET language = 'fr'")
    page = fit(ardoise).text
    [(before, after)] = ardoise.sql("SELECT loss_in_force, loss_fitted FROM fits")
    assert before < after
    assert ardoise.learner.policy.fsrs_parameters is None
    for words in ("rien n’a changé", f"{before:.4f}".replace(".", ","), f"{after:.4f}".replace(".", ",")):
        assert words in page


def test_fitting_is_offered_from_400_reviews_that_count(ardoise):
    study_in_rounds(ardoise, FORGETFUL)
    assert "Fit to my reviews" in ardoise.client.get(PAGE).text
    ardoise.post("/study/undo")
    page, refused = ardoise.client.get(PAGE).text, fit(ardoise)
    assert ("399 / 400" in page, "Fit to my reviews" in page) == (True, False)
    assert (refused.status_code, "You have 399" in refused.text) == (422, True)
    assert ardoise.sql("SELECT * FROM fits") == []


def test_a_fit_overtaken_by_another_is_not_saved(ardoise):
    study_in_rounds(ardoise, FORGETFUL)
    stale = ardoise.learner
    fit(ardoise)
    with pytest.raises(ConflictError):
        parameters.fit(ardoise.database, stale, ardoise.now)


def test_without_the_extra_the_page_says_how_to_install_it(ardoise, monkeypatch):
    assert "[fit]" not in ardoise.client.get(PAGE).text
    monkeypatch.setitem(sys.modules, "fsrs_rs_python", None)
    assert "[fit]" in ardoise.client.get(PAGE).text
    refused = fit(ardoise)
    assert (refused.status_code, "needs the package fsrs-rs-python" in refused.text) == (422, True)


def test_a_reset_starts_a_new_history(ardoise):
    card_id = concept_cards(ardoise)[0]
    study_in_rounds(ardoise, [0], cards=1)
    ardoise.post("/study/changes", card_ids=[card_id], change="reset")
    stability_after_two_reviews(ardoise, card_id)
    with ardoise.database.reading() as session:
        histories = list(reviews.histories(session, ardoise.learner.id))
    found = [[(each.rating, each.elapsed_days) for each in history] for history in histories]
    assert found == [[(3, 0), (1, 3)], [(3, 0), (3, 5)]]
