"""What every view needs: the database, the time, and who is asking."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from random import Random

from flask import Flask, current_app, g, request
from werkzeug.routing import IntegerConverter

from ardoise.config import Config
from ardoise.services.access import addresses
from ardoise.services.core.learners import Learner
from ardoise.services.library.pictures import MEDIA_PATH
from ardoise.store.database import Database
from ardoise_cards.notes.note import LANGUAGES

# In this header a page names the learner it was rendered for, since another tab may sign someone else in.
LEARNER_HEADER = "Ardoise-Learner"
MAX_ID = 2**31 - 1
REQUEST_ID = re.compile(r"[ -~]{1,100}$(?!\n)")


@dataclass(frozen=True)
class ApplicationContext:
    config: Config
    database: Database
    clock: Callable[[], datetime]
    rng: Random


class _IdConverter(IntegerConverter):
    regex = "[0-9]{1,9}"


def install(app: Flask, application: ApplicationContext) -> None:
    app.extensions["ardoise"] = application
    app.url_map.converters["int"] = _IdConverter


def config() -> Config:
    return _application_context().config


def database() -> Database:
    return _application_context().database


def now() -> datetime:
    return _application_context().clock()


def rng() -> Random:
    return _application_context().rng


def learner() -> Learner:
    found: Learner = g.learner
    return found


def language() -> str:
    """The learner's language. Before the learner is known, the query or the browser decides."""
    if "learner" in g:
        return learner().language
    chosen = request.args.get("lang", "")
    return chosen if chosen in LANGUAGES else browser_language() or "en"


def origin() -> str:
    """Ardoise's address, as the browser knows it."""
    return config().public_url or f"{request.scheme}://{request.host}"


def shareable_addresses() -> list[addresses.Address]:
    """Where another device can reach Ardoise, likeliest first. This browser's own address may not be one."""
    return addresses.to_share(config(), origin(), request.remote_addr)


def best_origin(shareable: list[addresses.Address]) -> str:
    """The origin for a link that is sent to someone. If no other device can reach us, it is the browser's."""
    return shareable[0].origin if shareable else origin()


def is_api() -> bool:
    return request.path.startswith("/api/")


def is_api_client() -> bool:
    """Whether the request is to the API, or fetches a card's image with an API token."""
    return is_api() or (request.path.startswith(MEDIA_PATH) and token() is not None)


def wants_panel() -> bool:
    """Whether the review is asking for a question's panel, in place of its page."""
    return "Ardoise-Panel" in request.headers


def token() -> str | None:
    sent = request.authorization
    return sent.token or "" if sent and sent.type == "bearer" else None


def _application_context() -> ApplicationContext:
    application: ApplicationContext = current_app.extensions["ardoise"]
    return application


def browser_language() -> str | None:
    """The first supported language in Accept-Language. It is English if only others are named."""
    codes = [tag.lower()[:2] for tag in request.accept_languages.values() if tag != "*"]
    return next((code for code in codes if code in LANGUAGES), "en" if codes else None)
