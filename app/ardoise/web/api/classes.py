"""Classes. These routes exist only with accounts."""

from marshmallow import fields

from ardoise.services.access import administration
from ardoise.services.teaching import classes
from ardoise.web import context, identity
from ardoise.web.api import common
from ardoise.web.api.routes import Arguments, Routes
from ardoise.web.context import database, learner, now

routes = Routes("classes", "Classes, with accounts only")
routes.blueprint.before_request(identity.require_accounts)


class NewClass(common.RequestBody):
    name = common.name(required=True)


class ClassReply(common.Reply):
    id = fields.Integer()
    name = fields.String()
    is_teacher = fields.Boolean(metadata={"description": "Whether you teach it."})
    teachers = fields.List(fields.String())
    students = fields.Integer(allow_none=True, metadata={"description": "How many. Null for a student."})
    invitation = fields.String(
        allow_none=True, metadata={"description": "The join link. Null for a student, or if it is closed."}
    )


class ClassesReply(common.Reply):
    classes = fields.List(fields.Nested(ClassReply))


@routes.add("POST /classes", ClassReply, body=NewClass, status=201)
def create(args: Arguments) -> Arguments:
    """Make a class, as a teacher or an administrator"""
    return _with_links([classes.create(database(), learner(), args["name"], args["request_id"], now())])[0]


@routes.add("GET /classes", ClassesReply)
def listing(_args: Arguments) -> Arguments:
    """List the classes that you teach or belong to"""
    return {"classes": _with_links(classes.listing(database(), learner()))}


@routes.add("GET /classes/<int:class_id>", ClassReply)
def show(_args: Arguments, class_id: int) -> Arguments:
    """Read one class"""
    return _with_links([classes.get(database(), learner(), class_id)])[0]


def _with_links(found: list[classes.Class]) -> list[Arguments]:
    origin = context.best_origin(context.shareable_addresses())
    return [
        vars(each) | {"invitation": each.secret and administration.link(origin, each.secret)}
        for each in found
    ]
