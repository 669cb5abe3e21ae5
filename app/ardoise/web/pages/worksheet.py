"""A worksheet to print, with its answer key. The seed is in the address, so the address reproduces it."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.services.questions import quiz_plan, quiz_topics, samples
from ardoise.web.context import database, learner, now, rng
from ardoise.web.pages import chosen_scope, query_number

blueprint = Blueprint("worksheet", __name__, url_prefix="/worksheet")


@blueprint.get("")
def show() -> ResponseReturnValue:
    length, topic = query_number("length", 8), request.args.get("topic") or None
    if not request.args.get("seed", "").strip():
        return redirect(url_for(".show", topic=topic, length=length, seed=rng().randrange(10**6)))
    seed = query_number("seed", 0)
    return render_template(
        "worksheet.html",
        questions=samples.worksheet(database(), learner(), chosen_scope(), length, seed, now()),
        topics=quiz_topics.offered(database(), learner()),
        topic=topic,
        offers_goal=quiz_plan.goal_narrows(database(), learner(), now()),
        seed=seed,
    )
