"""Publishing and withdrawing decks. The controls are on the page of one's own decks."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from ardoise.services.publishing import publications
from ardoise.services.publishing.audiences import Audience
from ardoise.web import identity
from ardoise.web.context import MAX_ID, database, learner, now
from ardoise.web.error_pages import shows_refusal_on
from ardoise.web.pages import form_day, own_decks, see_other

blueprint = Blueprint("publishing", __name__, url_prefix="/admin/publications")
blueprint.before_request(identity.require_accounts)
blueprint.before_request(lambda: publications.require_publisher(database(), learner()))


@blueprint.post("")
@shows_refusal_on(own_decks.show)
def publish() -> ResponseReturnValue:
    """A form with none of the audience's fields leaves the audience as it is."""
    has_audience = any(name in request.form for name in ("everyone", "class_id", "exam_day"))
    audience = _audience() if has_audience else None
    publications.publish(database(), learner(), request.form["deck"], now(), audience)
    return see_other("own_decks.show", published="")


@blueprint.post("/<int:publication_id>/audience")
@shows_refusal_on(own_decks.show)
def change_audience(publication_id: int) -> ResponseReturnValue:
    publications.change_audience(database(), learner(), publication_id, _audience(), now())
    return see_other("own_decks.show", audience="")


@blueprint.post("/<int:publication_id>/withdraw")
def withdraw(publication_id: int) -> ResponseReturnValue:
    publications.withdraw(database(), learner(), publication_id, now())
    return see_other("own_decks.show", withdrawn="")


def _audience() -> Audience:
    class_ids = request.form.getlist("class_id", type=int)
    if len(class_ids) < len(request.form.getlist("class_id")) or any(not 0 < n <= MAX_ID for n in class_ids):
        abort(400)
    return Audience(frozenset(class_ids), bool(request.form.get("everyone")), form_day("exam_day"))
