"""Importing course notes. The form carries the text and every choice, so the server keeps no state."""

from functools import partial

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ardoise.errors import RefusalError
from ardoise.services.library import deck_tree
from ardoise.services.transfer import course_notes_import, durations, text_formats
from ardoise.services.transfer.course_notes_import import Choice, Review
from ardoise.services.transfer.import_job import Request
from ardoise.web import long_work
from ardoise.web.context import database, learner, now
from ardoise.web.error_pages import refusal_text, status_of
from ardoise.web.languages import gettext
from ardoise.web.pages import imports
from ardoise_cards.notes.note import FIELDS_OF

blueprint = Blueprint("course_notes", __name__, url_prefix="/import/notes")

# The form holds the notes and their drafts, at up to twelve bytes a character once encoded.
_MAX_FORM_BYTES = 40 * course_notes_import.MAX_CHARACTERS


@blueprint.get("")
def show() -> str:
    return _page(None)


@blueprint.post("")
def send() -> ResponseReturnValue:
    request.max_content_length = request.max_form_memory_size = _MAX_FORM_BYTES
    form, review = request.form, None
    choices = {
        key: Choice(f"keep-{key}" in form, form.get(f"front-{key}", ""), form.get(f"back-{key}", ""))
        for key in form.getlist("draft")
    }
    deck, is_confirming = form.get("deck", "").strip(), "confirm" in form
    reviewed_for = form.get("reviewed_for") if is_confirming else deck
    job = Request(form.get("name", "")[:200] or gettext("Course notes"), now(), deck=reviewed_for)
    found = text_formats.recognise(form.get("text", ""))
    if not is_confirming and form.get("format") != text_formats.NOTES.name:
        found = text_formats.for_learner(database(), learner(), found)
        if found.format not in (None, text_formats.NOTES):
            return imports.show()  # That page takes the text from the form, and previews it.
    reviewing = partial(course_notes_import.review, text=found.text, request=job, choices=choices)
    try:
        review = long_work.job(reviewing, durations.of_content(found.text.encode())).run()
        if not is_confirming:
            return _page(review)
        report = course_notes_import.confirm(database(), learner(), review, job, choices, deck or review.deck)
    except RefusalError as refusal:
        return _page(review, refusal_text(refusal), {} if review else choices), status_of(refusal)
    return render_template("course_notes.html", report=imports.report_html(report, is_preview=False))


def _page(review: Review | None, refusal: str = "", unshown: dict[str, Choice] | None = None) -> str:
    return render_template(
        "course_notes.html",
        review=review,
        refusal=refusal,
        unshown=unshown or {},
        decks=deck_tree.titles(database(), learner()),
        fields_of=FIELDS_OF,
        from_pdf=course_notes_import.FROM_PDF,
    )
