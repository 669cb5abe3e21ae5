"""Reporting failures, as an error page for people and as JSON of one shape for programs."""

import logging
from collections.abc import Callable, Iterator
from functools import wraps

from flask import Flask, g, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from ardoise.errors import (
    NO_ROOM,
    ConflictError,
    ForbiddenError,
    NotFoundError,
    RefusalError,
    StorageError,
    ThrottledError,
    UnknownDeckError,
    disk_full,
)
from ardoise.services.core import decks
from ardoise.web import context
from ardoise.web.languages import gettext

View = Callable[..., ResponseReturnValue]

_STATUSES = {
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    ThrottledError: 429,
    StorageError: 503,
}


def install(app: Flask) -> None:
    app.register_error_handler(RefusalError, _refusal)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(OSError, _system_error)
    app.context_processor(lambda: {"refusal": g.get("refusal", "")})


def refusal_text(error: RefusalError) -> str:
    """The text to show for a refusal. A storage failure is logged here, since every refusal passes here."""
    if isinstance(error, StorageError):
        logging.getLogger(__name__).error("%s", error)
        if context.config().has_accounts:
            hidden = {name: "…" for name, _ in error.message.values} | {
                "details": gettext("see the server’s log.")
            }
            return gettext(error.message.template) % hidden
    if isinstance(error, UnknownDeckError) and not context.is_api():
        name = decks.as_typed(str(dict(error.message.values)["name"]), context.language())
        return gettext("There is no deck named “%(name)s”. It may have been renamed or deleted.") % {
            "name": name
        }
    return error.text(context.language())


def fault_text() -> str:
    return gettext(
        "Something went wrong in Ardoise. What you had already saved is safe; the server’s log says more."
    )


def status_of(error: RefusalError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)


def shows_refusal_on(page: Callable[..., str], *path_values: str) -> Callable[[View], View]:
    """Decorate a view that handles a form, so that a refusal shows the form's page again.

    The template finds the reason in `refusal`. `path_values` names the view's arguments that `page` takes.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def serve(**in_path: object) -> ResponseReturnValue:
            try:
                return view(**in_path)
            except RefusalError as refusal:
                g.refusal = refusal_text(refusal)
                return page(**{name: in_path[name] for name in path_values}), status_of(refusal)

        return serve

    return decorate


def _refusal(error: RefusalError) -> ResponseReturnValue:
    return _reply(status_of(error), refusal_text(error), {})


def _system_error(error: OSError) -> ResponseReturnValue:
    if error.errno not in NO_ROOM:
        raise error
    return _refusal(disk_full(error))


def _http_error(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    messages = {
        400: gettext("This request could not be read."),
        401: gettext("You are signed out.")
        if context.LEARNER_HEADER in request.headers
        else gettext(
            "Send a valid token in the header “Authorization: Bearer …”. The Account page makes one."
        ),
        404: gettext("There is nothing at this address."),
        405: gettext("This address does not take that kind of request."),
        413: gettext("This request is over the limit of %(size)s bytes.")
        % {"size": request.max_content_length},
        500: fault_text(),
    }
    by_location = getattr(error, "data", {}).get("messages", {})
    causes = [cause for problems in by_location.values() for cause in flatten(problems)]
    headers = {"Allow": ", ".join(error.valid_methods or ())} if isinstance(error, MethodNotAllowed) else {}
    headers |= {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return _reply(status, " ".join([messages.get(status, messages[400]), *causes]), headers)


def flatten(problems: object, path: str = "") -> Iterator[str]:
    """Flatten marshmallow's nested messages, and put the name of its field before each."""
    if isinstance(problems, dict):
        for name, inner in problems.items():
            yield from flatten(inner, path if name == "_schema" else f"{path}{name}: ")
    elif isinstance(problems, list):
        yield from (f"{path}{message}" for message in problems)


def _reply(status: int, message: str, headers: dict[str, str]) -> ResponseReturnValue:
    if context.is_api_client() or context.wants_panel() or status == 401:
        return jsonify(error={"status": status, "message": message}), status, headers
    return render_template("error.html", message=message), status, headers
