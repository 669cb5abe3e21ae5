"""People and invitations, for administrators."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ardoise.services.access import administration, credentials, personal_data
from ardoise.services.access.credentials import Kind
from ardoise.web import context, identity
from ardoise.web.context import database, learner, now
from ardoise.web.error_pages import shows_refusal_on
from ardoise.web.pages import form_password_attempt, form_whole_number, see_other

blueprint = Blueprint("administration", __name__, url_prefix="/admin")
blueprint.before_request(identity.require_accounts)
blueprint.before_request(lambda: administration.require_admin(learner()))


@blueprint.get("")
def show(secret: str = "", reset_id: int | None = None) -> str:
    """`secret` belongs to a link just made: a password reset for user `reset_id`, or else an invitation."""
    reachable = context.shareable_addresses() if secret else []
    return render_template(
        "administration.html",
        people=administration.people(database(), learner()),
        invitations=credentials.listing(database(), learner(), Kind.INVITATION, now()),
        new_link=secret and administration.link(context.best_origin(reachable), secret),
        link_path=administration.link("", secret),
        addresses=reachable,
        reset_id=reset_id,
        days=administration.RESET_DAYS if reset_id else administration.INVITATION_DAYS,
    )


@blueprint.post("/invitations")
@shows_refusal_on(show)
def invite() -> ResponseReturnValue:
    people = form_whole_number("people") or 0
    return show(secret=administration.invite(database(), learner(), request.form["label"], people, now()))


@blueprint.post("/invitations/<int:invitation_id>/revoke")
def revoke_invitation(invitation_id: int) -> ResponseReturnValue:
    credentials.revoke(database(), learner(), Kind.INVITATION, invitation_id)
    return see_other(".show")


@blueprint.post("/people/<int:user_id>/reset")
def reset(user_id: int) -> ResponseReturnValue:
    secret = administration.reset_link(database(), learner(), user_id, now(), request.form.get("account"))
    return show(secret=secret, reset_id=user_id)


@blueprint.post("/people/<int:user_id>/role")
@shows_refusal_on(show)
def set_role(user_id: int) -> ResponseReturnValue:
    is_admin, name = "is_admin" in request.form, request.form.get("account")
    administration.set_admin(database(), learner(), user_id, is_admin, name)
    return see_other("today.show") if user_id == learner().id else see_other(".show", saved="")


@blueprint.post("/people/<int:user_id>/teacher")
@shows_refusal_on(show)
def set_teacher(user_id: int) -> ResponseReturnValue:
    is_teacher, name = "is_teacher" in request.form, request.form.get("account")
    administration.set_teacher(database(), learner(), user_id, is_teacher, name)
    return see_other(".show", saved="")


@blueprint.post("/people/<int:user_id>/erase")
@shows_refusal_on(show)
def erase(user_id: int) -> ResponseReturnValue:
    personal_data.erase_other(
        database(), learner(), form_password_attempt(), user_id, request.form.get("account")
    )
    return see_other(".show", erased="")
