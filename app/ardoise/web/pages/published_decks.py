"""Published decks as a class meets them: their exam dates on Today, and their list on the class's page."""

from contextlib import suppress

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue

from ardoise.errors import StorageError
from ardoise.services.publishing import exam_dates
from ardoise.services.teaching import class_decks
from ardoise.web import identity
from ardoise.web.context import config, database, learner, now
from ardoise.web.pages import form_day, form_id, see_other

blueprint = Blueprint("published_decks", __name__)
blueprint.before_request(identity.require_accounts)

_SHOWING_PLANS = ("today", "goal", "review", "own_decks", "api_goal", "api_day")


@blueprint.before_app_request
def _follow_exam_dates() -> None:
    """The requests that start a day or show a plan bring it up to date. Answers are spared the check."""
    if request.blueprint in _SHOWING_PLANS and "learner" in g and config().has_accounts:
        with suppress(StorageError):  # A full disk must not stop the pages that only read.
            exam_dates.follow(database(), learner(), now())


@blueprint.app_template_global()
def exam_news() -> list[exam_dates.News]:
    return exam_dates.news(database(), learner(), now()) if config().has_accounts else []


@blueprint.app_template_global()
def decks_of_class(class_id: int) -> list[class_decks.ClassDeck]:
    return class_decks.listing(database(), learner(), class_id)


@blueprint.post("/exam-date/goal")
def take_goal() -> ResponseReturnValue:
    exam_dates.accept(database(), learner(), form_id("publication_id"), now())
    return see_other("today.show")


@blueprint.post("/exam-date/seen")
def dismiss() -> ResponseReturnValue:
    exam_dates.dismiss(database(), learner(), form_id("publication_id"), form_day("day"))
    return see_other("today.show")


@blueprint.post("/classes/<int:class_id>/decks/<int:publication_id>/remove")
def remove(class_id: int, publication_id: int) -> ResponseReturnValue:
    class_decks.remove(database(), learner(), class_id, publication_id)
    return see_other("classes.show", class_id=class_id)
