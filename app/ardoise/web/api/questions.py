"""Quizzes and their questions."""

from marshmallow import Schema, fields, validate

from ardoise.services import exercises, quizzes
from ardoise.web.api import common
from ardoise.web.api.common import AnswerReply, QuestionReply, RequestBody, action
from ardoise.web.api.routes import Asked, Routes
from ardoise.web.context import database, learner, now, rng

routes = Routes("questions", "Quizzes and their questions")


class QuizBody(RequestBody):
    length = fields.Integer(strict=True, load_default=4, validate=validate.Range(1, quizzes.MAX_LENGTH))
    deck = common.name(load_default=None)
    families = fields.List(common.name(), load_default=list, metadata={"description": "In place of a deck."})


class QuizReply(Schema):
    id = fields.Integer()
    score = fields.Integer(metadata={"description": "Questions right first time, without hints."})
    questions = fields.List(fields.Nested(QuestionReply))


class AnswersBody(common.TimedBody):
    answers = fields.Dict(keys=common.name(), values=common.typed(), required=True)


class ReadingBody(Schema):
    part = common.name(required=True)
    typed = common.typed(required=True)


class ReadingReply(Schema):
    reading = fields.String(metadata={"description": "HTML; empty if the text is unreadable."})
    message = fields.String(metadata={"description": "Why it is unreadable."})


class HintBody(Schema):
    number = common.identifier(required=True, metadata={"description": "Counted from 1."})


@routes.add("POST /quizzes", QuizReply, body=QuizBody, status=201)
def start_quiz(asked: Asked) -> object:
    """Draw a quiz"""
    quiz_id = quizzes.start(
        database(),
        learner(),
        asked["request_id"],
        asked["length"],
        now(),
        rng(),
        asked["deck"],
        asked["families"],
    )
    return quizzes.show(database(), learner(), quiz_id)


@routes.add("GET /quizzes/<int:quiz_id>", QuizReply)
def quiz(_asked: Asked, quiz_id: int) -> object:
    """A quiz as it stands"""
    return quizzes.show(database(), learner(), quiz_id)


@routes.add("POST /questions/<int:question_id>/readings", ReadingReply, body=ReadingBody)
def reading(asked: Asked, question_id: int) -> object:
    """How a text would be read. Nothing is marked or stored"""
    return exercises.read(database(), learner(), question_id, asked["part"], asked["typed"])


@routes.add("POST /questions/<int:question_id>/answers", AnswerReply, body=AnswersBody)
def answer(asked: Asked, question_id: int) -> object:
    """Submit answers, by part id"""
    return exercises.answer(database(), learner(), question_id, asked["answers"], action(asked))


@routes.add("POST /questions/<int:question_id>/hints", QuestionReply, body=HintBody)
def hint(asked: Asked, question_id: int) -> object:
    """Reveal the hints up to a number"""
    exercises.take_hint(database(), learner(), question_id, asked["number"])
    return exercises.show(database(), learner(), question_id).question


@routes.add("POST /questions/<int:question_id>/solution", AnswerReply, body=RequestBody)
def solution(asked: Asked, question_id: int) -> object:
    """Give up, and see the solution"""
    exercises.show_solution(database(), learner(), question_id, action(asked))
    return exercises.show(database(), learner(), question_id)
