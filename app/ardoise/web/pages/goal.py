"""The goal: choosing its decks and its date, with the plan that they would give."""

from datetime import date, timedelta

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ardoise.errors import RefusalError
from ardoise.services.core import exams
from ardoise.services.library import deck_tree
from ardoise.services.questions import placement
from ardoise.services.studying import goals
from ardoise.web.context import database, learner, now
from ardoise.web.error_pages import refusal_text, shows_refusal_on
from ardoise.web.pages import form_day, see_other

blueprint = Blueprint("goal", __name__)

_WEEKS_OFFERED = (1, 2, 3, 6)
_USUAL_WEEKS = 3


@blueprint.get("/goal")
def show() -> str:
    today, goal = learner().policy.day(now()), goals.current(database(), learner(), now())
    ahead = goal if goal and goal.days_left > 0 else None
    on = goals.decks_under(database(), learner(), None, now())
    day = ahead.day if ahead else today + timedelta(weeks=_USUAL_WEEKS)
    paths = [deck.path for deck in ahead.decks] if ahead else on
    is_refused = request.method == "POST"
    return render_template(
        "goal.html",
        goal=goal,
        ahead=ahead,
        groups=deck_tree.groups(database(), learner()),
        switched_on=set(on),
        chosen=set(request.form.getlist("decks") if is_refused else paths),
        day=request.form.get("day", day),
        first_day=today + timedelta(1),
        last_day=today + timedelta(exams.MOST_DAYS_AHEAD),
        offers={weeks: today + timedelta(weeks=weeks) for weeks in _WEEKS_OFFERED},
        forecast=None
        if is_refused or not paths
        else ahead or goals.preview(database(), learner(), day, paths, now()),
    )


@blueprint.post("/goal")
@shows_refusal_on(show)
def choose() -> ResponseReturnValue:
    """Leads to the placement test, if it has something to ask about decks that the goal did not cover yet."""
    before = goals.current(database(), learner(), now())
    goal = goals.choose(database(), learner(), _day(), request.form.getlist("decks"), now())
    if goal.is_wider_than(before) and goal.unseen and placement.offer(database(), learner(), now()).decks:
        return see_other("placement.show", saved=1)
    return see_other("today.show")


@blueprint.post("/goal/preview")
def preview() -> str:
    """Stores nothing. It is a POST because the list of decks can be too long for an address."""
    try:
        forecast = goals.preview(database(), learner(), _day(), request.form.getlist("decks"), now())
    except RefusalError as refusal:
        return render_template("goal_preview.html", reason=refusal_text(refusal))
    return render_template("goal_preview.html", forecast=forecast)


@blueprint.post("/goal/remove")
def remove() -> ResponseReturnValue:
    goals.remove(database(), learner(), now())
    return see_other("today.show")


def _day() -> date:
    if day := form_day("day"):
        return day
    raise RefusalError("Choose a date for the goal.")
