"""The day in one request, for a device that runs the review by itself."""

import gzip
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cache
from html import escape
from typing import Any

from flask import Response, jsonify, request
from marshmallow import Schema, ValidationError, fields, validate

from ardoise.services.studying import day
from ardoise.services.studying.day import DayCard
from ardoise.services.studying.listings import Listing
from ardoise.web import context, offline_exercise
from ardoise.web.api import study
from ardoise.web.api.common import Reply
from ardoise.web.api.routes import Arguments, Routes
from ardoise.web.context import database, learner, now, rng
from ardoise.web.languages import short_duration
from ardoise.web.undo_notice import short_prompt, undo_notice
from ardoise_cards.scheduling.policy import LEARN_AHEAD
from ardoise_cards.scheduling.stages import Stage
from ardoise_messages import Message

routes = Routes("day", "A day's cards at once")

_MOST_HELD = 20_000
_Label = Callable[[timedelta], str]


def _described(description: str, **options: Any) -> dict[str, Any]:
    return {"metadata": {"description": description}, **options}


def _id_and_seq_pairs(held: Any) -> None:
    """Nested fields would take longer to check a few hundred pairs than the rest of the request."""
    is_valid = (
        isinstance(held, list)
        and len(held) <= _MOST_HELD
        and all(isinstance(pair, list) and len(pair) == 2 for pair in held)
        and all(type(number) is int and 0 <= number <= context.MAX_ID for pair in held for number in pair)
    )
    if not is_valid:
        raise ValidationError(f"Must be at most {_MOST_HELD} pairs of a card's id and its seq.")


class DayBody(Schema):
    days = fields.Integer(
        **_described("Today and the days after it.", strict=True, load_default=1),
        validate=validate.Range(1, day.MOST_DAYS),
    )
    version = fields.String(**_described("That of the held cards.", load_default=None))
    held = fields.Raw(
        load_default=list,
        validate=_id_and_seq_pairs,
        metadata={
            "description": "The id and the present seq of each card that need not be sent again.",
            "type": "array",
            "items": {"type": "array", "items": {"type": "integer"}},
        },
    )


class StageOutcome(Reply):
    seconds = fields.Integer()
    label = fields.String()
    next = fields.Integer(**_described("The stage at which the card comes back today.", allow_none=True))


class StageReply(Reply):
    path = fields.List(fields.Integer(), **_described("After other ratings, its days are only estimates."))
    outcomes = fields.List(fields.Nested(StageOutcome), **_described("From Again to Easy."))


class ExerciseInAdvance(Reply):
    id = fields.Integer(**_described("The question's id."))
    title = fields.String()
    front = fields.String(**_described("HTML: the statement and the boxes."))
    back = fields.String(**_described("HTML: the right answers and the solution."))
    panel = fields.String(**_described("HTML: the empty form, for when the server can mark it."))


class DayCardReply(study.CardFields):
    deck_path = fields.String()
    prompt = fields.String(**_described("The start of the front, as plain text."))
    family = fields.String(**_described("Exercises of one family are kept apart.", allow_none=True))
    due_at = fields.DateTime(**_described("While the card is being learnt.", allow_none=True))
    day = fields.Date(**_described("The day for which its stages are worked out."))
    stages = fields.List(fields.Nested(StageReply), **_described("The card is at the first."))
    exercise = fields.Nested(ExerciseInAdvance, allow_none=True)


class ListingReply(Reply):
    day = fields.Date()
    ends_at = fields.DateTime()
    learning = fields.List(fields.Integer())
    reviews = fields.List(fields.Integer())
    new = fields.List(fields.Integer())
    answered = fields.Integer()
    last_event_id = fields.Integer(**_described("The listing takes account of the events up to this one."))
    most_reviews = fields.Integer(**_described("On a later day: the limit, with those left over."))
    unlisted = fields.Integer(**_described("How many more cards a cram holds."))
    just_answered = fields.Raw(**_described("A card's id or a family, which goes last.", allow_none=True))
    just_undone_id = fields.Integer(**_described("A card that goes first.", allow_none=True))
    changes_with_answers = fields.Boolean(**_described("Fetch the day again after sending answers."))


