"""What every view needs: the database, the time, and who is asking."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from random import Random

from flask import Flask, current_app, g, request
from werkzeug.routing import IntegerConverter

from ardoise.services import learners, settings
from ardoise.services.learners import Learner
from ardoise.store.database import Database
from ardoise_cards.notes.note import LANGUAGES

MAX_ID = 2**31 - 1
REQUEST_ID = re.compile(r"[ -~]{1,100}$(?!\n)")


@dataclass(frozen=True)
class Surroundings:
    database: Database
    clock: Callable[[], datetime]
    rng: Random


class _IdConverter(IntegerConverter):
    regex = "[0-9]{1,9}"


def install(app: Flask, surroundings: Surroundings) -> None:
    app.extensions["ardoise"] = surroundings
    app.url_map.converters["int"] = _IdConverter
    app.before_request(_identify)


def database() -> Database:
    return _surroundings().database


def now() -> datetime:
    return _surroundings().clock()


def rng() -> Random:
    return _surroundings().rng


def learner() -> Learner:
    found: Learner = g.learner
    return found


def language() -> str:
    """Also when the request failed before the learner was known."""
    return learner().language if "learner" in g else _browser_language() or "en"


def is_api() -> bool:
    return request.path.startswith("/api/")


def _surroundings() -> Surroundings:
    surroundings: Surroundings = current_app.extensions["ardoise"]
    return surroundings


def _browser_language() -> str | None:
    """The first of ours that the browser names, else English if it names any."""
    codes = [tag.lower()[:2] for tag in request.accept_languages.values() if tag != "*"]
    return next((code for code in codes if code in LANGUAGES), "en" if codes else None)


def _identify() -> None:
    if request.endpoint == "static":
        return
    found = learners.solo(database())
    if is_api():
        chosen = request.args.get("lang")
    elif chosen := None if found.has_language else _browser_language():
        settings.change(database(), found, settings.Settings(language=chosen))
    g.learner = replace(found, language=chosen) if chosen in LANGUAGES else found
