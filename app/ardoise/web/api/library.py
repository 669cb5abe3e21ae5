"""Decks and cards."""

from collections.abc import Sequence

from flask import jsonify
from marshmallow import Schema, fields, validate

from ardoise.services.browsing import card_search
from ardoise.services.core import deck_switches
from ardoise.services.studying import today
from ardoise.store.card_states import CardState
from ardoise.web.api.common import DeckQuery, PageQuery, Reply, name
from ardoise.web.api.routes import Arguments, Routes
from ardoise.web.context import database, learner, now

routes = Routes("library", "Decks and cards")


class Deck(Reply):
    name = fields.String()
    origin = fields.String(metadata={"description": "course, published or own."})
    path = fields.String(
        metadata={"description": "As a `deck`, it means this deck and no other of its name."}
    )
    title = fields.String()
    depth = fields.Integer(metadata={"description": "In the deck tree. Counts include the decks below."})
    new = fields.Integer(metadata={"description": "Within today's limits and plans, as is `due`."})
    learning = fields.Integer()
    due = fields.Integer()
    total = fields.Integer()
    is_off = fields.Boolean()


class DecksReply(Reply):
    decks = fields.List(fields.Nested(Deck))
    is_course_away = fields.Boolean()


class Switch(Schema):
    deck = name(required=True, metadata={"description": "A name or a path. `::course` is the whole course."})
    is_on = fields.Boolean(required=True)
    request_id = fields.String(metadata={"description": "Optional, since sending this twice does no harm."})


class CardsQuery(PageQuery, DeckQuery):
    q = fields.String(load_default="", validate=validate.Length(max=card_search.MAX_QUERY_LENGTH))
    tag = name(load_default=None, metadata={"description": "A tag and those below it."})
    state = fields.String(load_default=None, validate=validate.OneOf([state.value for state in CardState]))


class Card(Reply):
    id = fields.Integer()
    note_id = fields.Integer()
    deck = fields.String()
    kind = fields.String()
    tags = fields.List(fields.String())
    front = fields.String()
    back = fields.String()
    reviews = fields.Integer(metadata={"description": "Undone reviews are not counted."})
    state = fields.String(metadata={"description": "new, learning, review, suspended, buried or deleted."})
    due_day = fields.Date(allow_none=True)


class CardsReply(Reply):
    total = fields.Integer()
    cards = fields.List(fields.Nested(Card))


_DECK_FIELDS, _CARD_FIELDS = tuple(Deck().fields), tuple(Card().fields)


@routes.add("GET /decks", DecksReply)
def decks(_args: Arguments) -> object:
    """List the decks, with today's counts"""
    counts = today.deck_counts(database(), learner(), now())
    listed = [_plain(deck, _DECK_FIELDS) for deck in counts]
    return jsonify(decks=listed, is_course_away=learner().is_course_away)


@routes.add("POST /decks/switch", None, body=Switch, status=204)
def switch(args: Arguments) -> None:
    """Switch a deck, or the whole course, on or off"""
    deck_switches.switch(database(), learner(), args["deck"], args["is_on"])


@routes.add("GET /cards", CardsReply, query=CardsQuery)
def cards(args: Arguments) -> object:
    """Search cards. Each word of q must begin a word of the card, ignoring case and accents"""
    wanted = card_search.Filter(args["q"], args["deck"], args["tag"], args["state"])
    found = card_search.find(database(), learner(), wanted, now(), args["limit"], args["offset"])
    listed = [
        _plain(card, _CARD_FIELDS) | {"due_day": card.due_day and card.due_day.isoformat()}
        for card in found.cards
    ]
    return jsonify(total=found.total, cards=listed)


def _plain(item: object, names: Sequence[str]) -> dict[str, object]:
    """The schemas only describe these lists. Dumping through them would add a tenth to a request or more."""
    return {name: getattr(item, name) for name in names}
