"""Review and cram. A script drives the cards through the API; an exercise has its own page."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.services.library import decks
from ardoise.services.studying import next_up, study, today
from ardoise.web.context import database, learner, now
from ardoise.web.pages import chosen_selection, form_action, form_id, query_number, selection_query
from ardoise_cards.scheduling.state import EventKind

blueprint = Blueprint("review", __name__, url_prefix="/review")


@blueprint.get("")
def show() -> ResponseReturnValue:
    decks.require(database(), learner(), chosen_selection().deck)
    return render_template(
        "review.html",
        cram=query_number("cram", 0) if "cram" in request.args else None,
        explain=not today.has_studied(database(), learner()),
    )


@blueprint.get("/cram")
def cram() -> ResponseReturnValue:
    return redirect(url_for(".show", cram=next_up.start_of_cram(database(), learner()), **selection_query()))


@blueprint.get("/done")
def done() -> ResponseReturnValue:
    if "cram" in request.args:
        since = query_number("cram", 0)
        crammed = next_up.in_cram(database(), learner(), chosen_selection(), since, now(), ahead=0)
        return render_template("cram_done.html", progress=crammed.progress)
    return render_template(
        "done.html", summary=today.summary(database(), learner(), chosen_selection(), now())
    )


@blueprint.post("/more")
def more() -> ResponseReturnValue:
    study.allow_more(database(), learner(), form_id("new"), form_id("reviews"), now())
    return _back_to_review()


@blueprint.post("/undo")
def undo() -> ResponseReturnValue:
    study.undo(database(), learner(), form_action(), form_id("event_id"))
    return _back_to_review()


@blueprint.post("/bury")
def bury() -> ResponseReturnValue:
    study.change(database(), learner(), [form_id("card_id")], EventKind.BURY, form_action())
    return _back_to_review()


@blueprint.post("/suspend")
def suspend() -> ResponseReturnValue:
    study.change(database(), learner(), [form_id("card_id")], EventKind.SUSPEND, form_action())
    return _back_to_review()


def _back_to_review() -> ResponseReturnValue:
    return redirect(url_for(".show", **selection_query()), 303)
