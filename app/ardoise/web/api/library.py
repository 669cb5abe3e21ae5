"""Decks, cards and export."""

import io
import re

from flask import Response, send_file
from marshmallow import Schema, fields, validate

from ardoise.services import browse, today, transfer
from ardoise.web.api.common import DeckQuery, PageQuery
from ardoise.web.api.routes import Asked, Routes
from ardoise.web.context import database, learner, now

routes = Routes("library", "Decks, cards and export")


class Deck(Schema):
    name = fields.String()
    title = fields.String()
    new = fields.Integer(metadata={"description": "Within today's limit, as is `due`."})
    learning = fields.Integer()
    due = fields.Integer()
    total = fields.Integer()
    is_off = fields.Boolean()


class DecksReply(Schema):
    decks = fields.List(fields.Nested(Deck))


class CardsQuery(PageQuery):
    q = fields.String(load_default="", validate=validate.Length(max=500))


class Card(Schema):
    id = fields.Integer()
    deck = fields.String()
    kind = fields.String()
    tags = fields.List(fields.String())
    front = fields.String()
    back = fields.String()
    reviews = fields.Integer(metadata={"description": "Those not undone."})


class CardsReply(Schema):
    total = fields.Integer()
    cards = fields.List(fields.Nested(Card))


@routes.add("GET /decks", DecksReply)
def decks(_asked: Asked) -> object:
    """Decks, with today's counts"""
    return {"decks": today.deck_counts(database(), learner(), now())}


@routes.add("GET /cards", CardsReply, query=CardsQuery)
def cards(asked: Asked) -> object:
    """Cards that hold every word of q, ignoring case and accents"""
    return browse.find(database(), learner(), asked["q"], asked["limit"], asked["offset"])


@routes.add(
    "GET /export",
    {"type": "string", "format": "binary"},
    content_type="application/octet-stream",
    query=DeckQuery,
)
def export(asked: Asked) -> Response:
    """An Anki package"""
    package = transfer.export_anki(database(), learner(), asked["deck"], now())
    name = "-".join(["ardoise", *re.findall(r"\w+", asked["deck"] or ""), learner().language])
    content = io.BytesIO(package.content)
    return send_file(content, "application/octet-stream", as_attachment=True, download_name=f"{name}.apkg")
