"""A box's unit and rounding reach the pages, the API, worksheets and cards."""

import json
import re
from html import unescape

import pytest

from ardoise.services.questions import samples
from ardoise_authoring import definition, drawing
from ardoise_cards.notes.markup import render
from ardoise_cards.notes.sections import definition_entries
from tests.app.authored import bring, page

pytestmark = pytest.mark.sqlite

TRIP = """Q: A train covers 100 km in 66 minutes. Give its speed, and the fare at 0.125 a kilometre.
Answer: speed = 100000 / (66 * 60)
Unit: m/s, required
Within: 0.1
Answer: fare = 12.5
Unit: $
Round: 2 decimals
"""
RELAY = """Q: How far is 72 km/h for one second, and for a minute?
Answer: second = 20
Unit: m
Answer: minute = 60 * second
Unit: m
Mistake: "hundred" gives 100 * second
Why: A minute has 60 seconds.
"""


def ask(user, text):
    user.settle(language="en")
    bring(user, f"## trip\n{text}")
    return user.quiz(deck="mine", length=1)["questions"][0]


def shown(user, question):
    return page(user, f"/questions/{question['id']}")


def without_tags(html):
    return re.sub(r"<[^>]*>|\s", "", unescape(html))


@pytest.fixture
def trip(ardoise):
    return ask(ardoise, TRIP)


def test_a_part_states_its_rounding_and_prints_its_unit_unless_it_is_required(ardoise, trip):
    said = [(part["unit"], part["instruction"]) for part in trip["parts"]]
    assert said == [("", "Answer to within 0.1. Give the unit."), ("$", "Round to 2 decimal places.")]
    text = shown(ardoise, trip)
    assert '<span id="fare-unit">$</span>' in text
    assert "Round to 2 decimal places." in text
    assert "3 significant digits" not in text


def test_a_missing_unit_costs_no_try_and_is_not_given_away(ardoise, trip):
    for _ in range(3):
        reply = ardoise.submit(trip, {"speed": "25.25", "fare": "12.5"})["question"]
        assert reply["parts"][0]["message"] == "Add the unit after the number."
        assert "m/s" not in json.dumps(reply) + shown(ardoise, trip)
    assert ardoise.submit(trip, {"speed": "90.9 km/h", "fare": "$12.50"})["question"]["standing"] == "unaided"


def test_a_correction_explains_a_wrong_unit_and_gives_each_key_as_it_was_asked_for(ardoise, trip):
    reply = ardoise.submit(trip, {"speed": "25.25 kg", "fare": "13"})["question"]
    assert "round to 2 decimal places" in reply["parts"][1]["message"]
    assert "m/s" not in json.dumps(reply)
    ardoise.give_up(trip)
    text = shown(ardoise, trip)
    assert "“kg” has the wrong dimension" in text
    assert "25.3m/s" in without_tags(text)
    assert "Expected:12.50$" in without_tags(text)


def test_follow_through_and_diagnosis_see_the_converted_value(ardoise):
    question = ask(ardoise, RELAY)
    reply = ardoise.submit(question, {"second": "0.03 km", "minute": "1.8 km"})["question"]
    assert [part["followed"] for part in reply["parts"]] == [False, True]
    reply = ardoise.submit(question, {"second": "20", "minute": "2 km"})["question"]
    assert [mistake["name"] for mistake in reply["mistakes"]] == ["hundred"]


def test_a_worksheet_gives_a_required_unit_only_in_its_answer_key(ardoise, trip):
    sheet, key = page(ardoise, f"/worksheet?topic=family:{trip['family']}&length=1").split('id="key"')
    assert '<dd class="unit">$</dd>' in sheet
    assert "Give the unit." in sheet
    assert "m/s" not in sheet
    assert "25.3m/s" in without_tags(key)


def test_a_card_states_the_unit_and_the_rounding_on_its_front_and_obeys_them_on_its_back():
    question = drawing.question(definition.read(definition_entries(TRIP)), "trip", 0)
    front, back = (without_tags(render(side(question, "fr"))) for side in (samples.front, samples.back))
    assert "($)Arrondissezà2décimales." in front
    assert "m/s" not in front
    assert "12,50$" in back
