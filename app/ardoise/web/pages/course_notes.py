"""Importing course notes. The form carries the text and every choice, so the server keeps no state."""

from dataclasses import dataclass, replace
from functools import partial

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ardoise.errors import RefusalError
from ardoise.services.core.learners import Learner
from ardoise.services.library import deck_tree
from ardoise.services.transfer import course_notes_import, durations, text_formats
from ardoise.services.transfer.course_notes_import import Choice, Review
from ardoise.services.transfer.import_job import Advance, Report, Request, ignore_progress
from ardoise.store.database import Database
from ardoise.web import long_work, progress_lines
from ardoise.web.context import database, learner, now
from ardoise.web.error_pages import refusal_text, status_of
from ardoise.web.languages import gettext
from ardoise.web.pages import imports
from ardoise_cards.notes.note import FIELDS_OF

blueprint = Blueprint("course_notes", __name__, url_prefix="/import/notes")

# The form holds the notes and their drafts, at up to twelve bytes a character once encoded.
_MAX_FORM_BYTES = 40 * course_notes_import.MAX_CHARACTERS


@dataclass(frozen=True)
class _Outcome:
    review: Review | None = None
    report: Report | None = None
    refusal: RefusalError | None = None


@blueprint.get("")
def show() -> str:
    return _page(None)


@blueprint.post("")
def send() -> ResponseReturnValue:
    request.max_content_length = request.max_form_memory_size = _MAX_FORM_BYTES
    form = request.form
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
    work = partial(_work, text=found.text, asked=job, choices=choices, deck=deck if is_confirming else None)

    def page(outcome: _Outcome) -> tuple[str, int]:
        review, refusal = outcome.review, outcome.refusal
        if refusal:
            return _page(review, refusal_text(refusal), {} if review else choices), status_of(refusal)
        if outcome.report:
            return render_template(
                "course_notes.html", report=imports.report_html(outcome.report, False)
            ), 200
        return _page(review), 200

    return progress_lines.then_show(
        long_work.job(work, durations.of_text(found.text.encode())),
        page,
        lambda refusal: page(_Outcome(refusal=refusal)),
        is_preview=not is_confirming,
    )


def _work(
    database: Database,
    learner: Learner,
    text: str,
    asked: Request,
    choices: dict[str, Choice],
    deck: str | None,
    advance: Advance = ignore_progress,
) -> _Outcome:
    """Makes the drafts and, if `deck` is not None, imports those that were kept."""
    if deck is None:
        return _Outcome(course_notes_import.review(database, learner, text, asked, choices, advance))
    review = course_notes_import.review(database, learner, text, asked, choices)
    followed = replace(asked, advance=advance)
    try:
        report = course_notes_import.confirm(
            database, learner, review, followed, choices, deck or review.deck
        )
    except RefusalError as refusal:
        return _Outcome(review, refusal=refusal)
    return _Outcome(report=report)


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
