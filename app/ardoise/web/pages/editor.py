"""The editor. The page saves through the API, so that no failure takes the learner away from the text."""

from flask import Blueprint, render_template, request

from ardoise.services.library import editing
from ardoise.web.context import database, learner
from ardoise.web.pages import local_address
from ardoise_cards.notes.images import MAX_IMAGE_BYTES, MEDIA_TYPES
from ardoise_cards.notes.note import FIELDS_OF, Kind

blueprint = Blueprint("editor", __name__)


@blueprint.get("/notes/new")
def new() -> str:
    return _page(None)


@blueprint.get("/notes/<int:note_id>")
def edit(note_id: int) -> str:
    return _page(editing.get(database(), learner(), note_id))


def _page(note: editing.Note | None) -> str:
    return render_template(
        "editor.html",
        note=note and vars(note),
        suggestions=editing.suggestions(database(), learner()),
        back=local_address(request.args.get("back", ""), ""),
        fields_of=FIELDS_OF | {Kind.ANKI: list(note.fields) if note else []},
        image_types=sorted(set(MEDIA_TYPES.values())),
        most_image_bytes=MAX_IMAGE_BYTES,
    )
