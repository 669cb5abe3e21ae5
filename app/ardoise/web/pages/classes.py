"""A user's classes, the page of one class, and its join link."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ardoise.services.access.administration import LINK_PATH
from ardoise.services.teaching import class_links, classes, deletion, roster
from ardoise.web import context, identity
from ardoise.web.context import database, learner, now
from ardoise.web.error_pages import shows_refusal_on
from ardoise.web.pages import form_request_id, see_other

blueprint = Blueprint("classes", __name__, url_prefix="/classes")
blueprint.before_request(identity.require_accounts)


@blueprint.get("")
def listing() -> str:
    return render_template("classes.html", classes=classes.listing(database(), learner()))


@blueprint.post("")
@shows_refusal_on(listing)
def create() -> ResponseReturnValue:
    made = classes.create(database(), learner(), request.form["name"], form_request_id(), now())
    return see_other(".show", class_id=made.id)


@blueprint.get("/<int:class_id>")
def show(class_id: int) -> str:
    return render_template(
        "class.html",
        group=classes.get(database(), learner(), class_id),
        own=roster.member(database(), learner(), class_id, learner().id),
    )


@blueprint.post("/<int:class_id>/rename")
@shows_refusal_on(show, "class_id")
def rename(class_id: int) -> ResponseReturnValue:
    classes.rename(database(), learner(), class_id, request.form["name"])
    return see_other(".show", class_id=class_id, saved="")


@blueprint.post("/<int:class_id>/delete")
def delete(class_id: int) -> ResponseReturnValue:
    deletion.delete_class(database(), learner(), class_id, now())
    return see_other(".listing", deleted="")


@blueprint.get("/<int:class_id>/link")
def link(class_id: int) -> str:
    group = classes.taught(database(), learner(), class_id)
    reachable = context.shareable_addresses()
    return render_template(
        "class_link.html",
        group=group,
        addresses=reachable,
        origin=context.best_origin(reachable),
        link_path=group.secret and LINK_PATH + group.secret,
    )


@blueprint.post("/<int:class_id>/link/renew")
def renew_link(class_id: int) -> ResponseReturnValue:
    class_links.renew(database(), learner(), class_id)
    return see_other(".link", class_id=class_id)


@blueprint.post("/<int:class_id>/link/close")
def close_link(class_id: int) -> ResponseReturnValue:
    class_links.close(database(), learner(), class_id)
    return see_other(".link", class_id=class_id)
