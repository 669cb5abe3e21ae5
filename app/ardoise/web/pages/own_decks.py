"""The Decks screen: every deck's switch, and the learner's own decks. A refused name comes back as typed."""

from contextlib import suppress

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.errors import StorageError
from ardoise.services.core import deck_switches
from ardoise.services.library import new_decks, own_decks
from ardoise.services.publishing import publications
from ardoise.services.studying import today
from ardoise.web.context import config, database, learner, now
from ardoise.web.error_pages import shows_refusal_on
from ardoise.web.pages import local_address, see_other

blueprint = Blueprint("own_decks", __name__)

_MOST_MARKS_KEPT = 100


@blueprint.get("/decks")
def show() -> str:
    """Showing a new deck here is what makes it seen. `new` keeps its mark while switches reload the page."""
    if unseen := new_decks.unseen(database(), learner()).ids:
        with suppress(StorageError):  # A full disk must not hide the page.
            new_decks.mark_seen(database(), learner(), unseen)
    new_ids = {*unseen, *request.args.getlist("new", type=int)}
    can_publish = config().has_accounts and publications.may_publish(database(), learner())
    return render_template(
        "own_decks.html",
        counts={deck.path: deck for deck in today.deck_counts(database(), learner(), now())},
        new_ids=new_ids,
        here=url_for("own_decks.show", new=sorted(new_ids)[:_MOST_MARKS_KEPT]),
        decks=own_decks.listing(database(), learner()),
        publications=publications.listing(database(), learner()) if can_publish else None,
        taught_classes=publications.classes(database(), learner()) if can_publish else {},
    )


@blueprint.post("/decks/switch")
@shows_refusal_on(show)
def switch() -> ResponseReturnValue:
    deck_switches.switch(database(), learner(), request.form["deck"], bool(request.form.get("is_on")))
    return redirect(local_address(request.form.get("back", ""), url_for(".show")), 303)


@blueprint.post("/decks/seen")
def dismiss() -> ResponseReturnValue:
    shown = request.form.get("deck_ids", "").split()
    unseen = new_decks.unseen(database(), learner()).ids
    new_decks.mark_seen(database(), learner(), [deck_id for deck_id in unseen if str(deck_id) in shown])
    return see_other("today.show")


@blueprint.post("/decks")
@shows_refusal_on(show)
def create() -> ResponseReturnValue:
    own_decks.create(database(), learner(), request.form["name"])
    return see_other(".show", saved="")


@blueprint.post("/decks/rename")
@shows_refusal_on(show)
def rename() -> ResponseReturnValue:
    old, new = request.form["deck"], request.form["name"]
    own_decks.rename(database(), learner(), old, new, now())
    return see_other(".show", saved="")


@blueprint.post("/decks/delete")
@shows_refusal_on(show)
def delete() -> ResponseReturnValue:
    own_decks.delete(database(), learner(), request.form["deck"], now())
    return see_other(".show", deleted="")
