"""What a server works out once in its life, the tests work out once in theirs. None of it holds data."""

from copy import copy
from functools import cache

import pytest
from sqlalchemy import Dialect

from ardoise.config import bundled
from ardoise.services.access import credentials, passwords
from ardoise.services.library import course
from ardoise.web import context
from ardoise.web.app import create_app
from ardoise_cards.notes.course import read_course

_APPS, _COMPILED_SQL = {}, {}

# Each engine has its own dialect object. Once those of one class are equal, engines can share compiled SQL.
Dialect.__eq__ = lambda self, other: type(self) is type(other)
Dialect.__hash__ = lambda self: hash(type(self))


def app_for(config, database, clock, rng):
    """As `create_app`, with the routes, OpenAPI description and compiled templates of an earlier one."""
    database.engine.update_execution_options(compiled_cache=_COMPILED_SQL)
    if config.public_url:  # The proxy's middleware is bound to one application.
        return create_app(config, database, clock, rng)
    if config.has_accounts not in _APPS:
        _APPS[config.has_accounts] = create_app(config, database, clock, rng)
    app = copy(_APPS[config.has_accounts])
    app.config, app.extensions = copy(app.config), copy(app.extensions)
    context.install(app, context.ApplicationContext(config, database, clock, rng))
    if config.has_accounts:
        app.secret_key = credentials.secret_key(database)
    return app


@pytest.fixture(scope="session", autouse=True)
def work_done_once():
    """The course is read once, and each password is hashed once, with the real parameters."""

    def read(path):
        return list(_course()) if path == bundled("cards/decks") else read_course(path)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(course, "read_course", read)
        patch.setattr(passwords, "hash_password", cache(passwords.hash_password))
        yield


@cache
def _course():
    return read_course(bundled("cards/decks"))
