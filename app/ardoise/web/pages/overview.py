"""Who is stuck on what, for a class or for one assignment, and the follow-up that it leads to."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from ardoise.services.teaching import follow_up, overview, skill_grid
from ardoise.services.teaching.class_work import Scope
from ardoise.web import identity
from ardoise.web.context import database, learner, now, rng
from ardoise.web.error_pages import shows_refusal_on
from ardoise.web.pages import form_request_id, see_other

blueprint = Blueprint("overview", __name__)
blueprint.before_request(identity.require_accounts)


@blueprint.get("/classes/<int:class_id>/overview")
def of_class(class_id: int) -> str:
    return _page(Scope(class_id=class_id))


@blueprint.get("/assignments/<int:assignment_id>/overview")
def of_assignment(assignment_id: int) -> str:
    return _page(Scope(assignment_id=assignment_id))


@blueprint.post("/classes/<int:class_id>/follow-up")
@shows_refusal_on(of_class, "class_id")
def follow_class_up(class_id: int) -> ResponseReturnValue:
    return _follow_up(Scope(class_id=class_id))


@blueprint.post("/assignments/<int:assignment_id>/follow-up")
@shows_refusal_on(of_assignment, "assignment_id")
def follow_assignment_up(assignment_id: int) -> ResponseReturnValue:
    return _follow_up(Scope(assignment_id=assignment_id))


def _page(scope: Scope) -> str:
    return render_template(
        "overview.html",
        scope=scope,
        overview=overview.show(database(), learner(), scope, now()),
        solid_from=skill_grid.SOLID_FROM_PERCENT,
        stuck_under=skill_grid.STUCK_UNDER_PERCENT,
    )


def _follow_up(scope: Scope) -> ResponseReturnValue:
    assignment_id = follow_up.create(database(), learner(), scope, form_request_id(), now(), rng())
    return see_other("assignment.show", assignment_id=assignment_id)
