"""Export to Anki. The form downloads from the API."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from ardoise.services import deck_tree
from ardoise.web.context import database, learner

blueprint = Blueprint("export", __name__)


@blueprint.get("/export")
def show() -> ResponseReturnValue:
    return render_template("export.html", decks=deck_tree.listing(database(), learner()))
