"""The learner's settings, and a deck's. A refused form comes back with what was typed."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ardoise.services.core import deck_settings, settings
from ardoise.services.core.settings import Settings
from ardoise.services.studying import deck_place, today
from ardoise.web.context import database, learner, now
from ardoise.web.error_pages import shows_refusal_on
from ardoise.web.pages import form_day, form_number, form_whole_number, see_other

blueprint = Blueprint("settings", __name__)

_REGIONS = ("Africa", "America", "Antarctica", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")


@blueprint.get("/settings")
def show() -> str:
    in_force = settings.current(learner())
    # The old names, such as US/Eastern, are listed only for someone who has one.
    zones = {zone for zone in settings.time_zones() if zone.startswith(_REGIONS)}
    zones |= {"UTC", str(in_force.time_zone)}
    return render_template("settings.html", settings=in_force, zones=sorted(zones))


@blueprint.post("/settings")
@shows_refusal_on(show)
def change() -> ResponseReturnValue:
    retention = form_number("retention")  # It may be typed as 90 or as 0.9.
    changed = Settings(
        time_zone=request.form.get("time_zone"),
        rollover_hour=form_whole_number("rollover_hour"),
        retention=retention and round(retention / 100 if retention > 1 else retention, 6),
        new_per_day=form_whole_number("new_per_day"),
        reviews_per_day=form_whole_number("reviews_per_day"),
        max_interval_days=form_whole_number("max_interval_days"),
    )
    settings.change(database(), learner(), changed)
    return see_other(".show", saved="")


@blueprint.get("/deck")
def show_deck() -> str:
    return render_template(
        "deck.html",
        deck=today.of_deck(database(), learner(), request.args["deck"], now()),
        place=deck_place.find(database(), learner(), request.args["deck"], now()),
        policy=learner().policy,
        today=learner().policy.day(now()),
    )


@blueprint.post("/deck")
@shows_refusal_on(show_deck)
def change_deck() -> ResponseReturnValue:
    deck_settings.change(
        database(),
        learner(),
        request.args["deck"],
        now(),
        new_per_day=form_whole_number("new_per_day"),
        reviews_per_day=form_whole_number("reviews_per_day"),
        is_off=None if "keeps_switch" in request.form else "is_off" in request.form,
        exam_day=form_day("exam_day"),
    )
    return see_other(".show_deck", deck=request.args["deck"], saved="")
