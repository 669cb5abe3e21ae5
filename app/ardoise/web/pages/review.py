"""Review. Its script drives the cards through the API; an exercise has its own page."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ardoise.services import decks, study, today
from ardoise.web.context import database, learner, now
from ardoise.web.pages import chosen_deck, form_action, form_id

blueprint = Blueprint("review", __name__, url_prefix="/review")


@blueprint.get("")
def show() -> ResponseReturnValue:
    decks.require(database(), learner(), chosen_deck())
    return render_template(
        "review.html", deck=chosen_deck(), explain=not today.has_studied(database(), learner())
    )


@blueprint.get("/done")
def done() -> ResponseReturnValue:
    return render_template(
        "done.html", deck=chosen_deck(), summary=today.summary(database(), learner(), now())
    )


@blueprint.post("/undo")
def undo() -> ResponseReturnValue:
    study.undo(database(), learner(), form_action(), form_id("event_id"))
    return _back_to_review()


@blueprint.post("/bury")
def bury() -> ResponseReturnValue:
    study.bury(database(), learner(), form_id("card_id"), form_action())
    return _back_to_review()


@blueprint.post("/suspend")
def suspend() -> ResponseReturnValue:
    study.suspend(database(), learner(), form_id("card_id"), form_action())
    return _back_to_review()


def _back_to_review() -> ResponseReturnValue:
    return redirect(url_for(".show", deck=chosen_deck()), 303)
