"""Daily review."""

from typing import Any

from marshmallow import ValidationError, fields, validate, validates_schema

from ardoise.services.questions import exercises
from ardoise.services.studying import last_action, next_cards, study
from ardoise.services.studying.next_cards import CardOnScreen, StudyCard
from ardoise.services.studying.queue import Selection
from ardoise.web import context
from ardoise.web.api import common
from ardoise.web.api.common import AnswerReply, DeckQuery, Reply, RequestBody, action
from ardoise.web.api.routes import Arguments, Routes
from ardoise.web.context import database, learner, now, rng
from ardoise.web.languages import short_duration
from ardoise.web.undo_notice import undo_notice
from ardoise_cards.scheduling.state import EventKind

routes = Routes("study", "Daily review")


def _query_id(description: str, required: bool = False) -> fields.Integer:
    return fields.Integer(
        required=required, validate=validate.Range(0, context.MAX_ID), metadata={"description": description}
    )


class Interval(Reply):
    rating = fields.Integer()
    seconds = fields.Integer()
    label = fields.String()


class Intervals(fields.List[Any]):
    def get_value(self, obj: StudyCard, *_args: Any, **_options: Any) -> list[dict[str, object]]:  # type: ignore[override]
        return [
            {"rating": rating, "seconds": wait.total_seconds(), "label": short_duration(wait)}
            for rating, wait in obj.intervals.items()
        ]


class Passage(Reply):
    deck = fields.String()
    anchor = fields.String()
    title = fields.String(metadata={"description": "HTML."})


class CardFields(Reply):
    id = fields.Integer()
    note_id = fields.Integer()
    seq = fields.Integer(metadata={"description": "Send it back with the answer."})
    kind = fields.String()
    deck = fields.String()
    deck_title = fields.String()
    phase = fields.String()
    front = fields.String(metadata={"description": "HTML. An exercise has none until its turn."})
    back = fields.String(metadata={"description": "HTML. It follows the front, or replaces it for a cloze."})
    lesson = fields.Nested(
        Passage, allow_none=True, metadata={"description": "Its page is /course/lesson?deck=DECK#ANCHOR."}
    )
    needs_rewriting = fields.Boolean(metadata={"description": "The card is a leech: it keeps lapsing."})
    is_check = fields.Boolean(metadata={"description": "It was marked as known, and not answered since."})


class CardToStudy(CardFields):
    intervals = Intervals(fields.Nested(Interval))
    question = fields.Nested(
        common.QuestionReply,
        allow_none=True,
        metadata={"description": "Null if the exercise is not installed: `front` then says so."},
    )


class Progress(Reply):
    answered = fields.Integer()
    remaining = fields.Integer()
    undo_event_id = fields.Integer(allow_none=True, metadata={"description": "The latest, in any deck."})
    new = fields.Integer()
    learning = fields.Integer(metadata={"description": "Cards that come back within minutes."})
    due = fields.Integer(metadata={"description": "In a cram, all that remain."})


class NextReply(Reply):
    card = fields.Nested(CardToStudy, allow_none=True)
    upcoming = fields.List(fields.Nested(CardToStudy))
    progress = fields.Nested(Progress)
    now = fields.DateTime(metadata={"description": "The server's time."})


class UndoOffer(Reply):
    event_id = fields.Integer(allow_none=True)
    notice = fields.String(allow_none=True, metadata={"description": "The text to show after the undo."})


class ChangeReply(AnswerReply):
    changed = fields.Integer(metadata={"description": "How many cards were changed."})
    skipped = fields.Integer(
        metadata={"description": "How many were left as they are, which only `known` and its undo do."}
    )


class SelectionQuery(DeckQuery):
    tag = common.name(load_default=None, metadata={"description": "A tag and those below it."})
    skill = fields.String(load_default=None, metadata={"description": "The key of a skill of this deck."})


class UndoQuery(SelectionQuery):
    since = _query_id("For a cram, as in GET /study/cram.")


class AheadQuery(SelectionQuery):
    ahead = fields.Integer(
        load_default=next_cards.UPCOMING,
        validate=validate.Range(0, 50),
        metadata={"description": "How many upcoming cards."},
    )