class DayReply(Reply):
    version = fields.String()
    now = fields.DateTime(**_described("The server's time."))
    days = fields.List(fields.Nested(ListingReply))
    cards = fields.List(fields.Nested(DayCardReply))
    dropped = fields.List(fields.Integer(), **_described("The held cards that are out of date."))
    opened_question_ids = fields.List(
        fields.Integer(), **_described("These may hold a draft, a hint or a try, which `panel` lacks.")
    )
    is_complete = fields.Boolean(**_described("If not, ask again with these cards held."))
    undo = fields.Nested(study.UndoOffer, **_described("Given only with one day.", allow_none=True))
    learn_ahead_seconds = fields.Integer(**_described("How early a step may come, if nothing else is left."))
    later_stages = fields.List(fields.Nested(StageReply), **_described("The steps of any learnt card."))


@routes.add("POST /study/day", DayReply, query=study.UndoQuery, body=DayBody)
def fetch(args: Arguments) -> object:
    """Get the queue of up to three days, with the cards that are not held yet"""
    selection = study.selection_of(args)
    asked = day.Request(selection, args.get("since"), args["days"], args["version"], dict(args["held"]))
    found = day.fetch(database(), learner(), asked, now(), rng())
    last = found.last_action
    label = cache(short_duration)
    # The schemas only describe this reply. Dumping through them would take longer than making it.
    reply = jsonify(
        version=found.version,
        now=now().isoformat(),
        days=[_listing(each) for each in found.listings],
        cards=[_card(each, label) for each in found.cards],
        dropped=found.dropped,
        opened_question_ids=found.opened_question_ids,
        is_complete=found.is_complete,
        undo=last and {"event_id": last.event_id, "notice": undo_notice(last)},
        learn_ahead_seconds=int(LEARN_AHEAD.total_seconds()),
        later_stages=_stages(found.later_stages, label),
    )
    return _compressed(reply)


def _compressed(reply: Response) -> Response:
    """Even the quickest level makes a day's cards several times smaller."""
    if request.accept_encodings["gzip"]:
        reply.data = gzip.compress(reply.data, compresslevel=1)
        reply.content_encoding = "gzip"
    reply.vary.add("Accept-Encoding")
    return reply


def _listing(listing: Listing) -> dict[str, object]:
    groups, last = listing.groups, listing.just_answered
    return {
        "day": listing.day.isoformat(),
        "ends_at": learner().policy.start_of(listing.day + timedelta(days=1)).isoformat(),
        **{
            name: [entry.card_id for entry in getattr(groups, name)]
            for name in ("learning", "reviews", "new")
        },
        "answered": groups.answered,
        "last_event_id": listing.last_event_id,
        "most_reviews": listing.most_reviews,
        "unlisted": listing.unlisted,
        "just_answered": last and (last.family or last.card_id),
        "just_undone_id": listing.just_undone_id,
        "changes_with_answers": listing.changes_with_answers,
    }


_CARD_FIELDS = (*study.CardFields().fields, "deck_path")


def _card(card: DayCard, label: _Label) -> dict[str, object]:
    shown, exercise, front = card.shown, None, card.shown.front
    if isinstance(card.exercise, Message):
        front = f"<p>{escape(card.exercise.text(context.language()))}</p>"
    elif card.exercise:
        exercise = offline_exercise.as_json(card.exercise)
    return {name: getattr(shown, name) for name in _CARD_FIELDS} | {
        "front": front,
        "lesson": shown.lesson and vars(shown.lesson),
        "prompt": short_prompt(exercise["title"] if exercise else front) or shown.deck_title,
        "family": card.family,
        "due_at": shown.state.due_at and shown.state.due_at.isoformat(),
        "day": card.day.isoformat(),
        "stages": _stages(card.stages, label),
        "exercise": exercise,
    }


def _stages(stages: Sequence[Stage], label: _Label) -> list[dict[str, object]]:
    return [
        {
            "path": stage.path,
            "outcomes": [
                {"seconds": int(wait.total_seconds()), "label": label(wait), "next": following}
                for wait, following in stage.outcomes
            ],
        }
        for stage in stages
    ]
