"""One blueprint per screen."""

from flask import abort, request

from ardoise.errors import RefusalError
from ardoise.services.grading import Action
from ardoise.services.quiz_plan import Scope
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


def query_number(name: str, default: int) -> int:
    number = request.args.get(name, type=int) if name in request.args else default
    if number is None or not 0 <= number <= context.MAX_ID:
        raise RefusalError(
            "“%(name)s” must be a whole number from 0 to %(most)s.", name=name, most=context.MAX_ID
        )
    return number


def chosen_scope() -> Scope:
    """`topic` is a deck's name, or "family:" and a family's id."""
    topic = request.values.get("topic", "")
    return Scope(families=[topic.removeprefix("family:")]) if topic.startswith("family:") else Scope(topic)


def chosen_deck() -> str | None:
    return request.args.get("deck") or None
