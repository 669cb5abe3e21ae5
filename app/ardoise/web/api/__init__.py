"""The JSON API. Each route's schemas both validate it and describe it in OpenAPI."""

from flask import Flask
from flask_smorest import Api

from ardoise.web.api import (
    library,
    notes,
    own_decks,
    questions,
    quizzes,
    settings,
    statistics,
    study,
    transfer,
)
from ardoise.web.api.common import ErrorReply

PREFIX = "/api/v1"


def install(app: Flask) -> None:
    app.config.update(
        API_TITLE="Ardoise",
        API_VERSION="1",
        OPENAPI_VERSION="3.1.0",
        OPENAPI_URL_PREFIX=PREFIX,
        OPENAPI_JSON_PATH="openapi.json",
    )
    api = Api()
    api.ERROR_SCHEMA = ErrorReply
    api.init_app(app)
    for module in (study, library, notes, own_decks, quizzes, questions, settings, statistics, transfer):
        api.register_blueprint(module.routes.blueprint, url_prefix=PREFIX)
