"""Today: the first page."""

import re

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.services import learners, study, today
from ardoise.web.context import database, learner, now
from ardoise.web.pages import form_action
from ardoise_cards.notes.note import LANGUAGES

blueprint = Blueprint("today", __name__)


@blueprint.get("/")
def show() -> ResponseReturnValue:
    return render_template("today.html", overview=today.overview(database(), learner(), now()))


@blueprint.post("/resume")
def resume() -> ResponseReturnValue:
    study.resume_all(database(), learner(), form_action())
    return redirect(url_for(".show"), 303)


@blueprint.post("/language")
def switch_language() -> ResponseReturnValue:
    if request.form["language"] not in LANGUAGES:
        abort(400)
    learners.change_settings(database(), learner(), language=request.form["language"])
    back = request.form.get("back", "")
    return redirect(back if re.fullmatch(r"/\w[ -~]*", back) else url_for(".show"), 303)
