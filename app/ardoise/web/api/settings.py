"""The learner's settings."""

from marshmallow import Schema, fields, validate

from ardoise.services import learners
from ardoise.web.api import common
from ardoise.web.api.routes import Asked, Routes
from ardoise.web.context import database, learner
from ardoise_cards.notes.note import LANGUAGES

routes = Routes("settings", "The learner's settings")


class Settings(Schema):
    language = fields.String(validate=validate.OneOf(LANGUAGES))
    time_zone = common.name()


@routes.add("GET /settings", Settings)
def show(_asked: Asked) -> object:
    """The language and time zone in force"""
    return {"language": learner().language, "time_zone": str(learner().policy.zone)}


@routes.add("PATCH /settings", None, body=Settings, status=204)
def change(asked: Asked) -> None:
    """Change the settings that are sent"""
    learners.change_settings(database(), learner(), asked.get("language"), asked.get("time_zone"))
