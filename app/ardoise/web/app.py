"""Assembling the Flask application."""

import mimetypes
import pkgutil
from collections.abc import Callable
from datetime import UTC, datetime
from importlib import import_module
from random import Random, SystemRandom

from flask import Flask

from ardoise.config import Config
from ardoise.store.database import Database
from ardoise.web import (
    api,
    context,
    deck_colours,
    deck_globals,
    error_pages,
    fragments,
    guard,
    identity,
    languages,
    logs,
    pages,
    qr_codes,
    static_files,
)
from ardoise_cards.exchange.assistant.prompt import prompt

MAX_REQUEST_BYTES = 1_000_000
# On Windows, Python reads media types from the registry. If .js is text/plain there, no script loads.
_STATIC_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


def create_app(
    config: Config,
    database: Database,
    clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    rng: Random | None = None,
) -> Flask:
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = Flask("ardoise.web")
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    # No template has globals of its own, and Jinja would copy a chain of mappings at each include.
    app.jinja_env.make_globals = lambda _own: app.jinja_env.globals  # type: ignore[method-assign,assignment]
    logs.install(app)
    guard.install(app)
    static_files.install(app)
    context.install(app, context.ApplicationContext(config, database, clock, rng or SystemRandom()))
    identity.install(app, config, database)
    languages.install(app)
    app.jinja_env.globals.update(selection_query=pages.selection_query, assistant_prompt=prompt)
    app.jinja_env.globals.update(deck_colour=deck_colours.deck_colour, deck_hues=deck_colours.deck_hues)
    app.jinja_env.globals.update(qr_image=qr_codes.image)
    deck_globals.install(app)
    fragments.install(app)
    for module in pkgutil.iter_modules(pages.__path__, f"{pages.__name__}."):
        app.register_blueprint(import_module(module.name).blueprint)
    api.install(app)
    error_pages.install(app)
    return app
