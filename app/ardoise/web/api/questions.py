"""Working on one question."""

from dataclasses import replace
from datetime import UTC

from marshmallow import Schema, fields, validate

from ardoise.services.questions import exercises
from ardoise.services.questions.drafts import Box
from ardoise.web.api import common
from ardoise.web.api.common import AnswerReply, QuestionReply, Reply, RequestBody, action
from ardoise.web.api.routes import Arguments, Routes
from ardoise.web.arrival import arrived_at
from ardoise.web.context import database, learner, now

routes = Routes("questions", "Working on one question")

# Everything that was typed without a connection arrives at once, and a question may have hundreds of boxes.
_MAX_BOXES = 1000


class DraftBody(Schema):
    answers = fields.Dict(keys=common.name(), values=common.typed(), required=True)


class AnswersBody(DraftBody, common.TimedBody):
    pass


class BoxBody(Schema):
    part = common.name(required=True)
    cell = common.identifier(load_default=0, metadata={"description": "Counted from 0, row by row."})
    text = fields.String(required=True, validate=common.valid_unicode)
    typed_at = fields.AwareDateTime(
        default_timezone=UTC,
        metadata={"description": "A box keeps the text typed last. It has no bearing on a deadline."},
    )


class BoxesBody(Schema):
    boxes = fields.List(fields.Nested(BoxBody), required=True, validate=validate.Length(max=_MAX_BOXES))


class DraftReply(Reply):
    answers = fields.Dict(keys=fields.String(), values=common.typed())
    readiness = fields.String(metadata={"description": "blank, partial, unreadable, ready or closed."})


class ReadingBody(Schema):
    part = common.name(required=True)
    typed = common.typed(required=True)


class ReadingReply(Reply):
    reading = fields.String(metadata={"description": "HTML; empty if the text is unreadable."})
    message = fields.String(metadata={"description": "Why the text is unreadable."})


class HintBody(Schema):
    number = common.identifier(required=True, metadata={"description": "Counted from 1."})


@routes.add("POST /questions/<int:question_id>/readings", ReadingReply, body=ReadingBody)
def reading(args: Arguments, question_id: int) -> object:
    """Show how a typed answer would be read. Nothing is marked or stored"""
    return exercises.read(database(), learner(), question_id, args["part"], args["typed"])


@routes.add("PUT /questions/<int:question_id>/draft", None, body=DraftBody, status=204)
def draft(args: Arguments, question_id: int) -> None:
    """Save the typed answers as a draft. The draft is marked if its quiz ends"""
    exercises.save_draft(database(), learner(), question_id, args["answers"], arrived_at())


@routes.add("PATCH /questions/<int:question_id>/draft", DraftReply, body=BoxesBody)
def change_draft(args: Arguments, question_id: int) -> object:
    """Change some boxes of the draft, and keep the others"""
    arrival = arrived_at()
    boxes = [Box(**{"typed_at": arrival, **box}) for box in args["boxes"]]
    return exercises.save_boxes(database(), learner(), question_id, boxes, arrival)


@routes.add("POST /questions/<int:question_id>/answers", AnswerReply, body=AnswersBody)
def answer(args: Arguments, question_id: int) -> object:
    """Submit answers, by part id"""
    sent = replace(action(args), now=arrived_at())
    return exercises.answer(database(), learner(), question_id, args["answers"], sent)


@routes.add("POST /questions/<int:question_id>/reveal", QuestionReply)
def reveal(_args: Arguments, question_id: int) -> object:
    """Show the links of a spoken question, once it has been answered aloud"""
    exercises.reveal(database(), learner(), question_id, arrived_at())
    return exercises.show(database(), learner(), question_id, now()).panel.question


@routes.add("POST /questions/<int:question_id>/hints", QuestionReply, body=HintBody)
def hint(args: Arguments, question_id: int) -> object:
    """Reveal the hints up to a number"""
    exercises.take_hint(database(), learner(), question_id, args["number"], now())
    return exercises.show(database(), learner(), question_id, now()).panel.question


@routes.add("POST /questions/<int:question_id>/solution", AnswerReply, body=RequestBody)
def solution(args: Arguments, question_id: int) -> object:
    """Give up, and see the solution"""
    exercises.show_solution(database(), learner(), question_id, action(args))
    return exercises.show(database(), learner(), question_id, now()).panel
