"""The learner's own decks."""

import io
import re
from functools import partial

from flask import Response, send_file
from marshmallow import Schema

from ardoise.services.library import own_decks
from ardoise.services.transfer import deck_export, durations
from ardoise.web import long_work
from ardoise.web.api import common
from ardoise.web.api.routes import FILE, Arguments, Routes
from ardoise.web.context import database, learner, now

routes = Routes("own_decks", "The learner's own decks")


class Named(Schema):
    deck = common.name(required=True)


class Renaming(Named):
    name = common.name(required=True, metadata={"description": "The new name."})


@routes.add("POST /decks", None, body=Named, status=204)
def create(args: Arguments) -> None:
    """Make an empty deck"""
    own_decks.create(database(), learner(), args["deck"])


@routes.add("POST /decks/rename", None, body=Renaming, status=204)
def rename(args: Arguments) -> None:
    """Rename a deck and those below it"""
    own_decks.rename(database(), learner(), args["deck"], args["name"], now())


@routes.add("POST /decks/delete", None, body=Named, status=204)
def delete(args: Arguments) -> None:
    """Delete a deck, those below it, and their notes"""
    own_decks.delete(database(), learner(), args["deck"], now())


@routes.add("GET /decks/file", FILE, query=common.DeckQuery)
def download(args: Arguments) -> Response:
    """Download a deck file or, if it has images, a ZIP archive of the file and its images"""
    deck = args["deck"] or None
    seconds = durations.of_export(database(), learner(), deck)
    export = long_work.job(partial(deck_export.export, deck=deck), seconds).run()
    export.require_content()
    stem = "-".join(re.findall(r"\w+", args["deck"] or ""))[:60] or "ardoise"
    name, content = f"{stem}.md", export.text.encode()
    if export.images:
        name, content = f"{stem}.zip", export.zipped(name)
    return send_file(io.BytesIO(content), "application/octet-stream", as_attachment=True, download_name=name)
