"""One blueprint per screen."""

from flask import abort, request

from ardoise.services.grading import Action
from ardoise.web import context


def form_request_id() -> str:
    """Each form carries an id, so that sending it twice counts once."""
    if not context.REQUEST_ID.match(request.form["request_id"]):
        abort(400)
    return request.form["request_id"]


def form_action() -> Action:
    duration_ms = request.form.get("duration_ms", type=int)
    return Action(form_request_id(), context.now(), None if duration_ms is None else max(0, duration_ms))


def form_id(name: str) -> int:
    number = request.form.get(name, type=int)
    if number is None or not 0 <= number <= context.MAX_ID:
        abort(400)
    return number


def chosen_deck() -> str | None:
    return request.args.get("deck") or None
