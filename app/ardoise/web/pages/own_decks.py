"""The learner's own decks. A refused name comes back as it was typed."""

from collections.abc import Callable

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.errors import RefusalError
from ardoise.services import own_decks
from ardoise.web.context import database, learner, now
from ardoise.web.failures import wording

blueprint = Blueprint("own_decks", __name__)


@blueprint.get("/decks")
def show(refusal: str = "") -> str:
    return render_template("own_decks.html", decks=own_decks.listing(database(), learner()), refusal=refusal)


@blueprint.post("/decks")
def create() -> ResponseReturnValue:
    return _attempt(lambda: own_decks.create(database(), learner(), request.form["name"]), "saved")


@blueprint.post("/decks/rename")
def rename() -> ResponseReturnValue:
    old, new = request.form["deck"], request.form["name"]
    return _attempt(lambda: own_decks.rename(database(), learner(), old, new), "saved")


@blueprint.post("/decks/delete")
def delete() -> ResponseReturnValue:
    return _attempt(lambda: own_decks.delete(database(), learner(), request.form["deck"], now()), "deleted")


def _attempt(change: Callable[[], object], outcome: str) -> ResponseReturnValue:
    try:
        change()
    except RefusalError as refusal:
        return show(wording(refusal)), 422
    return redirect(f"{url_for('.show')}?{outcome}", 303)