class NextQuery(AheadQuery):
    card_id = _query_id("The card on screen. It stays first while it is waiting and has this seq.")
    seq = _query_id("The seq of the card on screen.")

    @validates_schema
    def _both_or_neither(self, query: dict[str, Any], **_options: Any) -> None:
        if ("card_id" in query) != ("seq" in query):
            raise ValidationError("Send card_id and seq together.")


class CramQuery(AheadQuery):
    since = _query_id("An event's id, or 0. Cards recalled in a cram after it are left out.", required=True)


class CardBody(RequestBody):
    card_id = common.identifier(required=True)


class AnswerBody(CardBody, common.TimedBody):
    seq = common.identifier(required=True)
    rating = fields.Integer(strict=True, validate=validate.Range(1, 4))
    answers = fields.Dict(keys=common.name(), values=common.typed())

    @validates_schema
    def _rating_or_answers(self, body: dict[str, Any], **_options: Any) -> None:
        if ("rating" in body) == ("answers" in body):
            raise ValidationError("Send either a rating or, for an exercise, answers.")


class CramBody(CardBody, common.TimedBody):
    rating = fields.Integer(strict=True, required=True, validate=validate.Range(1, 4))


class ChangeBody(RequestBody):
    card_ids = fields.List(common.identifier(), required=True)
    change = fields.String(required=True, validate=validate.OneOf(list(map(str, study.CHANGES))))
    due_day = fields.Date(load_default=None, metadata={"description": "For reschedule."})


class UndoBody(RequestBody):
    event_id = common.identifier(load_default=None)


def selection_of(args: Arguments) -> Selection:
    return Selection(args["deck"], args["tag"], args["skill"])


@routes.add("GET /study/next", NextReply, query=NextQuery)
def next_card(args: Arguments) -> object:
    """Get the card to study now, and those likely to follow"""
    selection = selection_of(args)
    shown = CardOnScreen(args["card_id"], args["seq"]) if "card_id" in args else None
    return next_cards.in_review(database(), learner(), selection, now(), rng(), args["ahead"], shown)


@routes.add("POST /study/answers", AnswerReply, body=AnswerBody)
def answer(args: Arguments) -> object:
    """Rate a card, or answer an exercise. A stale seq gets 409"""
    card_id, seq = args["card_id"], args["seq"]
    if "answers" in args:
        return exercises.answer_card(database(), learner(), card_id, seq, args["answers"], action(args))
    return {"receipt": study.rate(database(), learner(), card_id, seq, args["rating"], action(args))}


@routes.add("GET /study/undo", UndoOffer, query=UndoQuery)
def undo_offer(args: Arguments) -> object:
    """Get the latest of today's actions that can be undone in a review of these cards"""
    selection = selection_of(args)
    found = last_action.find(database(), learner(), selection, now(), args.get("since"))
    return {"event_id": found and found.event_id, "notice": found and undo_notice(found)}


@routes.add("POST /study/undo", ChangeReply, body=UndoBody)
def undo(args: Arguments) -> object:
    """Undo an event, by default the latest"""
    return study.undo(database(), learner(), action(args), args["event_id"])


@routes.add("POST /study/suspend", AnswerReply, body=CardBody)
def suspend(args: Arguments) -> object:
    """Take a card out of review"""
    return study.change(database(), learner(), [args["card_id"]], EventKind.SUSPEND, action(args))


@routes.add("POST /study/bury", AnswerReply, body=CardBody)
def bury(args: Arguments) -> object:
    """Put a card off until tomorrow, without penalty"""
    return study.change(database(), learner(), [args["card_id"]], EventKind.BURY, action(args))


@routes.add("POST /study/changes", ChangeReply, body=ChangeBody)
def change(args: Arguments) -> object:
    """Change the schedule of several cards. Undoing the event undoes it for all"""
    card_ids, kind = args["card_ids"], EventKind(args["change"])
    return study.change(database(), learner(), card_ids, kind, action(args), args["due_day"])


@routes.add("GET /study/cram", NextReply, query=CramQuery)
def next_to_cram(args: Arguments) -> object:
    """Get the cards left in a cram, whether or not they are due"""
    selection = selection_of(args)
    return next_cards.in_cram(database(), learner(), selection, args["since"], now(), args["ahead"])


@routes.add("POST /study/cram", AnswerReply, body=CramBody)
def cram(args: Arguments) -> object:
    """Rate a card without touching its schedule"""
    return {"receipt": study.cram(database(), learner(), args["card_id"], args["rating"], action(args))}
