"""The learner's own FSRS parameters: fitting them, and going back to the defaults."""

from functools import partial

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from ardoise.services.progress import parameters
from ardoise.web import long_work, progress_lines
from ardoise.web.context import database, learner, now
from ardoise.web.error_pages import shows_refusal_on
from ardoise.web.pages import see_other

blueprint = Blueprint("parameters", __name__, url_prefix="/settings/parameters")


@blueprint.get("")
def show() -> str:
    return render_template("parameters.html", situation=parameters.fit_status(database(), learner()))


@blueprint.post("/fit")
@shows_refusal_on(show)
def fit() -> ResponseReturnValue:
    job = long_work.job(partial(parameters.fit, now=now()), parameters.seconds_to_fit(database(), learner()))
    return progress_lines.then_see(job, url_for(".show", _anchor="last-fit"))


@blueprint.post("/defaults")
def restore_defaults() -> ResponseReturnValue:
    parameters.restore_defaults(database(), learner())
    return see_other(".show", saved="")
