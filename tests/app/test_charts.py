from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ardoise.web import charts
from ardoise_cards.scheduling.accuracy import Rate


def year_up_to(last, reviews=lambda day: 1):
    return {day: reviews(day) for day in (last - timedelta(ago) for ago in reversed(range(365)))}


@pytest.mark.parametrize("day_of_month", range(1, 8))
def test_every_day_has_a_cell_of_its_own_and_weeks_start_on_monday(day_of_month):
    year = year_up_to(date(2027, 3, day_of_month))
    sheets = charts.calendar(year)
    assert [dot.day for dots in sheets for dot in dots] == list(year)
    for dots in sheets:
        columns = {(dot.week, dot.day.isocalendar().week) for dot in dots}
        assert len(columns) == len(dict(columns)) == len({week for _, week in columns})
        assert (dots[0].week >= 1, dots[-1].week) == (True, 27)


def test_one_review_shows_beside_a_thousand_and_an_empty_half_year_is_left_out():
    counts = {date(2027, 2, 27): 1, date(2027, 3, 1): 1000}
    year = year_up_to(date(2027, 3, 1), lambda day: counts.get(day, 0))
    [dots] = charts.calendar(year)
    assert [dot.size for dot in dots[-3:]] == [1, 0, 4]
    assert [(each.first.month, each.study_days, each.reviews) for each in charts.months(year)] == [
        (3, 1, 1000),
        (2, 1, 1),
    ]


@given(st.integers(1, 10**6))
def test_the_tallest_bar_fits_and_fills_half_the_plot(most):
    top = charts.round_top(most)
    assert (most <= top <= 2 * most, top % 2) == (True, 0)


@given(st.integers(0, 2000), st.integers(0, 2000), st.floats(0.7, 0.99))
def test_the_axis_holds_the_interval_and_the_target(successes, failures, target):
    rate = Rate(successes, max(1, successes + failures))
    axis = charts.retention_axis([rate], target)
    assert (2 <= len(axis.ticks) <= 6, axis.ticks[-1]) == (True, 1)
    assert all(0 <= axis.at(share) <= 100 for share in (*rate.interval, target))
